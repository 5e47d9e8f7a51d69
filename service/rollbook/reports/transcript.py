"""The history for people and for spreadsheets. What users wrote stays text in both: no markup, no formulas."""

import csv
import io
import re
from collections.abc import AsyncIterator, Iterable
from dataclasses import dataclass
from typing import Any

import msgspec
from msgspec import Struct

from rollbook.game.rewinds.revisions import text_of
from rollbook.game.secrets import PUBLIC
from rollbook.sessions.visible import EventRow, KnownRuling, VisibleLog
from rollbook.store.pace import Pace
from rollbook_schemas.events import Entry
from rollbook_schemas.rewinds import ActionRevised, Version

_MARKUP = re.compile(r"[\\`*_\[\]|~#$@{}^]|(?<=www)\.|:(?=\S)", re.IGNORECASE)  # the last two would make links
_ENTITIES = str.maketrans({"&": "&amp;", "<": "&lt;", ">": "&gt;"})
_SIGN = r"[=+\-@\uff1d\uff0b\uff0d\uff20]"
# A spreadsheet that splits on semicolons or tabs ignores our quotes, and so may begin a cell within one of ours.
_BEFORE_FORMULA = re.compile(rf'\A(?=\s*{_SIGN}|[\t\r\n])|(?<=[;\t\r\n])(?="*{_SIGN})')
_HEADER = (
    "seq,action,at,sitting,actor,character,type,visibility,text,dice,source,status,rewound_by,ruled_by,reason,note,"
    "via,character_name,label,formula,total,outcome,dice_source,happened_at"
)


@dataclass(frozen=True, slots=True)
class _Told:
    """An event, with what the viewer knows of the rewind that gave it its status."""

    row: EventRow
    entry: Entry
    ruling: KnownRuling | None
    now: Version | None  # on the first event of a rejudged action: how it stands


async def _pages(log: VisibleLog, sitting: int | None) -> AsyncIterator[list[_Told]]:
    pace = Pace()
    async for page in log.pages(sitting=sitting):
        known = await log.rulings({row.rewound_by for row in page if row.rewound_by})
        rejudged = {row.seq: row.rewound_by for row in page if row.status == "rejudged" and row.seq == row.action}
        versions = {
            revised.target: revised.after
            for entry in await log.revisions(*rejudged)
            if isinstance(revised := entry.data, ActionRevised) and entry.action == rejudged[revised.target]
        }
        await log.require_whole()
        told = []
        for row in page:
            told.append(_Told(row, log.entry(row), known.get(row.rewound_by or 0), versions.get(row.seq)))
            await pace.yield_to_loop()
        yield told


def _plain(text: str) -> str:
    return _MARKUP.sub(r"\\\g<0>", " ".join(text.split())).translate(_ENTITIES)


async def as_markdown(log: VisibleLog, only_sitting: int | None) -> AsyncIterator[bytes]:
    yield f"# {_plain(log.name)}\n\nTimes are UTC. {_plain(log.credit)}\n".encode()
    sitting = 0
    async for page in _pages(log, only_sitting):
        lines = []
        for told in page:
            if told.entry.sitting != sitting:
                sitting = told.entry.sitting
                lines.append(f"\n## Sitting {sitting}, {told.entry.time[:10]}\n\n")
            lines.append(_markdown_line(log, told, is_whole=not only_sitting))
        yield "".join(lines).encode()


def _markdown_line(log: VisibleLog, told: _Told, *, is_whole: bool) -> str:
    entry, row, text = told.entry, told.row, _plain(told.entry.text)
    quoted = entry.data.after.roll if isinstance(entry.data, ActionRevised) and entry.data.after.events else None
    marks = ["table dice"] if "table" in (log.dice_told(entry), quoted and quoted.source) else []
    if entry.happened_at:
        marks.append(f"the sender's time; logged {entry.at[:10]}")
    if entry.inserted:
        marks.append(f"inserted {entry.inserted.place} {entry.inserted.target}")
    if entry.via:
        marks.append(f"via {_plain(log.members[entry.via].name)}")
    if entry.visibility != "public":
        marks.append(
            "revealed" if row.audience == PUBLIC else "private" if entry.visibility == "private" else "GMs only"
        )
    if entry.command and entry.command.get("note"):
        marks.append(f"note: {_plain(entry.command['note'])}")
    if row.rewound_by:
        text, by = f"~~{text}~~", f" by {_plain(log.members[told.ruling.actor].name)}" if told.ruling else ""
        marks.append(f"{'voided' if row.status == 'void' else 'rejudged'} in {row.rewound_by}{by}")
        is_ruling_in_view = is_whole and told.ruling and told.ruling.reason
        if row.status == "rejudged" and row.seq == row.action and not is_ruling_in_view:
            now = text_of(told.now) if told.now else None
            marks.append(f"now reads: {_plain(now)}" if now else "what stands is hidden")
    who = _plain(log.members[entry.actor].name)
    return f"- **{entry.seq}** {entry.time[11:16]} {who}: {text}{''.join(f' ({mark})' for mark in marks)}\n"


def _csv_lines(rows: Iterable[Iterable[object]]) -> bytes:
    text = io.StringIO()
    csv.writer(text, quoting=csv.QUOTE_NONNUMERIC).writerows(
        [_BEFORE_FORMULA.sub("'", cell) if isinstance(cell, str) else cell for cell in row] for row in rows
    )
    return text.getvalue().encode()


async def as_csv(log: VisibleLog, only_sitting: int | None) -> AsyncIterator[bytes]:
    yield f"\ufeff{_HEADER}\r\n".encode()  # without the mark, Excel misreads UTF-8
    async for page in _pages(log, only_sitting):
        yield _csv_lines(_csv_row(log, told) for told in page)


class _Result(Struct):
    """What a spreadsheet gets of an event's `data`. It is read from the bytes, since its rulebook may be missing."""

    type: str = ""
    label: Any = None
    formula: Any = None
    total: Any = None
    outcome: Any = None


class _WithResult(Struct):
    data: _Result


def _csv_row(log: VisibleLog, told: _Told) -> tuple[object, ...]:
    entry, row, ruling, members = told.entry, told.row, told.ruling, log.members
    result = msgspec.json.decode(row.body, type=_WithResult).data
    what = (entry.character, result.type, entry.visibility, entry.text)
    dice = (" ".join(f"d{die.sides}:{die.face}" for die in entry.roll.dice) if entry.roll else "", log.dice_told(entry))
    ruled = (row.status, row.rewound_by, *((members[ruling.actor].name, ruling.reason) if ruling else ("", "")))
    asked = ((entry.command or {}).get("note"), entry.via and members[entry.via].name)

    # These columns are of the roll as it now stands, so that they can be summed.
    character, roll = entry.character, entry.roll
    if row.status == "rejudged":
        first = told.now.events[0] if told.now and told.now.command else None
        result = msgspec.json.decode(msgspec.json.encode(first), type=_WithResult).data if first else _Result()
        character = first.character if first else character
        roll = told.now.roll if told.now else None
    stands = (log.name_of(character), result.label, result.formula, result.total, result.outcome, roll and roll.source)
    cells = (
        entry.seq,
        entry.action,
        entry.at,
        entry.sitting,
        members[entry.actor].name,
        *what,
        *dice,
        *ruled,
        *asked,
        *stands,
        entry.happened_at,
    )
    return tuple(cell if isinstance(cell, str | int) else "" for cell in cells)
