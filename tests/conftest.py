import os
import shutil

import pytest


@pytest.fixture(scope="session")
def chromium():
    """Ask for this in every test that needs a browser."""
    from tests.browser.lab import find_chromium

    if path := find_chromium():
        return path
    return _missing(
        "Chromium is missing. Put it on PATH, or type: .venv/bin/python -m playwright install chromium"
    )


@pytest.fixture(scope="session")
def firefox():
    return shutil.which("firefox-esr") or shutil.which("firefox") or _missing("Firefox is not on PATH.")


def _missing(reason):
    if os.environ.get("LABKIT_REQUIRE_BROWSER"):
        pytest.fail(reason)
    pytest.skip(reason)
