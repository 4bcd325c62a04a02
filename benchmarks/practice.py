"""How soon `nudes play` shows a save, in a real Chromium."""

import queue
import shutil
import tempfile
import threading
from collections.abc import Iterator
from itertools import count
from pathlib import Path

from playwright.sync_api import Page, sync_playwright

from nudes_addon import api

from .measuring import ROOT, Result, seconds

_SCORES = ("allegro.ballet", "class/02-tendus.ballet", "adage.ben", "solo.laban")
_FLAGS = ["--enable-unsafe-swiftshader", "--disable-background-networking"]
# It settles once the page has drawn a dance of another length than the one that it had.
_SHOWN = """(before) => new Promise(function look(done) {
  const dance = window.rehearsal?.dance;
  if (dance && dance.length !== before && !rehearsal.isStale) done(dance.length);
  else setTimeout(look, 5, done);
})"""


def measure() -> Iterator[Result]:
    with sync_playwright() as playwright, tempfile.TemporaryDirectory() as folder:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"), args=_FLAGS)
        for name in _SCORES:
            path = Path(shutil.copy(ROOT / "presets/examples" / name, folder))
            yield _save(browser.new_page(viewport={"width": 390, "height": 664}), path)


def _save(page: Page, path: Path) -> Result:
    """Each save has a new tempo, so that nothing of the last dance can be used again."""
    before, after = path.read_text("utf-8").split("tempo ", 1)
    rest, tempos = after.lstrip().lstrip("0123456789"), count(70)
    stop, addresses = threading.Event(), queue.Queue[str]()
    threading.Thread(target=api.play, args=[path, addresses.put], kwargs={"stop": stop}).start()

    def save(target: Path) -> None:
        target.write_text(f"{before}tempo {next(tempos)}{rest}", "utf-8")

    def show() -> None:
        save(path)
        lengths.append(page.evaluate(_SHOWN, lengths[-1]))

    def dance() -> None:
        save(other := path.with_stem("other"))
        api.read_motion(other)

    try:
        page.goto(addresses.get())
        lengths = [page.evaluate(_SHOWN, 0)]
        ours, theirs = seconds(show, dance, before=lambda: None, rounds=3)
    finally:
        page.close()
        stop.set()
    return Result(f"show a save of {path.name} in the browser, against dancing it", ours, theirs, 2)
