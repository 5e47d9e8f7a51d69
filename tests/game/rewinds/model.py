"""Rewinds as plainly as they can be written: edit a list, and play the whole game again from its start.

It shares the rulebooks with the server, and nothing of its timeline, snapshots or store.
"""

from dataclasses import dataclass, replace

import msgspec

from rollbook.dice.drawn import DrawnDice
from rollbook.errors import Refusal
from rollbook.game.evolve import evolve
from rollbook.game.judge import Judgement
from rollbook.game.new_characters import NewCharacter
from rollbook.game.secrets import most_secret
from rollbook.game.vocabulary import vocabulary_of
from rollbook.systems import Total
from rollbook_schemas.rewinds import Line


class Dice(DrawnDice):
    def __init__(self, face_of):
        super().__init__("table")
        self.face_of = face_of

    def draw(self, sides):
        return self.face_of(sides)


@dataclass(frozen=True)
class Step:
    command: dict
    dice: tuple = ()
    events: tuple = ()  # pairs of character and data; none if it is void
    cause_was: tuple = ()  # its cause's outcome when it was made or last edited, and its total when it was made

    @property
    def void(self):
        return not self.events

    @property
    def of(self):
        return self.events[0][1].get("of")

    @property
    def shows(self):
        """Of the character whom it creates."""
        created = self.events[0][1] if self.events else {}
        return created.get("shows", "name") if created.get("secret") else None

    @property
    def total(self):
        return self.events[0][1].get("total") if self.events else None


@dataclass(frozen=True)
class Edit:
    """A step with a new command or new dice. `fresh` gives the faces that it doesn't `keep`, if it may have any."""

    step: Step
    fresh: object = None
    keep: tuple = ()
    any_roll: bool = True
    shows: str | None = None  # how secret the model is today, if it newly copies one


def plain(value):
    return msgspec.json.decode(msgspec.json.encode(value))


def judged(state, done, number, command, face_of, *, reroll=False, shows=None):
    """The state after the command, and the step that records it."""

    def total():
        roll = done.get(command["total_of"])
        if not isinstance(roll, Step) or roll.total is None:
            raise Refusal("no total")
        return Total(command["total_of"], "public", roll.total)

    gm = next(iter(state.members))
    newcomer = NewCharacter(command.get("id"), None, command.get("name"), shows)
    judgement, dice = Judgement(state, number, gm, "public", newcomer, total), Dice(face_of)
    if reroll:
        judgement.reroll(command, dice)
    else:
        judgement.judge(vocabulary_of(state.system).command(command), dice)
    events = tuple((line.character, plain(line.data)) for line in judgement.lines)
    fallen, cause = tuple((die.sides, die.face) for die in dice.fallen), command.get("cause")
    cause_was = (outcome(done, cause), done[cause].total) if cause else ()
    return judgement.state, Step(command | judgement.rerolled, fallen, events, cause_was)


def outcome(steps, cause):
    if steps[cause].void:
        return "is void"
    roller = steps[cause].events[0][0]
    acting = [step for n, step in steps.items() if isinstance(step, Step) and not step.void and cause in (n, step.of)]
    outcomes = [data["outcome"] for step in acting for who, data in step.events if who == roller and "outcome" in data]
    return outcomes[-1] if outcomes else None


def _cause_holds(step, done, edit, earlier):
    if not (cause := step.command.get("cause")):
        return True
    if not step.cause_was:  # it is being inserted
        return cause in done and not done[cause].void
    if edit:
        return True
    outcome_then, total_then = step.cause_was
    answers_for_total = outcome_then is None and step.command.get("total_of") != cause
    return outcome(done, cause) == outcome_then and not (
        answers_for_total and done[cause].total not in (total_then, earlier[cause].total)
    )


def _again(state, done, number, step, edit, earlier):
    if (step.void and not edit) or not _cause_holds(step, done, edit, earlier):
        return None
    renews = edit and edit.fresh
    unused = list(edit.keep if renews else step.dice)

    def face_of(sides):
        if kept := next((die for die in unused if die[0] == sides), None):
            unused.remove(kept)
        return kept[1] if kept else edit.fresh(sides) if renews else 1

    try:
        more = {"reroll": renews and not edit.any_roll, "shows": most_secret(step.shows, edit.shows if edit else None)}
        after, new = judged(state, done, number, step.command, face_of, **more)
    except Refusal:
        return None
    if not (renews or new.dice == step.dice) or not ((edit and edit.any_roll) or new.of == step.of):
        return None
    return after, replace(new, cause_was=new.cause_was[:1] + (step.cause_was or new.cause_was)[1:])


def replay(start, steps, earlier=lambda _: None):
    """The state and the steps that the rules give. A step that is no game action is a `Line`.

    `earlier` gives, for a step's number, the steps among which it last stood.
    """
    state, done = start, {}
    for number, step in steps.items():
        if isinstance(step, Line):
            state, done[number] = evolve(state, number, "", step), step
            continue
        edit, step = (step, step.step) if isinstance(step, Edit) else (None, step)
        fallen = (state, replace(step, events=()))
        state, done[number] = _again(state, done, number, step, edit, earlier(number) or steps) or fallen
    return state, done
