"""Each secret is planted with marks that occur nowhere else, and then looked for on every route.

A plant plays at a table where Ada has the character `ken` and Bo has `bo`, and gives its marks. It calls a secret
character `ogre`. A new rulebook needs a hidden roll, a secret character and a line in `PLANTS`.
"""

import re
from functools import partial

import pytest

from tests.support.every_route import operations
from tests.support.noise import without_noise
from tests.support.receivers import LOOPBACK, Receiver, add_webhook, once
from tests.support.seats import open_session
from tests.support.servers import Server, new_database

GMS, GMS_AND_ADA = {"gm"}, {"gm", "ada"}
LUCKY = {"playbook": "clumsy", "feet": -2, "arms": -1, "fingers": -1, "option": "fall", "ability": "lucky"}
KENS = {"wym": LUCKY}  # where the usual build won't do


def wtfm_check(gm, seat, **hidden):
    check = seat.play("checks", character="ken", skill="will", modifier=731, faces=[3], **hidden)
    gm.rewind("reroll", check, faces=[5])
    return check, {"modifier": 857}, ["731", "736", "738", "857", "864"]


def wtfm_character(gm, ada):
    gm.create("ogre", secret=True, will=0, thaum=3, force=-1, move=0, owner=ada.id)
    wound = gm.play("wounds", character="ogre")
    gm.play("checks", character="ogre", skill="thaum", modifier=613, faces=[4])
    gm.play("heals", character="ogre", count=437)
    gm.rewind("void", wound)
    return ['"thaum":3', "Thaum 3", "613", "619", "620", "437", '"wounds":1', '"status":"hurt"']


def jit_attack(gm, seat, **hidden):
    gm.play("luck-awards", character="ken", points=9)
    attack = seat.play("attacks", character="ken", targets=["bo"], modifier=731, faces=[9], **hidden)
    seat.play("luck-spends", character="ken", bonus=1)
    return attack, {"modifier": 857}, ["731", "740", "741", "857", "867"]


def jit_character(gm, ada):
    gm.play("luck-awards", character="ken", points=9)
    gm.create("ogre", secret=True, dexterity=613, agility=437, life=459, background="whisper", owner=ada.id)
    wound = gm.play("wounds", character="ogre", damage=3, dodge=False)
    gm.play("battles", characters=["ken", "ogre"], faces=[5, 7])
    ada.play("tests", character="ken", attribute="dexterity", against="ogre", faces=[2, 3])
    ada.play("luck-spends", character="ken", bonus=1)
    gm.rewind("void", gm.play("battle-ends"))
    gm.rewind("void", wound)
    return ["613", "608", "611", "437", "439", "459", "918", "915", "whisper"]


def open_hit_on_a_secret_character(gm, ada):
    gm.play("luck-awards", character="ken", points=9)
    gm.create("ogre", secret=True, agility=0, life=459)
    wound = gm.play("wounds", character="ogre", damage=1)
    ada.play("attacks", character="ken", targets=["ogre"], faces=[15])
    gm.rewind("reroll", ada.play("damage-rolls", character="ken", faces=[4]), faces=[6])
    gm.rewind("void", wound)
    return ["459", "918", "913", "911", "912"]


def hidden_battle(gm, _):
    gm.play("battles", characters=["ken", "bo"], faces=[5, 7], visibility="gm", note="whisper")
    return ["whisper", "initiative", "joins the battle"]


def hidden_note(_, ada):
    ada.post("/notes", text="whisper", visibility="private")
    return ["whisper"]


def wym_move(_, seat, **hidden):
    move = seat.play("moves", character="ken", stat="feet", modifier=731, faces=[3, 4], **hidden)
    seat.play("ability-uses", character="ken", faces=[5, 6])
    return move, {"modifier": 857}, ["731", "736", "740", "857", "862", "866"]


def wym_character(gm, ada):
    gm.create("ogre", secret=True, background="whisper", owner=ada.id, **LUCKY)
    move = gm.play("moves", character="ogre", stat="feet", modifier=613, faces=[3, 4])
    gm.play("ability-uses", character="ogre", faces=[5, 6])
    gm.play("mc-moves", character="ogre", move="murmur")
    gm.rewind("amend", move, changes={"modifier": 437})
    return ["613", "618", "622", "437", "442", "446", "whisper", "murmur"]


def blind_reroll_of_an_open_move(gm, ada):
    ada.play("moves", character="ken", stat="feet", modifier=731, faces=[1, 2])
    gm.rewind("reroll", ada.play("ability-uses", character="ken", faces=[6, 6], visibility="gm"), faces=[5, 5])
    return ["741", "739"]


def force_a_reroll(gm, **fields):
    """Bo pays for it with the pressure of five failures."""
    for _ in range(5):
        gm.play("checks", character="bo", stat="object", faces=[12])
    return gm.play("rerolls", character="bo", faces=[9], **fields)


def three_d_check(gm, seat, **hidden):
    """Any face of a d12 may also fall in the open, so the marks are the stat and the reroll."""
    gm.play("stats", stat="magic")
    check = seat.play("checks", character="ken", stat="speech", faces=[7], **hidden)
    force_a_reroll(gm, target="ken")
    marks = ["rolls speech", '"stat":"speech","against"', '"stat":"speech","type"']  # an offer names a stat too
    marks += ["rolls magic", '"stat":"magic","against"', "rolls again", '"forced"']
    return check, {"stat": "magic"}, marks


def three_d_character(gm, ada):
    gm.create("ogre", secret=True, signatures={"action": "whisper"}, owner=ada.id)
    wound = gm.play("wounds", character="ogre", stat="speech", points=8)
    gm.play("checks", character="ogre", stat="speech", faces=[2])
    force_a_reroll(gm, target="ogre")
    gm.rewind("amend", wound, changes={"points": 9})
    return ['"speech":3', '"speech":1', "against 3", '"against":3', "against 2", "rolls again", "whisper"]


def hidden_roll_on_the_table(gm, _):
    roll = gm.play("gm-rolls", against=3, faces=[7], visibility="gm")
    force_a_reroll(gm)
    gm.rewind("amend", roll, changes={"against": 2})
    return ["against 3", '"against":3', "against 2", '"against":2', "rolls again", '"forced":true']


def generic_check(gm, seat, **hidden):
    check = seat.play("checks", character="ken", notation="d20 + 731", against=5, faces=[9], **hidden)
    gm.play("wounds", character="bo", total_of=check["action"])
    reported = {"formula": "murk 619", "dice": [{"sides": 6, "face": 2}], "total": 457.5}
    seat.post("/reported-rolls", **reported, visibility=hidden["visibility"])
    return check, {"notation": "d20 + 857"}, ["731", "740", "720", "857", "866", "846", "619", "457"]


def generic_character(gm, ada):
    gm.create(
        "ogre", secret=True, stats=[{"name": "dex", "value": 613}], tracks=[{"name": "hp", "max": 459}], owner=ada.id
    )
    wound = gm.play("wounds", character="ogre", amount=22)
    gm.play("checks", character="ogre", notation="d6 + @dex + @hp", faces=[4])
    gm.play("condition-changes", character="ogre", add=["whisper"])
    gm.rewind("void", wound)
    return ["613", "459", "437", "1054", "1076", "whisper"]


def moves_against_a_monster(gm, ada):
    gm.patch("", options={"game": "5e"})
    stats = [{"name": "ac", "value": 613}, {"name": "dex save", "value": 731}]
    ogre = gm.create("ogre", secret=True, stats=stats, tracks=[{"name": "hp", "max": 459}], owner=ada.id)
    gm.play("condition-changes", character="ogre", add=["resists fire"])
    ada.play("moves", character="ken", move="attack", targets=["ogre"], inputs={"damage": 22}, faces=[20])
    ada.play("moves", character="ken", move="area", targets=["ogre", "bo"], inputs={"damage": 8, "kind": "fire"})
    gm.play("moves", character="ogre", move="area", targets=["ken"], inputs={"dc": 857, "damage": 1})
    gm.rewind("amend", ogre, changes={"stats": stats[:1]})
    return ["613", "731", "459", "437", "857", "resists fire]"]


def unmet_villain(gm, ada):
    gm.create("ogre", name="Grendel", secret=True, shows="nothing", life=459, owner=ada.id)
    gm.play("battles", characters=["ken", "ogre"], faces=[5, 7])
    gm.play("tests", character="ken", attribute="life", against="ogre", faces=[2, 3])
    gm.rewind("void", gm.play("attacks", character="bo", targets=["ogre"], faces=[15]))
    gm.post("/character-copies", character="ogre")
    gm.post("/character-imports", **gm.get("/characters/ogre/export"))
    return ["Grendel", "918", '"character":"ogre"', '"id":"ogre"']


def monster_that_shows_its_rolls(gm, _):
    gm.create("ogre", secret=True, shows="rolls", life=459, background="whisper")
    gm.play("battles", characters=["ken", "ogre"], faces=[5, 7])
    wound = gm.play("wounds", character="ogre", damage=21, dodge=False)
    gm.play("attacks", character="ogre", targets=["ken"], faces=[15])
    gm.rewind("reroll", gm.play("damage-rolls", character="ogre", faces=[2]), faces=[3])
    gm.rewind("void", wound)
    return ["459", "918", "897", "whisper"]


def hidden_edits_beside_open_ones(gm, ada):
    check = {"character": "ken", "skill": "will"}
    seen, blind = ada.play("checks", **check, faces=[2]), gm.play("checks", **check, faces=[3], visibility="gm")
    inserted = check | {"type": "wtfm.check", "modifier": 613, "visibility": "gm"}
    edits = [
        {"mode": "reroll", "target": seen["action"], "faces": [4]},
        {"mode": "amend", "target": blind["action"], "changes": {"modifier": 731}},
        {"mode": "insert", "target": seen["action"], "command": inserted, "faces": [5]},
    ]
    gm.rewind("several", seen, edits=edits, reason="mutter", note="whisper")
    gm.rewind("void", seen, reason="murmur", visibility="gm", meta={"k": "rustle"})
    gm.play("corrections", character="bo", set={"will": 2}, reason="mumble", visibility="gm")
    return ["613", "620", "731", "736", "mutter", "whisper", "murmur", "rustle", "mumble"]


def hidden_roll(roll, roller, visibility, gm, ada):
    """`roll` plays it and what acts on it. It gives the reply, `changes` to amend it by, and the marks of all that."""
    seat = gm if roller == "gm" else ada
    made, changes, marks = roll(gm, seat, visibility=visibility, note="whisper", external_id="planted")
    seat.post("/rolls", notation="d8461", faces=[2], visibility=visibility, cause=made["action"])
    seat.post("/disputes", target=made["action"], reason="murmur")
    gm.rewind("amend", made, changes=changes, reason="mutter")
    own_words = ["murmur"] if visibility == "private" else []  # a blind roller may read their own dispute
    return [*marks, "8461", "whisper", "mutter", *own_words]


def plants(roll, character, *others):
    """By name: each plant, and who may see it. The others are for GMs alone."""
    return {
        "private_roll": (partial(hidden_roll, roll, "ada", "private"), GMS_AND_ADA),
        "blind_roll": (partial(hidden_roll, roll, "ada", "gm"), GMS),
        "gms_own_roll": (partial(hidden_roll, roll, "gm", "private"), GMS),
        "secret_character": (character, GMS),
    } | {plant.__name__: (plant, GMS) for plant in others}


PLANTS = {
    "wtfm": plants(wtfm_check, wtfm_character, hidden_edits_beside_open_ones),
    "jit": plants(
        jit_attack,
        jit_character,
        open_hit_on_a_secret_character,
        hidden_battle,
        unmet_villain,
        monster_that_shows_its_rolls,
    )
    | {"hidden_note": (hidden_note, GMS_AND_ADA)},
    "wym": plants(wym_move, wym_character, blind_reroll_of_an_open_move),
    "3d": plants(three_d_check, three_d_character, hidden_roll_on_the_table),
    "generic": plants(generic_check, generic_character, moves_against_a_monster),
}


@pytest.fixture(scope="module")
def routes(server):
    """Reads come first. Leaving the table comes last, since it ends the token."""
    in_sessions = (each for each in operations(server) if each.takes("session"))
    return sorted(in_sessions, key=lambda each: (each.method != "GET", each.name == "remove_member"))


def all_that_is_shown(seat, routes, head, *, acting):
    """The text of every route's replies: reads of every event and moment first, then every action, and its retry."""
    texts, everywhen = [], range(1, head + 1)
    for operation in routes:
        is_read = operation.method == "GET"
        if operation.described.get("x-system", seat.system) != seat.system or not (is_read or acting):
            continue
        example = operation.example or {}
        is_about_a_character = "{character}" in operation.template or "character" in example
        queries = [{"at": seq} for seq in everywhen] if operation.takes("at") else []
        queries += [{"format": "csv"}] if operation.takes("format") else []
        queries += [{"after": 0, "hints": True}] if operation.takes("hints") else []
        queries += [{"q": "e"}] if operation.takes("q") else []
        queries += [{"character": each} for each in ("ken", "ogre")] if operation.name == "list_events" else []
        queries += [{"external_id": "planted"}] if operation.takes("external_id") else []
        queries += [{"after": 0}] if operation.takes("after") else [{}]
        for character in ("ken", "ogre") if is_about_a_character else ("ken",):
            for seq in everywhen if "{seq}" in operation.template or "target" in example else (1,):
                places = {
                    "session": seat.session,
                    "member": seat.id,
                    "character": character,
                    "seq": seq,
                    "dispute": seq,
                    "invitation": "none",
                    "webhook": "none",
                }
                body = example | {k: v for k, v in (("character", character), ("target", seq)) if k in example}
                if "command" in body:  # a preview, here of a free roll
                    body = {"command": body["command"] | {"character": "ogre"}}
                keyed = {"Idempotency-Key": f"{operation.name} {character} {seq}"}
                for query in queries * (1 if is_read else 2):
                    keyed |= seat.headers
                    sent = {"body": body or None, "query": query, "headers": keyed, "until": "the end"}
                    status, text = operation.send(seat.server, seat.token, places, **sent)
                    assert status < 500, text
                    assert status != 401 or operation.name == "remove_member", text
                    texts.append(text)
                    if status >= 400 and not is_read:
                        break  # a refusal stores nothing for a retry to be answered from
    return without_noise("\n".join(texts))


def test_every_installed_rulebook_has_plants(server):
    assert PLANTS.keys() == {system["id"] for system in server.http.get("/v1/systems").json()["items"]}


# A hidden roll, a hidden ruling and a secret character. `make test-all` sweeps the rest.
EVERYDAY = {("wtfm", "private_roll"), ("wtfm", "hidden_edits_beside_open_ones"), ("jit", "unmet_villain")}


def sweep_of(system, name):
    return pytest.param(system, name, marks=[] if (system, name) in EVERYDAY else [pytest.mark.long])


SWEEPS = [sweep_of(system, name) for system in PLANTS for name in PLANTS[system]]


@pytest.mark.parametrize(("system", "name"), SWEEPS)
def test_no_route_shows_a_secret_to_anybody_else(table, routes, system, name):
    plant, seen_by = PLANTS[system][name]
    gm = table(system)
    seats = {"gm": gm, "spectator": gm.invite("Sam", "spectator"), "bo": gm.invite("Bo"), "ada": gm.invite("Ada")}
    seats["ada"].create("ken", **KENS.get(system, {}))
    seats["bo"].create("bo")
    marks = plant(gm, seats["ada"])
    code = gm.post("/invitations", role="player")["code"]
    head = gm.post("/notes", text="the end")["action"]
    invited = gm.server.http.post("/v1/joins/preview", json={"code": code}).raise_for_status().text

    seats["spectator"] = gm.on_behalf_of(seats["spectator"]) if name == "private_roll" else seats["spectator"]
    for who, seat in seats.items():
        shown = all_that_is_shown(seat, routes, head, acting=seat is not gm)  # the GM would reveal it all
        shown += without_noise(invited)
        found = [mark for mark in marks if re.search(rf"(?<!\d){re.escape(mark)}(?!\d)", shown)]
        assert found == (marks if who in seen_by else []), who


@pytest.fixture(scope="module")
def sender(postgres):
    with Server(database_url=new_database(postgres), webhook_allow=LOOPBACK) as running:
        yield running


@pytest.mark.parametrize(("system", "name"), SWEEPS)
def test_no_public_webhook_shows_more_than_a_spectator_sees(sender, system, name):
    gm = open_session(sender, system)
    sam, ada = gm.invite("Sam", "spectator"), gm.invite("Ada")
    ada.create("ken", **KENS.get(system, {}))
    gm.invite("Bo").create("bo")
    with Receiver() as hidden, Receiver() as channel, Receiver() as public:
        webhooks = [add_webhook(gm, hidden, audience="gm"), add_webhook(gm, channel, format="discord")]
        webhooks.append(add_webhook(gm, public))
        marks = PLANTS[system][name][0](gm, ada)
        for webhook in webhooks:
            once(gm, webhook, lag=0)

    def found(receiver):
        shown = without_noise("\n".join(each.body.decode() for each in receiver.requests))
        return [mark for mark in marks if re.search(rf"(?<!\d){re.escape(mark)}(?!\d)", shown)]

    assert found(hidden) and found(public) == found(channel) == []
    assert public.seqs == [event["seq"] for event in sam.events(after=webhooks[-1]["action"])]
    assert {int(seq) for seq in re.findall(r"`(\d+)`", "".join(channel.contents[1:]))} == set(public.seqs)
