"""The credentials that commands give out. None is in the log, so each kind keeps a row of its own beside it."""

import secrets
from base64 import b64encode
from typing import Protocol

from rollbook.errors import Code, Refusal
from rollbook.game.commands.members import gets_token
from rollbook.game.commands.webhooks import webhook_id
from rollbook.game.state import State, new_id
from rollbook.proof.chained import ChainedAction
from rollbook.sessions import tokens
from rollbook.sessions.pending import CommandResult, PendingCommand
from rollbook.store.changes import Changes
from rollbook.store.credentials import TOKENS, Grant, add_grant
from rollbook.store.database import Sql
from rollbook.store.webhook_cipher import UNDECRYPTABLE, Undecryptable
from rollbook.store.webhooks import WEBHOOKS, NewWebhook, find_secret, progress
from rollbook_schemas.webhooks import AddWebhook


class Issuer(Protocol):
    """One kind of credential."""

    def issue(self, action: ChainedAction, pending: PendingCommand, changes: Changes) -> str:
        """Makes the credential, and adds its row to those that commit with the action."""

    async def issue_again(self, sql: Sql, pending: PendingCommand, first: CommandResult) -> str:
        """Answers a retry with a credential that works as the first one does."""

    async def require_repeat(self, sql: Sql, pending: PendingCommand, first: CommandResult) -> None:
        """Refuses a command with the `external_id` of `first`, if it differs in what is kept beside the log."""


class _Tokens:
    """Members' tokens. Only a hash is kept, so a retry gets a second token."""

    def new(self, action: ChainedAction) -> tuple[str, Grant]:
        return tokens.issue("rb", action.after.id, gets_token(action.entries[-1].data), action.number)

    def require_unrevoked(self, today: State, grant: Grant) -> None:
        if not tokens.holder(today, grant):
            raise Refusal("This request went through, but that member's tokens were revoked since.", Code.token_revoked)

    def issue(self, action: ChainedAction, pending: PendingCommand, changes: Changes) -> str:
        token, grant = self.new(action)
        changes.add(TOKENS, grant)
        return token

    async def issue_again(self, sql: Sql, pending: PendingCommand, first: CommandResult) -> str:
        token, grant = self.new(first.action)
        self.require_unrevoked(first.today, grant)
        await add_grant(sql, first.today.id, grant)
        return token

    async def require_repeat(self, sql: Sql, pending: PendingCommand, first: CommandResult) -> None:
        """The log holds all of such a command."""


class _Codes(_Tokens):
    """Invitations' codes. One is kept as a token is, with the invitation's id in place of a member's."""

    def new(self, action: ChainedAction) -> tuple[str, Grant]:
        return tokens.issue("ri", action.after.id, new_id("i", action.after.id, action.number), action.number)

    def require_unrevoked(self, today: State, grant: Grant) -> None:
        if grant.member_id not in today.invitations:
            raise Refusal("This request went through, but that invitation has ended since.", Code.token_revoked)


class _WebhookSecrets:
    """Webhooks' signing secrets. The server needs them, so it keeps them, encrypted. A retry gets the same one."""

    def issue(self, action: ChainedAction, pending: PendingCommand, changes: Changes) -> str:
        command, cipher, id_ = pending.command, pending.cipher, webhook_id(action.after, action.number)
        assert isinstance(command, AddWebhook) and cipher
        secret, head = f"whsec_{b64encode(secrets.token_bytes(32)).decode()}", action.head.seq
        row = NewWebhook(id_, cipher.encrypt(command.url.strip(), id_), cipher.encrypt(secret, id_), head, head)
        changes.add(WEBHOOKS, row)
        return secret

    async def issue_again(self, sql: Sql, pending: PendingCommand, first: CommandResult) -> str:
        assert pending.cipher
        today, id_ = first.today, webhook_id(first.today, first.action.number)
        if id_ not in today.webhooks or not (secret := await find_secret(sql, today.id, id_)):
            raise Refusal("This request went through, but that webhook has ended since.", Code.token_revoked)
        try:
            return pending.cipher.decrypt(secret, id_)
        except Undecryptable:
            raise Refusal(f"This request went through. {UNDECRYPTABLE}", Code.token_revoked) from None

    async def require_repeat(self, sql: Sql, pending: PendingCommand, first: CommandResult) -> None:
        command, cipher, id_ = pending.command, pending.cipher, webhook_id(first.today, first.action.number)
        assert isinstance(command, AddWebhook) and cipher
        if id_ not in first.today.webhooks or not (row := (await progress(sql, first.today.id)).get(id_)):
            raise _taken("that has ended")  # and its URL is gone, so this may be another
        try:
            url = cipher.decrypt(row.url, id_)
        except Undecryptable:
            raise _taken("whose `url` this server can't decrypt") from None
        if url != command.url.strip():
            raise _taken("with another `url`")


def _taken(which: str) -> Refusal:
    return Refusal(f"This `external_id` already names a webhook {which}.", Code.external_id_taken, field="external_id")


ISSUERS: dict[str, Issuer] = {"token": _Tokens(), "code": _Codes(), "webhook": _WebhookSecrets()}
