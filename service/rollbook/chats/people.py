"""Finds or makes a member for each of a chat's users, and a character for each of its actors."""

from collections import Counter, defaultdict
from typing import Any, NamedTuple

from rollbook import limits
from rollbook.chats.batch import Batch
from rollbook.chats.chat import Chat, ChatRoll, User
from rollbook.errors import Code, Refusal
from rollbook.game.commands.characters import edit_character
from rollbook.game.commands.members import add_member
from rollbook.game.play import declare_game_action
from rollbook.game.state import Member
from rollbook_schemas.commands import CreateCharacter

ROOM_TO_PLAY_ON = 100  # characters, whom the table can still make after an import
SHARED = "chat:others"  # the `external_id` of the member whom users beyond the limit share


class _Actor(NamedTuple):
    name: str
    player: str | None
    """The user who rolled most for them. A monster has none."""
    has_open_rolls: bool


def _actors(chat: Chat) -> dict[str, _Actor]:
    rolls_of: defaultdict[str, list[ChatRoll]] = defaultdict(list)
    for roll in chat.rolls:
        if roll.actor:
            rolls_of[roll.actor].append(roll)
    actors = {}
    for id_, rolls in rolls_of.items():
        open_rolls = [roll for roll in rolls if roll.visibility == "public"]
        # A name that only hidden rolls had must not be given away by an open one.
        name = _commonest([roll.alias for roll in open_rolls or rolls if roll.alias]) or "Unnamed"
        actors[id_] = _Actor(
            name, _commonest([roll.user for roll in rolls if chat.is_by_a_player(roll)]), bool(open_rolls)
        )
    return actors


def _commonest(values: list[str]) -> str | None:
    return Counter(values).most_common(1)[0][0] if values else None


def _id_in_chat(external_id: str | None) -> str:
    """An `external_id` without the `#1` that `Batch.unused` may have added."""
    stem, _, number = (external_id or "").rpartition("#")
    return stem if stem.startswith("foundry:") and number.isdecimal() else external_id or ""


class People:
    """The members and characters that a chat's rolls need."""

    def __init__(self, batch: Batch, chat: Chat) -> None:
        self._batch, self._chat, self._actors = batch, chat, _actors(chat)
        state = batch.state
        self._members = {_id_in_chat(each.external_id): each.id for each in state.present}
        self._characters = {_id_in_chat(each.external_id): each.id for each in state.characters.values()}
        [creation] = (each for each in state.rulebook.actions if issubclass(each.command, CreateCharacter))
        self._create = declare_game_action(creation, name="create_character", system=state.system)
        self._in_play = sum(not each.retired for each in state.characters.values())
        self._monsters: dict[str, None] = {}  # the ids of those in play, from the one who rolled longest ago
        self._were_retired = {each.id for each in state.characters.values() if each.retired}
        newcomers = Counter(roll.user for roll in chat.rolls if roll.user not in self._members)
        room = max(limits.MEMBERS - 1 - len(state.present), 0)  # one place is kept for the shared member
        self._get_own_member = {user for user, _ in newcomers.most_common(room)}
        self.sharing: set[str] = set()
        self.without_character: set[str] = set()

    async def member(self, user_id: str) -> Member:
        if user_id not in self._members:
            if user_id in self._get_own_member:
                await self._add_member(user_id, self._chat.users[user_id])
            else:
                if SHARED not in self._members:
                    await self._add_member(SHARED, User("Others"))
                self._members[user_id] = self._members[SHARED]
                self.sharing.add(user_id)
        return self._batch.state.members[self._members[user_id]]

    async def _add_member(self, id_: str, user: User) -> None:
        external_id = await self._batch.unused(id_)
        fields = {"name": user.name, "role": "gm" if user.is_gm else "player", "external_id": external_id}
        state = (await self._batch.add(add_member, fields)).today
        self._members[id_] = next(each.id for each in state.present if each.external_id == external_id)

    async def character(self, actor_id: str | None) -> str | None:
        """The id of a character who is in play, unless there is no room for one, or they are dead."""
        if not actor_id or actor_id in self.without_character:
            return None
        try:
            await self._put_in_play(actor_id, self._actors[actor_id])
        except Refusal as refusal:
            if refusal.code is not Code.limit_reached:
                raise
            self.without_character.add(actor_id)
            return None
        state = self._batch.state
        character = state.characters[self._characters[actor_id]]
        if character.secret:
            self._monsters.pop(character.id, None)
            self._monsters[character.id] = None
        if state.health(character).status == "dead":
            self.without_character.add(actor_id)
            return None
        return character.id

    async def _put_in_play(self, actor_id: str, actor: _Actor) -> None:
        character = self._batch.state.characters.get(self._characters.get(actor_id, ""))
        if not character or character.retired:
            await self._make_room()
            if character:
                await self._batch.add(edit_character, {"retired": False}, character=character.id)
            else:
                await self._add_character(actor_id, actor)
            self._in_play += 1
        if character and character.secret and character.shows == "nothing" and actor.has_open_rolls:
            await self._batch.add(edit_character, {"name": actor.name, "shows": "rolls"}, character=character.id)

    async def _add_character(self, actor_id: str, actor: _Actor) -> None:
        fields: dict[str, Any] = {"name": actor.name, "external_id": await self._batch.unused(actor_id)}
        if not actor.player:
            fields |= {"secret": True, "shows": "rolls" if actor.has_open_rolls else "nothing"}
        elif (owner := await self.member(actor.player)).role != "spectator":
            fields["owner"] = owner.id
        created = await self._batch.add(self._create, fields)
        self._characters[actor_id] = created.action.entries[0].character or ""

    async def _make_room(self) -> None:
        if self._monsters and self._in_play >= limits.CHARACTERS - ROOM_TO_PLAY_ON:
            await self._retire(next(iter(self._monsters)))

    async def _retire(self, character: str) -> None:
        await self._batch.add(edit_character, {"retired": True}, character=character)
        self._monsters.pop(character, None)
        self._in_play -= 1

    async def retire_again(self) -> None:
        """Retires those who were retired before the import, and whom it brought back for their rolls."""
        for character in sorted(self._were_retired):
            if not self._batch.state.characters[character].retired:
                await self._retire(character)
