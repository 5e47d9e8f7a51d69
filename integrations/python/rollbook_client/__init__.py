"""A client for Rollbook, for asyncio."""

from rollbook_client.changes import ActionNow, HealthNow, Position, PositionFile, follow_changes
from rollbook_client.events import data_of, type_of
from rollbook_client.following import Update, follow
from rollbook_client.problems import Problem
from rollbook_client.seats import Rollbook, Seat

__all__ = [
    "ActionNow",
    "HealthNow",
    "Position",
    "PositionFile",
    "Problem",
    "Rollbook",
    "Seat",
    "Update",
    "data_of",
    "follow",
    "follow_changes",
    "type_of",
]
