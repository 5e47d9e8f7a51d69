"""Logs a chat's rolls in a session, with their members, characters and sittings."""

import time
from collections import Counter
from collections.abc import Callable
from datetime import UTC, datetime

from msgspec.structs import replace

from rollbook.chats.batch import Batch
from rollbook.chats.chat import BadChat, Chat, ChatRoll
from rollbook.chats.people import People
from rollbook.errors import Code, Refusal
from rollbook.game.commands.rolls_and_notes import report_roll
from rollbook.game.commands.sessions import begin_sitting
from rollbook.sessions import opening
from rollbook.sessions.cache import CachedState
from rollbook.sessions.callers import Actor
from rollbook.sessions.host_keys import Opener
from rollbook.sessions.pending import IdempotencyKey
from rollbook.sessions.registry import SessionRegistry
from rollbook.store import heads
from rollbook.store.catch_up import caught_up
from rollbook.store.database import Sql
from rollbook.store.log import Log
from rollbook.store.projections import sitting_counts
from rollbook.validation import validated
from rollbook_schemas.chats import ChatImportQuery, ChatReport, ImportedChat, LeftOut
from rollbook_schemas.commands import CreateSession
from rollbook_schemas.reported import RollReported

SYSTEM = "generic"
BETWEEN_SITTINGS_MILLISECONDS = 6 * 3600 * 1000

Progress = Callable[[float, float], None]


def _no_progress(_done: float, _of: float) -> None:
    pass


async def into_new_session(
    registry: SessionRegistry,
    chat: Chat,
    names: ChatImportQuery,
    opener: Opener,
    key: IdempotencyKey | None = None,
    progress: Progress = _no_progress,
) -> ImportedChat:
    fields = {"name": names.name or chat.title, "system": SYSTEM, "gm_name": names.gm_name, "dialect": chat.dialect}
    report = None

    async def fill(sql: Sql, start: CachedState) -> None:
        nonlocal report
        report = await _Import(sql, start, chat).run(chat.rolls, chat.rolls[0].milliseconds, progress)

    opened = await opening.create(registry, validated(fields, CreateSession), fields, opener, key, fill=fill)
    return ImportedChat(opened.session.id, opened.token, report)


async def into_session(
    registry: SessionRegistry, chat: Chat, session: str, progress: Progress = _no_progress
) -> ChatReport:
    """Adds the rolls that the session lacks. Its other actions wait meanwhile."""
    cached = await registry.refreshed(session)
    if cached.state.system != SYSTEM:
        raise BadChat(f"That session plays {cached.state.system}. A chat goes into one of `{SYSTEM}`.")
    async with registry.database.transaction() as sql:
        tip = (await heads.read(sql, session, lock=True)).tip
        log = Log(sql, session, SYSTEM, tip.seq)
        start = CachedState(tip, await log.state_at(tip.seq, known=(cached.tip.seq, cached.state)))
        async with caught_up(log, sitting_counts.SITTING_COUNTS):
            _, last_at = sitting_counts.times_of(await sitting_counts.of_sitting(sql, session, start.state.sitting))
        importing = _Import(sql, start, chat)
        new = [roll for roll in chat.rolls if not await importing.batch.action_named(roll.id)]
        return await importing.run(new, round(1000 * datetime.fromisoformat(last_at).timestamp()), progress)


class _Import:
    """One chat on its way into one session, and the counts for its report."""

    def __init__(self, sql: Sql, start: CachedState, chat: Chat) -> None:
        self.batch = Batch(sql, start, next(member for member in start.state.present if member.is_gm))
        self._before, self._chat, self._people = start.state, chat, People(self.batch, chat)
        self._checked: Counter[str] = Counter()
        self._left_out, self._hidden = chat.left_out.copy(), 0

    async def run(self, new: list[ChatRoll], played_until: int, progress: Progress) -> ChatReport:
        """Logs the rolls. Those up to `played_until`, in milliseconds, go into the present sitting."""
        for done, roll in enumerate(new):
            if roll.milliseconds - played_until > BETWEEN_SITTINGS_MILLISECONDS:
                await self.batch.add(begin_sitting, {"happened_at": _happened_at(roll)})
            await self._report(roll)
            played_until = max(played_until, roll.milliseconds)
            progress(done, len(new))
        await self._people.retire_again()
        await self.batch.flush()
        self._left_out["rolls that the session has already"] = len(self._chat.rolls) - len(new)
        return self._summary()

    async def _report(self, roll: ChatRoll) -> None:
        member, character = await self._people.member(roll.user), await self._people.character(roll.actor)
        is_shared_secret = roll.visibility == "private" and roll.user in self._people.sharing
        fields = roll.result.fields() | {
            "dialect": self._chat.dialect,
            "visibility": "gm" if is_shared_secret else roll.visibility,
            "happened_at": _happened_at(roll),
            "external_id": roll.id,
        }
        fields |= {name: value for name, value in (("character", character), ("label", roll.label)) if value}
        # The tabletop let them roll for that actor, so they do with a GM's rights, whoever owns the character today.
        actor = Actor(replace(member, role="gm"), via=None if member.id == self.batch.gm.id else self.batch.gm)
        try:
            event = (await self.batch.add(report_roll, fields, actor)).action.entries[0]
        except Refusal as refusal:
            if refusal.code is not Code.invalid_request:
                raise
            self._left_out["rolls with a total or a die beyond Rollbook's limits"] += 1
            return
        assert isinstance(event.data, RollReported)
        self._checked[event.data.checked] += 1
        self._hidden += event.visibility != "public"

    def _summary(self) -> ChatReport:
        before, after = self._before, self.batch.state
        made = [each for each in after.characters.values() if each.id not in before.characters]
        return ChatReport(
            rolls=self._checked.total(),
            hidden=self._hidden,
            agree=self._checked["agrees"],
            differ=self._checked["differs"],
            unread=self._checked["unread"],
            sittings=after.sitting,
            members=len(after.members) - len(before.members),
            users_sharing_a_member=len(self._people.sharing),
            characters=len(made),
            monsters=sum(each.secret for each in made),
            retired=sum(each.retired for each in made),
            actors_without_a_character=len(self._people.without_character),
            left_out=[LeftOut(what, count) for what, count in self._left_out.most_common() if count],
        )


def _happened_at(roll: ChatRoll) -> str:
    """A sender's clock may have been wrong, and nothing can be logged as happening in the future."""
    seconds = min(max(roll.milliseconds / 1000, 0), time.time())
    return datetime.fromtimestamp(seconds, UTC).isoformat(timespec="milliseconds").replace("+00:00", "Z")
