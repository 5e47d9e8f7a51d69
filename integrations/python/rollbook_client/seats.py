"""The two ways in: a server, and a member's seat at one of its sessions."""

import re
from dataclasses import replace
from typing import Any, Self
from urllib.parse import quote

import httpx

from rollbook_client.routes import Body, Routes
from rollbook_schemas.previews import OfferList, OfferView
from rollbook_schemas.views import ActionReply, MemberReply, SessionView

_TOKEN = re.compile(r"rb_([0-9a-f-]+)_[0-9a-f]{48,}")


class Seat(Routes):
    """One member's way to one session. Its paths are below the session's, such as `/rolls`."""

    async def act(
        self, path: str, body: Body | None = None, *, key: str | None = None, if_match: str | None = None
    ) -> ActionReply:
        """Posts an action."""
        return await self.send("POST", path, body or {}, ActionReply, key=key, if_match=if_match)

    async def roll(self, notation: str, **fields: Any) -> ActionReply:
        """Rolls a formula."""
        return await self.act("/rolls", {"notation": notation, **fields})

    async def offers(self, character: str) -> list[OfferView]:
        """What this member can do now with the character who has this id."""
        return (await self.get(f"/characters/{quote(character, safe='')}/offers", OfferList)).items

    async def take_offer(self, offer: OfferView, *, key: str | None = None, **answers: Any) -> ActionReply:
        """Posts an offer, with answers to its `needs` and any other of its fields. `inputs` add to the offer's own."""
        # What an offer holds for these is only an example, such as its own character as the target.
        if missing := [name for name in offer.needs if name not in answers]:
            raise TypeError(f"{offer.label} needs {' and '.join(missing)}.")
        if "inputs" in answers:
            answers["inputs"] = offer.command.get("inputs", {}) | answers["inputs"]
        return await self.act(offer.route, offer.command | answers, key=key)

    def on_behalf_of(self, member: str) -> Self:
        """With a GM's token, a seat that has the rights and the view of the member with this id."""
        return replace(self, headers=self.headers | {"On-Behalf-Of": member})

    async def on_behalf_of_user(self, external_id: str, name: str) -> Self:
        """The same for a user of your tabletop or chat, who is made a player if the session doesn't have them yet."""
        for member in (await self.get("", SessionView)).members:
            if member.external_id == external_id:
                return self.on_behalf_of(member.id)
        player = {"name": name, "role": "player", "external_id": external_id}
        return self.on_behalf_of((await self.send("POST", "/members", player, MemberReply)).member.id)


class Rollbook(Routes):
    """A server. Its paths are whole, such as `/v1/systems`. Use it with `async with`, or close its `http`."""

    def __init__(self, url: str, *, operator_key: str = "", attempts: float = 4, timeout: float = 15) -> None:
        if httpx.URL(url.strip()).scheme not in ("http", "https"):
            raise ValueError("A server's address begins with http:// or https://.")
        headers = {"Authorization": f"Bearer {operator_key}"} if operator_key else {}
        # Each followed session holds a connection, and must not keep requests waiting for one.
        http = httpx.AsyncClient(timeout=timeout, limits=httpx.Limits(max_connections=None))
        super().__init__(http, url.strip().rstrip("/"), headers, attempts)

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, *_: object) -> None:
        await self.http.aclose()

    def seat(self, token: str) -> Seat:
        """The seat that a member's token opens, or the link that holds it. This asks the server nothing."""
        found = _TOKEN.search(token)
        if not found:
            raise ValueError("That is no member's token. One begins with rb_; check that all of it was copied.")
        headers = {"Authorization": f"Bearer {found[0]}"}
        return Seat(self.http, f"{self.url}/v1/sessions/{found[1]}", headers, self.attempts)
