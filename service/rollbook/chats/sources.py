"""Finds the chat in a folder, a file, a ZIP or an upload."""

import email
import re
import shutil
import tempfile
import zlib
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TypeVar
from zipfile import BadZipFile, ZipFile

from rollbook import limits
from rollbook.chats import foundry, roll20
from rollbook.chats.chat import BadChat, Chat, Document, object_in, text_of
from rollbook.chats.foundry_stores import json_lines, read_nedb, read_store

T = TypeVar("T")

# An upgraded world may still have an older store beside the one in use, so the newest comes first.
_MESSAGES = ("messages", "messages.db", "chat.db")
_NEEDED_IN_ZIP = re.compile(
    r"(?P<root>.*?/)??(?P<name>world\.json|(?:data/)?(?P<store>messages|chat|users|settings)(?:\.db|/\w[\w.-]*))"
)
_PAGE_IN_ZIP = re.compile(r"(?:[^/]*/)?[^/.][^/]*\.html?")
_JSON_START = re.compile(r"\s*\{")
_MHTML_START = re.compile(rb"(?:[\w-]+:.*\n(?:[ \t].*\n)*){0,20}MIME-Version:")
_FOREIGN = "holds neither a Foundry world's messages nor a Roll20 chat archive."


def read_path(path: Path) -> Chat:
    """Reads a world's folder, a ZIP of one, its messages alone, or a Roll20 page. It changes nothing there."""
    with _refusing_deep_nesting():
        return _checked(_read_folder(path) if path.is_dir() else _read_file(path), path.name)


def read_upload(data: bytes) -> Chat:
    """Reads a Roll20 page, or JSON Lines in which each line holds one `world`, `user`, `setting` or `message`."""
    text, source = text_of(data), "The upload"
    with _refusing_deep_nesting():
        if not _JSON_START.match(text):
            return _checked(_read_page(text, source), source)
        title, users, hidden, messages = None, [], [], {}
        for line in json_lines(text, source.lower(), limits.CHAT_MESSAGE_CHARACTERS):
            match line:
                case {"world": dict(world)}:
                    title = world.get("title")
                case {"user": dict(user)}:
                    users.append(foundry.user_of(user))
                case {"setting": dict(setting)}:
                    hidden.append(foundry.hidden_by(setting))
                case {"message": {"_id": str(id_)} as message}:
                    messages[id_] = foundry.message_of(message)
                case _:
                    raise BadChat("Each line must hold one `world`, `user`, `setting` or `message` with its `_id`.")
        return _checked(foundry.chat_of(title, users, hidden, messages.values()), source)


@contextmanager
def _refusing_deep_nesting() -> Iterator[None]:
    try:
        yield
    except RecursionError:
        raise BadChat("A message is nested too deeply to be read.") from None


def _checked(chat: Chat, source: str) -> Chat:
    if not chat.rolls:
        found = ", ".join(f"{count:,} {what}" for what, count in chat.left_out.items())
        raise BadChat(f"{source} has no rolls to import, only {found}." if found else f"{source} {_FOREIGN}")
    if len(chat.rolls) > limits.CHAT_ROLLS:
        raise BadChat(f"{source} has {len(chat.rolls):,} rolls, and an import takes at most {limits.CHAT_ROLLS:,}.")
    return chat


def _read_folder(folder: Path) -> Chat:
    if _is_store(folder):
        return _read_world(folder)
    if messages := _first_store(data / name for data in (folder / "data", folder) for name in _MESSAGES):
        return _read_world(messages)
    raise BadChat(f"{folder.resolve().name} {_FOREIGN} Choose a world's own folder, which has its world.json.")


def _is_store(path: Path) -> bool:
    return path.is_file() or any(path.glob("MANIFEST-*")) or (path / "CURRENT").exists()


def _first_store(paths: Iterable[Path]) -> Path | None:
    return next(filter(_is_store, paths), None)


def _read_file(file: Path) -> Chat:
    with file.open("rb") as opened:
        if opened.read(2) == b"PK":
            return _read_zip(file)
    _require_small(file.stat().st_size, file.name)
    if not (text := text_of(_out_of_mhtml(file.read_bytes()))):
        raise BadChat(f"{file.name} is empty.")
    if not _JSON_START.match(text):
        return _read_page(text, file.name)
    return _with_stores_beside(file, read_nedb(text, file.name, foundry.message_of))


def _out_of_mhtml(data: bytes) -> bytes:
    """The page in what a browser saves as a "single file". Any other file comes back as it is."""
    for part in email.message_from_bytes(data).walk() if _MHTML_START.match(data) else ():
        if part.get_content_type() == "text/html" and isinstance(page := part.get_payload(decode=True), bytes):
            return page
    return data


def _read_page(text: str, source: str) -> Chat:
    if not roll20.is_archive(text):
        raise BadChat(f"{source} {_FOREIGN}")
    return roll20.chat_of(text)


def _read_world(messages: Path) -> Chat:
    return _with_stores_beside(messages, _read_store(messages, "messages", foundry.message_of))


def _with_stores_beside(path: Path, messages: list[foundry.Message]) -> Chat:
    data = path.resolve().parent

    def read(name: str, cut_down: Callable[[Document], T]) -> list[T]:
        store = _first_store([data / name, data / f"{name}.db"])
        return _read_store(store, name, cut_down) if store else []

    manifest = data.parent / "world.json"
    title = object_in(text_of(manifest.read_bytes())).get("title") if manifest.is_file() else None
    return foundry.chat_of(title, read("users", foundry.user_of), read("settings", foundry.hidden_by), messages)


def _read_store(path: Path, name: str, cut_down: Callable[[Document], T]) -> list[T]:
    _require_small(sum(each.stat().st_size for each in (path.iterdir() if path.is_dir() else [path])), path.name)
    return read_store(path, name, cut_down)


def _require_small(size: int, what: str) -> None:
    if size > limits.CHAT_BYTES:
        raise BadChat(f"{what} has {size / 2**20:,.0f} MiB, and an import reads at most {limits.CHAT_BYTES // 2**20}.")


def _read_zip(file: Path) -> Chat:
    """Unpacks only what is needed, and under names of our own choosing."""
    try:
        with ZipFile(file) as archive, tempfile.TemporaryDirectory() as temporary:
            needed, folder = _needed_in(archive, file.name), Path(temporary) / file.name
            # A ZIP never gives more of a file than the size that it states.
            _require_small(sum(archive.getinfo(name).file_size for name in needed), f"Unpacked, {file.name}")
            for name, target in needed.items():
                (folder / target).parent.mkdir(parents=True, exist_ok=True)
                with archive.open(name) as packed, (folder / target).open("wb") as unpacked:
                    shutil.copyfileobj(packed, unpacked)
            page = folder / "page.html"
            return _read_page(text_of(page.read_bytes()), file.name) if page.exists() else _read_folder(folder)
    except (BadZipFile, EOFError, zlib.error):
        raise BadChat(f"{file.name} is a ZIP that is cut short or damaged.") from None
    except NotImplementedError:
        raise BadChat(f"{file.name} is packed in a way that can't be read. Unpack it, and import the folder.") from None


def _needed_in(archive: ZipFile, source: str) -> dict[str, str]:
    """The names of the files that hold the chat, each with its path in a world's folder."""
    paths = {name: name.replace("\\", "/") for name in archive.namelist() if "__MACOSX" not in name}
    found = {name: match for name, path in paths.items() if (match := _NEEDED_IN_ZIP.fullmatch(path))}
    stores = (each for each in found.values() if each["store"] in ("messages", "chat"))
    roots = {each["root"] for each in stores if each["name"].endswith((".db", "/CURRENT"))}
    if len(roots) > 1:
        raise BadChat(
            f"{source} holds several worlds: {', '.join(sorted(map(str, roots)))}. Unpack it, and choose one."
        )
    needed = {name: match["name"] for name, match in found.items() if match["root"] in roots}
    if not needed:
        pages = [name for name, path in paths.items() if _PAGE_IN_ZIP.fullmatch(path) and "_files/" not in path]
        if len(pages) != 1:
            raise BadChat(f"{source} {_FOREIGN}")
        needed = {pages[0]: "page.html"}
    if any(archive.getinfo(name).flag_bits & 1 for name in needed):
        raise BadChat(f"{source} is locked with a password. Unpack it, and import the folder.")
    return needed
