"""A rewind from its preview to its events."""

from collections.abc import Iterator
from functools import cached_property
from typing import Any

from msgspec import UNSET, UnsetType
from msgspec.structs import replace

from rollbook.errors import Code, Refusal
from rollbook.game.commands.disputes import settle
from rollbook.game.context import CommandContext, Decided
from rollbook.game.past import History
from rollbook.game.pausable import Pausable
from rollbook.game.rewinds import revisions
from rollbook.game.rewinds.drawing import fallen_in, replay_with_drawn_dice
from rollbook.game.rewinds.dry_run import DryRun
from rollbook.game.rewinds.modes import MODES, Mode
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
        self._dry_run = DryRun(mode, timeline)
        self._fallen: dict[Played, list[Die]] = {}  # the new dice of each edit, typed or drawn

    @classmethod
    async def load(cls, context: CommandContext[Rewind], history: History) -> "Ruling":
        if not context.command.reason:
            raise Refusal("`reason` is missing. Say why, for the log.", Code.invalid_request, field="reason")
        if unknown := {*context.command.disputes} - {each.seq for each in context.state.disputes}:
            raise Refusal(f"Event {min(unknown)} is no open dispute.", Code.invalid_target, field="disputes")
        mode = MODES[context.command.mode](context, context.command)
        return cls(mode, await Timeline.load(history, await mode.load(history)))

    def preview(self) -> Pausable[Preview]:
        yield from self._dry_run.run()
        preview = yield from self._dry_run.preview()
        if self._dry_run.draws:
            stand_in = yield from self._stand_ins_dry_run()
            if stand_in:
                shown = yield from stand_in.preview()
                return replace(shown, at_stake=preview.at_stake)
        return preview

    def _stand_ins_dry_run(self) -> Pausable[DryRun | None]:
        if not (mode := self._mode.stand_in()):
            return None
        dry_run = DryRun(mode, self._timeline)
        yield from dry_run.run()
        return dry_run

    def actions(self) -> Pausable[list[Decided]]:
        """The actions that it inserts, and then its own. Nothing is refused once the plan has been checked."""
        dry_run = self._dry_run
        preview = yield from self.preview()
        yield from self._require_plan(preview)

        command = self._stored_command()
        if dry_run.draws:
            replay, self._fallen = yield from replay_with_drawn_dice(self._context, dry_run, command)
        else:
            replay, self._fallen = dry_run.lowest, fallen_in(dry_run.lowest)

        source: DiceSource = "server" if dry_run.draws else "table"
        own_dice = [die for played in dry_run.actions_with_new_dice for die in self._fallen.get(played, ())]
        lines = yield from self._lines(replay, command, source if any(self._fallen.values()) else UNSET)
        own = Decided(command, lines, Roll(source, tuple(own_dice)) if own_dice else None)
        return [*(self._inserted(played, replay, source) for played in dry_run.inserting), own]

    def _require_plan(self, preview: Preview) -> Pausable[None]:
        plan = self._context.command.plan
        if plan == preview.plan or (plan is None and not preview.needs_plan):
            return
        if plan is None:
            detail = "This rewind reaches beyond its target. Read the preview, and send its `plan` to confirm."
        else:
            stand_in = yield from self._stand_ins_dry_run()
            if stand_in and plan == (yield from stand_in.plan()):
                return
            detail = "The rewind would no longer do what that `plan` says. Read the new preview, and send its plan."
        raise Refusal(detail, Code.plan_needed, preview=preview, plan=preview.plan)

    def _inserted(self, played: Played, replay: Replay, source: DiceSource) -> Decided:
        revision, dice = replay.revisions[played], self._fallen.get(played)
        refused = Line(InsertionRefused(revision.why), f"An inserted action is void. {revision.why}", GMS)
        lines, roll = list(revision.after.events) or [refused], Roll(source, tuple(dice)) if dice else None
        return Decided(played.original.command, lines, roll, played.insertion)

    def _whole_command(self) -> dict[str, Any]:
        context = self._context
        # A repeat under its `external_id` is held against this, and the faces may be in another action's roll.
        return context.fields | ({"faces": context.command.faces} if context.command.external_id else {})

    @cached_property
    def _hides_reason(self) -> bool:
        """Whether the reason goes into an event of its own, for fewer people than see the first."""
        return self._dry_run.audience != self._dry_run.reason_audience or self._context.audience != PUBLIC

    def _stored_command(self) -> dict[str, Any]:
        """The command as stored in the ruling's first event, less the fields that would leak a secret."""
        dry_run, command = self._dry_run, self._whole_command()
        hidden = ["plan", "disputes"]  # the plan is a digest of hidden outcomes too
        if self._hides_reason:
            command["reason"] = HIDDEN_REASON
            hidden += ["note", "meta"]
        if not includes(dry_run.content_audience, dry_run.audience):
            hidden += ["changes", "command", "edits", "faces"]
        return {name: value for name, value in command.items() if name not in hidden}

    def _lines(self, replay: Replay, command: dict[str, Any], dice: DiceSource | UnsetType) -> Pausable[list[Line]]:
        """The rewind's own action: `Ruled`, the revised actions, the revised sheets, and the disputes it settles."""
        context, today = self._context, self._context.state
        first = self._ruled(replay, command, dice)
        following = list(self._hidden_reason(replay)) if self._hides_reason else []
        for revision in replay.revisions.values():
            following += revisions.action_lines(today, revision)
            yield
        inserted = [line for played in self._dry_run.inserting for line in replay.revisions[played].after.events]
        following += revisions.state_lines(today, replay.state, inserted)

        return [
            first,
            *(
                line if includes(first.audience, line.audience) else self._with_gm_named(line, dice)
                for line in following
            ),
            *(
                replace(settle(context, each, "rewound"), audience=each.audience)  # however hidden the reason is
                for each in self._dry_run.disputes_settled_by(replay)
            ),
        ]

    def _ruled(self, replay: Replay, command: dict[str, Any], dice: DiceSource | UnsetType) -> Line:
        mode, asked, reason = self._mode, self._context.command, command["reason"]
        new_dice = {played.action: len(self._fallen.get(played, ())) for played in self._dry_run.actions_with_new_dice}
        edits = tuple(
            RuledEdit(edit.mode, each.target.number, new_dice.get(each.target.number, 0) if each.aimed_at else 0)
            for edit, each in zip(asked.edits, mode.edit_modes(), strict=False)
        )
        places = (played.insertion.target for played in self._dry_run.inserting if played.insertion)
        ruled = Ruled(
            asked.mode,
            mode.target.number,
            also=tuple(dict.fromkeys(past.number for past in mode.aimed_at if past.number != mode.target.number)),
            reason=reason,
            from_=min([*(played.action for played in replay.revisions), *places]),
            edits=edits or UNSET,
            inserted=tuple(played.action for played in self._dry_run.edits if played.is_being_inserted) or UNSET,
            reason_is_hidden=self._hides_reason or UNSET,
            dice=dice,
        )
        return Line(ruled, f"{self._context.actor.name} {mode.words()}: {reason}", self._dry_run.audience)

    def _hidden_reason(self, replay: Replay) -> Iterator[Line]:
        context = self._context
        words = f"{context.actor.name} gives the reason: {context.command.reason}"
        excerpt = revisions.empty_excerpt(next(iter(replay.revisions.values())), why=context.command.reason)
        # What is hidden only because the action is, opens with it. What the GM asked to hide does not.
        reason = replace(excerpt, ruling=self._whole_command(), why_is_secret=context.audience != PUBLIC)
        yield Line(reason, words, self._dry_run.reason_audience)

    def _with_gm_named(self, line: Line, dice: DiceSource | UnsetType) -> Line:
        """A line for somebody who can't see the rewind's first event, and must still know whose ruling it was."""
        assert isinstance(line.data, RulingEvent)
        with_dice = ", with table dice" if dice == "table" else ""
        text = f"{line.text} (by a ruling of {self._context.actor.name}{with_dice})"
        return replace(line, data=replace(line.data, dice=dice), text=text)
