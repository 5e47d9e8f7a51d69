"""Judges an edited timeline again, with the dice as they fell. Every mode of rewind comes down to this."""

from collections.abc import Callable
from dataclasses import replace as replace_fields
from functools import partial

import msgspec
from msgspec.structs import replace

from rollbook.dice.drawn import AsTheyFell, DrawnDice, GivenFaces
from rollbook.errors import Refusal
from rollbook.game.evolve import fold
from rollbook.game.judge import Judgement
from rollbook.game.new_characters import created_in
from rollbook.game.pausable import Pausable
from rollbook.game.rewinds.dice import KeptThenFresh, dice_for_move
from rollbook.game.rewinds.edits import Edit, Edits, Revision, require_few_enough, same_data, same_version, voided
from rollbook.game.rewinds.timeline import (
    VOID,
    Played,
    RecordedStates,
    Timeline,
    VersionOf,
    acts_on,
    seqs_named_in,
    total_in,
)
from rollbook.game.secrets import GMS, PUBLIC, audience_for_characters, most_secret, told_of
from rollbook.game.state import State
from rollbook.game.vocabulary import vocabulary_of
from rollbook.systems.rulebook import HiddenRefusal
from rollbook_schemas.commands import TakesTotal
from rollbook_schemas.events import CharacterCreated, Entry, Revealed
from rollbook_schemas.rewinds import Version

Verdict = Judgement | HiddenRefusal


def _same_verdict(this: Verdict, that: Verdict) -> bool:
    if isinstance(this, Judgement) and isinstance(that, Judgement):
        return same_data(this.lines, that.lines)
    return isinstance(this, Refusal) and isinstance(that, Refusal) and this.detail == that.detail


class Replay:
    """One pass of the rules over an edited timeline. After `run`, `state` is what they give for it.

    `draw` gives the dice for an edit whose new ones were not typed in. `next_seq` is where the log will go on.
    """

    def __init__(
        self,
        timeline: Timeline,
        edits: Edits,
        draw: Callable[[Played], DrawnDice] = lambda _: GivenFaces(()),
        next_seq: int = 0,
        today: State | None = None,
    ) -> None:
        self.state = timeline.start
        self.revisions: dict[Played, Revision] = {}  # in the timeline's order
        self.refusals: dict[Played, Refusal] = {}  # of new commands and dice, whose actions are voided here
        self.fresh: dict[Played, DrawnDice] = {}  # the new dice of each edit that was judged with any
        self._timeline, self._edits, self._draw, self._next_seq = timeline, edits, draw, next_seq
        self._today = today
        self._recorded: dict[int | None, RecordedStates] = {}
        self._revised_bytes = 0
        self._is_as_recorded = True  # whether `state` is the one that the record gives at this place
        self._unrevised = 0  # the actions that were judged again since the last revision

    def run(self) -> Pausable[None]:
        first_edit = min((played.place for played in self._edits), default=0)
        for item in self._timeline.items:
            if not isinstance(item, Played):
                if self._would_show_too_much(item):
                    self._is_as_recorded = False
                else:
                    self.state = fold(self.state, [item])
            elif item.place < first_edit or self.is_untouched(item):
                self.state = item.applied_to(self.state, item.current)
            else:
                yield from self._revise(item)
            yield

    def _revise(self, played: Played) -> Pausable[None]:
        """Replays one action, and keeps its revision if it comes out differently."""
        if played.is_being_inserted:
            played.action = self._next_seq
        # An action that the GM did not edit is judged as if they had put it back as it is.
        edit = self._edits.get(played) or Edit(played.current, "The rules now judge it differently.")
        revision = yield from self._replay_action(played, edit)
        if played.is_being_inserted:
            self._next_seq += len(revision.after.events) or 1  # one that is refused has an event to say so
        if self._has_fresh_dice(played):
            self._add_revision(replace_fields(revision, has_fresh_dice=True))
        elif played.is_being_inserted or not same_version(revision.after, played.current):
            self._add_revision(revision)
        elif not self._is_as_recorded:
            self._unrevised += 1
            # Comparing states is slow, so do it only after 1, 2, 4, 8 … unchanged actions.
            is_power_of_two = self._unrevised.bit_count() == 1
            if is_power_of_two:
                self._is_as_recorded = self.state == (yield from self._recorded_states(None).state_at(played.place + 1))

    def is_untouched(self, played: Played) -> bool:
        """Whether it meets all that it met before, so that the rules need not be asked again."""
        return self._is_as_recorded and played not in self._edits and not seqs_named_in(played.current.command)

    def _add_revision(self, revision: Revision) -> None:
        played = revision.played
        self.revisions[played] = revision
        self._timeline.index_follow_up(played, revision.after)
        self._is_as_recorded, self._unrevised = False, 0
        self._revised_bytes += len(msgspec.json.encode((played.current, revision.after)))
        if self._edits:  # with none, nothing is to be recorded
            require_few_enough(len(self.revisions), self._revised_bytes)

    def _recorded_states(self, before_rewind: int | None) -> RecordedStates:
        if before_rewind not in self._recorded:
            self._recorded[before_rewind] = RecordedStates(self._timeline, before_rewind)
        return self._recorded[before_rewind]

    def _has_fresh_dice(self, played: Played) -> bool:
        """Whether new dice fell for it. Those are recorded even if they show the old faces."""
        return played in self.fresh and bool(self.fresh[played].fallen)

    def _would_show_too_much(self, entry: Entry) -> bool:
        """Whether this reveals an action that has since been amended to tell of another secret character."""
        if not isinstance(entry.data, Revealed) or not (played := self._timeline.played.get(entry.data.target)):
            return False
        not_shown = told_of(*self._version_of(played).events) - set(entry.data.characters)
        return audience_for_characters(self.state, *not_shown) != PUBLIC

    def _version_of(self, played: Played) -> Version:
        revision = self.revisions.get(played)
        return revision.after if revision else played.current

    def _replay_action(self, played: Played, edit: Edit) -> Pausable[Revision]:
        """What becomes of one action under this edit. It moves `state` past the action, unless that is void."""
        tried = edit.version
        if tried.status == "void":
            return Revision(played, tried, edit.why)
        if played.cause and (why := self._broken_cause(played, played.cause, edit)):
            if played.is_being_inserted:
                self.refusals[played] = Refusal(why)
            audience = next(iter(played.cause.audiences(self.state, played.cause.original)), GMS)
            return Revision(played, voided(tried), why, audience)

        dice = self._dice_for_edit(played, edit)
        verdict = self.judge(self.state, played, edit, self._version_of, dice)
        if not edit.is_new and (state := (yield from self._state_if_unchanged(played, edit, verdict))):
            self.state = state
            return Revision(played, tried, edit.why)
        if isinstance(verdict, Refusal):
            if edit.is_new:
                self.refusals[played] = verdict
            return Revision(played, voided(tried), f"The rules now refuse it. {verdict.detail}", verdict.audience)
        if not edit.new_command and acts_on(verdict.lines) != acts_on(tried.events):
            return Revision(played, voided(tried), "It would now act on another roll.")

        self.state = verdict.state
        version = Version("standing", tuple(verdict.lines), tried.command | verdict.rerolled, verdict.roll)
        if not played.is_being_inserted and (
            self._has_fresh_dice(played) or not same_version(version, played.original)
        ):
            version = replace(version, status="rejudged")
        return Revision(
            played, version, edit.why, dropped=tuple(dice.dropped) if isinstance(dice, KeptThenFresh) else ()
        )

    def _dice_for_edit(self, played: Played, edit: Edit) -> DrawnDice | None:
        """The dice of an edit that asks for new ones."""
        if not (new_dice := edit.new_dice):
            return None
        fresh = self.fresh[played] = self._draw(played) if new_dice.faces is None else GivenFaces(new_dice.faces)
        return dice_for_move(played, edit, fresh) if self._has_spare_dice(edit) else KeptThenFresh(new_dice.keep, fresh)

    def _has_spare_dice(self, edit: Edit) -> bool:
        return vocabulary_of(self.state.system).actions[edit.version.command["type"]].has_spare_dice

    def judge(
        self, state: State, played: Played, edit: Edit, version_of: VersionOf, new_dice: DrawnDice | None = None
    ) -> Verdict:
        """What today's rules make of the edit in this state, with the other actions in these versions."""
        vocabulary, version = vocabulary_of(state.system), edit.version
        command = vocabulary.command(version.command)
        total = None
        if isinstance(command, TakesTotal) and command.total_of:
            total = partial(self._timeline.total, command.total_of, played, version_of, state)
        new_character = played.new_character
        if new_character and (recorded := created_in(version.events)):
            new_character = new_character._replace(shows=most_secret(recorded.shows, edit.shows))
        judgement = Judgement(
            state, played.action, played.actor, played.asked_audience, new_character, total, today=self._today
        )
        try:
            if not edit.is_new and judgement.reuse_recorded_lines(command, version.events):
                return judgement
            if new_dice and not edit.new_command:
                judgement.reroll(version.command, new_dice)
            elif new_dice:  # an amendment or an insertion
                judgement.judge(command, new_dice)
            elif self._has_spare_dice(edit):  # a move: its recorded dice, and then spare ones
                judgement.judge(command, dice_for_move(played, edit, None))
            else:
                judgement.judge(command, AsTheyFell(version.roll))
        except HiddenRefusal as refusal:
            return refusal
        return judgement

    def _state_if_unchanged(self, played: Played, edit: Edit, verdict: Verdict) -> Pausable[State | None]:
        """The state after the action if its recorded version still stands, else None."""
        recorded = edit.version
        if isinstance(verdict, Judgement) and same_data(verdict.lines, recorded.events):
            is_as_hidden = [each.audience for each in verdict.lines] == [each.audience for each in recorded.events]
            # A kept roll has its event's audience, so the state must follow the record's.
            return verdict.state if is_as_hidden else played.applied_to(self.state, recorded)
        if (yield from self.only_the_rules_changed(played, edit, verdict)):
            return played.applied_to(self.state, recorded)
        return None

    def only_the_rules_changed(self, played: Played, edit: Edit, verdict: Verdict) -> Pausable[bool]:
        """Whether the verdict would differ from the record in just this way without the rewind.

        It would if an older release made the record, and today's events say more or today's rule was corrected.
        """
        created = {line.character for line in edit.version.events if isinstance(line.data, CharacterCreated)}
        if not all(each in self.state.characters for each in told_of(*edit.version.events) - created):
            return False
        recorded = self._recorded_states(edit.stood_until)
        state = yield from recorded.state_at(played.place)
        return _same_verdict(verdict, self.judge(state, played, edit, recorded.version_of))

    def _broken_cause(self, played: Played, cause: Played, edit: Edit) -> str | None:
        """Why a change to its cause makes the action void, if it does."""
        outcome = self._timeline.outcome(cause, before=played, version_of=self._version_of)
        is_void = f"Its cause, action {cause.action}, is void."
        if played.is_being_inserted:
            return is_void if outcome == VOID else None
        if edit.is_new:  # the GM has said what they want for it
            return None
        expected_outcome = played.cause_outcome
        if played.replaced:  # a ruling may have kept it through a change of its cause
            then = self._recorded_states(edit.stood_until).version_of
            expected_outcome = self._timeline.outcome(cause, before=played, version_of=then)
        if outcome != expected_outcome:
            return is_void if outcome == VOID else f"Its cause, action {cause.action}, now has another outcome."
        uses_causes_total = self._timeline.played.get(edit.version.command.get("total_of")) is cause
        if outcome is None and not uses_causes_total:
            # It stands if its cause has the total that it had before this rewind, or when the action was made.
            accepted = (total_in(cause.version_before(edit.stood_until)), played.cause_total)
            if total_in(self._version_of(cause)) not in accepted:
                return f"Its cause, action {cause.action}, now has another total."
        return None
