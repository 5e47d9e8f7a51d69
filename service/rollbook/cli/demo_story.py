"""Plays the evening of `demo_story.toml` through the API."""

import json
import tomllib
from importlib.resources import files
from typing import Any
from urllib.request import ProxyHandler, Request, build_opener


def _post(url: str, token: str | None, body: dict[str, Any]) -> Any:
    headers = {"Authorization": f"Bearer {token}"} if token else {}
    request = Request(url, json.dumps(body).encode(), headers)
    with build_opener(ProxyHandler({})).open(request) as response:  # no proxy could reach this machine's loopback
        return json.load(response)


def play(address: str, admin_key: str | None) -> dict[str, str]:
    """Plays the story, and gives the links to its session, by whom they are for."""
    story = tomllib.loads((files("rollbook.cli") / "demo_story.toml").read_text("utf-8"))
    opened = _post(f"{address}/v1/sessions", admin_key, story["session"])
    session, gm = opened["session"]["id"], story["session"]["gm_name"]
    url, tokens = f"{address}/v1/sessions/{session}", {gm: opened["token"]}
    code = _post(f"{url}/invitations", tokens[gm], {"role": "player"})["code"]
    for player in story["players"]:
        tokens[player] = _post(f"{address}/v1/joins", None, {"code": code, "name": player})["token"]

    named: dict[str, int] = {}
    for request in story["requests"]:
        token, body = tokens[request.get("by", gm)], request["body"]
        if "target" in body:
            body["target"] = named[body["target"]]
        if request["to"] == "rewinds":
            body["plan"] = _post(f"{url}/rewinds/preview", token, body)["plan"]
        reply = _post(f"{url}/{request['to']}", token, body)
        if "name" in request:
            named[request["name"]] = reply["action"]

    player = story["players"][0]
    return {
        f"{gm}, the GM": f"{address}/#session={session}&token={tokens[gm]}",
        f"{player}, a player": f"{address}/#session={session}&token={tokens[player]}",
        "A newcomer": f"{address}/#join={code}",
    }
