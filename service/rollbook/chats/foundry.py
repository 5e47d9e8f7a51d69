"""Reads a Foundry world's documents into a chat. What is hidden, and each id, is as the Foundry module has it."""

import html
import re
from collections.abc import Iterable
from typing import Literal, NamedTuple

from msgspec.structs import replace

from rollbook.chats.chat import (
    LONGEST_ID,
    ONLY_IN_HTML,
    TALK,
    UNREADABLE,
    Chat,
    ChatRoll,
    Document,
    User,
    clipped,
    list_in,
    number_in,
    object_in,
    roll_ids,
)
from rollbook.chats.foundry_rolls import result_of
from rollbook_schemas.fields import Visibility

Hidden = Literal["GMs' rolls", "names"]

ASSISTANT_GM = 3  # the lowest role that counts as a GM

_DICE_IN_HTML = re.compile(r"\b(dice-roll|dice-total|inline-result|roll-die)\b")
_TAG = re.compile(r"<[a-z!/]", re.IGNORECASE)


class Message(NamedTuple):
    """All that is kept of a message."""

    rolls: list[ChatRoll]
    left_out: list[str]


def user_of(document: Document) -> tuple[str, User]:
    is_gm = (number_in(document.get("role", document.get("permission"))) or 0) >= ASSISTANT_GM
    return _id("User", document.get("_id")), User(clipped(document.get("name")) or "Unnamed user", is_gm)


def hidden_by(setting: Document) -> Hidden | None:
    """What this setting hides from the players, if anything."""
    key, value = setting.get("key"), setting.get("value")
    if key == "midi-qol.ConfigSettings" and object_in(value).get("hideRollDetails", "none") != "none":
        return "GMs' rolls"
    return "names" if key == "pf2e.metagame_tokenSetsNameVisibility" and value in (True, "true") else None


def message_of(document: Document) -> Message:
    stored = [object_in(each) for each in list_in(document.get("rolls")) or filter(None, [document.get("roll")])]
    has_dice_in_html = _DICE_IN_HTML.search(str(document.get("content")))
    if not stored:
        return Message([], [ONLY_IN_HTML if has_dice_in_html else TALK])
    time = number_in(document.get("timestamp")) or number_in(object_in(document.get("_stats")).get("createdTime"))
    read = [(roll, result) for roll in stored if time and (result := result_of(roll))]
    speaker = object_in(document.get("speaker"))
    ids = roll_ids(f"foundry:{clipped(document.get('_id'), LONGEST_ID)}", (result for _, result in read))
    rolls = [
        ChatRoll(
            id=id_,
            milliseconds=int(time or 0),
            user=_id("User", document.get("author") or document.get("user")),
            actor=_id("Actor", speaker["actor"]) if clipped(speaker.get("actor")) else None,
            alias=clipped(speaker.get("alias")),
            result=result,
            label=_label(document.get("flavor")),
            visibility=_visibility(document, roll),
        )
        for id_, (roll, result) in zip(ids, read, strict=True)
    ]
    left_out = [UNREADABLE] * (len(stored) - len(read))
    if has_dice_in_html and [roll.result.formula for roll in rolls] == ["0"]:  # as the module Better Rolls stores it
        left_out.append(ONLY_IN_HTML)
    return Message(rolls, left_out)


def _id(kind: str, id_: object) -> str:
    return f"foundry:{kind}.{clipped(id_, LONGEST_ID)}"


def _label(flavor: object) -> str | None:
    """Flavor with tags gives none, since a game system may hide parts of that from the players."""
    if not isinstance(flavor, str) or _TAG.search(flavor):
        return None
    return clipped(html.unescape(flavor)) or None


def _visibility(message: Document, roll: Document) -> Visibility:
    if message.get("blind") or object_in(roll.get("options")).get("showBreakdown") is False:  # that option is pf2e's
        return "gm"
    return "private" if message.get("whisper") else "public"


def chat_of(
    title: object, users: Iterable[tuple[str, User]], hidden: Iterable[Hidden | None], messages: Iterable[Message]
) -> Chat:
    chat, hidden = Chat(clipped(title) or "A Foundry world", "foundry", dict(users)), set(hidden)
    by_id: dict[str, ChatRoll] = {}
    for message in messages:
        by_id |= {roll.id: roll for roll in message.rolls}
        chat.left_out.update(message.left_out)
    chat.rolls = sorted(by_id.values(), key=lambda roll: roll.milliseconds)
    unknown = dict.fromkeys(roll.user for roll in chat.rolls if roll.user not in chat.users)
    chat.users |= {id_: User(f"Unknown user {number}", is_known=False) for number, id_ in enumerate(unknown, 1)}

    played = {roll.actor for roll in chat.rolls if chat.is_by_a_player(roll)}
    for place, roll in enumerate(chat.rolls):
        if "GMs' rolls" in hidden and not chat.is_by_a_player(roll):
            chat.rolls[place] = replace(roll, visibility="gm")
        elif "names" in hidden and roll.visibility == "public" and roll.actor and roll.actor not in played:
            chat.rolls[place] = replace(roll, actor=None, label=None)
    return chat
