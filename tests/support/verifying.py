"""`rollbook verify` in the test's own process, which saves starting a Python for each archive."""

import tempfile

from click.testing import CliRunner

from rollbook.cli import cli


def verify(archive, *options):
    """The command's result."""
    with tempfile.NamedTemporaryFile() as file:
        file.write(bytes(archive))
        file.flush()
        return CliRunner().invoke(cli, ["verify", file.name, *options], catch_exceptions=False)


def verified(archive, *options):
    """What the command says of an archive that must pass."""
    result = verify(archive, *options)
    assert result.exit_code == 0, result.output
    return result.output
