"""`rollbook demo`: a server with a short session already played."""

import tempfile
from pathlib import Path
from threading import Thread
from typing import Any

import click
from click.core import ParameterSource

from rollbook.cli.demo_story import play
from rollbook.cli.serving import run_server, server_options
from rollbook.settings import Settings


def _play_and_print_links(address: str, admin_key: str | None) -> None:
    try:
        links = play(address, admin_key)
    except OSError as error:
        click.echo(f"rollbook: The server is at {address}, but the demo could not be played on it: {error}", err=True)
        return
    lines = [
        f"Rollbook is at {address}, and a dispute waits for a ruling. Open each link in a window of its own.",
        *(f"  {whom + ':':<16}{link}" for whom, link in links.items()),
        "Press Ctrl-C to stop.",
    ]
    click.echo("\n".join(lines))


def _begin(address: str, settings: Settings) -> None:
    # This thread is about to become the server.
    Thread(target=_play_and_print_links, args=(address, settings.admin_key), daemon=True).start()


@click.command()
@server_options
@click.pass_context
def demo(context: click.Context, /, **options: Any) -> None:
    """Run the server with a short session already played, and print links for a GM, a player and a newcomer.

    Its data goes when it stops, unless --data-dir or --database-url is given on the command line.
    """
    with tempfile.TemporaryDirectory(prefix="rollbook-demo-") as folder:
        Path(folder).chmod(0o711)  # as root, Postgres runs as another user
        # The defaults and the environment point at real data, where a demo has no business.
        throwaway = {"data_dir": Path(folder), "database_url": None}
        typed = {name for name in throwaway if context.get_parameter_source(name) is ParameterSource.COMMANDLINE}
        options.update({name: value for name, value in throwaway.items() if name not in typed})
        run_server(_begin, **options)


COMMANDS = (demo,)
