"""A rewind's real replay, with any dice that the server draws for it."""

from functools import partial
from itertools import pairwise
from typing import Any

from rollbook.dice.drawn import AsTheyFell, DrawnDice, ExtremeFaces
from rollbook.game.context import CommandContext
from rollbook.game.pausable import Pausable
from rollbook.game.rewinds.dice import DiceFromStream
from rollbook.game.rewinds.dry_run import DryRun
from rollbook.game.rewinds.replay import Replay
from rollbook.game.rewinds.timeline import Played
from rollbook_schemas.events import Die, Roll
from rollbook_schemas.rewinds import Rewind


def fallen_in(replay: Replay) -> dict[Played, list[Die]]:
    """The new dice of each edit that was judged with any."""
    return {played: dice.fallen for played, dice in replay.fresh.items()}


def replay_with_drawn_dice(
    context: CommandContext[Rewind], dry_run: DryRun, stored_command: dict[str, Any]
) -> Pausable[tuple[Replay, dict[Played, list[Die]]]]:
    """The replay, and the dice that fell for each edit.

    An inserted action draws from its own nonce. The others draw from the rewind's, in the order of its edits, which is
    how a verifier works them out again.
    """
    inserting = dry_run.inserting
    stream = context.dice_for(len(inserting), stored_command)
    fallen: dict[Played, list[Die]] = {}

    def dice_for(drawing_now: list[Played], played: Played) -> DrawnDice:
        if played.is_being_inserted:
            return context.dice_for(inserting.index(played), played.original.command)
        if played in fallen:
            return AsTheyFell(Roll("server", tuple(fallen[played])))
        return DiceFromStream(stream) if played in drawing_now else ExtremeFaces(highest=False)

    for drawing_now in _runs_in_timeline_order(dry_run.actions_with_new_dice):
        replay = dry_run.replay_with(partial(dice_for, drawing_now))
        yield from replay.run()
        in_this_replay = fallen_in(replay)
        fallen |= {played: in_this_replay.get(played, []) for played in drawing_now}
    return replay, in_this_replay | fallen


def _runs_in_timeline_order(listed: list[Played]) -> list[list[Played]]:
    """The edits, cut wherever the list goes back in the timeline. A replay only goes forward, so each run needs one."""
    runs = [listed[:1]]
    for previous, played in pairwise(listed):
        if played.place < previous.place:
            runs.append([])
        runs[-1].append(played)
    return runs
