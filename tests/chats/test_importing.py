"""From a chat to a session, with `rollbook import-chat` and over HTTP."""

import json
import uuid

import pytest

from rollbook import limits
from tests.chats import samples
from tests.chats.samples import MESSAGES, PASSWORD, ROLL20_PAGE, USERS, message, world
from tests.integrations.foundry.worlds import d20, member, rolled, totals
from tests.support.seats import OPERATOR, Seat, answer
from tests.support.verifying import verified


def seat_of(server, token):
    seat = Seat(server, token.split("_")[1], "generic", None, token)
    seat.id = seat.get("/me")["id"]
    return seat


def import_chat(server, *arguments):
    result = server.run("import-chat", *arguments)
    assert (result.returncode, result.stderr) == (0, "")
    return result.stdout


def upload(server, messages=MESSAGES, users=USERS, **headers):
    lines = [{"user": each} for each in users] + [{"message": each} for each in messages]
    return server.http.post("/v1/chat-imports", content="\n".join(map(json.dumps, lines)), headers=OPERATOR | headers)


def rolls(seat):
    return seat.events(type="dice.reported")


def test_a_world_becomes_a_session_that_verifies(server, tmp_path):
    said = import_chat(server, world(tmp_path / "barrow"))
    gm = seat_of(server, said.split()[-1])

    assert "Imported 7 rolls, 3 of them hidden.\nTotals: 7 agree with their dice, 0 differ" in said
    assert "Left out, messages whose dice are only in their HTML: 1." in said
    names = {each["id"]: each["name"] for each in gm.get()["members"]}
    assert [(names[each["actor"]], each["sitting"], each["visibility"], each["text"]) for each in rolls(gm)] == [
        ("Ada", 1, "public", "Ilse rolls for Sword & board: 1d20 (20) = 20"),
        ("Mira", 1, "gm", "Beggar rolls: 1d20 (2) = 2"),
        ("Mira", 1, "public", "Beggar rolls: 1d20 (3) = 3"),
        ("Mira", 1, "public", "Beggar rolls: 1d20 (3) = 3"),
        ("Mira", 2, "gm", "Ghost rolls: 1d20 (4) = 4"),
        ("Böðvar", 2, "private", "Ilse rolls: 1d20 (5) = 5"),
        ("Ada", 2, "public", "Ilse rolls: 1d20 (6) = 6"),
    ]
    assert (gm.get()["name"], rolls(gm)[0]["happened_at"]) == ("The Barrow", "2020-09-13T12:26:40.000Z")
    days = [(each["first_at"][:10], each["last_at"][:10]) for each in gm.get("/sittings")["items"]]
    assert days == [("2020-09-13", "2020-09-13"), ("2020-09-14", "2020-09-14")]

    ada = member(gm, "Ada")
    assert totals(ada) == [20, 3, 3, 6]
    assert [(each["name"], each.get("owner")) for each in ada.get()["characters"]] == [
        ("Ilse", ada.id),
        ("Beggar", None),
    ]
    assert not any(secret in json.dumps([ada.get(), ada.events()]) for secret in ("duke", "Ghost", "DC 31"))
    assert PASSWORD not in gm.archive().decode()
    assert verified(gm.archive(), "--rules")


def test_into_adds_only_what_is_new(server, tmp_path):
    gm = seat_of(server, answer(upload(server, MESSAGES[:-1]), 201)["token"])
    gm.patch("/characters/ilse", retired=True)
    more = [
        message("old", d20(7), hours=-100),
        message("later", d20(8), by="mira", actor="ghost", alias="Shade", hours=60),
    ]
    said = import_chat(server, world(tmp_path / "barrow", MESSAGES + more), "--into", gm.session)

    assert "Imported 3 rolls" in said and "Left out, rolls that the session has already: 6." in said
    assert [(each["data"]["total"], each["sitting"]) for each in rolls(gm)[6:]] == [(7, 2), (6, 2), (8, 3)]
    assert (len(gm.get()["members"]), gm.get("/characters/ilse")["retired"]) == (4, True)
    assert rolls(member(gm, "Ada"))[-1]["text"] == "Shade rolls: 1d20 (8) = 8"


def test_into_goes_on_from_the_last_roll_of_a_chat_that_has_been_cleared_since(server, tmp_path):
    gm = seat_of(server, answer(upload(server, [message(f"m{n}", d20(1), hours=n) for n in (0, 5)]), 201)["token"])
    later = [message(f"m{n}", d20(2), hours=n) for n in (10, 100)]
    import_chat(server, world(tmp_path / "barrow", later), "--into", gm.session)
    assert [each["sitting"] for each in rolls(gm)] == [1, 1, 1, 2]


def test_a_refusal_partway_stores_nothing(server, table, tmp_path):
    gm = table("generic", table_dice="nobody")
    head = gm.get()["head"]
    result = server.run("import-chat", world(tmp_path / "barrow"), "--into", gm.session)
    assert (result.returncode, gm.get()["head"]) == (1, head)
    assert "`table_dice`" in result.stderr


def test_a_retried_upload_opens_one_session_and_a_foreign_one_none(server):
    key = {"Idempotency-Key": str(uuid.uuid4())}
    first, again = (answer(upload(server, **key), 201) for _ in range(2))
    assert (first["report"]["rolls"], again["session"]) == (7, first["session"])
    assert len(rolls(seat_of(server, again["token"]))) == 7

    refused = server.http.post("/v1/chat-imports", content="Dear diary", headers=OPERATOR)
    assert "holds neither" in answer(refused, 422)["detail"]


def test_a_roll20_page_is_uploaded(server):
    reply = answer(server.http.post("/v1/chat-imports?name=Old", content=ROLL20_PAGE, headers=OPERATOR), 201)
    gm = seat_of(server, reply["token"])
    assert (gm.get()["name"], reply["report"]["sittings"], reply["report"]["agree"]) == ("Old", 2, 5)
    assert totals(member(gm, "Böðvar")) == [20, 4, 4, 5]


def test_a_name_that_roll20_only_whispered_stays_hidden(server):
    roll = samples.inline_roll("d20", 4, [4])
    page = samples.roll20_page(
        samples.roll20_message(0, roll, by="(From The duke)", kind="private whisper"),
        samples.roll20_message(1, roll, by="Ghost", kind="rollresult private", player="-M"),
        samples.roll20_message(2, roll, by="Ada"),
    )
    gm = seat_of(server, answer(server.http.post("/v1/chat-imports", content=page, headers=OPERATOR), 201)["token"])
    assert [each["text"].partition(" rolls")[0] for each in rolls(gm)] == ["The duke", "Ghost", "Ada"]
    ada = member(gm, "Ada")
    assert not any(secret in json.dumps([ada.get(), ada.events()]) for secret in ("duke", "Ghost"))


def test_a_wrong_clock_an_unknown_user_and_an_endless_total_hold_nothing_up(server):
    messages = [
        message("a", d20(1), by="deleted", actor="ogre", timestamp=4e15),
        message("b", rolled("10 ** 20", 1e20)),
    ]
    reply = answer(upload(server, messages), 201)
    [roll] = rolls(seat_of(server, reply["token"]))
    assert roll["happened_at"] <= roll["at"]
    assert (reply["report"]["monsters"], reply["report"]["left_out"][0]["count"]) == (1, 1)


def test_users_beyond_the_limit_share_a_member_whose_whispers_are_for_the_gms(server):
    users = [{"_id": f"u{n}", "name": f"User {n}", "role": 1} for n in range(limits.MEMBERS + 3)]
    messages = [message(f"m{n}", d20(1), by=f"u{n}", whisper=["mira"]) for n in range(len(users))]
    messages.append(message("again", d20(2), by=users[-1]["_id"], whisper=["mira"]))
    reply = answer(upload(server, messages, users), 201)
    gm = seat_of(server, reply["token"])
    assert totals(member(gm, users[-1]["name"])) == [1, 2]
    assert (reply["report"]["users_sharing_a_member"], len(gm.get()["members"])) == (5, limits.MEMBERS)
    assert (len(rolls(gm)), rolls(member(gm, "Others"))) == (len(messages), [])


@pytest.mark.long
def test_monsters_beyond_the_limit_are_retired_and_brought_back_for_their_rolls(server):
    count = limits.CHARACTERS + 20
    messages = [message(f"m{n}", d20(1), by="mira", actor=f"rat{n % count}", hours=n / 100) for n in range(count + 1)]
    reply = answer(upload(server, messages), 201)
    gm = seat_of(server, reply["token"])
    assert (reply["report"]["characters"], reply["report"]["retired"]) == (count, 120)
    assert [each["character"] for each in rolls(gm)] == [f"rat{n % count}" for n in range(count + 1)]
    assert [gm.get(f"/characters/{id_}")["retired"] for id_ in ("rat0", "rat1")] == [False, True]
    gm.create("ken")
