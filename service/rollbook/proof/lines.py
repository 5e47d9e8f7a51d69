"""Reads an archive's lines as JSON, however an editor saved them, and refuses what has no canonical form."""

import io
import json
import re
from collections.abc import Iterator
from contextlib import suppress
from typing import IO, Any, NoReturn

import msgspec

from rollbook import limits
from rollbook.errors import Code, Refusal
from rollbook.validation import holds_nul

MOST_CAUSE_CHARACTERS = 400
MOST_DEPTH = 100  # far above any event's, and far below what would overflow a later reader's stack
MOST_BLANKS = 10_000

_IMPORT_IT_OFFLINE = "; if it is a real event, the operator can import the archive with `rollbook import`"
_LONGEST_QUICK_LINE = 256 * 1024  # on longer text that is not ASCII, the strict parser is the quicker one
_ROOM_FOR_PROOF = 400
_ALIKE = bytes.maketrans(b",[123456789E", b"::000000000e")  # what may come before a number, and its digits
_ODD_NUMBER = re.compile(rb":0(?:0{15}|0*[.e][0e+]+[:\]}])")  # in such text: a very large one, or a float
_NON_ASCII_KEY = re.compile(rb'[\x80-\xff](?:[^"\\\x80-\xff]|\\.)*+":')
_ESCAPED_SURROGATE = re.compile(r"\\u[dD][89a-fA-F]")


class BadArchive(Refusal):
    """The refusal of an archive, which names the line at fault."""

    def __init__(self, cause: str, line: int, seq: int | None = None) -> None:
        place = f"Line {line}" if seq is None else f"Line {line}, seq {seq}"
        # A cause may quote the archive, which must not get to write its own lines on an auditor's terminal.
        shown = "".join(each if each.isprintable() else ascii(each)[1:-1] for each in cause[:MOST_CAUSE_CHARACTERS])
        super().__init__(f"{place}: {shown}.", Code.invalid_archive, line=line)
        self.seq = seq


def _object(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    fields = dict(pairs)
    if len(fields) < len(pairs):  # readers differ on which one counts, so a forged copy could hide behind it
        raise ValueError("an object has the same key twice")
    if not "".join(fields).isascii():
        raise ValueError("a key is not ASCII")
    return fields


def _no_float(text: str) -> NoReturn:
    raise ValueError(f"{text[:30]} is not written as a whole number")


def _integer(text: str) -> int:
    if len(text) > 20 or abs(number := int(text)) > 2**53:
        raise ValueError("a number is beyond 2^53")
    return number


_decode = json.JSONDecoder(
    object_pairs_hook=_object, parse_float=_no_float, parse_constant=_no_float, parse_int=_integer
).decode


def json_lines(file: IO[bytes], *, is_upload: bool = False) -> Iterator[tuple[int, dict[str, Any]]]:
    """Each line that is not blank, with its number. The file need not be seekable.

    An upload is read in a process that serves other sessions, so its lines have lower limits.
    """
    buffered = io.BufferedReader(file)  # type: ignore[type-var]
    # Bad bytes become lone surrogates, which fail on their own line rather than on some earlier one.
    text = io.TextIOWrapper(buffered, json.detect_encoding(buffered.peek(4)[:4]), "surrogateescape")
    longest = limits.UPLOADED_LINE_CHARACTERS if is_upload else limits.ARCHIVE_LINE_CHARACTERS
    advice = _IMPORT_IT_OFFLINE if is_upload else ""
    blanks = 0  # characters since the last line that was not blank
    for number, as_read in enumerate(iter(lambda: text.readline(longest), ""), 1):
        if len(as_read) == longest:
            raise BadArchive(f"it is longer than {longest:,} characters{advice}", number)
        if not (line := as_read.strip().removeprefix("\ufeff")):
            blanks += len(as_read)
            if is_upload and blanks > MOST_BLANKS:
                raise BadArchive(f"over {MOST_BLANKS:,} characters of blank lines end here", number)
            continue
        if is_upload and _has_more_values(line, limits.UPLOADED_LINE_VALUES):
            raise BadArchive(f"it has more than {limits.UPLOADED_LINE_VALUES:,} keys and values{advice}", number)
        blanks = 0
        yield number, _as_served(line) or _parse(line, number)


def _has_more_values(line: str, most: int) -> bool:
    """Counts keys and values by the punctuation before them. Parsing would make an object of each."""
    if len(line) <= most:
        return False
    unescaped = line.replace("\\\\", "").replace('\\"', "")
    outside_strings = "".join(unescaped.split('"', 2 * most)[::2])
    return sum(map(outside_strings.count, ",:[{")) > most


def _as_served(line: str) -> dict[str, Any] | None:
    """A plain line that is written just as it would be again, and so has no key twice."""
    if len(line) > _LONGEST_QUICK_LINE:
        return None
    with suppress(ValueError):
        if (
            _is_plain(written := line.encode())
            and msgspec.json.encode(value := msgspec.json.decode(written)) == written
        ):
            return value if isinstance(value, dict) else None
    return None


def _parse(line: str, number: int) -> dict[str, Any]:
    try:
        line.encode()
        value = _decode(line)
    except UnicodeEncodeError:
        raise BadArchive("it is not UTF-8 or UTF-16; it may have been saved in another encoding", number) from None
    except json.JSONDecodeError as error:
        cause = f"it is not one whole JSON value ({error.msg.removesuffix(' at')} at column {error.colno})"
        raise BadArchive(f"{cause}; each line must be one, so the file may be cut or reformatted", number) from None
    except ValueError as error:
        raise BadArchive(str(error), number) from None
    except RecursionError:
        raise BadArchive("it is nested too deeply", number) from None
    if not isinstance(value, dict):
        raise BadArchive("it is not a JSON object", number)
    if line.count("{") + line.count("[") > MOST_DEPTH and _depth(value) > MOST_DEPTH:
        raise BadArchive("it is nested too deeply", number)
    if _ESCAPED_SURROGATE.search(line) and not _is_unicode(value):
        raise BadArchive("it holds text that is not Unicode", number)
    return value


def _is_unicode(value: object) -> bool:
    try:
        json.dumps(value, ensure_ascii=False).encode()
    except UnicodeEncodeError:  # an escape gave half of a surrogate pair
        return False
    return True


def require_archivable(body: bytes) -> None:
    """Raises a `ValueError` unless an archive could hold this canonical JSON, and Postgres could read it back."""
    if holds_nul(body):
        raise ValueError("it holds the character NUL")
    if len(body) > limits.ARCHIVE_LINE_CHARACTERS - _ROOM_FOR_PROOF:
        raise ValueError("it is too long for an archive's line")
    if not _is_plain(body) and _depth(_decode(body.decode())) > MOST_DEPTH:
        raise ValueError("it is nested too deeply")


def _is_plain(compact: bytes) -> bool:
    """The strict parser is slow, and most events have nothing that it could object to."""
    has_plain_keys = compact.isascii() or not _NON_ASCII_KEY.search(compact)
    return _is_surely_shallow(compact) and has_plain_keys and not _ODD_NUMBER.search(compact.translate(_ALIKE, b"-"))


def _is_surely_shallow(compact: bytes) -> bool:
    brackets = compact.count(b"{") + compact.count(b"[")
    if brackets < MOST_DEPTH:
        return True
    # Neither an object that follows another nor an empty list leads deeper, and a roll has both for each die.
    return brackets - compact.count(b"},{") - compact.count(b"[]") < MOST_DEPTH


def _depth(value: object) -> int:
    depth, level = 0, [value]
    while level := [each for each in level if isinstance(each, dict | list)]:
        level = [inner for each in level for inner in (each.values() if isinstance(each, dict) else each)]
        depth += 1
    return depth
