"""Rewinds. `ruling` calls the others in this order.

`timeline` reads the game actions as they now stand, and a mode (`modes`) says which `edits` to make to them. `replay`
judges the edited timeline again. `dry_run` replays without drawing a die, to find every refusal and the plan. `drawing`
then draws any new `dice` and replays for good, and `revisions` turns the difference into events.
"""
