"""Encrypts webhooks' URLs and secrets, so that a copy of the database does not give them away."""

import secrets
from base64 import b64decode, b64encode

from cryptography.exceptions import InvalidTag
from cryptography.hazmat.primitives.ciphers.aead import AESGCM
from cryptography.hazmat.primitives.hashes import SHA256
from cryptography.hazmat.primitives.kdf.hkdf import HKDF

PREFIX = "aes-gcm:"
NONCE_BYTES = 12
UNDECRYPTABLE = (
    "Its URL and secret can't be decrypted, since the server has another signing key than when it was added. "
    "Resume it once the operator has put that key back, or add it anew."
)


class Undecryptable(Exception):
    """The text was encrypted under another key, or was changed."""


class WebhookCipher:
    """A stored text is `PREFIX`, and then a nonce and the ciphertext in Base64. It is bound to its webhook."""

    def __init__(self, signing_key: bytes) -> None:
        self._cipher = AESGCM(HKDF(SHA256(), length=32, salt=None, info=b"rollbook-webhooks-v1").derive(signing_key))

    def encrypt(self, text: str, webhook_id: str) -> str:
        nonce = secrets.token_bytes(NONCE_BYTES)
        return PREFIX + b64encode(nonce + self._cipher.encrypt(nonce, text.encode(), webhook_id.encode())).decode()

    def decrypt(self, stored: str, webhook_id: str) -> str:
        try:
            packed = b64decode(stored.removeprefix(PREFIX))
            return self._cipher.decrypt(packed[:NONCE_BYTES], packed[NONCE_BYTES:], webhook_id.encode()).decode()
        except (InvalidTag, ValueError):
            raise Undecryptable from None
