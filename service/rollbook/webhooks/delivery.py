"""One turn at delivering one webhook, from taking its lease to giving it back."""

import asyncio
import random
from collections.abc import Awaitable, Callable
from contextlib import aclosing, suppress
from time import monotonic

import httpx
import structlog

from rollbook import limits
from rollbook.errors import Refusal
from rollbook.sessions.webhook_log import WebhookLog
from rollbook.store.webhook_cipher import UNDECRYPTABLE, Undecryptable, WebhookCipher
from rollbook.store.webhooks import Lease, LeaseLost
from rollbook.webhooks.discord import Discord
from rollbook.webhooks.formats import Format, Message
from rollbook.webhooks.sending import NoAnswer, Sender
from rollbook.webhooks.standard import Standard
from rollbook_schemas.webhooks import WebhookFormat

FIRST_WAIT_SECONDS = 1
TURN_SECONDS = 5  # then a webhook with a backlog lets those go first that have waited longer

_FORMATS: dict[WebhookFormat, Format] = {"standard": Standard(), "discord": Discord()}

log = structlog.get_logger()


def back_off(failures: int) -> float:
    """The wait after so many earlier failures. It is spread, so that a receiver that returns is not rushed."""
    return min(FIRST_WAIT_SECONDS * 2.0 ** min(failures, 32), limits.WEBHOOK_WAIT_SECONDS) * random.uniform(0.8, 1)


class WebhookDelivery:
    """Delivers one webhook's waiting events.

    A position is stored only after its message was taken, so a crash repeats a message and never loses one.
    """

    def __init__(
        self,
        lease: Lease,
        source: Callable[[], Awaitable[WebhookLog | None]],
        sender: Sender,
        cipher: WebhookCipher,
        stopping: asyncio.Event,
    ) -> None:
        self._lease, self._source, self._sender, self._stopping = lease, source, sender, stopping
        self._cipher, self._checked = cipher, 0

    async def run(self) -> bool:
        """Gives whether it came to a proper end. If not, the webhook is left to the poll."""
        lease, is_faulty = self._lease, False
        try:
            await self._work()
            return True
        except (LeaseLost, Refusal):  # the database is away, or the session was erased
            return False
        except Exception:
            is_faulty = True
            log.exception("webhook_fault", session=lease.session_id, webhook=lease.id)
            with suppress(LeaseLost, Refusal):
                await self._fail("A fault in the server, which its log has.")
            return False
        finally:
            if not is_faulty:  # or a session that can't be read would log its fault at every poll
                with suppress(LeaseLost, Refusal):
                    await lease.release(checked=self._checked)

    async def _work(self) -> None:
        lease = self._lease
        if not (source := await self._source()):
            await lease.delete()
            return
        webhook = source.webhook
        if webhook.resumed > lease.checked:
            await lease.resume(webhook.resumed)
        self._checked = source.log.head.seq
        if webhook.paused:
            await lease.pause()
        elif lease.is_due:
            try:
                await self._deliver(source, _FORMATS[webhook.format])
            except Undecryptable:
                await self._fail(UNDECRYPTABLE, is_final=True)

    async def _is_still_wanted(self) -> bool:
        """A backlog, too, ends or pauses with its webhook."""
        source = await self._source()
        return source is not None and not source.webhook.paused

    async def _deliver(self, source: WebhookLog, format_: Format) -> None:
        lease, over, is_first = self._lease, monotonic() + TURN_SECONDS, True
        async with aclosing(format_.messages(source, lease.position)) as messages:
            async for message in messages:
                if not is_first and (monotonic() > over or not await self._is_still_wanted()):
                    return
                if self._stopping.is_set() or monotonic() + limits.WEBHOOK_ANSWER_SECONDS > lease.until:
                    return  # no request may outlast the lease
                if not await self._send(message, format_):
                    return
                is_first = False
        if lease.position < source.log.head.seq:
            await lease.passed_over(source.log.head.seq)

    async def _send(self, message: Message, format_: Format) -> bool:
        """Gives whether the next may follow at once."""
        url, secret = (self._cipher.decrypt(each, self._lease.id) for each in (self._lease.url, self._lease.secret))
        try:
            answer = await self._sender.send(format_.post(message, url, secret))
        except NoAnswer as reason:
            await self._fail(str(reason))
            return False
        status, wait = answer.status, format_.wait(answer)
        is_refused = status in format_.refusing_statuses
        if is_refused or httpx.codes.is_success(status):
            error = f"The receiver answered {status}, so message {message.id} was passed over." if is_refused else None
            await self._lease.delivered(message.position, pause=wait, error=error)
            return not wait
        error = f"The receiver answered {status}."
        if httpx.codes.is_redirect(status):
            error += " Redirects are not followed."
        await self._fail(error, wait, is_final=status in format_.final_statuses)
        return False

    async def _fail(self, error: str, least_wait: float = 0, *, is_final: bool = False) -> None:
        lease = self._lease
        stopped = await lease.failed(error, wait=max(least_wait, back_off(lease.failures)), is_final=is_final)
        log.warning("webhook_failed", session=lease.session_id, webhook=lease.id, reason=error, stopped=stopped)
