"""The dry run: all that can be known of a rewind before a die is drawn: its refusals, preview and plan."""

from collections.abc import Callable, Iterable
from functools import partial
from hashlib import sha256
from operator import attrgetter

import msgspec
from msgspec.structs import replace

from rollbook.dice.drawn import DrawnDice, ExtremeFaces
from rollbook.errors import Code, Refusal
from rollbook.game.new_characters import require_room_in_play
from rollbook.game.pausable import Pausable
from rollbook.game.rewinds import revisions
from rollbook.game.rewinds.edits import Revision, same_version
from rollbook.game.rewinds.modes import Mode
from rollbook.game.rewinds.replay import Replay
from rollbook.game.rewinds.timeline import Played, Timeline, acts_on
from rollbook.game.secrets import narrowest, widest
from rollbook.game.state import OpenDispute, State
from rollbook_schemas.views import ActionChange, Preview

_REQUEST_ERRORS = (Code.invalid_faces, Code.invalid_target)  # refusals that are about the request itself


def voided_and_rejudged(changes: Iterable[ActionChange]) -> tuple[list[ActionChange], list[ActionChange]]:
    voided: list[ActionChange] = []
    rejudged: list[ActionChange] = []
    for change in changes:
        (voided if change.status == "void" else rejudged).append(change)
    return voided, rejudged


def _new_dice_sides(replay: Replay, played: Played) -> list[int]:
    """The sides of the new dice that an edit took in this replay."""
    return [die.sides for die in replay.fresh[played].fallen] if played in replay.fresh else []


def _lowest_faces(_: Played) -> ExtremeFaces:
    return ExtremeFaces(highest=False)


def _highest_faces(_: Played) -> ExtremeFaces:
    return ExtremeFaces(highest=True)


def _highest_only_for(some: list[Played], played: Played) -> ExtremeFaces:
    return ExtremeFaces(highest=played in some)


def _require_own_external_ids(today: State, after: State) -> None:
    """Refuses to bring back a character whose `external_id` another has taken meanwhile."""
    for back in (each for each in today.characters.gone.values() if each.external_id and each.id in after.characters):
        for other in after.characters.values():
            if other.external_id == back.external_id and other.id != back.id:
                detail = f"{other.name} now has the `external_id` of {back.name}. Void that creation first."
                raise Refusal(detail, Code.external_id_taken)


def _require_room_in_play(today: State, after: State) -> None:
    """Refuses to bring back more characters than may be in play."""
    if (count := len(after.characters.in_play)) > len(today.characters.in_play):
        require_room_in_play(count)


class DryRun:
    """A rewind replayed with every die that the server is to draw at its `lowest` face, and again at its `highest`.

    If there is no such die, the two are one replay, and that is the rewind's real result.
    """

    lowest: Replay  # both are set by `run`
    highest: Replay

    def __init__(self, mode: Mode, timeline: Timeline) -> None:
        self._mode, self._context, self._timeline = mode, mode.context, timeline
        self.edits = mode.edits(timeline)
        self.inserting = sorted((each for each in self.edits if each.is_being_inserted), key=attrgetter("place"))

    @property
    def _replays(self) -> list[Replay]:
        return [self.lowest] if self.highest is self.lowest else [self.lowest, self.highest]

    def replay_with(self, draw: Callable[[Played], DrawnDice]) -> Replay:
        """A replay of the edits, yet to be run, that gets each one's new dice from `draw`."""
        return Replay(self._timeline, self.edits, draw, self._context.action, self._context.state)

    def run(self) -> Pausable[None]:
        """Runs the replays, and raises any refusal that the rewind can meet."""
        if not self.edits:
            raise Refusal(self._mode.if_nothing_changes, Code.nothing_to_change)
        self.lowest = self.highest = self.replay_with(_lowest_faces)
        yield from self.lowest.run()
        if self.draws:
            self.highest = self.replay_with(_highest_faces)
            yield from self.highest.run()
        self._require_allowed()
        yield from self._require_drawable_order()

    def _require_allowed(self) -> None:
        for played, refusal in self.lowest.refusals.items():
            if played in self.highest.refusals:  # else the dice will decide
                if refusal.code in _REQUEST_ERRORS and self.edits[played].new_dice:
                    raise refusal
                raise Refusal(f"As the game stood at that action, the rules refuse this. {refusal.detail}")
        if not any(replay.revisions for replay in self._replays):
            raise Refusal(self._mode.if_nothing_changes, Code.nothing_to_change)
        if self.draws and self._with_dice("table"):
            raise Refusal("One rewind can't mix drawn and typed dice.", Code.invalid_request, field="edits")
        if len(set(map(self._audience_of, self.actions_with_new_dice + self._with_dice("server")))) > 1:
            raise Refusal(
                "One rewind can't have new dice for different audiences.", Code.invalid_request, field="edits"
            )
        for replay in self._replays:
            _require_own_external_ids(self._context.state, replay.state)
            _require_room_in_play(self._context.state, replay.state)

    def _require_drawable_order(self) -> Pausable[None]:
        """Dice are drawn in the order of the edits, so which ones an edit needs can't depend on those listed later."""
        lowest, highest, in_listed_order = self.lowest, self.highest, self.actions_with_new_dice
        for nth, played in enumerate(in_listed_order, 1):
            earlier_but_listed_later = [each for each in in_listed_order[nth:] if each.place < played.place]
            if not earlier_but_listed_later or _new_dice_sides(lowest, played) == _new_dice_sides(highest, played):
                continue
            replay = self.replay_with(partial(_highest_only_for, earlier_but_listed_later))
            yield from replay.run()
            if _new_dice_sides(replay, played) != _new_dice_sides(lowest, played):
                detail = (
                    f"The dice that action {played.action} needs depend on an earlier action's. List that one first."
                )
                raise Refusal(detail, Code.invalid_request, field="edits")

    def _with_dice(self, source: str) -> list[Played]:
        fresh = (each for replay in self._replays for each in replay.fresh.items())
        return [played for played, dice in fresh if dice.fallen and dice.source == source]

    @property
    def draws(self) -> bool:
        """Whether the server is to draw any die."""
        return bool(self._with_dice("server"))

    @property
    def actions_with_new_dice(self) -> list[Played]:
        """The edited actions whose new dice go into the rewind's own `roll`, in the order of the edits."""
        asking = (played for played, edit in self.edits.items() if edit.new_dice and not played.is_being_inserted)
        return [played for played in asking if self.draws or played in self._with_dice("table")]

    def _audience_of(self, played: Played) -> str:
        """Who may know an edited action's command and dice, however they fall."""
        versions = [replay.revisions[played].after for replay in self._replays if played in replay.revisions]
        return revisions.audience_of_command(self._context.state, played, versions)

    @property
    def audience(self) -> str:
        """Who sees the rewind's first event: those who see its dice, or with none those who see what it edits."""
        return widest(*map(self._audience_of, self.actions_with_new_dice or self.edits))

    @property
    def content_audience(self) -> str:
        """Who may know all that the rewind's command says of the actions that it names or inserts."""
        numbers = {past.number for past in self._mode.aimed_at}
        own = (played for played in self.edits if played.is_being_inserted or played.action in numbers)
        return narrowest(*(past.audience(past.first) for past in self._mode.aimed_at), *map(self._audience_of, own))

    @property
    def reason_audience(self) -> str:
        return narrowest(self._context.audience, self.content_audience, self.audience)  # it may quote those actions

    def plan(self) -> Pausable[str]:
        """A digest of what becomes of each action. Sheets and the head stay out, so unrelated play doesn't spoil it."""
        plan, head = sha256(f"{self._mode.asked.mode}:{self._mode.target.number}".encode()), self._context.action
        for played, revision in (each for replay in self._replays for each in replay.revisions.items()):
            follows_inserted = (acts_on(revision.after.events) or 0) >= head  # whose number moves with the head
            data = [(each.character, each.text if follows_inserted else each.data) for each in revision.after.events]
            name = played.insertion if played.is_being_inserted else played.action
            plan.update(msgspec.json.encode([name, revision.after.status, data], order="sorted"))
            yield
        return plan.hexdigest()

    def preview(self) -> Pausable[Preview]:
        """What the GM is shown: the changes that hold however the dice fall, and the actions that are at stake."""
        lowest, highest = self.lowest, self.highest
        either = sorted((highest.revisions | lowest.revisions).values(), key=lambda each: each.played.place)
        asked_for = self._mode.asked_for()
        changes: list[ActionChange] = []
        inserting: list[ActionChange] = []
        at_stake, needs_plan = [], False
        for revision in either:
            played, change = revision.played, revisions.change_of(revisions.whole(revision))
            is_asked_for = played.is_being_inserted or played.action in asked_for
            needs_plan = needs_plan or not is_asked_for or self._is_voided_by_rules(revision)
            if self.draws and not is_asked_for:
                at_stake.append(change)
            low, high = lowest.revisions.get(played), highest.revisions.get(played)
            if not (low and high and same_version(low.after, high.after)):
                if not is_asked_for:
                    continue
                status = "standing" if played.is_being_inserted else "rejudged"
                change = replace(change, status=status, after=None, why="It depends on dice that are yet to be drawn.")
            (inserting if played.is_being_inserted else changes).append(change)
            yield

        viewer, today = self._context.viewer, self._context.state
        characters = viewer.changes(today, lowest.state)
        if highest is not lowest:
            at_highest = viewer.changes(today, highest.state)
            characters = [each for each in characters if each in at_highest]
        plan = yield from self.plan()
        surely_settled = set(self.disputes_settled_by(lowest)) & set(self.disputes_settled_by(highest))
        voided, rejudged = voided_and_rejudged(changes)
        return Preview(
            voided=voided,
            rejudged=rejudged,
            characters=characters,
            plan=plan,
            needs_plan=needs_plan,
            at_stake=at_stake,
            inserting=inserting,
            reason_audience=self.reason_audience,
            disputes=sorted(each.seq for each in surely_settled),
        )

    def disputes_settled_by(self, replay: Replay) -> list[OpenDispute]:
        """The open disputes that the rewind names, and those on the actions that it names or changes."""
        today, aimed_at = self._context.state, {past.number for past in self._mode.aimed_at}
        changed = {played.action: revision for played, revision in replay.revisions.items()} if today.disputes else {}

        def is_settled(dispute: OpenDispute) -> bool:
            if dispute.seq in self._context.command.disputes or dispute.target in aimed_at:
                return True
            revision = changed.get(dispute.target)
            return revision is not None and not revisions.changes_only_hidden_parts(today, revision, dispute.audience)

        return list(filter(is_settled, today.disputes))

    def _is_voided_by_rules(self, revision: Revision) -> bool:
        edit = self.edits.get(revision.played)
        return revision.after.status == "void" and not (edit and edit.version.status == "void")
