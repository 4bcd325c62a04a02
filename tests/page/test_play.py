"""`nudes play`, and the files that the page is made of."""

import http.client
import queue
import subprocess
import sys
import threading
import zipfile
from urllib.parse import urlsplit

import pytest
from helpers.pages import PATIENCE, until
from helpers.support import EXAMPLES, ROOT

from nudes_addon import api
from nudes_addon.cli import main
from nudes_addon.page import bundle

PLIES = "Pliés\n4/4, tempo 120\n1-4 demi-plié, stretch\n5-8 rise, lower\n"
needs_player = pytest.mark.skipif(not bundle.is_built(), reason="the player needs Node.js")


@pytest.fixture
def served(script):
    path, stop, urls = script(PLIES, "a.ballet"), threading.Event(), queue.Queue()
    thread = threading.Thread(target=api.play, args=[path, urls.put], kwargs={"stop": stop})
    thread.start()
    yield path, urls.get(timeout=PATIENCE)
    stop.set()
    thread.join()


def test_a_save_shows_at_the_same_count_and_an_error_at_its_line(chromium, visit, served):
    path, url = served
    page = visit(url)
    assert page.get_attribute("#click", "aria-pressed") == "true"
    page.locator("#bars button", has_text="Bar 2").click()
    page.keyboard.press(".")
    until(page, "!rehearsal.isStale")
    count, clock = page.inner_text("#count"), page.evaluate("rehearsal.transport.time")

    path.write_text(PLIES.replace("120", "60").replace("Pliés", "Slower"), "utf-8")
    until(page, "document.title == 'Slower' && !rehearsal.isStale")
    assert page.inner_text("#count") == count
    assert page.evaluate("rehearsal.transport.time") == pytest.approx(2 * clock, abs=0.01)

    path.write_text(PLIES.replace("rise", "<b>wibble</b>"), "utf-8")
    until(page, "document.querySelector('#problems .error')")
    assert "a.ballet:4" in page.inner_text("#problems")
    assert "5-8 <b>wibble</b>, lower" in page.inner_text("#problems code")
    assert page.title() == "Slower"

    path.write_text(PLIES, "utf-8")
    until(page, "document.title == 'Pliés' && !document.querySelector('#problems li')")


@needs_player
def test_it_serves_its_own_page_on_loopback_and_nothing_else(served):
    address = urlsplit(served[1])
    assert address.hostname == "127.0.0.1"

    def status(path, method="GET", **headers):
        connection = http.client.HTTPConnection(address.netloc, timeout=PATIENCE)
        connection.request(method, path, headers=headers)
        with connection.getresponse() as response:
            return response.status

    assert status(address.path) == 200
    others = ["/", "/dance", "/a.ballet", *(address.path + e for e in ("a.ballet", "../a.ballet"))]
    assert {status(path) for path in others} == {404}
    assert status(address.path, Host="elsewhere.invalid") == 404
    assert status(address.path, "POST") == 501


def test_a_missing_player_is_told_with_the_command_that_adds_it(monkeypatch, tmp_path, capsys):
    monkeypatch.setattr(bundle, "BUNDLE", tmp_path / "bundle.js")
    source = str(EXAMPLES / "allegro.ballet")
    for call in (["convert", source, str(tmp_path / "a.html")], ["play", source, "--no-browser"]):
        assert main(call) == 1
        assert "`nudes build-player`" in capsys.readouterr().err
    assert not (tmp_path / "a.html").exists()


@needs_player
def test_a_page_that_was_changed_by_hand_is_kept(script, tmp_path):
    source, target = script(PLIES, "a.ballet"), script("<p>My own site</p>", "index.html")
    with pytest.raises(api.HandEditedError):
        api.convert(source, target)
    api.convert(source, target, overwrite=True)
    api.convert(source, target)
    assert str(tmp_path) not in target.read_text("utf-8")


@needs_player
def test_the_wheel_carries_the_player(tmp_path):
    command = [sys.executable, "-m", "pip", "wheel", "--quiet", "--no-deps", "-w", tmp_path, ROOT]
    subprocess.run(command, check=True)
    with zipfile.ZipFile(next(tmp_path.glob("*.whl"))) as wheel:
        assert wheel.read("nudes_addon/page/player/bundle.js") == bundle.BUNDLE.read_bytes()
