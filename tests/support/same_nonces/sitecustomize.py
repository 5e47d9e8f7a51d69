"""With this folder on its `PYTHONPATH`, a server uses one nonce for ever, so any two games get the same spare dice."""

from rollbook.sessions import chaining

chaining.new_nonce = lambda: bytes(32)
