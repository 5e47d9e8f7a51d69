"""What a session logs when its database was restored."""

from rollbook_schemas.commands import Command
from rollbook_schemas.play import EventData


class NoteRestore(Command, tag="session.note_restore"):
    """Logs that the database was restored. The server does this by itself, as the operator."""


class SessionRestored(EventData, tag="session.restored"):
    """The database was restored, or a standby took over, so later actions may be lost. Every webhook is paused."""
