"""What a search looks at in an event, and how it reads what was typed."""

import re
import string
import unicodedata
from typing import Any, NamedTuple

from anyascii import anyascii

from rollbook.game.subjects import characters_in
from rollbook_schemas.events import Entry
from rollbook_schemas.rewinds import Version

_ACCENT = re.compile("[\u0300-\u036f]")
_LATIN_BEYOND_ASCII = re.compile("[\u00c0-\u024f\u2018-\u201f]")  # such as ł and ø, and curly quotes


class Searchable(NamedTuple):
    """What an event can be found by."""

    text: str  # in lower case, without accents
    ids: set[str]  # of the members and characters by whose present names it is found


def plain(text: str) -> str:
    """The text in lower case and without accents."""
    if text.isascii():
        return text.lower()
    bare = _ACCENT.sub("", unicodedata.normalize("NFKD", text).casefold())
    return _LATIN_BEYOND_ASCII.sub(lambda found: anyascii(found[0]).lower(), bare)


def words_in(query: str) -> list[str]:
    """The words of a query. Punctuation only parts them, unless there is nothing else."""
    text = plain(query)
    return "".join(" " if _is_punctuation(each) else each for each in text).split() or text.split()


def _is_punctuation(character: str) -> bool:
    return character in string.punctuation or unicodedata.category(character).startswith("P")


def searchable_event(entry: Entry) -> Searchable:
    ids = {entry.actor, entry.via or entry.actor, *characters_in(entry.character, entry.command)}
    return Searchable(plain(f"{entry.text} {_remarks(entry.command)}"), ids)


def searchable_version(version: Version) -> Searchable:
    """Of an action as a rewind left it."""
    text = " ".join(line.text for line in version.events)
    ids = {each for line in version.events for each in characters_in(line.character, version.command)}
    return Searchable(plain(f"{text} {_remarks(version.command)}"), ids)


def _remarks(command: dict[str, Any] | None) -> str:
    return f"{command.get('note') or ''} {command.get('label') or ''}" if command else ""
