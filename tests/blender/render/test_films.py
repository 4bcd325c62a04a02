"""What a film has by default: its floor, its rate and its sound."""

import bpy
import numpy as np
import pytest
from helpers.blender.evaluated import picture
from helpers.dancing import score
from helpers.sounds import heard, onsets, pitch_of, tone, write_sound
from helpers.support import EXAMPLES

from nudes_addon import api

# Count 1 is half a second after the start, and the whole lasts two seconds.
FOUR_BEATS = ("", "rhand level 2 3", "", "lhand level -2 3", "position bras-bas")
QUICK = {"size": (32, 32), "style": "stick"}


@pytest.fixture
def filmed(script, tmp_path):
    def render(header="", **options):
        source = script(score(*FOUR_BEATS, header=header), "a.ben")
        api.render(source, tmp_path / "a.mp4", **QUICK, **options)
        return tmp_path / "a.mp4"

    return render


@pytest.mark.parametrize(("options", "rate"), [({}, 30), ({"fps": 24}, 24), ({"rate": 50}, 50)])
def test_a_video_has_thirty_pictures_a_second_unless_told_otherwise(filmed, options, rate):
    clip = bpy.data.movieclips.load(str(filmed(**options)))
    assert clip.fps == rate and clip.frame_duration == pytest.approx(2 * rate + 1, abs=1)


def test_frame_numbers_keep_their_meaning(filmed):
    clip = bpy.data.movieclips.load(str(filmed(frames="11-31")))
    assert clip.frame_duration / clip.fps == pytest.approx(1, abs=0.06)


@pytest.mark.parametrize("slow", [1, 2])
def test_the_music_meets_count_one_and_keeps_its_pitch(filmed, tmp_path, slow):
    write_sound(tmp_path / "piano.wav", tone(6, start=3))
    samples, rate = heard(filmed("music piano.wav\ncount-one 3", slow=slow))
    assert onsets(samples, rate) == pytest.approx([0.5 * slow], abs=0.05)
    assert pitch_of(samples, rate) == pytest.approx(440, abs=3)


def test_music_that_ends_before_count_one_is_told_of(script, tmp_path):
    write_sound(tmp_path / "piano.wav", tone(6))
    source = script(score(*FOUR_BEATS, header="music piano.wav\ncount-one 30"), "a.ben")
    (notice,) = api.render(source, tmp_path / "a.mp4", **QUICK)
    assert "over before the dance begins" in notice.message


def test_a_click_and_a_count_in_need_no_music(filmed):
    samples, rate = heard(filmed(click=True, count_in=4))
    assert onsets(samples, rate)[:7] == pytest.approx(0.5 * np.arange(7), abs=0.04)


def test_a_score_stands_on_a_floor_with_its_shadow(script, tmp_path):
    source, target = script(score(*FOUR_BEATS), "a.ben"), tmp_path / "a.png"
    api.render(source, target, frame=1, size=(200, 200), floor=False)
    bare = picture(target)
    api.render(source, target, frame=1, size=(200, 200))
    floored = picture(target)
    is_empty = bare.min(axis=2) > 250
    feet = np.flatnonzero(~is_empty.all(axis=1))[-1]
    assert is_empty[-1].all() and floored[-1].min(axis=1).max() < 245
    near = floored[feet - 6 : feet + 3].mean(axis=2)[is_empty[feet - 6 : feet + 3]]
    assert near.min() < np.median(near) - 20


def longest_line(pixels):
    is_inked = pixels.max(axis=2) < 240
    return max(is_inked.sum(axis=0).max(), is_inked.sum(axis=1).max())


@pytest.mark.parametrize("name", ["adage.ben", "solo.laban", "arms.ewmn", "allegro.ballet"])
def test_every_notation_has_a_running_score(tmp_path, name):
    look = {
        "frames": "1,41",
        "size": (480, 480),
        "style": "hidden",
        "floor": False,
        "numbers": "none",
    }
    api.render(EXAMPLES / name, tmp_path / "plain/##.png", **look)
    api.render(EXAMPLES / name, tmp_path / "stave/##.png", stave=True, **look)
    plain, first, later = (
        picture(tmp_path / each) for each in ("plain/01.png", "stave/01.png", "stave/41.png")
    )
    # Only a stave or a staff has a line that is a third as long as the picture.
    assert longest_line(plain) < 160 < longest_line(first) and (first != later).any()
