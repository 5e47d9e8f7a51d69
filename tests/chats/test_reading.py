"""From a tabletop's files to a chat's rolls."""

import json
import quopri
import shutil
from base64 import b64encode
from zipfile import ZIP_DEFLATED, ZipFile

import msgspec
import pytest

from rollbook import limits
from rollbook.chats.chat import ONLY_IN_HTML, TALK, UNREADABLE, BadChat
from rollbook.chats.sources import read_path, read_upload
from rollbook.dice.reported import compare
from rollbook_schemas.reported import ReportRoll
from tests.chats import samples
from tests.chats.samples import MESSAGES, ROLL20_PAGE, inline_roll, message, roll20_message, typed_roll, world
from tests.integrations.foundry.worlds import d20, die, pf2e_damage, rolled


def totals(chat):
    return [roll.result.total for roll in chat.rolls]


def checked(chat):
    [roll] = chat.rolls
    return compare(msgspec.convert(roll.result.fields(), ReportRoll), chat.dialect).checked


def refusal(path):
    with pytest.raises(BadChat) as refused:
        read_path(path)
    return refused.value.detail


def files_in(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


@pytest.mark.parametrize(("core", "store"), [(0.7, "chat.db"), (10, "messages.db"), (12, "messages")])
def test_a_world_reads_alike_from_its_folder_its_messages_and_a_zip(tmp_path, core, store):
    changes = [message("gone", d20(1)), message("a", d20(19))]
    folder = world(tmp_path / "worlds/barrow", [*changes, *MESSAGES, {"_id": "gone", "$$deleted": True}], core=core)
    before, chat = files_in(folder), read_path(folder)

    assert (chat.title, totals(chat)) == ("The Barrow", [20, 2, 3, 3, 4, 5, 6])
    assert [roll.visibility for roll in chat.rolls] == ["public", "gm", *["public"] * 2, *["private"] * 2, "public"]
    assert [roll.label for roll in chat.rolls[:3]] == ["Sword & board", None, None]
    assert chat.left_out == {TALK: 1, ONLY_IN_HTML: 1}
    assert {user.name: user.is_gm for user in chat.users.values()} == {"Mira": True, "Ada": False, "Böðvar": False}
    assert read_path(folder / "data" / store) == chat
    assert read_path(tmp_path / shutil.make_archive(tmp_path / "packed", "zip", tmp_path / "worlds")) == chat
    assert files_in(folder) == before


def test_what_an_upgrade_or_a_compaction_left_behind_is_not_read(tmp_path):
    folder = world(tmp_path / "barrow")
    stale = world(tmp_path / "stale", [message("stale", d20(1)), message("older", d20(1))]) / "data/messages"
    samples.write_nedb(folder / "data/messages.db", [message("stale", d20(1))])
    shutil.copy(stale / "000005.ldb", folder / "data/messages/000002.ldb")
    shutil.copy(stale / "000006.log", folder / "data/messages/000003.log")
    shutil.copytree(stale, folder / "data/messages/lost")
    assert totals(read_path(folder)) == [20, 2, 3, 3, 4, 5, 6]


LEGACY = {"formula": "1d20 + 4", "dice": [{"class": "Die", "faces": 20, "rolls": [{"roll": 7}]}], "total": 11}
DOUBLED = die(8, 3, 5) | {"number": 2, "modifiers": []}


@pytest.mark.parametrize(
    ("roll", "dice"),
    [
        (LEGACY, [(20, 7)]),
        (rolled("1d20 + 0.12", 5.12, die(20, 5)), [(20, 5)]),
        (rolled("2df + 1dc", 0, die(3, -1, 0, kind="FateDie"), "+", die(2, 1, kind="Coin")), [(3, 1), (3, 2), (2, 2)]),
        (rolled("max(0,1d12 + 5)", 6, {"number": 6}, dice=[die(12, 1)]), [(12, 1)]),
        (rolled("(1d4) * 2", 6, {"term": "1d4", "roll": rolled("1d4", 3, die(4, 3))}), [(4, 3)]),
        (
            rolled("{1d4,1d6}kh", 5, {"rolls": [rolled("1d4", 2, die(4, 2)), d20(5) | {"terms": [die(6, 5)]}]}),
            [(4, 2), (6, 5)],
        ),
        (rolled("1d8 + 2", 10, DOUBLED, "+", 2), [(8, 3), (8, 5)]),
        (pf2e_damage(7), [(6, 3), (6, 5)]),
        (pf2e_damage(None), [(6, 3), (6, 5)]),
    ],
)
def test_foundrys_shapes_of_roll_agree(roll, dice):
    chat = read_upload(json.dumps({"message": message("a", roll=json.dumps(roll))}).encode())
    assert (list(chat.rolls[0].result.dice), checked(chat)) == (dice, "agrees")


def test_odd_messages_hold_up_no_other(tmp_path):
    odd = [
        message("unrolled", rolled("1d20", None)),
        message("timeless", d20(1), timestamp=None),
        message("junk", rolls=["{", 7]),
        message("anybody", d20(8), by=None, speaker=None, flavor=3),
        message("named", d20(9), actor="ilse", alias="I\0lse \ud83d"),
    ]
    (file := tmp_path / "export.txt").write_text("\n".join(map(json.dumps, odd)))
    chat = read_path(file)
    assert (totals(chat), chat.left_out, chat.rolls[1].alias) == ([8, 9], {UNREADABLE: 4}, "I\ufffdlse \ufffd")


def test_what_the_worlds_settings_hide_stays_hidden(tmp_path):
    messages = [
        message("a", d20(1), by="mira", actor="ogre", flavor="Ogre attacks"),
        message("b", d20(2), actor="ilse"),
        message("c", pf2e_damage(7, showBreakdown=False), by="mira", actor="ogre"),
    ]

    def read(key, value):
        chat = read_path(
            world(tmp_path / f"{key}{len(value)}", messages, settings=[{"_id": "s", "key": key, "value": value}])
        )
        return [(roll.visibility, bool(roll.actor or roll.label)) for roll in chat.rolls]

    open_, hidden = ("public", True), ("gm", True)
    assert read("midi-qol.ConfigSettings", '{"hideRollDetails": "none"}') == [open_, open_, hidden]
    assert read("midi-qol.ConfigSettings", '{"hideRollDetails": "details"}') == [hidden, open_, hidden]
    assert read("pf2e.metagame_tokenSetsNameVisibility", "true") == [("public", False), open_, hidden]


@pytest.mark.parametrize(("encoding", "line_end"), [("utf-8-sig", "\r\n"), ("utf-16", "\r"), ("cp1252", "\n")])
def test_another_encoding_or_line_end_gives_the_same(tmp_path, encoding, line_end):
    folder, page = world(tmp_path / "barrow", core=10), tmp_path / "page.html"
    page.write_text(ROLL20_PAGE, encoding="utf-8")
    before = read_path(folder), read_path(page)
    for file in [page, folder / "data/messages.db", folder / "data/users.db"]:
        file.write_bytes(file.read_text(encoding="utf-8").replace("\n", line_end).encode(encoding))
    assert (read_path(folder), read_path(page)) == before


@pytest.mark.parametrize(
    ("core", "file", "cause"),
    [
        (10, "messages.db", "Line 8 of messages.db is not a whole document"),
        (12, "messages/000005.ldb", "messages/000005.ldb is cut short"),
        (12, "messages/000006.log", "messages/000006.log is cut short"),
        (12, "messages/MANIFEST-000004", "messages/MANIFEST-000004 is cut short"),
    ],
)
def test_a_cut_store_is_refused(tmp_path, core, file, cause):
    path = world(tmp_path / "barrow", core=core) / "data" / file
    path.write_bytes(path.read_bytes()[:-20])
    assert cause in refusal(tmp_path / "barrow")


def test_a_log_that_is_cut_in_a_header_or_between_blocks_is_refused(tmp_path):
    folder = world(tmp_path / "barrow", [MESSAGES[0], message("long", d20(1), content="Words " * 10_000)])
    whole = (log := folder / "data/messages/000006.log").read_bytes()
    assert totals(read_path(folder)) == [1, 5]
    for size in (3, 32768):
        log.write_bytes(whole[:size])
        assert "000006.log is cut short" in refusal(folder)


def test_dice_in_html_are_counted_beside_a_roll_that_only_stands_in_for_them():
    card = message("a", rolled("0", 0, 0), content='<div class="dice-roll">17</div>')
    assert read_upload(json.dumps({"message": card}).encode()).left_out == {ONLY_IN_HTML: 1}


def test_a_missing_or_foreign_file_is_refused(tmp_path):
    folder = world(tmp_path / "barrow")
    (folder / "data/messages/000005.ldb").unlink()
    assert "messages/000005.ldb is missing" in refusal(folder)
    for path in (tmp_path, folder / "map.webp", folder / "world.json", folder / "data/users"):
        assert "holds neither a Foundry world's messages nor a Roll20 chat archive" in refusal(path)
    (page := tmp_path / "page.html").write_text(ROLL20_PAGE[:-60])
    assert "cut short" in refusal(page)


def test_a_zip_is_refused_if_it_is_cut_ambiguous_or_unpacks_to_too_much(tmp_path, monkeypatch):
    path, line = tmp_path / "world.zip", json.dumps(MESSAGES[0]) + "\n"

    def pack(files):
        with ZipFile(path, "w", ZIP_DEFLATED) as archive:
            for name, text in files.items():
                archive.writestr(name, text)
        return path

    monkeypatch.setattr(limits, "CHAT_BYTES", 10_000)
    assert totals(read_path(pack({"../a\\data\\chat.db": line, "map.webp": " " * 20_000}))) == [5]
    assert "Unpacked, world.zip has" in refusal(pack({"data/chat.db": line * 100}))
    assert "several worlds: a/, b/" in refusal(pack({"a/data/chat.db": line, "b/data/chat.db": line}))
    path.write_bytes(path.read_bytes()[:-30])
    assert "cut short" in refusal(path)


def test_a_roll20_page_gives_rolls_with_their_senders_and_times():
    chat = read_upload(ROLL20_PAGE.encode())
    assert (chat.title, totals(chat), chat.left_out) == ("The Barrow", [20, 2, 4, 4, 5], {TALK: 1})
    assert [(chat.users[roll.user].name, roll.actor and roll.alias, roll.visibility) for roll in chat.rolls] == [
        ("Mira", None, "public"),
        ("Mira", None, "private"),
        ("Mira", "Ogre", "public"),
        ("Böðvar", None, "public"),
        ("Böðvar", None, "private"),
    ]
    assert (chat.rolls[0].milliseconds, chat.users[chat.rolls[0].user].is_gm) == (samples.START, True)


def test_a_page_that_was_saved_as_a_single_file_gives_the_same(tmp_path):
    head = b'From: <Saved by Blink>\r\nMIME-Version: 1.0\r\nContent-Type: multipart/related; boundary="b"\r\n\r\n'
    part = b"--b\r\nContent-Type: text/html\r\nContent-Transfer-Encoding: quoted-printable\r\n\r\n"
    (file := tmp_path / "page.mhtml").write_bytes(head + part + quopri.encodestring(ROLL20_PAGE.encode()) + b"\n--b--")
    assert read_path(file) == read_upload(ROLL20_PAGE.encode())


@pytest.mark.parametrize(
    ("body", "dice", "agrees"),
    [
        (typed_roll("3dF", 0, 6, "+", "0", "-"), [(3, 3), (3, 2), (3, 1)], True),
        (typed_roll("2d4!!kh1", 10, 4, 10, 3), [(4, 4), (4, 3), (4, 4), (4, 2)], True),
        (typed_roll("2d4!p", 6, 4, 4, 0, 2), [(4, 4), (4, 2), (4, 1)], False),
        (typed_roll("3d6>4", "2 Successes", 6, 4, 1, 6), [(6, 4), (6, 1), (6, 6)], True),
        (inline_roll("{1d20cs>19, 0d0 + 10}kh1 + 1d4[d6 fire]", 12, [4], [2]), [(20, 4), (4, 2)], True),
        (inline_roll("(0)d6 + 1d8", 7, [7]), [(8, 7)], True),
        (inline_roll("(1-1)d6 + 1d8", 7, [7]), [(8, 7)], True),
        (inline_roll("(floor((4+1)/2))d(4+2) + 1d4", 12, [5, 6], [1]), [(6, 5), (6, 6), (4, 1)], True),
        (inline_roll("2d6ro<2", 6, [[1], 1, 5]), [(6, 1), (6, 5), (6, 1)], True),
        (inline_roll("2d20kh1 + 1d8", 25, [[3], 17], [8]), [(20, 3), (20, 17), (8, 8)], True),
    ],
)
def test_roll20s_dice_become_faces(body, dice, agrees):
    chat = read_upload(samples.roll20_page(roll20_message(0, body, by="Ada")).encode())
    assert (list(chat.rolls[0].result.dice), checked(chat)) == (dice, "agrees" if agrees else "unread")


def test_a_page_with_only_msgdata_gives_the_same_rolls_and_ids():
    def stored(face):
        return {"total": face, "rolls": [{"type": "R", "dice": 1, "sides": 20, "results": [{"v": face}]}]}

    typed = {"who": "Mira (GM)", "playerid": "-M", "origRoll": "1d20"}
    inline = [{"expression": "d20", "results": stored(4)}, {"expression": "2", "results": {"total": 2, "rolls": []}}]
    messages = {
        samples.roll20_id(0): typed | {"type": "rollresult", "content": json.dumps(stored(20))},
        samples.roll20_id(1): typed | {"type": "gmrollresult", "content": json.dumps(stored(2))},
        samples.roll20_id(4): {"who": "Böðvar", "playerid": "-B", "type": "general", "inlinerolls": inline},
    }
    template = b'<script type="text/html"><div class="message" data-messageid="<$!this.id$>"></div></script>'
    chat = read_upload(b'<script>var msgdata = "%s";</script>' % b64encode(json.dumps([messages]).encode()) + template)
    shown = read_upload(ROLL20_PAGE.encode()).rolls
    assert chat.rolls[:2] == shown[:2]
    assert (chat.rolls[2].id, chat.rolls[2].result) == (shown[3].id, shown[3].result)
