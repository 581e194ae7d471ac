import os

import pytest


@pytest.fixture(scope="session")
def chromium():
    """Ask for this in every test that needs a browser."""
    from tests.browser.lab import find_chromium

    if path := find_chromium():
        return path
    reason = "Chromium is missing. Put it on PATH, or type: .venv/bin/python -m playwright install chromium"
    if os.environ.get("LABKIT_REQUIRE_BROWSER"):
        pytest.fail(reason)
    pytest.skip(reason)
