"""Random games with random rewinds of every mode, on a real server, held against a model after each step."""

import io
import random
from collections import Counter
from dataclasses import replace
from itertools import count

import msgspec
import pytest

from rollbook.errors import Refusal
from rollbook.game.evolve import fold
from rollbook.game.secrets import GMS, Viewer
from rollbook.game.state import State
from rollbook.game.views import character_views
from rollbook.game.vocabulary import vocabulary_of
from rollbook.proof.rules_check import disagreements
from rollbook.proof.verifier import Verifier
from rollbook_schemas.commands import TakesTotal
from rollbook_schemas.events import CharacterEdited, Revealed, SittingBegan
from rollbook_schemas.rewinds import Line
from tests.game.rewinds.model import Edit, Step, judged, plain, replay
from tests.support.marks import long_but
from tests.support.random_play import OPTIONS, random_command
from tests.support.seats import actions, data, open_session
from tests.support.servers import ROOT, Server

STEPS = 200
# To renew is to amend with new dice.
MODES = ("void", "amend", "reroll", "back", "insert", "renew", "several", "restore")


def without_audiences(value):
    if isinstance(value, dict):
        return {key: without_audiences(each) for key, each in value.items() if key not in ("audience", "hidden_check")}
    return [without_audiences(each) for each in value] if isinstance(value, list) else value


def shown(state):
    return plain({"characters": character_views(Viewer(GMS, state), state), "table": state.table})


class Game:
    def __init__(self, gm, seed):
        self.gm, self.watcher, self.random = gm, gm.invite(role="spectator"), random.Random(seed)
        self.log, self.folded, self.bars = [], State(gm.session, gm.system), {}
        self.follow()
        self.start = self.state = self.folded
        self.steps, self.rewinds, self.seen = {}, {}, Counter()

    def die(self, sides):
        return self.random.choice([1, sides, self.random.randint(1, sides)])  # the ends are where rules bite

    def standing(self):
        return [number for number, step in self.steps.items() if isinstance(step, Step) and not step.void]

    def follow(self):
        """Folds the new events, as a GM's projection would, and as a spectator's token bars would."""
        after = len(self.log)
        self.log += self.gm.events(after=after)
        self.folded = fold(
            self.folded, (vocabulary_of(self.folded.system).entry(msgspec.json.encode(e)) for e in self.log[after:])
        )
        for event in self.watcher.events(after=after):
            if "health" in event:
                self.bars[event["character"]] = event["health"]

    def check(self):
        self.follow()
        session = self.gm.get()
        served = {"characters": session["characters"], "table": session["table"]}
        assert served == shown(self.folded)
        assert without_audiences(served) == without_audiences(shown(self.state))
        for character in session["characters"]:
            assert character["secret"] or self.bars[character["id"]] == character["health"]
        return served

    def command(self):
        action, command = random_command(self.random, self.state)
        if (recent := self.standing()[-6:]) and self.random.random() < 0.25:
            command["cause"] = self.random.choice(recent)
        if recent and issubclass(action.command, TakesTotal) and self.random.random() < 0.6:
            command |= {"total_of": self.random.choice(recent), "amount": None, "notation": None}
        return action, command

    def dice_of(self, command):
        """A reported roll brings its own."""
        faces = iter(die["face"] for die in command.get("dice", ()))
        return lambda sides: next(faces, None) or self.die(sides)

    def act(self):
        for _ in range(30):
            action, command = self.command()
            try:
                state, step = judged(self.state, self.steps, len(self.log) + 1, command, self.dice_of(command))
            except Refusal:
                continue
            path = (
                f"/{action.route}"
                if not command["type"].startswith(self.gm.system)
                else f"/{self.gm.system}/{action.route}"
            )
            visibility = self.random.choice(["public"] * 6 + ["private", "gm"])
            faces = None if action.faces_of else [face for _, face in step.dice]
            reply = self.gm.post(path, **command, faces=faces, visibility=visibility)
            self.state, self.steps[reply["action"]] = state, step
            return

    def interlude(self):
        characters, roll = list(self.state.characters), self.random.random()
        hidden = [event for event in self.log if event["visibility"] != "public" and event["seq"] in self.steps]
        if roll < 0.3 and hidden:
            reply = self.gm.request("POST", "/reveals", json={"target": self.random.choice(hidden[-3:])["seq"]}).json()
            if "action" in reply:  # to the model, which hides no roll, a reveal only makes characters known
                met = (*data(reply)["characters"], *data(reply).get("met", ()))
                self.steps[reply["action"]] = Line(Revealed(0, (), met), "", "public")
        elif roll < 0.8 and characters:
            character, field = self.random.choice(characters), self.random.choice(["secret", "secret", "retired"])
            edit = {field: self.random.random() < 0.4}
            number = self.gm.patch(f"/characters/{character}", **edit)["action"]
            self.steps[number] = Line(CharacterEdited(**edit), "", "public", character)
        else:
            self.steps[self.gm.post("/sittings")["action"]] = Line(SittingBegan(self.state.sitting + 1), "", "public")
        self.state, self.steps = replay(self.start, self.steps)

    def target(self, *, recent=False):
        standing = self.standing()
        return self.random.choice(standing[-4:] if recent or self.random.random() < 0.6 else standing)

    def edit(self, mode):
        """One edit, as the API takes it."""
        target = self.target(recent=mode == "back")
        step, edit = self.steps[target], {"mode": mode, "target": target}
        if mode == "void":
            return edit | {"also": self.random.sample(self.standing(), self.random.random() < 0.3)}
        if mode == "insert":
            command = self.command()[1] | self.random.choice([{}, {}, {}, {"visibility": "gm"}])
            return edit | {"command": command, "place": self.random.choice(["before", "after"])}
        if mode in ("amend", "renew"):
            _, other = random_command(self.random, self.state, step.command["type"])
            fields = [name for name in other if name not in ("type", "id", "secret", "shows", "dice")]
            changes = {name: other[name] for name in self.random.sample(fields, min(2, len(fields)))}
            return edit | {"mode": "amend", "changes": changes, "new_dice": mode == "renew"}
        return edit

    def applied(self, edits, numbers, dice):
        """The steps with these edits made. `numbers` are for inserted ones, and `dice` give each edit's new faces."""
        steps, numbers = list(self.steps.items()), iter(numbers)
        last_after = {}
        for edit, fresh in zip(edits, dice, strict=True):
            target, order = edit["target"], [number for number, _ in steps]
            step, place = self.steps[target], order.index(target)
            if edit["mode"] == "insert":
                number = next(numbers)
                if edit["place"] == "after":
                    place, last_after[target] = order.index(last_after.get(target, target)) + 1, number
                steps.insert(
                    place, (number, Edit(Step(edit["command"]), fresh, shows=self.model_shows(edit["command"])))
                )
            elif edit["mode"] == "amend":
                amended = replace(step, command=step.command | edit["changes"])
                is_same = amended.command.get("character") == step.command.get("character")
                shows = None if is_same else self.model_shows(amended.command)
                steps[place] = target, Edit(amended, fresh if edit["new_dice"] else None, keep=step.dice, shows=shows)
            elif edit["mode"] == "reroll":
                steps[place] = target, Edit(step, fresh, any_roll=False)
            else:
                struck = order[place:] if edit["mode"] == "back" else [target, *edit["also"]]
                steps = [(n, replace(s, events=()) if n in struck and isinstance(s, Step) else s) for n, s in steps]
        return dict(steps)

    def model_shows(self, command):
        return self.state.shows(command["character"]) if command["type"] == "character.copy" else None

    def played_out(self, edits, numbers, faces):
        """Takes each edit's new faces from its list in `faces`, and adds to that list what it lacks."""

        def dice(edit, listed):
            die, taken = self.dice_of(edit.get("command", {})), count()

            def face_of(sides):
                if (place := next(taken)) == len(listed):
                    listed.append(die(sides))
                return listed[place]

            return face_of

        return replay(self.start, self.applied(edits, numbers, map(dice, edits, faces)), lambda _: self.steps)

    def rule(self, mode):
        """Makes a random rewind. The model foretells what typed dice do; drawn ones are handed to it afterwards."""
        kinds = ["void", "amend", "reroll", "insert", "renew"]
        edits = list(
            map(self.edit, self.random.sample(kinds, self.random.randint(2, 3)) if mode == "several" else [mode])
        )
        faces, provisional = [[] for _ in edits], range(10**6, 10**6 + len(edits))
        body = {"mode": "several", "edits": edits} if mode == "several" else edits[0]
        try:
            _, foreseen = self.played_out(edits, provisional, faces)
        except (msgspec.ValidationError, AttributeError):  # changes that make no command, or an action edited twice
            problem = self.gm.request("POST", "/rewinds", json=body | {"reason": "r"}).json()
            assert problem["status"] in ((409, 422) if mode == "several" else (422,))  # another edit may fail first
            return None
        is_typed = self.random.random() < 0.5 or not any(faces)
        for edit, typed in zip(edits, faces, strict=True):
            edit |= {"faces": typed} if is_typed and typed and "dice" not in edit.get("command", {}) else {}

        preview = self.gm.request("POST", "/rewinds/preview", json=body)
        if preview.status_code != 200:
            assert preview.status_code in (409, 422), preview.text
            problem = preview.json()
            assert self.gm.refused("/rewinds", preview.status_code, **body, reason="r") == problem
            if problem["code"] == "rules_refuse" and is_typed:
                edited = [edit["target"] for edit in edits if edit["mode"] in ("amend", "reroll")]
                assert any(foreseen[n].void for n in (*edited, *provisional) if n in foreseen), problem
            return None
        visibility = self.random.choice(["public", "public", "gm"])
        reply = self.gm.post("/rewinds", **body, reason="a ruling", plan=preview.json()["plan"], visibility=visibility)
        if "server" in str([event["roll"] for event in reply["events"] if "roll" in event]):
            faces = self.drawn(edits, reply)
            self.seen["drawn"] += 1
        elif is_typed and not preview.json()["at_stake"] and "yet to be drawn" not in preview.text and mode != "reroll":
            self.holds_preview(preview.json(), reply)
        self.seen[mode] += 1
        return self.commit(reply, *self.played_out(edits, reply["inserted"], faces), len(edits))

    @staticmethod
    def drawn(edits, reply):
        rolls = {
            event["seq"]: [die["face"] for die in event["roll"]["dice"]] for event in reply["events"] if "roll" in event
        }
        shared, inserted = rolls.get(reply["action"], []), iter(reply["inserted"])
        [ruled] = [event["data"] for event in reply["events"] if event["seq"] == reply["action"]]
        counts = [each["new_dice"] for each in ruled.get("edits", [{"new_dice": len(shared)}])]
        shares = [shared[sum(counts[:place]) :][:size] for place, size in enumerate(counts)]
        return [
            rolls.get(next(inserted), []) if e["mode"] == "insert" else s for e, s in zip(edits, shares, strict=True)
        ]

    @staticmethod
    def holds_preview(preview, reply):
        assert (preview["voided"], preview["rejudged"]) == (reply["voided"], reply["rejudged"])
        assert actions(preview["inserting"]) == sorted(reply["inserted"])
        assert [each["after"] for each in preview["characters"] if each["after"]] == reply["characters"]

    def restore(self, rewind):
        changed, earlier = self.rewinds[rewind]
        back = {n: before for n, (before, after) in changed.items() if self.steps[n] == after}
        state, steps = replay(self.start, self.steps | back, lambda n: earlier if n in back else self.steps)
        if all(step == self.steps[n] or (step.void and self.steps[n].void) for n, step in steps.items()):
            if any(before == after for before, after in changed.values()):
                return None  # new dice showed the old faces, so the model can't tell whether they still stand
            return self.gm.refused("/rewinds", mode="restore", target=rewind, reason="r") and None
        preview = self.gm.preview("restore", {"action": rewind})
        reply = self.gm.post("/rewinds", mode="restore", target=rewind, reason="a ruling", plan=preview["plan"])
        self.holds_preview(preview, reply)
        self.seen["restore"] += 1
        return self.commit(reply, state, steps, len(back))

    def commit(self, reply, state, steps, edited):
        was = {n: self.steps.get(n) or replace(step, events=()) for n, step in steps.items()}
        changed = {n: (was[n], step) for n, step in steps.items() if step != was[n] and not (step.void and was[n].void)}
        # New dice that show the old faces are recorded too, and the model can't tell those.
        same_again = {n for n in actions(reply["rejudged"]) if n not in changed and steps[n].dice}
        changed |= {n: (was[n], steps[n]) for n in same_again}
        assert len(same_again) <= edited
        old = [n for n in steps if n in changed and n in self.steps]
        assert [n for n in actions(reply["voided"]) if n in self.steps] == [n for n in old if steps[n].void]
        assert actions(reply["rejudged"]) == [n for n in old if not steps[n].void], reply["events"]

        self.rewinds[reply["action"]] = changed, was
        self.state, self.steps = state, {n: steps[n] if n in changed else was[n] for n in steps}
        self.seen["reaching"] += len(changed) > edited
        return reply["action"]

    def rewind_at_random(self):
        modes = MODES if self.rewinds else MODES[:-1]
        mode = self.random.choice([*modes, *(each for each in modes * 3 if not self.seen[each])])
        before, statuses, head = self.check(), self.statuses(), len(self.log)
        number = self.restore(self.random.choice(list(self.rewinds)[-4:])) if mode == "restore" else self.rule(mode)
        if number and self.rewinds[number][0] and self.random.random() < 0.4:
            self.check()
            if self.restore(number) or any(old != new for old, new in self.rewinds[number][0].values()):
                assert self.check() == before
                assert {kind: [n for n in seqs if n <= head] for kind, seqs in self.statuses().items()} == statuses

    def statuses(self):
        return {status: [event["seq"] for event in self.gm.events(status=status)] for status in ("void", "rejudged")}


@pytest.fixture
def seeded_server(database):
    with Server(database_url=database, env={"PYTHONPATH": str(ROOT / "tests/support/seeded")}) as server:
        yield server


@pytest.mark.parametrize("seed", [0, pytest.param(1, marks=pytest.mark.long)])
@pytest.mark.parametrize("system", long_but(OPTIONS, "generic"))
def test_the_server_agrees_with_the_model(seeded_server, system, seed):
    gm = open_session(seeded_server, system, options=OPTIONS[system])
    game = Game(gm, seed)
    for _ in range(STEPS):
        roll = game.random.random()
        if roll < 0.45 and game.standing():
            game.rewind_at_random()
        elif roll < 0.5:
            game.interlude()
        else:
            game.act()
        game.check()

    assert set(+game.seen) == {*MODES, "reaching", "drawn"}
    unsigned = {"status": None, "rewound_by": None}
    assert [event | unsigned for event in gm.events()] == [event | unsigned for event in game.log]
    differing = disagreements(Verifier(io.BytesIO(gm.archive())))
    assert [(why, game.log[seq - 1]["command"]) for seq, why in differing] == []
    assert all(list(Verifier(io.BytesIO(game.watcher.archive())).links())[:2])
    assert gm.server.run("rebuild", "--check", gm.session).returncode == 0
