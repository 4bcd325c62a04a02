"""The page to practise from, in a real Chromium."""

import bpy
import numpy as np
import pytest
from helpers.pages import seconds, seen, until
from helpers.sounds import tone, write_sound
from helpers.support import EXAMPLES

from nudes_addon import api
from nudes_addon.blender.io.music import set_music

# At tempo 120 a bar lasts a second.
TENDUS = """Tendus
2/4, tempo 120
music piano.wav
count-one 2.5
1-4 2 tendus devant
5-8 2 tendus side
"""
RIGHT_ARM_OUT = "benesh 1\nframe\n position first\n rhand level 2 3\nhold 4\n"
SIZES = {"upright": (360, 640), "sideways": (667, 340), "desktop": (1280, 720)}


@pytest.fixture(scope="module")
def tendus(chromium, tmp_path_factory):
    folder = tmp_path_factory.mktemp("page")
    write_sound(folder / "piano.wav", tone(10))
    (folder / "a.ballet").write_text(TENDUS)
    assert not api.convert(folder / "a.ballet", folder / "a.html")
    (folder / "piano.wav").unlink()  # the page must stand alone
    return (folder / "a.html").as_uri()


@pytest.fixture
def page_of(visit, tmp_path):
    def convert(source, **options):
        api.convert(source, tmp_path / "out.html", **options)
        assert (tmp_path / "out.html").stat().st_size < 3e6
        return visit((tmp_path / "out.html").as_uri())

    return convert


def bar(page, number):
    return page.locator("#bars button", has_text=f"Bar {number}")


def figure(pixels):
    """The rows and columns of the dancer, who has more colour than the studio."""
    return np.nonzero(np.ptp(pixels, axis=2) > 60)


def side_of_the_arm(page):
    """It is 1 if the dancer reaches to the right of the picture, and -1 to its left."""
    _, columns = figure(seen(page))
    return np.sign((columns.min() + columns.max()) / 2 - np.median(columns))


@pytest.mark.parametrize("size", SIZES.values(), ids=SIZES)
def test_all_fits_the_screen_and_a_finger(visit, tendus, size):
    page = visit(tendus, size, offline=True)
    extent = "[document.documentElement.scrollWidth, document.documentElement.scrollHeight]"
    assert page.evaluate(extent) == list(size)
    for control in page.locator("footer :is(button, select, input)").all():
        box = control.bounding_box()
        assert min(box["width"], box["height"]) >= 36
        assert 0 <= box["x"] <= size[0] - box["width"] and 0 <= box["y"] <= size[1] - box["height"]
    pixels = seen(page)
    rows, _ = figure(pixels)
    assert rows.min() > 0 and rows.max() < len(pixels) - 1 and np.ptp(rows) > 0.4 * len(pixels)


def test_a_tap_on_a_bar_goes_there_and_the_words_follow(visit, tendus):
    page = visit(tendus, has_touch=True)
    bar(page, 1).tap()
    first, before = seconds(page), seen(page)
    bar(page, 3).tap()
    assert seconds(page) - first == pytest.approx(2)
    page.keyboard.press(".")
    assert (seen(page) != before).any()
    assert "tendus side" in page.inner_text("#caption")
    assert "Bar 3" in page.inner_text("#bars [aria-current]")
    page.fill("#scrub", "1.25")
    assert seconds(page) == 1.25


def test_slowed_music_keeps_its_pitch_and_its_place(visit, tendus):
    page = visit(tendus)
    page.select_option("#speed", "0.5")
    page.click("#play")
    until(page, "rehearsal.transport.time > 0.8")
    state = """() => { const { music, time, dance } = rehearsal.transport;
      return [music.playbackRate, music.preservesPitch, music.paused,
        music.currentTime - (time - dance.beats.find((beat) => beat.name == 1).time)] }"""
    assert page.evaluate(state) == [0.5, True, False, pytest.approx(2.5, abs=0.15)]


def test_some_bars_loop(visit, tendus):
    page = visit(tendus)
    bar(page, 2).click()
    start = seconds(page)
    page.click("#loop")
    bar(page, 3).click()
    page.click("#play")
    until(page, f"rehearsal.transport.time > {start + 1.2}")
    until(page, f"rehearsal.transport.time < {start + 1}")
    assert seconds(page) >= start and page.inner_text("#play") == "Pause"
    assert page.locator("#bars .looped").count() == 2


def test_the_dancer_waits_for_the_count_in(visit, tendus):
    page = visit(tendus)
    bar(page, 2).click()
    start = seconds(page)
    page.keyboard.press("i")
    page.keyboard.press(" ")
    until(page, "document.getElementById('count').textContent.startsWith('(')")
    assert seconds(page) == start
    until(page, f"rehearsal.transport.shownTime > {start}")


def test_the_keyboard_does_everything(visit, tendus):
    page = visit(tendus)
    bar(page, 1).click()
    start = seconds(page)
    for key in ("ArrowRight", "ArrowRight", "ArrowLeft", "Shift+ArrowRight", "-", "v", "m", "c"):
        page.keyboard.press(key)
    assert seconds(page) == pytest.approx(start + 1)
    assert [page.input_value(each) for each in ("#speed", "#side")] == ["0.9", "180"]
    pressed = page.locator("[aria-pressed=true]").all_inner_texts()
    assert pressed == ["Mirror", "Loop", "Click"]


@pytest.mark.parametrize("skin", ["ellipsoid", "smooth"])
def test_the_right_arm_is_on_the_right_from_behind_or_in_the_mirror(page_of, script, skin):
    page = page_of(script(RIGHT_ARM_OUT, "a.ben"), skin=skin)
    assert side_of_the_arm(page) == -1
    page.click("#mirror")
    assert side_of_the_arm(page) == 1
    page.click("#mirror")
    page.select_option("#side", label="Behind")
    assert side_of_the_arm(page) == 1


def test_a_dancer_can_be_picked(page_of):
    page = page_of(EXAMPLES / "trio.ben")
    signs = "[...document.querySelectorAll('#bars img')].map((each) => each.src)"
    everyone, first = seen(page), page.evaluate(signs)
    assert page.locator("#dancer option").count() == 4
    page.select_option("#dancer", index=3)
    assert (seen(page) != everyone).any()
    assert first and len(page.evaluate(signs)) == len(first)


@pytest.mark.parametrize("name", ["greeting.laban", "arms.ewmn", "walk.n"])
def test_every_notation_dances(page_of, name):
    page = page_of(EXAMPLES / name)
    before = seen(page)
    page.fill("#scrub", "1.5")
    assert (seen(page) != before).any()
    assert bool(page.locator("#bars img").count()) == (name != "walk.n")


def test_a_waltzs_counts_are_called_on_their_downbeats(page_of, script):
    page = page_of(script("Waltz\n3/4, tempo 140\n1 balancé right\n2 balancé left\n", "a.ballet"))
    names = page.evaluate("rehearsal.dance.beats.map((beat) => beat.name)")
    assert names[:6] == [*"111222"]


def test_music_that_ends_before_count_one_is_told_of(page_of, script, tmp_path):
    write_sound(tmp_path / "piano.wav", tone(10))
    page = page_of(script(TENDUS.replace("2.5", "25"), "a.ballet"))
    until(page, "document.getElementById('problems').textContent.includes('10 seconds')")


def test_a_page_from_the_scene_has_the_scenes_music(visit, script, tmp_path):
    bpy.ops.wm.read_homefile(use_empty=True)
    figure = api.import_file(script(RIGHT_ARM_OUT, "a.ben")).armatures[0]
    set_music(bpy.context.scene, write_sound(tmp_path / "piano.wav", tone(10)), -47)
    api.export_page(figure, tmp_path / "a.html")
    page = visit((tmp_path / "a.html").as_uri())
    until(page, "rehearsal.transport.music.duration == 10")
    assert page.evaluate("rehearsal.dance.musicStart") == -2 and side_of_the_arm(page) == -1


def test_the_users_text_stays_text(page_of, script):
    words = "</script></title><img src=x onerror=alert(1)> $title ${x} Žluť"
    page = page_of(script(f"benesh 1\ntitle {words}\nframe\nframe\n comment {words}\n", "a.ben"))
    assert page.title() == page.inner_text("#title") == words
    assert words in page.inner_text("#bars")
    assert not page.locator("img[src=x]").count()
