"""Reading a game's definition from a shipped game's name, from text, or from a request's JSON."""

import tomllib
from collections.abc import Mapping
from functools import cache, lru_cache
from importlib.resources import files
from typing import Any

import msgspec
import tomli_w

from rollbook.errors import Code, Refusal, did_you_mean
from rollbook.systems.generic.moves.inputs import require_sound_inputs
from rollbook.systems.generic.moves.rules import Rules, require_nothing_ignored
from rollbook.systems.names import normalized
from rollbook.validation import holds_nul, validated
from rollbook_schemas import games
from rollbook_schemas.games import MOST_GAME_BYTES, Game
from rollbook_schemas.generic import Options

_FIELD = "options.game"
_PARTS = {
    "moves": games.MoveRule,
    "stats": games.StatRule,
    "tracks": games.TrackRule,
    "conditions": games.ConditionRule,
    "procedures": games.Procedure,
}


@cache
def shipped() -> Mapping[str, str]:
    """The text of each game that comes with Rollbook, by its file's name."""
    folder = files("rollbook.systems.generic") / "games"
    found = sorted(folder.iterdir(), key=lambda file: file.name)
    return {file.name.removesuffix(".toml"): file.read_text("utf-8") for file in found if file.name.endswith(".toml")}


def shipped_list() -> list[dict[str, str]]:
    """The shipped games, as `GET /v1/systems` lists them."""
    read = {id_: tomllib.loads(text) for id_, text in shipped().items()}
    return [{"id": id_, "name": game["name"], "credit": game["credit"]} for id_, game in read.items()]


def read_game(source: object) -> Game:
    """The definition that a GM has given, if it has no fault."""
    fields = _parsed(source) if isinstance(source, str) else msgspec.to_builtins(source)
    for name, shape in _PARTS.items():  # one by one at first, so that a fault is told by its item's name
        items = fields.get(name) if isinstance(fields, dict) else None
        for item in items if isinstance(items, list) else ():
            if isinstance(item, dict) and isinstance(item.get("name"), str):
                _validated(item, shape, f"the {name[:-1]} '{item['name'][:200]}'")
    game: Game = _validated(fields, Game, "the game")
    encoded = msgspec.json.encode(game)
    if len(encoded) > MOST_GAME_BYTES:
        raise _refusal(f"The game has {len(encoded):,} bytes as JSON, and may have {MOST_GAME_BYTES:,}.")
    if holds_nul(encoded):
        raise _refusal("The game holds the character NUL, which can't be stored.")
    rules = _rules(game)
    require_sound_inputs(rules)
    require_nothing_ignored(rules)
    return game


def _parsed(source: str) -> Any:
    text = shipped().get(normalized(source[:200]), source).removeprefix("\ufeff")
    is_json = text.lstrip().startswith("{")
    if not is_json and "=" not in text:
        name, known = text.strip()[:100], ", ".join(shipped())
        raise _refusal(
            f"There is no game '{name}'.{did_you_mean(name, shipped())} Give a definition, or one of {known}."
        )
    try:
        return msgspec.json.decode(text) if is_json else tomllib.loads(text)
    except (ValueError, RecursionError) as error:
        raise _refusal(f"The game is not valid {'JSON' if is_json else 'TOML'}: {error}") from None


def _validated(fields: object, shape: type, where: str) -> Any:
    try:
        return validated(fields, shape)
    except Refusal as refusal:
        raise _refusal(f"In {where}: {refusal.detail}") from None


def _refusal(detail: str) -> Refusal:
    return Refusal(detail, Code.invalid_request, field=_FIELD)


def check_game(question: games.CheckGame) -> games.CheckedGame:
    game = read_game(question.game)
    own_text = (text for text in shipped().values() if read_game(text) == game)  # which has comments
    return games.CheckedGame(game, next(own_text, None) or tomli_w.dumps(msgspec.to_builtins(game)))


def with_game_read(given: dict[str, Any]) -> dict[str, Any]:
    """The options that a GM has given, with the whole definition as the `game`, and its track as the `health`."""
    if given.get("game") is None:
        return given
    game = read_game(given["game"])
    return ({"health": game.health} if game.health else {}) | given | {"game": msgspec.to_builtins(game)}


def rules_of(options: Options) -> Rules | None:
    """The rules of a session's game, if it has one."""
    game = options.game
    return _rules_of_object(id(game), game) if isinstance(game, Game) else None


@lru_cache(maxsize=1024)
def _rules_of_object(_identity: int, game: Game) -> Rules:
    """Many sessions hold equal games, and comparing them with each action would take longer than playing it."""
    return _rules(game)


_rules = lru_cache(maxsize=64)(Rules)
