"""Moves: a game's rules as data.

`definitions` reads a game, and `rules` checks it and compiles its `expressions`. The rule in `playing` reads a move's
`inputs` and does its `steps`, whose dice `rolling` rolls. `scope` is what a step can read.
"""
