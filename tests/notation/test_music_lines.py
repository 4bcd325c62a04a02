"""Naming the music, placing count 1, tapped beats and time signatures, in every notation."""

import random

import numpy as np
import pytest
from helpers.sounds import tone, write_sound

from nudes_addon import api
from nudes_addon.motion.counts import whole_beats

# Each lasts 6 beats or more, at half a second a beat.
SCORES = {
    "a.ben": "benesh 1\ntempo 120\n{}\nframe\nframe\n position arms-second\nhold 7\n",
    "a.laban": "laban 1\ntempo 120\n{}\nbar 1\n1 right arm side middle for 8\n",
    "a.ballet": "Pliés\ntempo 120\n{}\n1-4 demi-plié, stretch\n5-8 rise, lower\n",
}
by_notation = pytest.mark.parametrize("name", SCORES)


@pytest.fixture
def scored(script, tmp_path):
    write_sound(tmp_path / "My Waltz.wav", tone(0.1))
    return lambda name, lines: script(SCORES[name].format(lines), name)


def beats_in_music(path, **options):
    """The seconds of the recording on which the beats fall, from count 1."""
    motion = api.read_motion(path, **options)
    beats = whole_beats(motion)
    first = next(number for number, (_, begins_bar) in enumerate(beats) if begins_bar)
    frames = np.array([frame for frame, _ in beats[first:]])
    return (frames - motion.music.frame) / options.get("fps", 20)


@by_notation
@pytest.mark.parametrize("lines", ["count-one 2.25", "COUNT-ONE  2,25 s", "count-one 0:02.25"])
def test_count_one_falls_where_it_is_marked(scored, name, lines):
    path = scored(name, f"music My Waltz.wav\n{lines}")
    assert api.read_motion(path).music.path.endswith("My Waltz.wav")
    assert beats_in_music(path, fps=24)[:3] == pytest.approx([2.25, 2.75, 3.25])


@by_notation
def test_the_dance_keeps_to_tapped_beats_and_then_to_its_tempo(scored, name):
    path = scored(name, "music My Waltz.wav\ntaps 1 1.6 2.3\ntaps 3.1")
    assert beats_in_music(path)[:6] == pytest.approx([1, 1.6, 2.3, 3.1, 3.6, 4.1])


@by_notation
@pytest.mark.parametrize("ending", [".ben", ".laban", ".ewmn"])
def test_a_conversion_stays_on_its_music(scored, tmp_path, name, ending):
    source, target = scored(name, "music My Waltz.wav\ncount-one 2.25"), tmp_path / f"b{ending}"
    api.convert(source, target)
    before, after = api.read_motion(source), api.read_motion(target)
    assert after.music.name == "My Waltz.wav"
    assert after.music.frame == pytest.approx(before.music.frame, abs=0.02)


@pytest.mark.parametrize("preparation", ["Preparation: arms second", "5-8 arms second"])
@pytest.mark.parametrize("ending", [".ballet", ".ben", ".laban"])
def test_count_one_comes_after_a_preparation(scored, preparation, ending):
    path = scored("a.ballet", f"music My Waltz.wav\ncount one 5\n{preparation}")
    if ending != ".ballet":
        api.convert(path, path := path.with_suffix(ending))
    # The preparation has the bar before it, and the starting position a beat before that.
    assert (1 - api.read_motion(path).music.frame) / 20 == pytest.approx(5 - 2 - 0.5)


@by_notation
def test_random_lines_about_music_are_read_or_refused(scored, name):
    chance = random.Random(name)
    words = [*"0123:/,.-", "1:70", "9:", "1e9", "nan", "0.5", "-600", "6/8", "0/0", "s", "\u0663:5"]
    for _ in range(40):
        keywords = chance.choices(["count-one", "taps", "taps", "beats", "music"], k=2)
        lines = [" ".join([e, *chance.choices(words, k=chance.randrange(3))]) for e in keywords]
        try:
            assert np.isfinite(api.read_motion(scored(name, "\n".join(lines))).frames).all()
        except api.NudesError as error:
            assert error.line


def test_an_excerpt_has_its_own_part_of_the_music(scored):
    path = scored("a.ben", "music My Waltz.wav\ncount-one 2.25")
    # Its frame 3 is count 3, a second after count 1.
    assert (1 - api.read_motion(path, first=3).music.frame) / 20 == pytest.approx(3.25)


@by_notation
@pytest.mark.parametrize(
    ("lines", "message"),
    [("count-one soon", "seconds into the music"), ("taps 2 1", "1 follows 2")],
)
def test_a_bad_line_is_told(scored, name, lines, message):
    with pytest.raises(api.NudesError, match=message) as raised:
        api.read_motion(scored(name, lines))
    assert raised.value.line == 3


@pytest.mark.parametrize("name", ["a.ben", "a.laban"])
@pytest.mark.parametrize(("metre", "beats"), [("3/4", 3), ("6/8", 2), ("2 / 2", 2), ("3/8", 3)])
def test_a_time_signature_gives_the_beats_in_a_bar(scored, tmp_path, name, metre, beats):
    source = scored(name, f"beats {metre}")
    firsts = np.flatnonzero([first for _, first in whole_beats(api.read_motion(source))])
    assert firsts[1] - firsts[0] == beats
    other = tmp_path / ("b.laban" if name == "a.ben" else "b.ben")
    api.convert(source, other)
    assert metre.replace(" ", "") in other.read_text("utf-8").split()
