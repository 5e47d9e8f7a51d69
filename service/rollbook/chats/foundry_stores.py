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
from typing import TypeVar

from chromium_reader.leveldb import KeyState, LdbFile, LogFile, ManifestFile

from rollbook.chats.chat import BadChat, Document, text_of

T = TypeVar("T")

_LINE = re.compile(r"([^\r\n]*)(?:\r\n|\r|\n|$)")
_COPY_AGAIN = "Close the world in Foundry, and copy it again."

# LevelDB's logs and manifests are blocks of records. A record that is split goes on in the next block.
_BLOCK_BYTES = 32768
_RECORD_HEADER = struct.Struct("<4xHB")  # a checksum, the length and the kind
_KINDS_THAT_GO_ON = (2, 3)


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
    path = folder / "CURRENT"  # always the file that is being read, for an error to name
    try:
        path = manifest = _manifest_named_in(path)
        for path in _files_in_use(manifest):
            if path.suffix == ".log":
                _require_whole_records(path)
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


def _manifest_named_in(current: Path) -> Path:
    if not re.fullmatch(r"MANIFEST-\d{6,}", name := current.read_text().strip()):
        raise ValueError("It names no manifest.")
    return current.with_name(name)


def _require_whole_records(log: Path) -> None:
    """The library passes over a record that is cut short, and so over the messages or the files that it names."""
    data = log.read_bytes()
    block = data[(len(data) - 1) // _BLOCK_BYTES * _BLOCK_BYTES :]
    end = kind = 0
    while end < len(block) and end + _RECORD_HEADER.size <= _BLOCK_BYTES:
        length, kind = _RECORD_HEADER.unpack_from(block, end)
        end += _RECORD_HEADER.size + length
    if end > len(block) or kind in _KINDS_THAT_GO_ON:
        raise ValueError("The last record is cut short.")


def _files_in_use(manifest: Path) -> list[Path]:
    """Those that the manifest names. Any other is left over, and may hold what has been deleted since."""
    _require_whole_records(manifest)
    folder, first_log = manifest.parent, 0
    tables: set[int] = set()
    with closing(ManifestFile(manifest)) as edits:
        for edit in edits:
            tables -= {number for _, number in edit.deleted_files}
            tables |= {each.file_no for each in edit.new_files}
            first_log = edit.log_number or first_log
    if not first_log:
        raise ValueError("A whole manifest names a log.")
    logs = [each for each in sorted(folder.glob("*.log")) if each.stem.isdecimal() and int(each.stem) >= first_log]
    return [folder / f"{number:06}.ldb" for number in sorted(tables)] + logs
