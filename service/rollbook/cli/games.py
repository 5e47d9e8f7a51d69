"""`rollbook check-game`."""

from typing import BinaryIO

import click

from rollbook.errors import SetupError
from rollbook.systems import counted
from rollbook.systems.generic.moves.definitions import read_game
from rollbook_schemas.games import MOST_GAME_CHARACTERS


@click.command("check-game")
@click.argument("file", type=click.File("rb"))
def check_game(file: BinaryIO) -> None:
    """Checks a game's definition, in TOML or JSON. It needs no server."""
    content = file.read(MOST_GAME_CHARACTERS + 1)
    if len(content) > MOST_GAME_CHARACTERS:
        raise SetupError(f"{file.name} has more than {MOST_GAME_CHARACTERS:,} bytes, which is too much for a game.")
    try:
        text = content.decode("utf-8-sig")
    except UnicodeDecodeError:
        raise SetupError(f"{file.name} is not UTF-8 text. Save it in that encoding.") from None
    game = read_game(text)
    names = ", ".join(each.name for each in game.moves)
    click.echo(f"{game.name} has no fault. It has {counted(len(game.moves), 'move')}: {names}.")


COMMANDS = (check_game,)
