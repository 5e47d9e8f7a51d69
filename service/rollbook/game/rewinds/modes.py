"""The modes of rewind: what each takes, what it checks, and how it edits the timeline."""

from abc import ABC, abstractmethod
from dataclasses import replace as replace_fields
from typing import Any, ClassVar

from msgspec.structs import replace

from rollbook.dice.roles import is_in_part
from rollbook.errors import Code, Refusal
from rollbook.game.context import CommandContext
from rollbook.game.new_characters import Creation, new_character
from rollbook.game.past import History, PastAction, require_game_action
from rollbook.game.permissions import require_table_dice
from rollbook.game.play import parse_game_action
from rollbook.game.rewinds.edits import Edit, Edits, NewDice, require_few_enough, same_version, voided
from rollbook.game.rewinds.timeline import Played, Timeline, dice_by_role, seqs_named_in
from rollbook.game.vocabulary import vocabulary_of
from rollbook.systems.wording import joined
from rollbook.validation import validated
from rollbook_schemas.commands import Command, CopyCharacter, CreateCharacter
from rollbook_schemas.events import Insertion
from rollbook_schemas.rewinds import ActionRevised, Rewind, RewindEdit, Ruled, Version

MODES: dict[str, type["Mode"]] = {}


class Mode(ABC):
    """Turns a rewind's request into edits. A subclass is the mode of its own name in lower case."""

    verb: ClassVar[str]  # goes before the target's number
    own_fields: ClassVar[tuple[str, ...]] = ()  # the request's fields that it takes and that not every mode does
    if_nothing_changes: ClassVar[str] = "This rewind would change nothing."

    target: PastAction  # these two are set by `load`
    aimed_at: list[PastAction]  # the actions that the GM has aimed it at: mostly the target, and those in `also`

    def __init_subclass__(cls) -> None:
        MODES[cls.__name__.lower()] = cls

    def __init__(self, context: CommandContext[Rewind], asked: Rewind | RewindEdit) -> None:
        self.context, self.asked = context, asked
        for field in {field for mode in MODES.values() for field in mode.own_fields} - {*self.own_fields}:
            if getattr(asked, field, None) not in (None, False, ()):
                takers = " or ".join(name for name, mode in MODES.items() if field in mode.own_fields)
                raise Refusal(f"`{field}` belongs to the mode {takers}.", Code.invalid_request, field=field)

    async def load(self, history: History) -> int:
        """Fetches and checks what it names. Gives the earliest event that its timeline must hold."""
        if self.asked.target is None:
            raise Refusal(
                "`target` is missing. It must be any `seq` of the action.", Code.invalid_request, field="target"
            )
        self.aimed_at = [await history.action(seq) for seq in (self.asked.target, *self.asked.also)]
        self.target = self.aimed_at[0]
        self.check()
        return self.earliest_seq()

    def check(self) -> None:
        """Refuses a request that this mode can't carry out."""
        for past in self.aimed_at:
            require_game_action(self.context, past, "rewound")

    def earliest_seq(self) -> int:
        return min(past.number for past in self.aimed_at)

    @abstractmethod
    def edits(self, timeline: Timeline) -> Edits: ...

    def edit_modes(self) -> list["Mode"]:
        return [self]

    def asked_for(self) -> set[int]:
        """The actions that the GM means to change. A change to any other needs the plan."""
        return {past.number for past in self.aimed_at}

    def stand_in(self) -> "Mode | None":
        """Another rewind, whose preview this one shows until its dice are known, and whose plan confirms it too."""
        return None

    def words(self) -> str:
        numbers = dict.fromkeys(str(past.number) for past in self.aimed_at)
        verb = f"{self.verb}s" if len(numbers) > 1 else self.verb  # "voids action" gains an s
        return f"{verb} {joined(numbers)}"

    def _dice_asked_for(self, fields: dict[str, Any], keep: Version | None = None) -> NewDice | None:
        """The new dice that this command asks for, or None if the action's own dice serve."""
        vocabulary = vocabulary_of(self.context.state.system)
        new_dice = NewDice(self.asked.faces, keep.roll if keep else None)
        if keep and not new_dice.faces and vocabulary.actions[fields["type"]].has_spare_dice:
            return None  # a move takes missing dice from its spare ones, which a draw must not replace
        if faces_of := vocabulary.actions[fields["type"]].faces_of:
            if self.asked.faces:
                raise Refusal(
                    "This command holds its own dice, so it takes no `faces`.", Code.invalid_request, field="faces"
                )
            new_dice = NewDice(faces_of(vocabulary.command(fields)))
            if keep and faces_of(vocabulary.command(keep.command)) == new_dice.faces:
                return None
        if new_dice.faces or faces_of:
            require_table_dice(self.context.state, self.context.actor)
        return new_dice


def _no_random_id() -> str:
    detail = "An inserted character who shows nothing needs an `id`, since a random one would spoil the plan."
    raise Refusal(detail, Code.invalid_request, field="command.id")


def _void_all(actions: list[Played], why: str) -> Edits:
    require_few_enough(len(actions))
    return {played: Edit(voided(played.current), why) for played in actions}


class Void(Mode):
    """Voids its target, and the actions in `also`."""

    verb = "voids action"
    own_fields = ("also",)

    def edits(self, timeline: Timeline) -> Edits:
        return _void_all([timeline.played[past.number] for past in self.aimed_at], "The GM struck it.")


class Back(Mode):
    """Voids its target and every later game action."""

    verb = "goes back to before action"

    def edits(self, timeline: Timeline) -> Edits:
        later = timeline.items[timeline.played[self.target.number].place :]
        why = f"The GM went back to before action {self.target.number}."
        return _void_all([item for item in later if isinstance(item, Played) and item.current.events], why)


class Reroll(Mode):
    """Keeps an action's command, and gives it new dice."""

    verb = "rerolls action"
    own_fields = ("faces", "part")

    def edits(self, timeline: Timeline) -> Edits:
        played, part = timeline.played[self.target.number], self.asked.part
        used = [die for die in dice_by_role(played.current) if not die.unused]
        faces = [die.face for die in used or (played.current.roll.dice if played.current.roll else ())]
        if not faces:
            raise Refusal(
                f"No dice fell in action {played.action}, so there is nothing to reroll.", Code.invalid_target
            )
        if part is not None and not (faces := [die.face for die in used if is_in_part(die.role, part)]):
            parts = ", ".join(dict.fromkeys(die.role for die in used)) or "none, since it is no move"
            detail = f"Action {played.action} has no dice in the part '{part}'. Its parts are: {parts}."
            raise Refusal(detail, Code.invalid_target, field="part")
        if self.asked.faces == tuple(faces):
            raise Refusal(f"Those are the faces that action {played.action} has already.", Code.nothing_to_change)
        if self.asked.faces:
            require_table_dice(self.context.state, self.context.actor)
        new_dice = NewDice(self.asked.faces, part=part)
        return {played: Edit(played.current, "The GM had it rolled again.", new_dice=new_dice)}

    def words(self) -> str:
        part = self.asked.part or ""
        dice = "one target's save" if ":" in part else f"the {part} dice"  # an id is no word, and may be a secret
        return f"rerolls {dice} in action {self.target.number}" if part else super().words()

    def stand_in(self) -> Mode:
        void = Void(self.context, replace(self.asked, mode="void", faces=None, part=None))
        void.aimed_at, void.target = self.aimed_at, self.target
        return void


class Amend(Mode):
    """Changes fields of an action's command, and keeps its dice."""

    verb = "amends action"
    own_fields = ("changes", "new_dice", "faces")

    def check(self) -> None:
        if self.asked.changes is None and not self.asked.new_dice:
            raise Refusal("An amendment needs `changes`: the fields to replace.", Code.invalid_request, field="changes")
        if self.asked.faces and not self.asked.new_dice:
            raise Refusal("An amendment takes `faces` only with `new_dice`.", Code.invalid_request, field="faces")
        super().check()

    def earliest_seq(self) -> int:
        return min([super().earliest_seq(), *seqs_named_in(self.asked.changes or {})])

    def edits(self, timeline: Timeline) -> Edits:
        played, changes = timeline.played[self.target.number], self.asked.changes or {}
        vocabulary = vocabulary_of(timeline.start.system)
        old = vocabulary.command(played.current.command)
        _require_amendable(old, changes)
        if complete := vocabulary.actions[played.current.command["type"]].complete_changes:
            changes = complete(played.current.command, changes)
        taken_away = {name for name, value in changes.items() if value is None and name in old.__struct_fields__}
        fields = {name: value for name, value in (played.current.command | changes).items() if name not in taken_away}
        new = validated(fields, type(old), within="changes")
        if new == old and not self.asked.new_dice:
            raise Refusal(f"Action {played.action} has those values already.", Code.nothing_to_change)
        for version in (played.original, played.current):  # the same command in other words is no change
            if new == vocabulary.command(version.command):
                fields = version.command
        dice = self._dice_asked_for(fields, keep=played.current) if self.asked.new_dice else None
        amended = replace(played.current, command=fields)
        has_new_model = isinstance(new, CopyCharacter) and new.character != played.current.command["character"]
        shows = self.context.state.shows(fields["character"]) if has_new_model else None
        return {played: Edit(amended, "The GM amended it.", new_command=True, new_dice=dice, shows=shows)}


def _require_amendable(old: Command, changes: dict[str, Any]) -> None:
    """Refuses changes to fields that the rules don't judge. A reveal or a character edit changes those."""
    base = CreateCharacter if isinstance(old, Creation) else Command
    not_judged = {"type", "happened_at", *base.__struct_fields__} - {"name"}
    if refused := sorted(changes.keys() & not_judged):
        detail = f"An amendment changes what the rules judge, and `{refused[0]}` is not part of that."
        raise Refusal(detail, Code.invalid_request, field=f"changes.{refused[0]}")


class Restore(Mode):
    """Undoes an earlier rewind, for each action that is still as that left it."""

    verb = "undoes rewind"
    if_nothing_changes = (
        f"{Mode.if_nothing_changes} It was undone already, or later rewinds are in its way: restore the newest first."
    )

    def check(self) -> None:
        target = self.target
        if not isinstance(ruled := target.first.data, Ruled):
            way = f" Restore the rewind {target.rewound_by} instead." if target.rewound_by else ""
            raise Refusal(f"Action {target.number} is no rewind, so it can't be restored.{way}", Code.invalid_target)
        self._ruled = ruled

    def earliest_seq(self) -> int:
        return self._ruled.from_

    def edits(self, timeline: Timeline) -> Edits:
        rewind = self.target.number
        return {
            played: Edit(revised.before, f"The GM undid rewind {rewind}.", stood_until=rewind)
            for revised in self._revised()
            if same_version((played := timeline.played[revised.target]).current, revised.after)
        }

    def asked_for(self) -> set[int]:
        return {revised.target for revised in self._revised()}

    def _revised(self) -> list[ActionRevised]:
        events = (entry.data for entry in self.target.entries)
        return [event for event in events if isinstance(event, ActionRevised) and not event.excerpt]


class Insert(Mode):
    """Puts a new game action beside its target."""

    verb = "inserts an action"
    own_fields = ("command", "place", "faces")

    def check(self) -> None:
        if self.asked.command is None:
            raise Refusal("An insertion needs a `command`: a game action.", Code.invalid_request, field="command")
        _, self._command, self._fields = parse_game_action(self.context.state, self.asked.command)
        if misplaced := sorted(self._fields.keys() & {"faces", "external_id"}):
            detail = f"`{misplaced[0]}` goes beside `command`, not in it."
            raise Refusal(detail, Code.invalid_request, field=f"command.{misplaced[0]}")
        if entropy := self.context.command.entropy:
            self._fields.setdefault("entropy", entropy)
        require_game_action(self.context, replace(self.target, status="standing"), "a place")  # a void one will do
        self.aimed_at = []  # its target is only a place
        self._insertion = Insertion(self.target.number, self.asked.place or "before")

    def earliest_seq(self) -> int:
        return min([self.target.number, *seqs_named_in(self._fields)])

    def edits(self, timeline: Timeline) -> Edits:
        context, command = self.context, self._command
        asked = Version("standing", (), self._fields)
        played = Played(context.action, 0, context.actor.id, None, voided(asked), voided(asked), is_being_inserted=True)
        if isinstance(command, Creation):
            coming = [
                item.new_character for item in timeline.items if isinstance(item, Played) and item.is_being_inserted
            ]
            played.new_character = new_character(
                replace_fields(context, random_id=_no_random_id), command, filter(None, coming)
            )
        timeline.insert(played, self._insertion)
        if command.cause and not (cause := timeline.earlier(command.cause, than=played)):
            detail = f"Event {command.cause} is in no game action before that place, so it can't be the `cause`."
            raise Refusal(detail, Code.invalid_target, field="command.cause")
        played.cause = cause if command.cause else None
        return {
            played: Edit(asked, "The GM inserted it.", new_command=True, new_dice=self._dice_asked_for(self._fields))
        }

    def words(self) -> str:
        return f"{self.verb} {self._insertion.place} action {self._insertion.target}"


class Several(Mode):
    """Makes the edits of other modes as one rewind."""

    own_fields = ("edits",)

    async def load(self, history: History) -> int:
        if not (asked := self.context.command.edits):
            raise Refusal("The mode several needs a list of `edits`.", Code.invalid_request, field="edits")
        self._modes = [MODES[each.mode](self.context, each) for each in asked]
        earliest = min([await mode.load(history) for mode in self._modes])
        self.aimed_at, self.target = [past for mode in self._modes for past in mode.aimed_at], self._modes[0].target
        await self._require_target_among_edits(history)
        numbers = [number for mode in self._modes for number in mode.asked_for()]
        if twice := {number for number in numbers if numbers.count(number) > 1}:
            raise Refusal(f"Action {min(twice)} is edited twice in `edits`.", Code.invalid_request, field="edits")
        return earliest

    async def _require_target_among_edits(self, history: History) -> None:
        if self.asked.target is None:
            return
        number = (await history.action(self.asked.target)).number
        if not any(number in {mode.target.number, *mode.asked_for()} for mode in self._modes):
            detail = f"None of the `edits` is about action {number}. Give it an edit, or leave `target` out."
            raise Refusal(detail, Code.invalid_request, field="target")

    def edits(self, timeline: Timeline) -> Edits:
        return {played: edit for mode in self._modes for played, edit in mode.edits(timeline).items()}

    def edit_modes(self) -> list[Mode]:
        return self._modes

    def words(self) -> str:
        return ", and ".join(mode.words() for mode in self._modes)
