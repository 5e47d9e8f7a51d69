"""Secrets, a dispute and each rewind, all read back by a generated client. Usage: secrets_game.py SERVER KEY"""

import sys
from importlib import import_module
from pathlib import Path

from rollbook_api import AuthenticatedClient, api, models

OPERATIONS = {file.stem: file.parent.name for file in Path(api.__file__).parent.glob("*/*.py")}


def call(client, operation, *arguments, **more):
    module = import_module(f"rollbook_api.api.{OPERATIONS[operation]}.{operation}")
    reply = module.sync(*arguments, client=client, **more)
    assert reply is not None and not isinstance(reply, models.Problem), (operation, reply)
    return reply


def act(client, operation, body):
    return call(client, operation, session, body=body)


def rule(mode, target, **fields):
    fields |= {"mode": mode, "target": target.action, "reason": "A ruling."}
    plan = act(gm, "preview_rewind", models.PreviewRewind.from_dict(fields)).plan
    return act(gm, "rewind", models.Rewind.from_dict(fields | {"plan": plan}))


def log(client):
    return call(client, "list_events", session, limit=1000).items


server, operator_key = sys.argv[1:]
operator = AuthenticatedClient(server, operator_key)
print("systems:", [each.id for each in call(operator, "list_systems").items])
opened = call(operator, "create_session", body=models.CreateSession(name="The Sunken Keep", system="wtfm"))
session, gm = opened.session.id, AuthenticatedClient(server, opened.token)
ada = AuthenticatedClient(server, act(gm, "add_member", models.AddMember(name="Ada", role=models.Role.PLAYER)).token)

build = {"will": 2, "thaum": -1, "force": 0, "move": 1}
act(ada, "wtfm_create_character", models.WtfmCreate(name="Ken", **build))
act(gm, "wtfm_create_character", models.WtfmCreate(name="Ogre", secret=True, **build))
will = {"skill": models.WtfmSkill.WILL}
act(gm, "wtfm_check", models.WtfmCheck(character="ogre", **will))
hidden = act(gm, "wtfm_check", models.WtfmCheck(character="ken", visibility=models.Visibility.GM, **will))
wound = act(gm, "wtfm_wound", models.WtfmWound(character="ken", visibility=models.Visibility.GM))
roll = act(ada, "roll_dice", models.RollDice(notation="4d6kh3", visibility=models.Visibility.PRIVATE))
act(ada, "write_note", models.WriteNote(text="The party makes camp."))
act(ada, "open_dispute", models.Dispute(target=roll.action, reason="That die was cocked."))

rule("reroll", roll)
rule("amend", hidden, changes={"skill": "move"})
rule("restore", rule("void", wound))
print("Ada sees the hidden check:", any(event.action == hidden.action for event in log(ada)))
act(gm, "reveal_action", models.Reveal(target=hidden.action))
print("Ada sees the hidden check:", any(event.action == hidden.action for event in log(ada)))
rule("back", hidden)

for name, client in ("Ada", ada), ("GM", gm):
    for action in {event.action for event in log(client)}:
        assert call(client, "explain_action", session, action).action == action
    for operation in ("get_me", "get_session", "get_dice_stats", "get_checkpoint"):
        call(client, operation, session)
    characters = call(client, "list_characters", session).items
    sheets = sum(isinstance(each.sheet, models.WtfmSheet) for each in characters)
    disputes = [each.status.value for each in call(client, "list_disputes", session).items]
    print(f"{name} reads: {len(characters)} characters, sheets: {sheets}, disputes {disputes}")
