"""Short ways to play moves, and a second opinion on spare dice."""

import hmac

from rollbook.systems.generic.moves.definitions import with_game_read
from tests.support.verifying import verified
from tests.systems.game import Game


def open_5e(table):
    """The GM of a 5e game, in which `gm.ada` plays Ilse against an ogre."""
    gm = table("generic", options={"game": "5e"})
    gm.ada = gm.invite()
    sword = {"bonus": "@{str mod} + @proficiency", "damage": "1d8 + @{str mod}", "kind": "slashing"}
    saved = [{"name": "Longsword", "move": "attack", "inputs": sword}]
    gm.ada.create("ilse", stats=[{"name": "str", "value": 16}], tracks=[{"name": "hp", "max": 20}], moves=saved)
    gm.ogre = gm.create("ogre", stats=[{"name": "ac", "value": 15}], tracks=[{"name": "hp", "max": 59}])
    return gm


def move(seat, character, name, *targets, faces=None, inputs=None, **more):
    return seat.play("moves", character=character, move=name, targets=targets, faces=faces, inputs=inputs or {}, **more)


def tracks(seat, character):
    return {track["name"]: track["current"] for track in seat.sheet(character)["tracks"]}


def texts(reply):
    return [event["text"] for event in reply["events"]]


def condition(character, name):
    return {"type": "generic.change_conditions", "character": character, "add": [name]}


def spare(action, role, sides, ordinal=1):
    """Worked out from the manual's description. A first word that must be passed over is too rare to matter here."""
    nonce, message = bytes.fromhex(action["events"][0]["nonce"]), f"spare {role} {sides} {ordinal}".encode()
    return 1 + int.from_bytes(hmac.digest(nonce, bytes(4) + message, "sha256")[:4]) % sides


def verifies(gm):
    return "differ on 0 actions" in verified(gm.archive(), "--rules")


class Table(Game):
    """A game with no server."""

    def __init__(self, game):
        super().__init__("generic", **with_game_read({"game": game}))

    def hero(self, name, stats=None, **tracks):
        listed = [{"name": key.replace("_", " ")} | each for key, each in tracks.items()]
        self.create(name, stats=[{"name": key, "value": value} for key, value in (stats or {}).items()], tracks=listed)

    def move(self, character, name, *faces, on=(), **inputs):
        return self.play("moves", character=character, move=name, targets=on, faces=faces, inputs=inputs)

    def tracks(self, character):
        return {track.name: track.current for track in self.state.characters[character].sheet.tracks}

    def conditions(self, character):
        return list(self.state.characters[character].sheet.conditions)

    def status(self, character):
        return self.state.health(self.state.characters[character]).status
