"""A session's own course: its opening, its settings and its sittings."""

from typing import Any

import msgspec
from msgspec import UNSET
from msgspec.structs import asdict, replace

from rollbook.errors import Code, Refusal, did_you_mean
from rollbook.game.commands.members import joins
from rollbook.game.context import CommandContext
from rollbook.game.declarations import declare, effect
from rollbook.game.evolve import evolve_by_rulebook
from rollbook.game.hidden_effects import health_line
from rollbook.game.state import State
from rollbook.systems import Origin
from rollbook.systems.registry import AnyRulebook, installed
from rollbook.validation import validated
from rollbook_schemas.commands import BeginSitting, CloseSession, CreateSession, EditSession, ImportSession
from rollbook_schemas.deletions import DeletionCancelled
from rollbook_schemas.events import (
    HealthChanged,
    MemberAdded,
    SessionClosed,
    SessionCreated,
    SessionEdited,
    SessionImported,
    SittingBegan,
)
from rollbook_schemas.rewinds import Line


def rulebook_named(system: str) -> AnyRulebook:
    if rulebook := installed().get(system):
        return rulebook
    detail = f"There is no system '{system}'.{did_you_mean(system, installed())} Installed: {', '.join(installed())}."
    raise Refusal(detail, Code.invalid_request, field="system")


@declare(None, SessionCreated, MemberAdded, issues="token")
def create_session(context: CommandContext[CreateSession]) -> list[Line]:
    command, rulebook = context.command, context.state.rulebook
    # With the defaults written out, a later release's defaults can't change this session's game.
    options = validated(rulebook.read_options(command.options), rulebook.options, within="options")
    created = SessionCreated(command.name, rulebook.id, options, command.dialect, command.table_dice)
    games = (
        _shown(each) for each in msgspec.to_builtins(options).values() if isinstance(each, dict) and "name" in each
    )
    rules = next((f"the game {name}" for name in games), f"the rulebook {rulebook.name}")
    return [context.line(created, f"opens {command.name}, with {rules}"), joins(context.actor)]


@effect
def _created(state: State, event: SessionCreated, _: Origin) -> State:
    options = msgspec.convert(event.options, state.rulebook.options)
    return replace(state, **asdict(event) | {"options": options}, table=state.rulebook.table())


@declare(None, SessionImported, DeletionCancelled, MemberAdded, issues="token", storage_reserve=None)
def import_session(context: CommandContext[ImportSession], former_key: str) -> list[Line]:
    lines = [context.line(SessionImported(former_key), "imports the session from an archive")]
    if context.state.erases_at:  # whoever imports it wants to keep it
        lines.append(context.line(DeletionCancelled(), "calls off the session's deletion"))
    return [*lines, joins(context.actor)]


@effect
def _imported(state: State, event: SessionImported, origin: Origin) -> State:
    # The id may have been used on this server before; no token from then may open it again.
    members = {id_: replace(member, tokens_from=origin.action) for id_, member in state.members.items()}
    # Anybody can write an archive, so a storage limit in it counts for nothing.
    return replace(state, members=members, own_storage_limit=None).without_invitations_and_webhooks(members)


@declare("PATCH", SessionEdited, HealthChanged, tag="Sessions")
def edit_session(context: CommandContext[EditSession]) -> list[Line]:
    state, command = context.state, context.command
    settings = {name: getattr(state, name) for name in ("name", "dialect", "table_dice")}
    changes = {name: value for name in settings if (value := getattr(command, name)) is not UNSET}
    if not (changes or command.options):
        raise Refusal("Give at least one of `name`, `dialect`, `table_dice` and `options`.", Code.invalid_request)
    words = [f"{name.replace('_', ' ')} to {value or 'none'}" for name, value in changes.items()]
    edited, after = SessionEdited(**settings | changes), state
    if command.options:
        options = _merged_options(state, command.options)
        edited = replace(edited, options=options, options_before=state.options, dead_stay_dead=True)
        after = _with_options(state, edited)
        old, new = (msgspec.to_builtins(each.options) for each in (state, after))
        words += [f"{name.replace('_', ' ')} {_change(old.get(name), new.get(name))}" for name in command.options]
    health = ((each, after.health(each)) for each in after.characters.values())
    news = [health_line(each, now) for each, now in health if now != state.health(state.characters[each.id])]
    return [context.line(edited, f"sets the session's {', '.join(words)}"), *news]


def _merged_options(state: State, given: dict[str, Any]) -> Any:
    rulebook, old = state.rulebook, msgspec.to_builtins(state.options)
    options = validated(old | rulebook.read_options(given), rulebook.options, within="options")
    for name, value in msgspec.to_builtins(options).items():
        if value != old.get(name) and name not in rulebook.changeable_options:
            raise Refusal(f"{rulebook.name} can't change `{name}` once a session is open.", field=f"options.{name}")
    for character in state.characters.values():
        if state.health(character).status != "dead":
            rulebook.check_options(character, state.options, options)
    return options


def _change(old: object, new: object) -> str:
    if old != new and _shown(old) == _shown(new):
        return f"to a new version of {_shown(new)}"
    return f"from {_shown(old)} to {_shown(new)}"


def _shown(option: object) -> str:
    """An option's value for the log. One that has a name, such as a game, is shown as that."""
    if isinstance(option, dict) and "name" in option:
        return str(option["name"])
    return "none" if option is None else msgspec.json.encode(option).decode()[:200]


@effect
def _edited(state: State, event: SessionEdited, _: Origin) -> State:
    state = replace(state, name=event.name, dialect=event.dialect, table_dice=event.table_dice)
    return state if event.options is UNSET else _with_options(state, event)


def _with_options(state: State, event: SessionEdited) -> State:
    """The state under new options. The sheets are fitted to them, since a rewind may bring any sheet this far."""
    rulebook, old = state.rulebook, state.options
    new = msgspec.convert(event.options, rulebook.options)
    characters = state.characters.values()
    if not event.dead_stay_dead:
        characters = [each for each in characters if state.health(each).status != "dead"]
    return replace(state.with_sheets(characters, lambda sheet: rulebook.fit(sheet, old, new)), options=new)


@declare("POST /close", SessionClosed, tag="Sessions")
def close_session(context: CommandContext[CloseSession]) -> list[Line]:
    if context.state.is_play_closed:
        raise Refusal("Play is closed already.", Code.session_closed)
    return [context.line(SessionClosed(), f"closes sitting {context.state.sitting}")]


@effect
def _closed(state: State, event: SessionClosed, _: Origin) -> State:
    return replace(state, closed=True)


@declare("POST /sittings", SittingBegan, tag="Sessions")
def begin_sitting(context: CommandContext[BeginSitting]) -> list[Line]:
    context.state.require_no_deletion("no sitting begins", Code.session_closed)
    sitting = context.state.sitting + 1
    if context.command.sitting not in (None, sitting):
        raise Refusal(f"Sitting {sitting - 1} has begun, so the next is {sitting}.", field="sitting")
    return [context.line(SittingBegan(sitting), f"begins sitting {sitting}")]


@effect
def _began(state: State, event: SittingBegan, origin: Origin) -> State:
    return evolve_by_rulebook(replace(state, sitting=event.sitting, closed=False), event, origin)
