"""Which of a test's cases `make test` runs."""

import pytest


def long_but(cases, *everyday):
    """The cases, of which all but the everyday ones are left to `make test-all`."""
    return [each if each in everyday else pytest.param(each, marks=pytest.mark.long) for each in cases]
