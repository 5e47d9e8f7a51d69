"""An action in Discord's Markdown. What users wrote stays text: no markup, links, emoji or mentions."""

import re
from collections.abc import Iterable
from itertools import accumulate, takewhile

from rollbook import limits
from rollbook.game.secrets import PUBLIC
from rollbook.sessions.visible import EventRow
from rollbook.sessions.webhook_log import WebhookLog
from rollbook_schemas.play import EventData
from rollbook_schemas.rewinds import ActionRevised, CharacterRevised, TableRevised

MOST_LINES = 12
NAME_CHARACTERS = 80
NOTE_CHARACTERS = 300

# Headings, lists and quotes need the start of a line, where users' text never stands.
_MARKUP = re.compile(r"[\\`*_~|\[\]<>@]|:(?=\S)")
_PIECE = re.compile(r"\\.|.")
_GAP = " … "


def _length(text: str) -> int:
    """A text's length in UTF-16, which is the longer of the ways to count."""
    return len(text.encode("utf-16-le")) // 2


def _fitting(pieces: Iterable[str], room: int) -> int:
    return sum(1 for _ in takewhile(lambda total: total <= room, accumulate(map(_length, pieces))))


def _plain(text: str, room: int) -> str:
    """Escaped, on one line. A long text loses its middle, since a roll's total is at the end."""
    escaped = _MARKUP.sub(r"\\\g<0>", " ".join(text.split()))
    if _length(escaped) <= room:
        return escaped
    pieces, room = _PIECE.findall(escaped), room - len(_GAP)
    start, end = _fitting(pieces, room * 2 // 3), _fitting(reversed(pieces), room // 3)
    return "".join((*pieces[:start], _GAP, *pieces[len(pieces) - end :]))


def _is_told_again(event: EventData) -> bool:
    """Whether this is an excerpt whose whole follows. One that holds a rewind's hidden reason has no whole."""
    if isinstance(event, ActionRevised) and event.ruling:
        return False
    return isinstance(event, ActionRevised | CharacterRevised | TableRevised) and event.excerpt


class ActionText:
    """Takes the events of one action, however many, and gives a message that Discord will take."""

    def __init__(self, source: WebhookLog, first: EventRow) -> None:
        self.action, self.last_seq = first.action, first.seq
        self._source, self._first = source, first
        self._lines: list[tuple[str, str]] = []  # our own words, and then the event's
        self._left_out = 0

    def add(self, row: EventRow) -> None:
        self.last_seq, entry = row.seq, self._source.log.entry(row)
        if self._source.webhook.audience == "gm" and _is_told_again(entry.data):
            return
        if len(self._lines) == MOST_LINES:
            self._left_out += 1
            return
        hidden = ""
        if row.audience != PUBLIC:
            hidden = "(private) " if entry.visibility == "private" else "(GMs only) "
        self._lines.append((f"`{row.seq}` {hidden}", entry.text))

    def content(self) -> str:
        heading = self._heading()
        ending = [f"… and {self._left_out} more"] if self._left_out else []
        room = limits.DISCORD_MESSAGE_CHARACTERS - _length(
            "\n".join([heading, *(own for own, _ in self._lines), *ending])
        )
        # Shortest first, so that the room which they leave goes to the long ones.
        waiting, fitted = sorted(self._lines, key=lambda line: -len(line[1])), {}
        while waiting:
            share, (own, text) = room // len(waiting), waiting.pop()
            fitted[own] = _plain(text, share)
            room -= _length(fitted[own])
        return "\n".join([heading, *(own + fitted[own] for own, _ in self._lines), *ending])

    def _heading(self) -> str:
        members, entry = self._source.log.members, self._source.log.entry(self._first)
        marks = [f"via {_plain(members[entry.via].name, NAME_CHARACTERS)}"] if entry.via else []
        if entry.roll and entry.roll.source == "table":
            marks.append("table dice")
        if self._first.rewound_by:
            marks.append(f"{'voided' if self._first.status == 'void' else 'rejudged'} in {self._first.rewound_by}")
        if note := (entry.command or {}).get("note"):
            marks.append(f"note: {_plain(note, NOTE_CHARACTERS)}")
        return f"**{_plain(members[entry.actor].name, NAME_CHARACTERS)}**{''.join(f' ({mark})' for mark in marks)}"
