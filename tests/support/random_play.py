"""Plausible commands for any system, drawn from the commands' own types."""

from contextlib import suppress
from functools import cache

from msgspec import ValidationError, convert, inspect, json

from rollbook.game.state import State
from rollbook.game.vocabulary import vocabulary_of
from rollbook.systems.rulebook import tag_of
from rollbook_schemas.character_files import ImportCharacter
from rollbook_schemas.commands import CopyCharacter, CreateCharacter, TakesTotal
from rollbook_schemas.generic import Move
from rollbook_schemas.reported import ReportRoll
from tests.support.seats import BUILDS

BANDS = [{"outcome": "miss"}, {"at_least": 7, "outcome": "hit"}]
OPTIONS = {"wtfm": {"wounds_to_die": 8}, "jit": {}, "wym": {}, "3d": {"signatures": True}, "generic": {}}

_OTHER_BUILDS = {
    "wtfm": [{"armour": "intact"}, {"will": 0, "force": 2}],
    "jit": [{"agility": 2, "life": 9}, {"dexterity": 8, "life": 12, "skill_points": 60}],
    "wym": [
        {"playbook": "clumsy", "feet": -2, "arms": -1, "fingers": -1, "option": "fall", "ability": "lucky"},
        {"playbook": "lifter", "feet": 0, "arms": 1, "fingers": -1, "option": "lift", "ability": "berserk"},
    ],
    "3d": [{"signatures": {"speech": "a taunt"}}],
    "generic": [{"tracks": [{"name": "HP", "max": 5, "min": -2}, {"name": "luck", "max": 4, "current": 2}]}],
}
_WORDS = {
    "notation": ["1d20 + 2", "4d6kh3", "2d8"],
    "stat": ["action", "action", "speech", "magic"],
    "name": ["Axe", "Salve"],
    "skill": ["Axe", "Salve"],
    "skills": ["Axe", "Salve"],
    "against_skills": ["Axe"],
}
_GENERIC_WORDS = {
    "notation": ["1d20 + @dex", "2d6 + @luck", "(@luck)d6", "1d8!"],
    "track": ["hp", "luck", "Luck"],
    "name": ["dex", "hp", "luck", "Axe"],
    "add": ["prone", "blessed", "resists fire"],
    "remove": ["Prone", "axe", "dex"],
}
_MOVES = {
    "attack": {"bonus": [0, "@dex"], "damage": ["1d8", "2d4 + 1"], "kind": ["fire", ""], "advantage": [-1, 0, 1]},
    "area": {"dc": [8, 14], "damage": ["1d6", "2d4"], "kind": ["fire"]},
    "heal": {"amount": ["1d8", 4]},
    "initiative": {},
    "death save": {},
}
_NAMES_A_CHARACTER = ("character", "characters", "target", "targets", "against")
_OF_GAMES = ("generic.move", "generic.next_turn", "generic.end_battle")
_RARE = {"character-copies": 0.1, "character-imports": 0.1, "corrections": 0.3, "reported-rolls": 0.7}
_type_info = cache(inspect.type_info)


def random_command(random, state, of_type=None):
    """An action of the state's system, and fields for it. The rules may well refuse them."""
    actions = vocabulary_of(state.system).actions
    creation = next(action for action in actions.values() if issubclass(action.command, CreateCharacter))
    if of_type:
        action = actions[of_type]
    elif random.random() < (0.02 if len(state.characters) >= 3 else 0.7):
        action = creation
    else:
        has_game = getattr(getattr(state, "options", None), "game", None)
        others = [
            each for each in actions.values() if each is not creation and (has_game or each.type not in _OF_GAMES)
        ]
        action = random.choices(others, list(map(_weight, others)))[0]

    if action is creation:
        id_ = f"c{random.getrandbits(32):x}"
        build = BUILDS[state.system] | random.choice([{}, *_OTHER_BUILDS[state.system]])
        fields = {"id": id_, "name": id_.title(), "secret": random.random() < 0.2} | build
        fields |= {"shows": random.choice(["name", "nothing", "rolls"])} if fields["secret"] else {}
    elif action.command is CopyCharacter:
        id_ = f"c{random.getrandbits(32):x}"
        fields = {"id": id_, "name": id_.title(), "character": random.choice([*state.characters] or ["nobody"])}
    elif action.command is ImportCharacter:
        id_ = f"c{random.getrandbits(32):x}"
        fields = {"id": id_, "name": id_.title(), "secret": random.random() < 0.2} | _file(random, state)
    elif action.command is Move:
        fields = _move(random, list(state.characters) or ["nobody"])
    else:
        fields = _valid_fields(random, action.command, state)
    return action, {"type": tag_of(action.command)} | fields


def _file(random, state):
    """With the sheet of one of the state's characters. A state that has only their ids gives one that is refused."""
    sheets = [each.sheet for each in state.characters.values()] if isinstance(state, State) else []
    sheet = json.decode(json.encode(random.choice(sheets or [{}])))
    source = {"session": "s", "session_name": "Before", "character": "c", "head": {"seq": 1, "hash": "0" * 64}}
    return {"format": "rollbook-character", "version": 1, "source": source, "sheet": sheet}


def _weight(action):
    return 15 if action.command is Move else _RARE.get(action.route, 1 if action.gm_only else 3)


def _move(random, characters):
    """One of 5e's, which a session with no game refuses."""
    name = random.choice([*_MOVES, "attack", "area"])
    targets = random.sample(characters, min(len(characters), {"attack": 1, "area": 2, "heal": 1}.get(name, 0)))
    inputs = {key: random.choice(values) for key, values in _MOVES[name].items()}
    return {"character": random.choice(characters), "move": name, "targets": targets, "inputs": inputs}


def _valid_fields(random, command, state):
    if command is ReportRoll:
        faces = [random.randint(1, 6), random.randint(1, 6)]
        dice = [{"sides": 6, "face": face} for face in faces]
        return {"formula": random.choice(["2d6", "2d6 + 1", "2 bones"]), "dice": dice, "total": sum(faces)}
    words = _WORDS | dict.fromkeys(_NAMES_A_CHARACTER, list(state.characters) or ["nobody"])
    words |= _GENERIC_WORDS if state.system == "generic" else {}
    while True:
        with suppress(ValidationError):
            convert(fields := _fields(random, _type_info(command), words), command)
            return fields


def _fields(random, struct, words):
    own = (field for field in struct.fields if field.name not in ("of", "moves", *TakesTotal.__struct_fields__))
    given = (field for field in own if field.required or random.random() < min(0.35, 4 / len(struct.fields)))
    return {field.name: _value(random, field.type, field.name, words) for field in given}


def _value(random, kind, name, words):
    match kind:
        case inspect.Metadata(inner):
            return _value(random, inner, name, words)
        case inspect.UnionType(kinds):
            given = [each for each in kinds if not isinstance(each, inspect.NoneType)]
            return _value(random, random.choice(given), name, words)
        case inspect.LiteralType(values):
            return random.choice(values)
        case inspect.BoolType():
            return random.random() < 0.5
        case inspect.IntType(ge=least):
            return random.randint(8, 12) if name == "difficulty" else random.randint(max(least, -2), 3)
        case inspect.CollectionType(item):
            items = [_value(random, item, name, words) for _ in range(random.randint(1, 2))]
            return BANDS if name == "bands" else items[:1] if items[0] == items[-1] else items
        case inspect.DictType(value_type=inner):
            return {random.choice(words["stat"]): _value(random, inner, name, words)}
        case inspect.StructType():
            return _fields(random, kind, words)
    return random.choice(words.get(name, ["words"]))
