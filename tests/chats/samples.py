"""Small chats, written as Foundry and Roll20 write them."""

import json
import struct
from html import escape
from string import ascii_lowercase, ascii_uppercase, digits

from tests.integrations.foundry.worlds import d20

START, HOUR = 1_600_000_000_000, 3_600_000  # 2020-09-13T12:26:40Z
PASSWORD = "speak-friend"
USERS = [
    {"_id": "mira", "name": "Mira", "role": 4, "password": PASSWORD},
    {"_id": "ada", "name": "Ada", "role": 1, "password": PASSWORD},
    {"_id": "bo", "name": "Böðvar", "role": 1, "password": PASSWORD},
]


def message(id_, *rolls, by="ada", actor=None, alias=None, hours=0, **more):
    speaker = {"actor": actor, "alias": alias or (actor and actor.title())}
    fields = {"_id": id_, "author": by, "timestamp": START + int(hours * HOUR), "speaker": speaker, "whisper": []}
    return fields | {"content": "", "rolls": [json.dumps(roll) for roll in rolls]} | more


# Two evenings, and not in order of time.
MESSAGES = [
    message("e", d20(5), by="bo", actor="ilse", hours=30, whisper=["bo"]),
    message("a", d20(20), actor="ilse", flavor="Sword &amp; board"),
    message("talk", hours=0.5, content="Words for our table alone."),
    message("b", d20(2), by="mira", actor="ogre", alias="The duke", hours=1, blind=True, whisper=["mira"]),
    message("c", d20(3), d20(3), by="mira", actor="ogre", alias="Beggar", hours=7, flavor="<b>DC 31</b>"),
    message("card", hours=8, content='<div class="dice-roll">17</div>'),
    message("d", d20(4), by="mira", actor="ghost", hours=29, whisper=["mira"]),
    message("f", d20(6), actor="ilse", hours=31),
]


def write_nedb(path, documents):
    path.write_text("".join(f"{json.dumps(each, ensure_ascii=False)}\n" for each in documents), encoding="utf-8")


def _varint(number):
    return bytes([number]) if number < 128 else bytes([number % 128 + 128]) + _varint(number // 128)


def _sized(data):
    return _varint(len(data)) + data


def _log(records):
    """Without checksums. A record is split where a block of 32 KiB ends."""
    log = b""
    for record in records:
        is_first = True
        while record or is_first:
            if (room := 32768 - len(log) % 32768) < 7:
                log, room = log + bytes(room), 32768
            part, record = record[: room - 7], record[room - 7 :]
            kind = {(True, False): 1, (True, True): 2, (False, True): 3, (False, False): 4}[is_first, bool(record)]
            log, is_first = log + struct.pack("<IHB", 0, len(part), kind) + part, False
    return log


def _snappy(data):
    """All as it is, but for each `"name"` after the first, which is a copy of that."""
    word, packed, size = b'"name"', _varint(len(data)), 0
    for place, part in enumerate(data.split(word)):
        if place == 1:
            part, first = word + part, size
        elif place:
            packed += struct.pack("<BI", (len(word) - 1) * 4 + 3, size - first)
            size += len(word)
        packed += struct.pack("<BI", 63 * 4, len(part) - 1) + part
        size += len(part)
    return packed


def _table(entries):
    def block(pairs):
        rows = (b"\0" + _varint(len(key)) + _varint(len(value)) + key + value for key, value in pairs)
        return b"".join(rows) + struct.pack("<II", 0, 1)

    data = _snappy(block(entries))
    index = block([(b"~", _varint(0) + _varint(len(data)))])
    footer = (b"\0\0" + _varint(len(data) + 5) + _varint(len(index))).ljust(40, b"\0")
    return data + b"\1\0\0\0\0" + index + bytes(5) + footer + struct.pack("<Q", 0xDB4775248B80FB57)


def write_leveldb(folder, documents):
    """The first half goes into a table, and the rest into the log. A `$$deleted` document is a deletion."""
    folder.mkdir()
    entries, batches = [], []
    for seq, document in enumerate(documents, 1):
        key, value = f"!{folder.name}!{document['_id']}".encode(), json.dumps(document, ensure_ascii=False).encode()
        is_live = "$$deleted" not in document
        if seq <= (len(documents) + 1) // 2:
            entries.append((key + struct.pack("<Q", seq * 256 + is_live), value if is_live else b""))
        else:
            batches.append(struct.pack("<QIB", seq, 1, is_live) + _sized(key) + (_sized(value) if is_live else b""))
    (folder / "000005.ldb").write_bytes(table := _table(entries))
    (folder / "000006.log").write_bytes(_log(batches))
    edit = b"\2\6" + b"\7\0\5" + _varint(len(table)) + _sized(entries[0][0]) + _sized(entries[-1][0])
    (folder / "MANIFEST-000004").write_bytes(_log([edit]))
    (folder / "CURRENT").write_text("MANIFEST-000004\n")


def world(folder, messages=MESSAGES, users=USERS, settings=(), *, core=12):
    (folder / "data").mkdir(parents=True)
    (folder / "world.json").write_text(json.dumps({"title": "The Barrow", "system": "dnd5e"}))
    (folder / "map.webp").write_bytes(b"a-large-map")
    stores = {"users": users, "settings": settings, "messages" if core >= 9 else "chat": messages}
    for name, documents in stores.items():
        if core < 11:
            write_nedb(folder / "data" / f"{name}.db", documents)
        elif documents:
            write_leveldb(folder / "data" / name, documents)
    return folder


def roll20_id(minutes):
    time, alphabet = START + minutes * 60_000, f"-{digits}{ascii_uppercase}_{ascii_lowercase}"
    return "".join(alphabet[time // 64**place % 64] for place in reversed(range(8))) + "abcdefghijkl"


def roll20_message(minutes, body, *, by=None, kind="general", player=None):
    ids = f'data-messageid="{roll20_id(minutes)}"' + (f' data-playerid="{player}"' if player else "")
    name = f'<span class="by">{escape(by)}:</span>' if by else ""
    return f'<div class="message {kind}" {ids}>{name}{body}</div>\n'


def typed_roll(formula, total, sides, *shown):
    dice = "".join(f'<div class="diceroll d{sides}"><div class="didroll">{each}</div>+</div>' for each in shown)
    groups = f'<div class="formula formattedformula"><div class="dicegrouping">({dice})</div></div>'
    return f'<div class="formula">rolling {escape(formula)}</div>{groups}<div class="rolled">{total}</div>'


def inline_roll(formula, total, *runs):
    """A face in a list of its own was dropped."""

    def span(face):
        is_dropped = isinstance(face, list)
        return f'<span class="basicdiceroll{" dropped" if is_dropped else ""}">{face[0] if is_dropped else face}</span>'

    result = "+".join(f"({'+'.join(map(span, run))})" for run in runs) or total
    return f'<span class="inlinerollresult" title="{escape(f"Rolling {formula} = {result}")}">{total}</span>'


def roll20_page(*messages):
    return f'<html><title>Chat Log for The Barrow</title><div id="textchat">{"".join(messages)}</div></html>'


ROLL20_PAGE = roll20_page(
    roll20_message(0, typed_roll("1d20", 20, 20, 20), by="Mira (GM)", kind="rollresult you", player="-M"),
    roll20_message(1, typed_roll("1d20", 2, 20, 2), kind="rollresult private you", player="-M"),
    roll20_message(2, inline_roll("1d20 + 1", 4, [3]) + inline_roll("2 + 2", 4), by="Ogre", kind="general you"),
    roll20_message(3, "Words for our table alone.", by="Böðvar"),
    roll20_message(4, inline_roll("d20", 4, [4])),
    roll20_message(600, inline_roll("d20", 5, [5]), by="(From Böðvar)", kind="whisper"),
)
