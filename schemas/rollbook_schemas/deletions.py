"""A GM's deletion of their session."""

from rollbook_schemas.commands import PublicCommand
from rollbook_schemas.fields import Time
from rollbook_schemas.play import EventData
from rollbook_schemas.views import ActionReply


class DeleteSession(PublicCommand, tag="session.delete"):
    """With a GM's token, it tells the table, closes play, and erases the session seven days later."""


class CancelDeletion(PublicCommand, tag="session.cancel_deletion"):
    """Calls the session's deletion off. Play goes on as it was."""


class DeletionAnnounced(EventData, tag="session.deletion_announced"):
    """The session will be erased at this time. Until then play is closed, and every member keeps their token."""

    erases_at: Time


class DeletionCancelled(EventData, tag="session.deletion_cancelled"):
    """The session will not be erased after all."""


class DeletionReply(ActionReply):
    """An action that announced the session's deletion."""

    erases_at: Time
