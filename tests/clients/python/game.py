"""A short game through the client that openapi-python-client makes. Usage: game.py SERVER OPERATOR_KEY"""

import sys
from typing import TypeVar

from rollbook_api import AuthenticatedClient, models
from rollbook_api.api.history import list_events
from rollbook_api.api.just_in_time import jit_attack, jit_create_character, jit_roll_damage, jit_start_battle
from rollbook_api.api.members import add_member
from rollbook_api.api.proof import get_archive, import_archive
from rollbook_api.api.rewinds import preview_rewind, rewind
from rollbook_api.api.sessions import create_session, erase_session, get_session
from rollbook_api.types import File

T = TypeVar("T")


def ok(reply: T | models.Problem | None) -> T:
    if reply is None or isinstance(reply, models.Problem):
        raise SystemExit(reply or "no reply")
    return reply


server, operator_key = sys.argv[1:]
operator = AuthenticatedClient(server, operator_key)
game = models.CreateSession(name="The Sunken Keep", system="jit", options=models.Options(luck_cap=5))
opened = ok(create_session.sync(client=operator, body=game))
session, gm = opened.session.id, AuthenticatedClient(server, opened.token)
invited = ok(add_member.sync(session, client=gm, body=models.AddMember(name="Ada", role=models.Role.PLAYER)))
ada = AuthenticatedClient(server, invited.token)

for client, name in (ada, "Ilse"), (gm, "Ogre"):
    build = models.JitCreate(name=name, dexterity=5, agility=5, intelligence=5, life=5, strength=5)
    ok(jit_create_character.sync(session, client=client, body=build))
ok(jit_start_battle.sync(session, client=gm, body=models.JitStartBattle(characters=["ilse", "ogre"], faces=[3, 17])))

swing = models.JitAttack(character="ogre", targets=["ilse"], faces=[18])
hit = ok(jit_attack.sync(session, client=gm, body=swing, idempotency_key="swing-1"))
assert hit == jit_attack.sync(session, client=gm, body=swing, idempotency_key="swing-1")
ok(jit_roll_damage.sync(session, client=gm, body=models.JitRollDamage(character="ogre", dodge=False, faces=[4])))

refusal = jit_attack.sync(session, client=ada, body=models.JitAttack(character="ogre", targets=["ilse"]))
assert isinstance(refusal, models.Problem)
print("refused:", refusal.code)

preview = ok(preview_rewind.sync(session, client=gm, body=models.PreviewRewind(models.Mode.VOID, target=hit.action)))
ruling = models.Rewind(models.Mode.VOID, target=hit.action, reason="Out of reach.", plan=preview.plan)
print("voided:", len(ok(rewind.sync(session, client=gm, body=ruling)).voided))

for event in ok(list_events.sync(session, client=ada, status=models.Status.VOID)).items:
    match event.data:
        case models.JitAttackRolled(total=total, outcome=outcome):
            print("void attack:", total, outcome)
        case models.JitWounded(lost=lost):
            print("void wound:", lost)

now = ok(get_session.sync(session, client=ada))
assert isinstance(now.characters[0].sheet, models.JitSheet)
assert isinstance(now.table.battle, models.JitBattle)
print("hp:", now.characters[0].sheet.hp, "first:", now.table.battle.order[0].character, "cap:", now.options.luck_cap)

archive = get_archive.sync(session, client=gm)
assert isinstance(archive, File)
erase_session.sync(session, client=operator)
print("imported:", ok(import_archive.sync(client=operator, body=archive)).session.name)
