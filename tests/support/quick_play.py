"""Game actions in bulk, through the real loop but without HTTP."""

import asyncio
from functools import cache
from itertools import islice

from rollbook.game.commands.characters import edit_character
from rollbook.game.play import declare_game_action
from rollbook.game.vocabulary import vocabulary_of
from rollbook.sessions.callers import Bearer
from rollbook.sessions.pending import PendingCommand
from rollbook.sessions.registry import SessionRegistry
from rollbook.store.database import Database
from rollbook_schemas.commands import EditCharacter


@cache
def _declaration(system, type_):
    return declare_game_action(vocabulary_of(system).actions[type_], name=type_)


def pending(fields, system="jit"):
    return PendingCommand(_declaration(system, fields["type"]), vocabulary_of(system).command(fields), fields)


async def _play(gm, remaining):
    async with Database(gm.server.settings["database_url"]) as database:
        sessions = SessionRegistry(database)
        caller = Bearer(await sessions.grant(gm.session, gm.token))
        while some := list(islice(remaining, 1000)):
            await asyncio.gather(*(sessions.act(gm.session, caller, each) for each in some))


def play(gm, game_actions):
    asyncio.run(_play(gm, (pending(fields, gm.system) for fields in game_actions)))


def retire(gm, characters):
    def edit(character):
        named = {"character": character}
        return PendingCommand(edit_character, EditCharacter(retired=True), {"retired": True} | named, named)

    asyncio.run(_play(gm, map(edit, characters)))
