"""Reads a saved Roll20 chat archive into a chat."""

import re
from base64 import b64decode
from collections import defaultdict
from collections.abc import Iterator
from hashlib import sha256
from html import unescape
from itertools import chain, pairwise
from string import ascii_lowercase, ascii_uppercase, digits
from typing import NamedTuple

import msgspec
from bs4 import BeautifulSoup

from rollbook import limits
from rollbook.chats.chat import (
    LONGEST_ID,
    TALK,
    UNREADABLE,
    BadChat,
    Chat,
    ChatRoll,
    Result,
    User,
    clipped,
    object_in,
    roll_ids,
    text_of,
)
from rollbook.chats.roll20_rolls import shown_results, stored_results
from rollbook_schemas.fields import Visibility

# The page also holds the templates of its messages, which have no real id.
_MESSAGE = re.compile(r"""<div\b[^<>]{0,1000}\bdata-messageid=["']?[\w-]""", re.IGNORECASE)
_DIV = re.compile(r"<(/?)div\b", re.IGNORECASE)
# Not `\b` first: a search for plain letters is forty times quicker, and no other thread runs meanwhile.
_MSGDATA = re.compile(r"""msgdata(?<!\wmsgdata)\s*=\s*["']([^"']*)(["']?)""")
_TITLE = re.compile(r"<title>\s*(?:Chat Log for )?([^<]*)", re.IGNORECASE)
_WHISPER = re.compile(r"\((From|To) (.*)\)")
_TIME_DIGITS = f"-{digits}{ascii_uppercase}_{ascii_lowercase}"
_GM = " (GM)"
_SAVER = "the saver"  # stands for whoever saved the page, where it does not give their id
_CUT = "The page is cut short. Let the whole archive load, and save it again."
_HIDDEN_TYPES: dict[str, Visibility] = {
    "whisper": "private",
    "gmrollresult": "private",
    "secretrollresult": "gm",
    "supersecretrollresult": "gm",
    "hidden": "gm",
    "api": "gm",  # a command to a script, which the chat does not show
}


class _Message(NamedTuple):
    id: str
    speaker: str
    """The name of a player or a character, or nothing."""
    player: str | None
    is_savers: bool
    visibility: Visibility
    results: list[Result | None]


def is_archive(text: str) -> bool:
    return bool(_MESSAGE.search(text) or _MSGDATA.search(text))


def chat_of(page: str) -> Chat:
    title = _TITLE.search(page)
    chat = Chat(clipped(title and unescape(title[1])) or "A Roll20 campaign", "roll20")
    found = _shown_messages(page) if _MESSAGE.search(page) else _stored_messages(page)
    messages = sorted({each.id: each for each in found}.values(), key=lambda each: each.id)  # and so by time
    senders = _senders(messages)
    chat.users = _users(messages, senders)
    for message, sender in zip(messages, senders, strict=True):
        time, name = _time_of(message.id), message.speaker.removesuffix(_GM)
        results = [each for each in message.results if each and time]
        chat.left_out.update([UNREADABLE] * (len(message.results) - len(results)) if message.results else [TALK])
        actor = f"roll20:character.{name[:150]}" if name and name != chat.users[sender].name else None
        chat.rolls += (
            ChatRoll(
                id=id_,
                milliseconds=time,
                user=sender,
                actor=actor,
                alias=name,
                result=result,
                visibility=message.visibility,
            )
            for id_, result in zip(roll_ids(f"roll20:{message.id}", results), results, strict=True)
        )
    return chat


def _users(messages: list[_Message], senders: list[str]) -> dict[str, User]:
    """A GM goes by the name that says so, and anybody else by the first that the whole table saw them use."""
    users: dict[str, User] = {}
    for message, sender in zip(messages, senders, strict=True):
        if message.speaker.endswith(_GM):
            users[sender] = User(message.speaker.removesuffix(_GM), is_gm=True)
        elif message.speaker and message.visibility == "public":
            users.setdefault(sender, User(message.speaker))
    unnamed = dict.fromkeys(sender for sender in senders if sender not in users)
    return users | {id_: User(f"Unknown speaker {number}", is_known=False) for number, id_ in enumerate(unnamed, 1)}


def _senders(messages: list[_Message]) -> list[str]:
    """Who sent each. Few say so, but a speaker whom only one player has used is theirs. Any other is a user alone.

    Players see a member's id, so it must not hold a name that was only whispered.
    """
    saver = next((each.player for each in messages if each.is_savers and each.player), _SAVER)
    players = [each.player or (saver if each.is_savers else None) for each in messages]
    players_of: defaultdict[str, set[str]] = defaultdict(set)
    for message, player in zip(messages, players, strict=True):
        if player and message.speaker:
            players_of[message.speaker].add(player)
    sole_player = {speaker: all_.pop() for speaker, all_ in players_of.items() if len(all_) == 1}
    return [
        f"roll20:player.{known}"
        if (known := player or sole_player.get(message.speaker))
        else f"roll20:speaker.{sha256(message.speaker.encode()).hexdigest()[:16]}"
        for message, player in zip(messages, players, strict=True)
    ]


def _time_of(message_id: str) -> int:
    """The milliseconds that an id begins with, in base 64; or 0 if it is not such an id."""
    time = 0
    for digit in message_id[:8].ljust(8):
        if digit not in _TIME_DIGITS:
            return 0
        time = time * len(_TIME_DIGITS) + _TIME_DIGITS.index(digit)
    return time


def _shown_messages(page: str) -> Iterator[_Message]:
    """Each is parsed alone, since the tree of a whole archive would take gigabytes."""
    speaker = ""
    for start, end in pairwise(chain((found.start() for found in _MESSAGE.finditer(page)), [len(page)])):
        if not (message := BeautifulSoup(_source_of_message(page, start, end), "html.parser").div):
            continue
        classes = set(message.get_attribute_list("class"))
        if by := message.find(class_="by"):
            speaker = clipped(by.get_text().strip().removesuffix(":"))
        elif classes & {"emote", "desc"}:
            speaker = ""  # these never name theirs, and the next message does
        if whisper := _WHISPER.fullmatch(speaker):
            speaker = whisper[2] if whisper[1] == "From" else ""
        yield _Message(
            id=clipped(message.get("data-messageid"), LONGEST_ID),
            speaker=speaker,
            player=clipped(message.get("data-playerid"), LONGEST_ID) or None,
            is_savers="you" in classes or bool(whisper and whisper[1] == "To"),
            visibility=_shown_visibility(classes, is_whisper=bool(whisper)),
            results=list(shown_results(message)),
        )


def _source_of_message(page: str, start: int, next_start: int) -> str:
    depth = 0
    for tag in _DIV.finditer(page, start, next_start):
        depth += -1 if tag[1] else 1
        if depth == 0:
            return _not_too_long(page[start : tag.start()])
    if next_start == len(page):
        raise BadChat(_CUT)
    return _not_too_long(page[start:next_start])


def _not_too_long(message: str) -> str:
    if len(message) > limits.CHAT_MESSAGE_CHARACTERS:
        raise BadChat(f"A message in the page has more than {limits.CHAT_MESSAGE_CHARACTERS:,} characters.")
    return message


def _shown_visibility(classes: set[str], *, is_whisper: bool) -> Visibility:
    if any("secret" in name or "hidden" in name for name in classes):
        return "gm"
    return "private" if is_whisper or classes & {"private", "whisper", "gmrollresult"} else "public"


def _stored_messages(page: str) -> Iterator[_Message]:
    found = _MSGDATA.search(page)
    if not found or not found[2]:
        raise BadChat(_CUT)
    try:
        batches = msgspec.json.decode(text_of(b64decode(found[1])), type=list[dict[str, msgspec.Raw]])
    except (ValueError, RecursionError, msgspec.DecodeError):
        raise BadChat("The page's `msgdata` is damaged, or is not Roll20's. Save the archive again.") from None
    for id_, stored in chain.from_iterable(batch.items() for batch in batches):
        message = object_in(_not_too_long(bytes(stored).decode()))
        yield _Message(
            id=clipped(id_, LONGEST_ID),
            speaker=clipped(message.get("who")),
            player=clipped(message.get("playerid"), LONGEST_ID) or None,
            is_savers=False,
            visibility=_HIDDEN_TYPES.get(str(message.get("type")), "public"),
            results=list(stored_results(message)),
        )
