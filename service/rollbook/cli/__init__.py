"""The `rollbook` command."""

import sys

import click

from rollbook.cli import archives, chats, demo, games, hosting, operating, serving
from rollbook.errors import Refusal, SetupError
from rollbook.logs import configure_logs


@click.group(context_settings={"help_option_names": ["-h", "--help"], "show_default": True, "max_content_width": 110})
@click.version_option(package_name="rollbook", prog_name="rollbook", message="%(prog)s %(version)s")
def cli() -> None:
    """Rollbook: a roll log that a table can trust. Begin with `rollbook serve`."""


for _command in (
    *serving.COMMANDS,
    *demo.COMMANDS,
    *archives.COMMANDS,
    *games.COMMANDS,
    *chats.COMMANDS,
    *hosting.COMMANDS,
    *operating.COMMANDS,
):
    cli.add_command(_command)


def main() -> None:
    configure_logs()
    try:
        cli()
    except (SetupError, Refusal) as error:
        sys.exit(f"rollbook: {error}")
    except OSError as error:
        sys.exit(f"rollbook: {error.strerror or error}{f': {error.filename}' if error.filename else ''}")
