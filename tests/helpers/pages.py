"""Waiting on a page to practise from, and looking at it."""

import io
import time

import numpy as np
from PIL import Image

PATIENCE = 30  # seconds


def until(page, condition):
    """Playwright's own wait evaluates text, which the page's security policy forbids."""
    deadline = time.monotonic() + PATIENCE
    while not page.evaluate(f"Boolean({condition})"):
        assert time.monotonic() < deadline, condition
        page.wait_for_timeout(20)


def seconds(page):
    return page.evaluate("rehearsal.transport.shownTime")


def seen(page):
    """The stage's pixels, without the words over it."""
    until(page, "!rehearsal.isStale")
    hidden = "#stage > :not(canvas) { visibility: hidden }"
    shot = page.locator("#view").screenshot(style=hidden)
    return np.asarray(Image.open(io.BytesIO(shot)).convert("RGB"), dtype=int)
