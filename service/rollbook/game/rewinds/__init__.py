"""Rewinds.

`timeline` reads the game actions as they now stand, and a mode (`modes`) says which `edits` to make to them. `replay`
judges the edited timeline again. `preview` replays without drawing a die, to find every refusal and the plan. `ruling`
then draws any new `dice` and replays for good, and `revisions` turns the difference into events.
"""
