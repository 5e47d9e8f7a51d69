"""Servers with other constants than the source's, so that no test waits out a real timeout."""

import json
from pathlib import Path


def changed(constants):
    """A server's `env`. Names are below `rollbook`, such as `limits.TICKET_SECONDS`."""
    return {"PYTHONPATH": str(Path(__file__).with_name("patched")), "CHANGED_CONSTANTS": json.dumps(constants)}


SAME_NONCES = {"PYTHONPATH": str(Path(__file__).with_name("same_nonces"))}  # so a command always gets the same dice
IMPATIENT = changed({"store.database.QUERY_SECONDS": 4})
