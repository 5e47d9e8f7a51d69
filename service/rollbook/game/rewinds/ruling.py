"""A rewind from its preview to its events."""

from collections.abc import Iterator
from functools import partial
from itertools import pairwise
from typing import Any

from msgspec import UNSET, UnsetType
from msgspec.structs import replace

from rollbook.dice.drawn import AsTheyFell, DrawnDice, ExtremeFaces
from rollbook.errors import Code, Refusal
from rollbook.game.commands.disputes import settle
from rollbook.game.context import CommandContext, Decided
from rollbook.game.past import History
from rollbook.game.pausable import Pausable
from rollbook.game.rewinds import revisions
from rollbook.game.rewinds.dice import DiceFromStream
from rollbook.game.rewinds.modes import MODES, Mode
from rollbook.game.rewinds.preview import RewindPreview
from rollbook.game.rewinds.replay import Replay
from rollbook.game.rewinds.timeline import Played, Timeline
from rollbook.game.secrets import GMS, PUBLIC, includes
from rollbook_schemas.events import DiceSource, Die, Roll
from rollbook_schemas.rewinds import InsertionRefused, Line, Rewind, Ruled, RuledEdit, RulingEvent
from rollbook_schemas.views import Preview

HIDDEN_REASON = "(the reason is hidden)"


class Ruling:
    """A rewind that a GM asks for, with the stretch of the timeline that it may change."""

    def __init__(self, mode: Mode, timeline: Timeline) -> None:
        self._context, self._mode, self._timeline = mode.context, mode, timeline
        self._preview = RewindPreview(mode, timeline)
        self._inserting = sorted(
            (each for each in self._preview.edits if each.is_being_inserted), key=lambda each: each.place
        )
        self._new_dice: dict[Played, list[Die]] = {}

    @classmethod
    async def load(cls, context: CommandContext[Rewind], history: History) -> "Ruling":
        if not context.command.reason:
            raise Refusal("`reason` is missing. Say why, for the log.", Code.invalid_request, field="reason")
        if unknown := {*context.command.disputes} - {each.seq for each in context.state.disputes}:
            raise Refusal(f"Event {min(unknown)} is no open dispute.", Code.invalid_target, field="disputes")
        mode = MODES[context.command.mode](context, context.command)
        return cls(mode, await Timeline.load(history, await mode.load(history)))

    def preview(self) -> Pausable[Preview]:
        yield from self._preview.run()
        own = yield from self._preview.view()
        if self._preview.draws and (other := (yield from self._previewed_as())):
            return replace((yield from other.view()), at_stake=own.at_stake)
        return own

    def _previewed_as(self) -> Pausable[RewindPreview | None]:
        if not (mode := self._mode.previewed_as()):
            return None
        preview = RewindPreview(mode, self._timeline)
        yield from preview.run()
        return preview

    def actions(self) -> Pausable[list[Decided]]:
        """The actions that it inserts, and then its own. Nothing is refused once the plan has been checked."""
        yield from self._require_plan((yield from self.preview()))
        command = self._stored_command()
        replay = (yield from self._with_drawn_dice(command)) if self._preview.draws else self._preview.replays[0]
        self._note_dice(replay, list(replay.fresh))

        shared = [die for played in self._preview.actions_with_new_dice for die in self._new_dice.get(played, ())]
        source: DiceSource = "server" if self._preview.draws else "table"
        lines = yield from self._lines(replay, command, source if any(self._new_dice.values()) else UNSET)
        own = Decided(command, lines, Roll(source, tuple(shared)) if shared else None)
        return [*(self._inserted(played, replay, source) for played in self._inserting), own]

    def _require_plan(self, preview: Preview) -> Pausable[None]:
        plan = self._context.command.plan
        if plan == preview.plan or (plan is None and not preview.needs_plan):
            return
        if plan is None:
            detail = "This rewind reaches beyond its target. Read the preview, and send its `plan` to confirm."
        elif (other := (yield from self._previewed_as())) and plan == (yield from other.plan()):
            return
        else:
            detail = "The rewind would no longer do what that `plan` says. Read the new preview, and send its plan."
        raise Refusal(detail, Code.plan_needed, preview=preview, plan=preview.plan)

    def _with_drawn_dice(self, command: dict[str, Any]) -> Pausable[Replay]:
        """Draws the rewind's dice in the order of its edits, which is how a verifier works them out again.

        A replay meets actions in the timeline's order, so edits that are listed out of that order need another replay.
        """
        stream, sharing = self._context.dice_for(len(self._inserting), command), self._preview.actions_with_new_dice
        passes = [sharing[:1]]
        for previous, played in pairwise(sharing):
            if played.place < previous.place:
                passes.append([])
            passes[-1].append(played)

        def draw(in_turn: list[Played], played: Played) -> DrawnDice:
            if played.is_being_inserted:
                return self._context.dice_for(self._inserting.index(played), played.original.command)
            if played in self._new_dice:
                return AsTheyFell(Roll("server", tuple(self._new_dice[played])))
            return DiceFromStream(stream) if played in in_turn else ExtremeFaces(highest=False)

        for in_turn in passes:
            replay = self._preview.replay_with(partial(draw, in_turn))
            yield from replay.run()
            self._note_dice(replay, in_turn)
        return replay

    def _note_dice(self, replay: Replay, edited: list[Played]) -> None:
        for played in edited:
            self._new_dice.setdefault(played, replay.fresh[played].fallen if played in replay.fresh else [])

    def _inserted(self, played: Played, replay: Replay, source: DiceSource) -> Decided:
        revision, dice = replay.revisions[played], self._new_dice.get(played)
        refused = Line(InsertionRefused(revision.why), f"An inserted action is void. {revision.why}", GMS)
        lines, roll = list(revision.after.events) or [refused], Roll(source, tuple(dice)) if dice else None
        return Decided(played.original.command, lines, roll, played.insertion)

    def _whole_command(self) -> dict[str, Any]:
        context = self._context
        # A repeat under its `external_id` is held against this, and the faces may be in another action's roll.
        return context.fields | ({"faces": context.command.faces} if context.command.external_id else {})

    def _stored_command(self) -> dict[str, Any]:
        """The command as stored in the ruling's first event, less the fields that would leak a secret."""
        preview, command = self._preview, self._whole_command()
        hidden = ["plan", "disputes"]  # the plan is a digest of hidden outcomes too
        if preview.audience != preview.reason_audience or self._context.audience != PUBLIC:
            command["reason"] = HIDDEN_REASON
            hidden += ["note", "meta"]
        if not includes(preview.content_audience, preview.audience):
            hidden += ["changes", "command", "edits", "faces"]
        return {name: value for name, value in command.items() if name not in hidden}

    def _lines(self, replay: Replay, command: dict[str, Any], dice: DiceSource | UnsetType) -> Pausable[list[Line]]:
        context, today = self._context, self._context.state
        first = self._ruled(replay, command, dice)
        following = list(self._hidden_reason(replay)) if command["reason"] is HIDDEN_REASON else []
        for revision in replay.revisions.values():
            following += revisions.action_lines(today, revision)
            yield
        inserted = [line for played in self._inserting for line in replay.revisions[played].after.events]
        following += revisions.state_lines(today, replay.state, inserted)

        return [
            first,
            *(
                line if includes(first.audience, line.audience) else self._with_gm_named(line, dice)
                for line in following
            ),
            *(
                replace(settle(context, each, "rewound"), audience=each.audience)  # however hidden the reason is
                for each in self._preview.disputes_settled_by(replay)
            ),
        ]

    def _ruled(self, replay: Replay, command: dict[str, Any], dice: DiceSource | UnsetType) -> Line:
        mode, asked, reason = self._mode, self._context.command, command["reason"]
        new_dice = {
            played.action: len(self._new_dice.get(played, ())) for played in self._preview.actions_with_new_dice
        }
        edits = tuple(
            RuledEdit(edit.mode, part.target.number, new_dice.get(part.target.number, 0) if part.named else 0)
            for edit, part in zip(asked.edits, mode.edit_modes(), strict=False)
        )
        places = (played.insertion.target for played in self._inserting if played.insertion)
        ruled = Ruled(
            asked.mode,
            mode.target.number,
            also=tuple(dict.fromkeys(past.number for past in mode.named if past.number != mode.target.number)),
            reason=reason,
            from_=min([*(played.action for played in replay.revisions), *places]),
            edits=edits or UNSET,
            inserted=tuple(played.action for played in self._preview.edits if played.is_being_inserted) or UNSET,
            reason_is_hidden=reason is HIDDEN_REASON or UNSET,
            dice=dice,
        )
        return Line(ruled, f"{self._context.actor.name} {mode.words()}: {reason}", self._preview.audience)

    def _hidden_reason(self, replay: Replay) -> Iterator[Line]:
        context = self._context
        words = f"{context.actor.name} gives the reason: {context.command.reason}"
        excerpt = revisions.empty_excerpt(next(iter(replay.revisions.values())), why=context.command.reason)
        # What is hidden only because the action is, opens with it. What the GM asked to hide does not.
        reason = replace(excerpt, ruling=self._whole_command(), why_is_secret=context.audience != PUBLIC)
        yield Line(reason, words, self._preview.reason_audience)

    def _with_gm_named(self, line: Line, dice: DiceSource | UnsetType) -> Line:
        """A line for somebody who can't see the rewind's first event, and must still know whose ruling it was."""
        assert isinstance(line.data, RulingEvent)
        text = (
            f"{line.text} (by a ruling of {self._context.actor.name}{', with table dice' if dice == 'table' else ''})"
        )
        return replace(line, data=replace(line.data, dice=dice), text=text)
