"""The two ways in which Foundry keeps a world's documents: NeDB's files until version 10, and LevelDB's folders since.

Both keep a document's older versions and its deletion. Each document is cut down as it is read, so that a large chat
is never in memory whole. Nothing here writes, or takes a lock.
"""

import json
import re
import struct
from collections.abc import Callable, Iterator
from contextlib import closing
from pathlib import Path
from typing import Any, TypeVar

from chromium_reader.leveldb import KeyState, LdbFile, LogFile, ManifestFile

from rollbook.chats.chat import BadChat, text_of

T = TypeVar("T")
Document = dict[str, Any]

_LINE = re.compile(r"([^\r\n]*)(?:\r\n|\r|\n|$)")
_COPY_AGAIN = "Close the world in Foundry, and copy it again."


def read_store(path: Path, name: str, cut_down: Callable[[Document], T]) -> list[T]:
    """The documents that stand in a store, such as `messages`."""
    if path.is_dir():
        return _read_leveldb(path, name, cut_down)
    return read_nedb(text_of(path.read_bytes()), path.name, cut_down)


def read_nedb(text: str, file: str, cut_down: Callable[[Document], T]) -> list[T]:
    latest: dict[str, T] = {}
    for document in json_lines(text, file):
        if not isinstance(id_ := document.get("_id"), str):
            continue  # NeDB notes its indexes too
        if document.get("$$deleted"):
            latest.pop(id_, None)
        else:
            latest[id_] = cut_down(document)
    return list(latest.values())


def json_lines(text: str, file: str, longest: int | None = None) -> Iterator[Document]:
    for number, line in enumerate(_LINE.finditer(text), 1):
        if longest and len(line[1]) > longest:
            raise BadChat(f"Line {number} of {file} has more than {longest:,} characters.")
        if line[1].strip():
            yield _document(line[1], f"Line {number} of {file}")


def _document(text: str | bytes, where: str) -> Document:
    try:
        document = json.loads(text)
    except (ValueError, RecursionError):
        document = None
    if not isinstance(document, dict):
        raise BadChat(f"{where} is not a whole document of Foundry's: it is cut short, damaged, or something else.")
    return document


def _read_leveldb(folder: Path, name: str, cut_down: Callable[[Document], T]) -> list[T]:
    prefix = f"!{name}!".encode()
    versions: dict[bytes, int] = {}
    latest: dict[bytes, T] = {}
    path = folder / "CURRENT"
    try:
        for path in _files_in_use(folder):
            with closing(LogFile(path) if path.suffix == ".log" else LdbFile(path)) as records:
                for record in records:
                    key = record.user_key
                    if not key.startswith(prefix) or record.seq < versions.get(key, 0):
                        continue
                    versions[key] = record.seq
                    if record.state is KeyState.DELETED:
                        latest.pop(key, None)
                    else:
                        latest[key] = cut_down(_document(record.value, f"A record in {folder.name}/{path.name}"))
    except PermissionError:
        raise
    except FileNotFoundError as error:
        missing = Path(error.filename or error.args[0]).name
        raise BadChat(f"{folder.name}/{missing} is missing. {_COPY_AGAIN}") from None
    except (ValueError, IndexError, OSError, struct.error):
        raise BadChat(f"{folder.name}/{path.name} is cut short or damaged. {_COPY_AGAIN}") from None
    return list(latest.values())


def _files_in_use(folder: Path) -> list[Path]:
    """Those that the manifest names. Any other is left over, and may hold what has been deleted since."""
    tables: set[int] = set()
    first_log = 0
    with closing(ManifestFile(folder / Path((folder / "CURRENT").read_text().strip()).name)) as manifest:
        for edit in manifest:
            tables -= {number for _, number in edit.deleted_files}
            tables |= {each.file_no for each in edit.new_files}
            first_log = edit.log_number or first_log
    logs = [each for each in sorted(folder.glob("*.log")) if each.stem.isdecimal() and int(each.stem) >= first_log]
    return [folder / f"{number:06}.ldb" for number in sorted(tables)] + logs
