"""Long request bodies. Each goes through a file, so that a slow sender holds neither memory nor a transaction."""

import tempfile
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from hashlib import sha256
from typing import IO, NamedTuple

from rollbook.api.requests import Request


class Upload(NamedTuple):
    """A request's whole body, and its SHA-256."""

    file: IO[bytes]
    digest: str


@asynccontextmanager
async def uploaded(request: Request, most_bytes: int, advice: str = "") -> AsyncIterator[Upload]:
    """The request's whole body, in a temporary file. `advice` is for the sender of one that is too long."""
    digest = sha256()
    with tempfile.TemporaryFile() as file:
        while (part := await request.next_part(most_bytes, advice)) is not None:
            digest.update(part)
            file.write(part)
        file.seek(0)
        yield Upload(file, digest.hexdigest())
