"""The one privilege that is unsafe by default. A restore without privileges lets every role call every function."""

import logging

from rollbook.store.database import Connection, connect

_ERASURE_IF_PUBLIC = """
    SELECT pg_has_role(proowner, 'USAGE') FROM pg_proc
    WHERE oid = to_regprocedure('erase_session(uuid)') AND has_function_privilege('public', oid, 'EXECUTE')
"""


async def keep_erasure_private(connection: Connection) -> None:
    """Takes erasure away from the public role. It is no migration, since a backup would not hold its effect."""
    for (is_ours,) in await connection.fetch(_ERASURE_IF_PUBLIC):
        if is_ours:
            await connection.execute("REVOKE ALL ON FUNCTION erase_session(uuid) FROM PUBLIC")
        else:
            logging.getLogger(__name__).warning("Any role may erase sessions: run `rollbook migrate` as the owner.")


async def mend_restored(url: str) -> None:
    connection = await connect(url)
    try:
        await keep_erasure_private(connection)
    finally:
        await connection.close()
