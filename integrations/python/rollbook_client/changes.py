"""Tells a bot or a tabletop what to change, so that it agrees with the log across restarts and outages."""

import inspect
import math
import os
from collections.abc import Callable, Iterator
from contextlib import aclosing
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Protocol

import msgspec

from rollbook_client.events import data_of, type_of
from rollbook_client.following import START, follow
from rollbook_client.problems import Problem
from rollbook_client.seats import Seat
from rollbook_schemas.events import Event
from rollbook_schemas.fields import Status
from rollbook_schemas.play import Health
from rollbook_schemas.rewinds import ActionRevised
from rollbook_schemas.views import CharacterList, CharacterView, Head


@dataclass(frozen=True)
class ActionNow:
    """How an action stands after a rewind. A void one has the `text` that it had before."""

    action: int
    status: Status
    text: str
    external_id: str | None
    event: Event


@dataclass(frozen=True)
class HealthNow:
    """A character's health. It is None if they have none, or it is hidden; so is `character` if they are gone."""

    id: str
    health: Health | None
    character: CharacterView | None
    events: list[Event]
    """Those that moved it since it was last told, as far as the seat may see them."""


class Position(Protocol):
    """Where a follower keeps how far it has come, for one session."""

    def load(self) -> Head | None: ...

    def save(self, head: Head) -> None: ...


class PositionFile:
    """A position that is kept in a file."""

    def __init__(self, path: str | Path) -> None:
        self._path = Path(path)

    def load(self) -> Head | None:
        return msgspec.json.decode(self._path.read_bytes(), type=Head) if self._path.exists() else None

    def save(self, head: Head) -> None:
        draft = self._path.with_name(f"{self._path.name}.new")  # so that a crash can't leave half a file
        with draft.open("wb") as file:
            file.write(msgspec.json.encode(head))
            file.flush()
            os.fsync(file.fileno())
        draft.replace(self._path)


async def follow_changes(
    seat: Seat,
    position: Position,
    *,
    on_action: Callable[[ActionNow], object] | None = None,
    on_health: Callable[[HealthNow], object] | None = None,
    on_event: Callable[[Event], object] | None = None,
    on_restored: Callable[[], object] | None = None,
) -> None:
    """Calls back until it is cancelled, a callback raises, or the server refuses for good. Callbacks may be async.

    The position is saved after the callbacks, so a crash repeats a call and never loses one.
    """
    patient = replace(seat, attempts=math.inf)
    told: dict[str, object] = {}
    while True:
        try:
            async with aclosing(follow(seat, position.load() or START)) as updates:
                async for update in updates:
                    actions = _actions_in(update.events)
                    for event in update.events:
                        await _call(on_event, event)
                        if event.seq in actions:
                            await _call(on_action, actions[event.seq])
                    if on_health:
                        characters = (await patient.get("/characters", CharacterList)).items
                        for health in _healths_to_tell(characters, update.events, told):
                            await _call(on_health, health)
                    position.save(update.head)
        except Problem as problem:
            if problem.code != "log_restored" or not on_restored:
                raise
            await _call(on_restored)
            told.clear()
            position.save(START)


async def _call(callback: Callable[..., object] | None, *arguments: object) -> None:
    if callback and inspect.isawaitable(result := callback(*arguments)):
        await result


def _actions_in(events: list[Event]) -> dict[int, ActionNow]:
    """The last word on each revised action, by the `seq` of the event that has it."""
    latest = {}
    for event in events:
        revised = data_of(event, ActionRevised)
        if revised and not revised.ruling:  # one with a `ruling` only carries a hidden reason
            before, after = revised.before, revised.after
            lines = before.events if after.status == "void" else after.events
            external_id = (after.command or before.command or {}).get("external_id")
            text = "; ".join(line.text for line in lines)
            latest[revised.target] = ActionNow(revised.target, after.status, text, external_id, event)
    return {each.event.seq: each for each in latest.values()}


def _healths_to_tell(
    characters: list[CharacterView], events: list[Event], told: dict[str, object]
) -> Iterator[HealthNow]:
    """Those that differ from what was `told`, which it updates, and those that the events moved.

    A wound and its rewind may cancel out, and the tabletop that reported the wound must still hear of it.
    """
    listed = {each.id: each for each in characters}
    named = [event.character for event in events if event.character]
    moves = [event for event in events if event.health or type_of(event) == "rewind.character_revised"]
    for id_ in dict.fromkeys([*listed, *told, *named]):
        character = listed.get(id_)
        now = (character.health, character.health_status) if character else None
        own_moves = [event for event in moves if event.character == id_]
        if own_moves or id_ not in told or told[id_] != now:
            told[id_] = now
            yield HealthNow(id_, (character.health or None) if character else None, character, own_moves)
