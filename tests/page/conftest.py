import shutil

import pytest
from helpers.pages import until

from nudes_addon.page import bundle

# The page is drawn without a graphics card, and the browser is kept off the network.
FLAGS = ["--enable-unsafe-swiftshader", "--disable-background-networking"]


@pytest.fixture(scope="module")
def chromium():
    program = shutil.which("chromium") or shutil.which("chromium-browser")
    if not (program and bundle.is_built()):
        pytest.skip("the page's tests need Chromium, and Node.js to build the player")
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=program, args=FLAGS)


@pytest.fixture
def visit(chromium):
    """Opens a page, and fails the test if that has an error or asks for any other address."""
    contexts, faults = [], []

    def open_page(url, size=(390, 664), **options):
        viewport = {"width": size[0], "height": size[1]}
        contexts.append(chromium.new_context(viewport=viewport, **options))
        page = contexts[-1].new_page()
        own = (url, "blob:", "data:")
        page.on("pageerror", faults.append)
        page.on("dialog", faults.append)
        page.on("request", lambda each: each.url.startswith(own) or faults.append(each.url))
        page.goto(url)
        until(page, "window.rehearsal?.dance && !rehearsal.isStale")
        return page

    yield open_page
    for each in contexts:
        each.close()
    assert not faults
