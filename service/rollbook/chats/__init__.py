"""Imports the rolls in an old chat: a Foundry world's, or a Roll20 archive's.

`sources.py` finds the chat in what it is given, `foundry.py` and `roll20.py` read it into a `Chat`, and `importing.py`
plays that into a session as ordinary commands.
"""
