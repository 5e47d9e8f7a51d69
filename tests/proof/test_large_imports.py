"""An upload's lines are limited, so that junk costs a server little. Real events fit."""

import re
from pathlib import Path

import pytest

from rollbook import limits
from tests.game.rewinds.rulings import edit, rule, several
from tests.proof.second_opinion import Archive
from tests.proof.test_import import assert_refused, imported
from tests.support.servers import Server

HEADER = b'{"format":"rollbook-archive","version":1,"session":"0b9f1c52-6c1e-4f0b-9d55-3f6a1f0e2a11"}\n'
LONGEST, MOST_VALUES = limits.UPLOADED_LINE_CHARACTERS - 100, limits.UPLOADED_LINE_VALUES - 100


def peak_mebibytes(server):
    return int(re.search(r"VmHWM:\s+(\d+) kB", Path(f"/proc/{server.process.pid}/status").read_text())[1]) / 1024


def listing(item, times):
    return '{"seq": [' + ",".join([item] * times) + "]}"


@pytest.mark.long
def test_junk_is_refused_within_250_mebibytes(database):
    junk = [
        (listing("{}", 5_000_000), "longer than"),
        (listing("{}", LONGEST // 3), "keys and values"),
        (listing(r'"\\"', LONGEST // 5), "keys and values"),
        (listing('{"a":{}}', MOST_VALUES // 4), "not an event"),
        (listing('"' + "🎲" * LONGEST + '"', 1), "not an event"),
        (listing('"🎲' + r"\ud83c\udfb2" * (LONGEST // 12) + '"', 1), "not an event"),
    ]
    with Server(database_url=database) as server:
        for line, cause in junk:
            assert_refused(server, HEADER + line.encode(), 2, cause)
        assert_refused(server, HEADER + b"\n" * 15_000_000, 10_002, "blank lines")
        assert peak_mebibytes(server) < 250


@pytest.mark.long
def test_the_longest_events_of_the_built_in_rulebooks_import(server, table):
    gm = table("jit")
    gm.create("ken")
    gm.play("skill-point-awards", character="ken", points=1000)
    for number in range(100):  # JSON spells each of these characters with six
        name = f"{number:02}" + "\x01" * 198
        gm.play(
            "skill-purchases", character="ken", name=name, how="learn", description="\x01" * 2000, effects={"damage": 1}
        )
    skills = gm.sheet("ken")["skills"]
    kept = [{name: skill[name] for name in ("name", "description", "effects")} for skill in skills[:18]]
    correction = gm.play("corrections", character="ken", set={"skills": kept}, reason="Too many.")
    gm.rewind("amend", correction, changes={"reason": "Far too many."})
    rule(gm, several(*(edit("reroll", gm.post("/rolls", notation="1000d100")) for _ in range(20))))

    archive = Archive(gm.archive()).as_new_session()
    assert max(map(len, bytes(archive).splitlines())) > LONGEST // 2
    assert imported(server, archive).sheet("ken") == gm.sheet("ken")


def test_the_command_line_imports_a_line_that_is_too_long_to_upload(server, archive):
    note = archive.first("note.written")
    note["text"] = "a" * limits.UPLOADED_LINE_CHARACTERS
    content = bytes(archive.as_new_session())
    assert_refused(server, content, note["seq"] + 1, "`rollbook import`")
    assert server.run("import", "-", stdin=content.decode()).returncode == 0
