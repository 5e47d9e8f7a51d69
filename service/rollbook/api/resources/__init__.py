"""A file for each resource."""

from functools import cache

from rollbook.api.resources import (
    archives,
    characters,
    disputes,
    history,
    hosting,
    members,
    play,
    questions,
    rewinds,
    server,
    sessions,
    stream,
    systems,
    webhooks,
)
from rollbook.api.routes import Routes
from rollbook.game.declarations import core_commands
from rollbook.systems.registry import installed


@cache
def resources() -> tuple[Routes, ...]:
    """Every route, in the sections and the order of the API's reference."""
    before = [each.routes for each in (systems, sessions, members, characters, play)]
    after = [
        each.routes for each in (history, questions, stream, webhooks, disputes, rewinds, archives, hosting, server)
    ]
    by_tag = {routes.tag: routes for routes in before + after}
    for declaration in core_commands():
        if declaration.route:
            by_tag[declaration.tag].command(declaration)
    return (*before, *map(play.routes_of, installed().values()), *after)
