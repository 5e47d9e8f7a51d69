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
    "via,character_name,label,formula,total,outcome,dice_source,happened_at,revealed,undone_by"
)


@dataclass(frozen=True, slots=True)
class _Shown:
    """An event, with what the viewer knows of the rewind that gave it its status."""

    row: EventRow
    entry: Entry
    ruling: KnownRuling | None
    now: Version | None  # on the first event of a rejudged action: how it stands
    undone_by: int | None  # on the events of a rewind

    @property
    def is_revealed(self) -> bool:
        return self.entry.visibility != "public" and self.row.audience == PUBLIC


async def _pages(log: VisibleLog, sitting: int | None) -> AsyncIterator[list[_Shown]]:
    pace, undone = Pace(), await log.undone_rulings()
    async for page in log.pages(sitting=sitting):
        known = await log.rulings({row.rewound_by for row in page if row.rewound_by})
        versions = await log.present_versions(page)
        await log.require_whole()
        shown = []
        for row in page:
            ruling = known.get(row.rewound_by or 0)
            shown.append(_Shown(row, log.entry(row), ruling, versions.get(row.seq), undone.get(row.action)))
            await pace.yield_to_loop()
        yield shown


def _escaped(text: str) -> str:
    return _MARKUP.sub(r"\\\g<0>", " ".join(text.split())).translate(_ENTITIES)


async def as_markdown(log: VisibleLog, only_sitting: int | None) -> AsyncIterator[bytes]:
    yield f"# {_escaped(log.name)}\n\nTimes are UTC. {_escaped(log.credit)}\n".encode()
    sitting, day = 0, ""
    async for page in _pages(log, only_sitting):
        lines = []
        for shown in page:
            if shown.entry.sitting != sitting:
                sitting = shown.entry.sitting
                first_at, _ = await log.sitting_times(sitting)
                day = first_at[:10]
                lines.append(f"\n## Sitting {sitting}, {day}\n\n")
            lines.append(_markdown_line(log, shown, day, is_whole=not only_sitting))
        yield "".join(lines).encode()


def _markdown_line(log: VisibleLog, shown: _Shown, day: str, *, is_whole: bool) -> str:
    """One event. Its date is given only if that is not the `day` in its sitting's heading."""
    entry, row, text = shown.entry, shown.row, _escaped(shown.entry.text)
    quoted = entry.data.after.roll if isinstance(entry.data, ActionRevised) and entry.data.after.events else None
    marks = ["table dice"] if "table" in (log.dice_told(entry), quoted and quoted.source) else []
    if entry.happened_at:
        marks.append(f"the sender's time; logged {entry.at[:10]}")
    if entry.inserted:
        marks.append(f"inserted {entry.inserted.place} {entry.inserted.target}")
    if entry.via:
        marks.append(f"via {_escaped(log.members[entry.via].name)}")
    if shown.is_revealed:
        marks.append("revealed")
    elif entry.visibility != "public":
        marks.append("private" if entry.visibility == "private" else "GMs only")
    if shown.undone_by:
        marks.append(f"undone in {shown.undone_by}")
    if entry.command and entry.command.get("note"):
        marks.append(f"note: {_escaped(entry.command['note'])}")
    if row.rewound_by:
        text, by = f"~~{text}~~", f" by {_escaped(log.members[shown.ruling.actor].name)}" if shown.ruling else ""
        marks.append(f"{'voided' if row.status == 'void' else 'rejudged'} in {row.rewound_by}{by}")
        is_ruling_in_view = is_whole and shown.ruling and shown.ruling.reason
        if row.status == "rejudged" and row.seq == row.action and not is_ruling_in_view:
            now = text_of(shown.now) if shown.now else None
            marks.append(f"now reads: {_escaped(now)}" if now else "what stands is hidden")
    who = _escaped(log.members[entry.actor].name)
    when = entry.time[:16].replace("T", " ").removeprefix(f"{day} ")
    return f"- **{entry.seq}** {when} {who}: {text}{''.join(f' ({mark})' for mark in marks)}\n"


def _csv_lines(rows: Iterable[Iterable[object]]) -> bytes:
    text = io.StringIO()
    csv.writer(text, quoting=csv.QUOTE_NONNUMERIC).writerows(
        [_BEFORE_FORMULA.sub("'", cell) if isinstance(cell, str) else cell for cell in row] for row in rows
    )
    return text.getvalue().encode()


async def as_csv(log: VisibleLog, only_sitting: int | None) -> AsyncIterator[bytes]:
    yield f"\ufeff{_HEADER}\r\n".encode()  # without the mark, Excel misreads UTF-8
    async for page in _pages(log, only_sitting):
        yield _csv_lines(_csv_row(log, shown) for shown in page)


class _Result(Struct):
    """What a spreadsheet gets of an event's `data`. It is read from the bytes, since its rulebook may be missing."""

    type: str = ""
    label: Any = None
    formula: Any = None
    total: Any = None
    outcome: Any = None


class _WithResult(Struct):
    data: _Result


def _csv_row(log: VisibleLog, shown: _Shown) -> tuple[object, ...]:
    entry, row, ruling, members = shown.entry, shown.row, shown.ruling, log.members
    result = msgspec.json.decode(row.body, type=_WithResult).data
    what = (entry.character, result.type, entry.visibility, entry.text)
    dice = (" ".join(f"d{die.sides}:{die.face}" for die in entry.roll.dice) if entry.roll else "", log.dice_told(entry))
    ruled = (row.status, row.rewound_by, *((members[ruling.actor].name, ruling.reason) if ruling else ("", "")))
    asked = ((entry.command or {}).get("note"), entry.via and members[entry.via].name)

    # These columns are of the roll as it now stands, so that they can be summed.
    character, roll = entry.character, entry.roll
    if row.status == "rejudged":
        first = shown.now.events[0] if shown.now and shown.now.command else None
        result = msgspec.json.decode(msgspec.json.encode(first), type=_WithResult).data if first else _Result()
        character = first.character if first else character
        roll = shown.now.roll if shown.now else None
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
        "yes" if shown.is_revealed else "",
        shown.undone_by,
    )
    return tuple(cell if isinstance(cell, str | int) else "" for cell in cells)
