import csv
import io

import pytest
from markdown_it import MarkdownIt

MARKUP = [
    "**bold** _it_ `code` ~~struck~~ \\*",
    "[link](https://example.org) ![image](x.png) <https://example.org>",
    "<script>alert(1)</script> <!-- &amp; &#42;",
    "one\n\n# Heading\n- **9** 19:00 Mira: forged\n\n    code\n---",
    "| a | b | ends in a backslash \\",
]
FORMULAS = ["=1+1", "+1", "-1+2", "@SUM(A1)", "  =1", "\t=1", "\r=1", "\uff1d1", "x;=1+1", "x\n=1+1", 'x;"=1']


def transcript(seat, format_):
    return seat.request("GET", "/transcript", params={"format": format_}).raise_for_status().content.decode("utf-8-sig")


def rows(seat):
    return list(csv.DictReader(io.StringIO(transcript(seat, "csv"), newline="")))


@pytest.fixture
def ruled(table):
    """A player, after the GM has voided their check and amended a wound."""
    gm = table("wtfm")
    ada = gm.invite()
    ada.create("ken")
    gm.rewind("void", ada.play("checks", character="ken", skill="force", faces=[4]), reason="Out of turn")
    gm.rewind("amend", gm.play("wounds", character="ken"), changes={"count": 2}, reason="It was an axe")
    gm.post("/sittings")
    gm.post("/notes", text="The butler did it", visibility="gm")
    return gm, ada


def test_markdown_strikes_what_was_rewound_and_says_by_whom_and_why(ruled):
    _, ada = ruled
    text = transcript(ada, "md")
    voided, rejudged = (line for line in text.splitlines() if "~~" in line)

    assert text.startswith("# The Sunken Keep\n")
    assert "\n## Sitting 1, " in text and "\n## Sitting 2, " in text
    assert voided.startswith("- **5** ") and "Ada: ~~Ken rolls Force" in voided
    assert voided.endswith("~~ (table dice) (voided in 6 by Mira)")
    assert "(rejudged in " in rejudged and rejudged.endswith("by Mira)")
    assert text.count("Out of turn") == text.count("It was an axe") == 1


def test_csv_has_a_row_for_each_event_with_its_ruling(ruled):
    _, ada = ruled
    found = rows(ada)

    assert [(int(row["seq"]), row["text"]) for row in found] == [(each["seq"], each["text"]) for each in ada.events()]
    expected = {"actor": "Ada", "character": "ken", "type": "wtfm.check_rolled", "dice": "d6:4", "source": "table"}
    expected |= {"status": "void", "rewound_by": "6", "ruled_by": "Mira", "reason": "Out of turn"}
    assert found[4].items() >= expected.items()


@pytest.mark.parametrize("format_", ["md", "csv"])
def test_a_player_gets_nothing_that_is_hidden(ruled, format_):
    gm, ada = ruled
    assert "butler" in transcript(gm, format_)
    assert "butler" not in transcript(ada, format_)


def test_a_roll_whose_ruling_is_hidden_is_restated_and_summed_as_it_stands(table):
    gm = table("wtfm")
    ada = gm.invite()
    ada.create("ken")
    roll = ada.post("/rolls", notation="d20 - 9", character="ken", label="Leap")
    gm.rewind("amend", roll, changes={"notation": "d4 - 9"}, new_dice=True, faces=[1], visibility="gm")
    [struck] = (line for line in transcript(ada, "md").splitlines() if "~~" in line)
    assert struck.endswith("(now reads: Ken rolls for Leap: 1d4 (1) - 9 = -8)")
    assert transcript(ada, "md").count("(table dice)") == 2
    expected = {"character_name": "Ken", "label": "Leap", "formula": "1d4 - 9", "total": "-8", "dice_source": "table"}
    [row] = (row for row in rows(ada) if row["total"])
    assert row.items() >= (expected | {"source": "server"}).items()


def test_a_revealed_event_is_marked_and_a_sitting_can_be_had_alone(ruled):
    gm, ada = ruled
    gm.post("/reveals", target=gm.play("checks", character="ken", skill="will", faces=[6], visibility="gm")["action"])
    text = ada.request("GET", "/transcript?sitting=2").text
    assert "(table dice) (revealed)" in text and "Sitting 1" not in text
    assert rows(ada)[-2]["outcome"] == "great_success"
    assert [[each["rolls"] for each in ada.get("/dice-stats", sitting=n)["items"]] for n in (1, 2, 3)] == [[1], [1], []]


def test_an_undone_ruling_and_a_revealed_monster_are_marked_in_both_formats(table):
    gm = table("wtfm")
    ada = gm.invite()
    gm.create("troll", secret=True)
    roll = gm.play("checks", character="troll", skill="will")
    gm.post("/reveals", target=roll["action"])
    ruling = gm.rewind("void", roll)
    undoing = gm.rewind("restore", ruling)

    for seat in (gm, ada):
        lines = {line.split("**")[1]: line for line in transcript(seat, "md").splitlines() if "**" in line}
        cells = {row["seq"]: (row["revealed"], row["undone_by"]) for row in rows(seat)}
        rolled, ruled, undid = (str(each["action"]) for each in (roll, ruling, undoing))
        assert lines[rolled].endswith("(revealed)") and lines[ruled].endswith(f"(undone in {undid})")
        assert [cells[seq] for seq in (rolled, ruled, undid)] == [("yes", ""), ("", undid), ("", "")]

    gm.rewind("restore", undoing)
    assert f"(undone in {undid})" not in transcript(ada, "md")


def say_everywhere(table, words):
    gm = table("wtfm", name=words, gm_name=words)
    gm.create("ken", name=words)
    gm.post("/notes", text=words)
    gm.rewind("void", gm.post("/rolls", notation="d6", label=words, note=words), reason=words)
    return gm


@pytest.mark.parametrize("words", MARKUP)
def test_markup_stays_text(table, words):
    gm = say_everywhere(table, words)
    blocks = MarkdownIt("commonmark").enable(["strikethrough", "table"]).parse(transcript(gm, "md"))
    spans = [span for block in blocks for span in block.children or ()]
    kinds, events = [token.type for token in (*blocks, *spans) if token.nesting >= 0], gm.events()

    ours = {"heading_open", "paragraph_open", "bullet_list_open", "list_item_open", "strong_open", "s_open"}
    assert set(kinds) == ours | {"inline", "text"}
    assert (kinds.count("heading_open"), kinds.count("s_open")) == (2, 1)
    assert kinds.count("list_item_open") == kinds.count("strong_open") == len(events)
    shown = "".join(span.content for span in spans)
    assert all(" ".join(event["text"].split()) in shown for event in events)


@pytest.mark.parametrize("words", FORMULAS)
def test_no_cell_is_a_formula_however_a_spreadsheet_splits_the_lines(table, words):
    gm = say_everywhere(table, words)
    for delimiter in ",;\t":
        for row in csv.reader(io.StringIO(transcript(gm, "csv"), newline=""), delimiter=delimiter):
            assert not [cell for cell in row if cell.startswith(tuple("=+-@\uff1d"))]
    assert rows(gm)[0]["actor"].replace("'", "") == words
