"""Runs one rule over a state. Live play, rewinds and `verify --rules` all judge through here."""

from collections.abc import Callable, Iterable, Sequence
from typing import Any

from msgspec import UNSET
from msgspec.structs import replace

from rollbook.dice.drawn import AsTheyFell, DrawnDice
from rollbook.errors import Refusal, Unstorable
from rollbook.game.evolve import evolve
from rollbook.game.new_characters import Creation, NewCharacter
from rollbook.game.secrets import (
    GMS,
    PUBLIC,
    audience_for_characters,
    audience_for_line,
    audience_of,
    is_named,
    most_secret,
    narrowest,
)
from rollbook.game.state import AnyCharacter, State
from rollbook.game.vocabulary import vocabulary_of
from rollbook.systems import Fact, NamesCharacter, Total
from rollbook.systems.rulebook import HiddenRefusal, tag_of
from rollbook_schemas.commands import Command, CopyCharacter, CreateCharacter
from rollbook_schemas.events import CharacterCreated, Roll
from rollbook_schemas.fields import Shows, Visibility
from rollbook_schemas.play import KeptRoll, Modifier
from rollbook_schemas.rewinds import Line


class Judgement:
    """One run of a rule. It is the rule's `Scene`, and collects the result: `lines`, `roll` and the new `state`.

    A rewind judges a past state, and passes `today` as well: what is secret by now must not show in a new event.
    """

    def __init__(
        self,
        state: State,
        action: int,
        actor: str,
        audience: str,
        new_character: NewCharacter | None,
        total: Callable[[], Total] | None = None,
        *,
        knows_everybody: bool = True,
        today: State | None = None,
    ) -> None:
        self.state = state
        self.options, self.dialect = state.options, state.dialect
        self.lines: list[Line] = []
        self.roll: Roll | None = None
        self.rerolled: dict[str, Any] = {}  # the command's fields that a reroll changed
        self.spent: list[tuple[Line, str]] = []  # each hidden line that cost its character something, and what
        self.looked_at: set[str] = set()  # the characters whom the rule asked for by id
        self._action, self._actor, self._audience, self._new_character = action, actor, audience, new_character
        self._acted_on, self._total, self._knows_everybody, self._today = PUBLIC, total, knows_everybody, today
        self._own_character: str | None = None  # the one in whose name the command is given
        self._unmet: list[AnyCharacter] = []  # those who show nothing, among the ones that the rule asked for
        self._vocabulary = vocabulary_of(state.system)

    @property
    def depends_on(self) -> list[str]:
        """The audiences of what the rule went by: the characters that it asked for, and the rolls that it acted on."""
        involved = (each for line in self.lines for each in line.involves)
        return [self._acted_on, audience_for_characters(self.state, *self.looked_at, *involved)]

    @property
    def new_id(self) -> str:
        """The id of the character whom the command makes."""
        assert self._new_character
        return self._new_character.id

    def judge(self, command: Command, dice: DrawnDice) -> None:
        """Runs the command's rule with these dice."""
        self._own_character = command.character if isinstance(command, NamesCharacter) else None
        try:
            for fact in self._vocabulary.actions[tag_of(command)].decide(self, command, dice):
                self._accept(fact)
            self.roll = dice.finish()
        except Refusal as refusal:
            raise self._hidden(refusal) from None
        if not self.lines:
            raise Unstorable(f"The rule for {tag_of(command)} gave no fact.")
        created = [line.character for line in self.lines if isinstance(line.data, CharacterCreated)]
        if created != ([self._new_character.id] if self._new_character and isinstance(command, Creation) else []):
            raise Unstorable("A `CreateCharacter` gives one fact from `scene.create`, and no other command gives any.")

    def reroll(self, fields: dict[str, Any], dice: DrawnDice) -> None:
        """Judges a command with new dice. If it holds dice of its own, `rerolled` then has its fields that change."""
        if roll_again := self._vocabulary.actions[fields["type"]].rolled_again:
            try:
                self.rerolled = dict(roll_again(self, self._vocabulary.command(fields), dice))
                dice = AsTheyFell(dice.finish())
            except Refusal as refusal:
                raise self._hidden(refusal) from None
        self.judge(self._vocabulary.command(fields | self.rerolled), dice)

    def reuse_recorded_lines(self, command: Command, recorded: Iterable[Line]) -> bool:
        """Takes an action's recorded lines as its result, if its `recheck` finds that the rule need not run again."""
        recheck = self._vocabulary.actions[tag_of(command)].recheck
        try:
            if not recheck or recheck(self, command) is False:
                return False
        except Refusal as refusal:
            raise self._hidden(refusal) from None
        for line in recorded:
            self._add(line)
        return True

    def _hidden(self, refusal: Refusal) -> HiddenRefusal:
        """The refusal, with the audience of all that it may tell of."""
        audiences = [self._acted_on, refusal.audience if isinstance(refusal, HiddenRefusal) else PUBLIC]
        if self._own_character in self.looked_at:
            audiences.append(audience_for_characters(self.state, self._own_character))
        if self._today:
            audiences.append(audience_for_characters(self._today, *self.looked_at))
        return HiddenRefusal(refusal, narrowest(*audiences))

    def _accept(self, fact: Fact) -> None:
        """Gives a rule's fact its audience, and applies it."""
        data = self._vocabulary.read_back(fact.data)
        line = Line(data, fact.text, PUBLIC, fact.character, fact.involves, fact.tells_of_sheet)
        if (audience := narrowest(self._audience, self._acted_on, self._audience_by_subject(line))) != PUBLIC:
            line = replace(line, audience=audience)
            if fact.spends and fact.character:
                self.spent.append((line, fact.spends))
        self._add(line)
        if fact.character is not None and fact.character not in self.state.characters:
            raise Unstorable("A rule gave a fact about a character who does not exist.")

    def _audience_by_subject(self, line: Line) -> str:
        if isinstance(line.data, CharacterCreated) and line.data.secret:
            return GMS
        if self._unmet and self._names_unmet_character(line):
            return GMS
        if self._today and audience_for_line(self._today, line) == GMS:
            return GMS
        return audience_for_line(self.state, line)

    def _names_unmet_character(self, line: Line) -> bool:
        is_first = not self.lines  # the command goes with the first line, and names them
        return is_first or any(is_named(each, line.text, line.data) for each in self._unmet)

    def _add(self, line: Line) -> None:
        self.lines.append(line)
        self.state = evolve(self.state, self._action, self._actor, line)

    # The rest is the `Scene`, which `systems/rulebook.py` describes.

    @property
    def table(self) -> Any:
        return self.state.table

    @property
    def caller(self) -> str:
        # A GM may insert an action at a place before they joined.
        member = self.state.members.get(self._actor) or (self._today and self._today.members.get(self._actor))
        return member.name if member else "A GM"

    @property
    def _is_by_player(self) -> bool:
        member = self.state.members.get(self._actor)
        return member is not None and not member.is_gm

    def caller_sees(self, roll: KeptRoll) -> bool:
        return roll.audience in (PUBLIC, self._actor) or not self._is_by_player

    def caller_sees_sheet(self, character: AnyCharacter) -> bool:
        return not (character.secret and self._is_by_player)

    def caller_knows_health(self, character: AnyCharacter) -> bool:
        return not character.hides_rolls or character.id == self._own_character or not self._is_by_player

    def character(self, character_id: str, *, even_dead: bool = False) -> AnyCharacter:
        if self.state.shows(character_id) == "nothing":
            if not self._knows_everybody:
                raise self.state.no_character(character_id)
            self._unmet.append(self.state.character(character_id))
        character = self.state.character(character_id)
        if character.retired:  # everybody may know that, from the list of those in play
            refusal = Refusal(f"{character.name} is retired, and takes no part until the GM brings them back.")
            raise HiddenRefusal(refusal, GMS if character.shows == "nothing" else PUBLIC)
        self.looked_at.add(character_id)
        if not even_dead and self.state.health(character).status == "dead" and self.caller_knows_health(character):
            refusal = Refusal(f"{character.name} is dead. Only a rewind brings them back.")
            raise HiddenRefusal(refusal, GMS if character.hides_rolls else PUBLIC)
        return character

    def even_retired(self, character_id: str) -> AnyCharacter | None:
        return self.state.characters.get(character_id)

    def everybody(self, *, at_rest: bool = True) -> list[AnyCharacter]:
        return self.state.characters.values() if at_rest else self.state.characters.reached_by_table_events()

    def numbers(self, character: AnyCharacter) -> Sequence[Modifier]:
        return self.state.rulebook.numbers(character.sheet, self.options)

    def create(self, command: CreateCharacter, sheet: Any, words: str) -> Fact:
        return self._creation(command, sheet, words, command.shows if command.secret else None)

    def copy_of(self, model: AnyCharacter, command: CopyCharacter, sheet: Any) -> Fact:
        """The fact that makes a copy. No ruling leaves it less secret than its model, or than it was."""
        assert self._new_character
        shows = most_secret(self._new_character.shows, self.state.shows(model.id))
        return self._creation(command, sheet, f"enters as a copy of {model.name}", shows)

    def _creation(self, command: Creation, sheet: Any, words: str, shows: Shows | None) -> Fact:
        assert self._new_character
        name, external_id = command.name or self._new_character.name, command.external_id or UNSET
        created = CharacterCreated(name, self._new_character.owner, shows is not None, sheet, external_id)
        if shows not in (None, "name"):
            created = replace(created, shows=shows)
        return Fact(created, f"{name} {words}", self._new_character.id)

    def act_on(self, roll: KeptRoll, meant: int | None = None) -> None:
        is_another = meant not in (None, roll.action)
        if is_another and not self.caller_sees(roll):
            raise Refusal(f"Action {meant} is not the open roll, which is hidden from you.", field="of")
        self._acted_on = narrowest(self._acted_on, roll.audience)
        if is_another:
            raise Refusal(f"Action {meant} is not the open roll, which is now action {roll.action}.", field="of")

    def total(self) -> Total:
        assert self._total, "the command names no roll in `total_of`"
        self.act_on(total := self._total())
        return total

    def hide(self, visibility: Visibility) -> None:
        self._audience = narrowest(self._audience, audience_of(visibility, self._actor))
