"""The document's operations, and for each a table at which its example makes sense."""

import json
from dataclasses import dataclass
from typing import Any

from tests.chats.samples import ROLL20_PAGE
from tests.support.receivers import NOWHERE
from tests.support.seats import OPERATOR, Seat, open_session
from tests.support.servers import ROOT

DOCUMENT_PATH = ROOT / "openapi/openapi.json"
DOCUMENT = json.loads(DOCUMENT_PATH.read_text())
OPERATIONS = {
    operation["operationId"]: operation | {"method": method.upper(), "path": path}
    for path, methods in DOCUMENT["paths"].items()
    for method, operation in methods.items()
}

_KEN = {"character": "ken"}
_SWING = {**_KEN, "targets": ["ogre"]}
_BATTLE = ("battles", {"characters": ["ken"]})
_FAILURE = ("checks", {**_KEN, "stat": "action", "faces": [12]})
_INITIATIVE = ("moves", {**_KEN, "move": "initiative"})
_BEFOREHAND = {
    "generic_next_turn": [_INITIATIVE],
    "generic_end_battle": [_INITIATIVE],
    "jit_spend_luck": [("luck-awards", {**_KEN, "points": 5}), ("attacks", {**_SWING, "faces": [10]})],
    "jit_roll_damage": [("attacks", {**_SWING, "faces": [18]})],
    "jit_use_skill": [
        ("skill-purchases", {**_KEN, "name": "First aid", "how": "declare", "effects": {"heal_self": 1}})
    ],
    "jit_reinforce": [("battles", {"characters": ["ogre"]})],
    "jit_next_turn": [_BATTLE],
    "jit_end_battle": [_BATTLE],
    "wym_die": [("wounds", {**_KEN, "segments": 99})],
    "wym_end_berserk": [("ability-uses", _KEN)],
    "three_d_force_reroll": [*[_FAILURE] * 5, ("gm-rolls", {})],
}
_BERSERKER = {"playbook": "lifter", "feet": 0, "arms": 1, "fingers": -1, "option": "brawl", "ability": "berserk"}


@dataclass(frozen=True)
class Table:
    """What a call needs to succeed. `body` is the document's own example."""

    gm: Seat
    path_parameters: dict[str, Any]
    headers: dict[str, str]
    body: Any


def table_for(server, name):
    operation = OPERATIONS[name]
    needs_game = name in ("generic_move", "generic_next_turn", "generic_end_battle")
    gm = open_session(server, operation.get("x-system", "wtfm"), options={"game": "5e"} if needs_game else {})
    if not name.endswith("create_character"):
        gm.create("ken", **_BERSERKER if name == "wym_end_berserk" else {})
    roll = gm.post("/rolls", notation="1d20", visibility="private")["action"]
    dispute = gm.post("/disputes", target=roll, reason="It fell off the table.")["action"]
    gm.create("ogre")
    for route, fields in _BEFOREHAND.get(name, ()):
        gm.play(route, **fields)

    known = {"session": gm.session, "member": gm.invite().id, "character": "ken", "seq": roll, "dispute": dispute}
    if "{webhook}" in operation["path"]:
        known["webhook"] = gm.post("/webhooks", url=NOWHERE, format="standard")["id"]
    invitation = gm.post("/invitations", role="player")
    known["invitation"] = invitation["id"]
    if "{id}" in operation["path"]:
        known["id"] = server.http.post("/v1/host-keys", json={"name": "Mira"}, headers=OPERATOR).json()["id"]
    if name == "cancel_deletion":
        gm.request("DELETE", "").raise_for_status()
    path_parameters = {key: value for key, value in known.items() if f"{{{key}}}" in operation["path"]}
    headers = {"Authorization": f"Bearer {gm.token}"} if "gm" in operation["x-roles"] else OPERATOR
    body = _exported_and_erased(gm) if name == "import_archive" else example_of(operation)
    if name == "import_chat":
        body = ROLL20_PAGE.encode()
    if name in ("join_session", "preview_join"):
        body = body | {"code": invitation["code"]}  # no example can hold a real one
    return Table(gm, path_parameters, headers, body)


def example_of(operation):
    return operation.get("requestBody", {}).get("content", {}).get("application/json", {}).get("example")


def _exported_and_erased(gm):
    archive = gm.archive()
    gm.request("DELETE", "", headers=OPERATOR).raise_for_status()
    return archive
