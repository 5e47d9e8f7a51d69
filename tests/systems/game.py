"""A game with no server: the rules, the permissions and a state."""

import pytest

from rollbook.dice.drawn import GivenFaces
from rollbook.errors import Refusal
from rollbook.game.context import CommandContext
from rollbook.game.deciding import given_faces, require_permitted
from rollbook.game.evolve import evolve
from rollbook.game.play import declare_game_action, play
from rollbook.game.secrets import PUBLIC, Viewer
from rollbook.game.state import State
from rollbook.game.vocabulary import vocabulary_of
from rollbook.validation import validated
from rollbook_schemas import events
from rollbook_schemas.rewinds import Line
from tests.support.seats import BUILDS


def refused(words):
    return pytest.raises(Refusal, match=words)


class Played(list):
    """An action's lines. It answers for the first one's data, so that a test can say `roll.total`."""

    def __getattr__(self, field):
        return getattr(self[0].data, field)

    @property
    def texts(self):
        return [line.text for line in self]


class Game:
    """Mira is the GM and Ada a player. Actions are Mira's unless they are `by` Ada."""

    def __init__(self, system, **options):
        self.state, self.actions = State("keep", system), 0
        self._record(events.SessionCreated("Keep", system, options, None, "everyone"))
        self._record(events.MemberAdded("mira", "Mira", "gm"))
        self._record(events.MemberAdded("ada", "Ada", "player"))

    def _record(self, data):
        self._commit([Line(data, "", PUBLIC, None)])

    def _commit(self, lines):
        self.actions += 1
        for line in lines:
            self.state = evolve(self.state, self.actions, "mira", line)
        return Played(lines)

    def play(self, route, /, *, by="mira", drawing=None, **fields):
        return self.send(route, fields, by=by, drawing=drawing)

    def send(self, route, fields, *, by="mira", drawing=None):
        [action] = (each for each in vocabulary_of(self.state.system).actions.values() if each.route == route)
        actor, command = self.state.member(by), validated(fields, action.command)
        declaration = declare_game_action(action, name=route)
        dice = drawing or GivenFaces(given_faces(declaration, command) or ())
        context = CommandContext(self.state, actor, self.actions + 1, command, dice, time=None)
        require_permitted(declaration, context, {})
        [decided] = play(context)
        return self._commit(decided.lines)

    def create(self, character, /, **fields):
        self.play("characters", **{"name": character.title()} | BUILDS[self.state.system] | fields)
        return Figure(self, character)

    def next_sitting(self):
        self._record(events.SittingBegan(self.state.sitting + 1))


class Figure:
    """A character. It answers for its sheet as that is now, so that a test can say `ken.wounds`."""

    def __init__(self, game, character_id):
        self.game, self.id = game, character_id

    def __getattr__(self, field):
        return getattr(self.game.state.characters[self.id].sheet, field)

    def __call__(self, route, /, *faces, **fields):
        return self.game.play(route, character=self.id, faces=faces or None, **fields)

    @property
    def health(self):
        health = self.game.state.health(self.game.state.characters[self.id])
        return health.current, health.max, health.status

    @property
    def status(self):
        return self.health[2]

    @property
    def public_sheet(self):
        return Viewer(PUBLIC, self.game.state).without_hidden_rolls(self.game.state.characters[self.id].sheet)
