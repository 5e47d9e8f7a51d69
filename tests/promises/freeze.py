"""`make freeze`, at each release: keeps what it stores and serves, for every later release to be held against."""

import gzip
import io
import json
import tempfile
from importlib.metadata import version
from pathlib import Path

from rollbook.cli.options import database_at
from tests.game.rewinds.rulings import DOOMED, edit, free_roll, rule, several
from tests.support.receivers import NOWHERE
from tests.support.seats import OPERATOR, Seat, answer, open_session
from tests.support.servers import Server, sql


def wtfm(gm):
    gm.play("armour-changes", character="ken", armour="intact")
    gm.play("wounds", character="ken", count=2, visibility="gm")
    gm.play("heals", character="ken")
    return gm.play("checks", character="ken", skill="will")


def jit(gm):
    gm.create("ogre", secret=True, life=20)
    gm.play("luck-awards", character="ken", points=9)
    gm.play("skill-point-awards", character="ken", points=9)
    effects = {"weapon_die": 8, "extra_die": 4, "damage": 1, "armour": 1, "heal_self": 2}
    gm.play("skill-purchases", character="ken", name="Holy axe", how="learn", effects=effects, uses_per_day=3, mana=1)
    gm.play("tests", character="ken", attribute="strength", against="ogre")
    gm.play("luck-spends", character="ken", bonus=1)
    gm.play("battles", characters=["ken", "ogre"])
    gm.play("attacks", character="ken", targets=["ogre"], skills=["Holy axe"], faces=[20])
    gm.play("damage-rolls", character="ken")
    gm.play("skill-uses", character="ken", skill="Holy axe")
    gm.post("/character-copies", character="ogre", id="troll")
    gm.play("reinforcements", characters=["troll"])
    gm.play("corrections", character="ken", set={"strength": 6}, reason="A typo.")
    gm.play("turns")
    gm.play("days")
    sam = gm.invite("Sam")
    sam.create("jo")
    sam.play("tests", character="jo", attribute="life", difficulty=10, visibility="gm")
    sam.play("damage-rolls", character="jo")
    gm.rewind("void", gm.play("battle-ends"))
    return gm.play("tests", character="ken", attribute="life", difficulty=10)


def wym(gm):
    gm.create("odo", playbook="clumsy", feet=-2, arms=-1, fingers=-1, option="fall", ability="lucky")
    gm.create("bram", playbook="lifter", feet=0, arms=1, fingers=-1, option="lift", ability="berserk")
    gm.play("moves", character="odo", stat="feet", option_applies=True)
    gm.play("ability-uses", character="odo")
    gm.play("mc-moves", move="noticed", character="odo")
    gm.play("ability-uses", character="bram")
    gm.play("wounds", character="bram", segments=8)
    gm.play("berserk-ends", character="bram")
    gm.play("deaths", character="bram")
    gm.play("heals", character="ken", segments=1)
    gm.play("rests", character="ken", length="night")
    return gm.play("moves", character="ken", stat="feet")


def three_d(gm):
    gm.create("vi", signatures={"speech": "a taunt"})
    gm.play("stats", stat="magic")
    gm.play("checks", character="vi", stat="speech", spend="signature")
    for _ in range(10):
        gm.play("checks", character="vi", stat="magic", faces=[12])
    gm.play("wounds", character="ken", stat="action", points=2)
    gm.play("heals", character="ken", stat="action")
    gm.play("checks", character="ken", stat="action")
    gm.play("rerolls", character="vi", target="ken")
    gm.play("gm-rolls", against=6)
    gm.play("rerolls", character="vi")
    gm.play("situations")
    return gm.play("checks", character="ken", stat="object")


def generic(gm):
    gm.create("ogre", secret=True, shows="rolls")
    gm.play("sheet-changes", character="ken", tracks=[{"name": "xp", "max": 9, "current": 0}])
    award = gm.play("track-changes", character="ken", track="xp", by=5)
    gm.play("skill-purchases", character="ken", name="Stealth", price=2, track="xp")
    gm.play("condition-changes", character="ken", add=["prone"])
    report = gm.post("/reported-rolls", formula="d8", dice=[{"sides": 8, "face": 5}], total=5, external_id="vtt:1")
    gm.play("wounds", character="ogre", total_of=report["action"])
    gm.play("heals", character="ogre", notation="d4")
    gm.rewind("insert", award, command=free_roll(DOOMED), visibility="gm")
    rule(gm, several(edit("reroll", report), edit("insert", award, command=free_roll("d20"))))
    gm.patch("", options={"game": "5e"})
    gm.create("troll", secret=True, moves=[{"name": "Claw", "move": "attack", "inputs": {"damage": "1d4"}}])
    gm.play("moves", character="ken", move="area", targets=["troll"], inputs={"damage": "1d4", "kind": "fire"})
    miss = gm.play("moves", character="troll", move="Claw", targets=["ken"], faces=[9])
    gm.rewind("amend", miss, changes={"inputs": {"bonus": 1}})
    gm.play("moves", character="ken", move="initiative")
    gm.play("turns")
    gm.rewind("void", gm.play("battle-ends"))
    return gm.play("checks", character="ken", notation="d20 + @xp", against=12)


GAMES = {"wtfm": wtfm, "jit": jit, "wym": wym, "3d": three_d, "generic": generic}


def play_everything(server, system, its_own_events):
    """`its_own_events` gives the roll that it ended with."""
    gm = open_session(server, system, options={"signatures": True} if system == "3d" else {})
    ada = gm.invite()
    ada.create("ken")
    roll = its_own_events(gm)
    ada.post("/disputes", target=roll["action"], reason="It was cocked.")
    gm.rewind("restore", gm.rewind("reroll", roll))
    dispute = ada.post("/disputes", target=roll["action"], reason="It still was.")
    gm.post(f"/disputes/{dispute['action']}/dismissal")
    private = ada.post(
        "/rolls", notation="/gmroll 4d6kh3 + 1d4! # Zoë's luck 🎲", entropy="dice cup", meta={"vtt": "1"}
    )
    gm.rewind("amend", private, changes={"label": "stats"})
    gm.post("/reveals", target=private["action"])
    gm.rewind("back", gm.create("extra"))
    gm.patch("/characters/ken", name="Kenneth")
    gm.patch("", dialect="foundry")
    ada.post("/notes", text="We camp here.")
    gm.patch(f"/members/{ada.id}", name="Ada L.")
    invitation = gm.post("/invitations", role="spectator")
    answer(server.http.post("/v1/joins", json={"code": invitation["code"], "name": "Sam"}), 201)
    gm.request("DELETE", f"/invitations/{invitation['id']}").raise_for_status()
    gm.post(f"/members/{ada.id}/token")
    gm.request("DELETE", f"/members/{ada.id}").raise_for_status()
    webhook = gm.post("/webhooks", url=NOWHERE, format="discord", audience="gm", types=["dice.rolled"])
    marked = "UPDATE heads SET database_identity = '' WHERE session_id = $1"  # as `rollbook mark-restored` does for all
    with database_at(server.settings.get("database_url"), Path(server.settings.get("data_dir", ""))) as url:
        sql(url, marked, gm.session)
    gm.post(f"/webhooks/{webhook['id']}/resumption")
    gm.request("DELETE", f"/webhooks/{webhook['id']}").raise_for_status()
    gm.post("/close")
    gm.post("/sittings")
    gm.post("/character-imports", **gm.get("/characters/ken/export") | {"name": "Heir"})
    gm.request("PATCH", "/storage", json={"limit": 2**31}, headers=OPERATOR).raise_for_status()
    gm.request("DELETE", "").raise_for_status()
    gm.post("/deletion-cancellations")

    archive = gm.archive()
    server.http.delete(gm.path, headers=OPERATOR).raise_for_status()
    return Seat.opened(server, answer(server.http.post("/v1/archives", content=archive, headers=OPERATOR), 201))


def compressed(text):
    """With no time, file name or platform in the header, so that the same text gives the same bytes."""
    packed = io.BytesIO()
    with gzip.GzipFile(fileobj=packed, mode="wb", mtime=0) as file:
        file.write(text.encode())
    return packed.getvalue()


def freeze(release):
    release.mkdir(exist_ok=True)
    with tempfile.TemporaryDirectory() as folder:
        Path(folder).chmod(0o711)
        with Server(data_dir=folder, signing_key=None) as server:
            expected = {"key": server.http.get("/v1/keys").json()["items"][0]["key"], "sessions": {}}
            for system, its_own_events in GAMES.items():
                gm = play_everything(server, system, its_own_events)
                note = gm.request("POST", "/notes", json={"text": "Frozen."}, headers={"Idempotency-Key": "frozen"})
                expected["sessions"][system] = {
                    "member": gm.id,
                    "token": gm.token,
                    "note": note.json(),
                    "view": gm.get(),
                }
                (release / f"{system}.jsonl").write_bytes(gm.archive())
            (release / "expected.json").write_text(json.dumps(expected, indent=1, ensure_ascii=False) + "\n")
            (release / "openapi.json.gz").write_bytes(compressed(server.run("openapi").stdout))
            server.run("backup", release / "backup.zip").check_returncode()


if __name__ == "__main__":
    folder = Path(__file__).with_name(version("rollbook"))
    assert not (folder / "backup.zip").exists(), "a release is frozen once: raise the version in pyproject.toml"
    freeze(folder)
