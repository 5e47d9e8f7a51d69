"""`rollbook import-chat`."""

from collections.abc import Iterator
from pathlib import Path

import click

from rollbook.chats.importing import into_new_session, into_session
from rollbook.chats.sources import read_path
from rollbook.cli.options import database_options, progress_bar, with_registry
from rollbook.sessions.host_keys import THE_OPERATOR
from rollbook.sessions.registry import SessionRegistry
from rollbook.systems import counted
from rollbook.validation import validated
from rollbook_schemas.chats import ChatImportQuery, ChatReport


def _lines(report: ChatReport) -> Iterator[str]:
    yield f"Imported {counted(report.rolls, 'roll')}, {report.hidden} of them hidden."
    yield f"Totals: {report.agree} agree with their dice, {report.differ} differ, {report.unread} can't be checked."
    yield f"New members: {report.members}. New characters: {report.characters}, {report.monsters} of them monsters."
    yield f"The session has {counted(report.sittings, 'sitting')}."
    if report.retired:
        yield f"Monsters retired to make room: {report.retired}."
    if report.users_sharing_a_member:
        yield f"Users beyond the limit, who share the member Others: {report.users_sharing_a_member}."
    if report.actors_without_a_character:
        yield f"Actors with no character, being dead or beyond the limit: {report.actors_without_a_character}."
    for each in report.left_out:
        yield f"Left out, {each.what}: {each.count}."


@click.command("import-chat")
@click.argument("path", type=click.Path(exists=True, path_type=Path))
@click.option("--into", metavar="SESSION", type=click.UUID, help="Add to this session the rolls that it lacks.")
@click.option("--name", help="The new session's name.", show_default="the world's or the campaign's")
@click.option("--gm-name", default="GM", help="The name of the new session's GM.")
@database_options
def import_chat(
    path: Path, into: object, name: str | None, gm_name: str, database_url: str | None, data_dir: Path
) -> None:
    """Make a session from the rolls in an old chat, and print its GM's token.

    PATH is a Foundry world's folder, a ZIP of one, its messages' file or folder alone, or a saved Roll20 chat archive.
    It is never changed. All of it is stored, or nothing.
    """
    names = validated({"name": name, "gm_name": gm_name}, ChatImportQuery)
    with progress_bar("Reading"):
        chat = read_path(path)

    async def work(registry: SessionRegistry) -> list[str]:
        with progress_bar("Importing") as progress:
            if into:
                return list(_lines(await into_session(registry, chat, str(into), progress)))
            imported = await into_new_session(registry, chat, names, THE_OPERATOR, progress=progress)
        assert imported.report
        return [*_lines(imported.report), f"Imported session {imported.session}. Its new GM's token:", imported.token]

    click.echo("\n".join(with_registry(database_url, data_dir, work, create=not into)))


COMMANDS = (import_chat,)
