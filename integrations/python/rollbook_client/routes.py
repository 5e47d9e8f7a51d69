"""Requests, with their keys and retries."""

import secrets
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any, TypeVar

import httpx
import msgspec

from rollbook_client.problems import Problem, back_off, problem_in, unanswered

Reply = TypeVar("Reply")
Body = Mapping[str, Any] | msgspec.Struct


@dataclass
class Routes:
    """The routes below one address. It holds no list of them, so it reaches any rulebook's and a later server's."""

    http: httpx.AsyncClient
    url: str
    headers: dict[str, str] = field(repr=False)  # they hold the token
    attempts: float

    async def get(self, path: str, reply: type[Reply], /, **query: str | int | None) -> Reply:
        """Reads a path. `reply` is a struct of the schemas, `dict` for plain JSON, or `bytes` for a download."""
        given = {name: value for name, value in query.items() if value is not None}
        request = self.http.build_request("GET", self.url + path, params=given or None, headers=self.headers)
        return await self._answer(request, reply)

    async def send(
        self,
        method: str,
        path: str,
        body: Body,
        reply: type[Reply],
        *,
        key: str | None = None,
        if_match: str | None = None,
    ) -> Reply:
        """Sends a command. Every attempt carries the same key, so it happens once. `if_match` is a head's hash."""
        headers = self.headers | {"Content-Type": "application/json", "Idempotency-Key": key or secrets.token_hex(24)}
        if if_match:
            headers["If-Match"] = f'"{if_match}"'
        fields = msgspec.to_builtins(body)
        if isinstance(body, msgspec.Struct):
            fields.pop("type", None)  # the route says which command it is
        request = self.http.build_request(method, self.url + path, content=msgspec.json.encode(fields), headers=headers)
        return await self._answer(request, reply)

    async def _answer(self, request: httpx.Request, reply: type[Reply]) -> Reply:
        failures = 0
        while True:
            try:
                return await self._attempt(request, reply)
            except Problem as problem:
                failures += 1
                problem.key = request.headers.get("Idempotency-Key")
                if not problem.is_passing or failures >= self.attempts:
                    raise
                await back_off(failures, problem)

    async def _attempt(self, request: httpx.Request, reply: type[Reply]) -> Reply:
        try:
            response = await self.http.send(request)
        except httpx.RequestError as error:
            raise unanswered() from error
        if not response.is_success:
            raise problem_in(response)
        if reply is bytes:
            return msgspec.convert(response.content, reply)
        return msgspec.json.decode(response.content or b"{}", type=reply)
