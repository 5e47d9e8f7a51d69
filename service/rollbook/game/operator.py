"""The server's operator, as the actor of an action."""

from collections.abc import Mapping

from rollbook.game.state import Member, State

# They have a GM's rights, but are in no session's `members`, hold no token, and make no game action.
OPERATOR = Member("operator", "The operator", "gm", joined=0, tokens_from=0)


def actors(state: State) -> Mapping[str, Member]:
    """Everybody whom an event's `actor` can name."""
    return state.members | {OPERATOR.id: OPERATOR}
