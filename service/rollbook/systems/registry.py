"""The installed rulebooks: our own, and those of the entry point `rollbook.systems`."""

import re
from collections.abc import Iterator, Mapping
from functools import cache, lru_cache
from importlib.metadata import EntryPoint, entry_points
from typing import Any, NoReturn

import msgspec
from msgspec.structs import fields

from rollbook.errors import Code, Refusal, SetupError
from rollbook.systems import Rulebook, generic, jit, three_d, wtfm, wym
from rollbook.systems.rulebook import tag_of

AnyRulebook = Rulebook[Any, Any, Any]

_BUILT_IN: tuple[AnyRulebook, ...] = (wtfm.RULEBOOK, jit.RULEBOOK, wym.RULEBOOK, three_d.RULEBOOK)

# Their events and sheets are not read back before they are stored, since `test_generated_play.py` shows it once.
# Leave out a rulebook whose events hold data that no schema of a command has checked.
_TRUSTED: tuple[AnyRulebook, ...] = (*_BUILT_IN, generic.RULEBOOK)


@cache
def installed() -> Mapping[str, AnyRulebook]:
    rulebooks = {rulebook.id: rulebook for rulebook in _BUILT_IN}
    for entry in sorted(entry_points(group="rollbook.systems"), key=lambda each: each.name):
        rulebook = _load(entry)
        if rulebooks.setdefault(rulebook.id, rulebook) is not rulebook:
            raise SetupError(f"The rulebook {entry.value} has the id '{rulebook.id}', which is taken.")
    rulebooks.setdefault(generic.RULEBOOK.id, generic.RULEBOOK)  # a plug-in may have had that id first
    return rulebooks


@lru_cache(maxsize=256)  # bounded, since an archive can name any system
def rulebook_of(system: str) -> AnyRulebook:
    """The system's rulebook. If it is not installed, a stand-in without rules, so that its logs can still be read."""
    return installed().get(system) or Rulebook(
        id=system,
        name=system,
        credit="",
        options=dict,
        sheet=dict,
        table=dict,
        actions=(),
        events=(),
        health=lambda _sheet, _options: _refuse_missing(system),
        evolve=lambda sheet, _event, _origin: sheet,
    )


def is_trusted(system: str) -> bool:
    return installed().get(system) in _TRUSTED


def require_installed(system: str) -> None:
    if system not in installed():
        _refuse_missing(system)


def _refuse_missing(system: str) -> NoReturn:
    raise Refusal(
        f"This session plays '{system}', which is not installed on this server. Its events, "
        "transcript and archive can still be read; ask the operator to install the rulebook's package.",
        Code.system_not_installed,
    )


def _load(entry: EntryPoint) -> AnyRulebook:
    try:
        rulebook: AnyRulebook = entry.load()
        fault = next(_faults(rulebook), None)
    except Exception as error:
        fault = f"fails to load: {error!r}"
    if fault:
        raise SetupError(f"The rulebook {entry.value} {fault}. Mend or uninstall its package.")
    return rulebook


def _faults(rulebook: object) -> Iterator[str]:
    """What would otherwise fail in the middle of a game, or be stored for ever."""
    if not isinstance(rulebook, Rulebook) or not re.fullmatch("[a-z0-9-]{1,32}", rulebook.id):
        yield "must be a Rulebook whose id is 1 to 32 of a-z, 0-9 and -"
        return
    if rulebook.sheet.__struct_config__.tag != rulebook.id:
        yield f"needs the tag '{rulebook.id}' on its sheet"

    tagged = [*rulebook.events, *(action.command for action in rulebook.actions)]
    tags = [tag_of(shape) for shape in tagged]
    for shape, tag in zip(tagged, tags, strict=True):
        if not tag.startswith(f"{rulebook.id}."):  # so that two packages can never share one
            yield f"needs a tag that starts with '{rulebook.id}.' on {shape.__name__}"
    for names in (tags, [action.route for action in rulebook.actions]):
        yield from (f"uses '{name}' twice" for name in names if names.count(name) > 1)

    for shape in (rulebook.options, rulebook.table):
        yield from (f"needs a default for {shape.__name__}.{each.name}" for each in fields(shape) if each.required)
    schemas = msgspec.json.schema_components([rulebook.options, rulebook.sheet, rulebook.table, *tagged])
    if b'"type":"number"' in msgspec.json.encode(schemas):
        yield "uses floats, which the hash chain's canonical form does not allow"
