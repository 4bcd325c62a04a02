"""Music in the scene, and finding its tempo."""

import bpy
import numpy as np
import pytest
from helpers.dancing import score
from helpers.sounds import RATE, heard, onsets, tone, write_sound
from helpers.support import SHARED, needs_shared

from nudes_addon import api
from nudes_addon.cli import main

# Count 1 is on frame 13, at 24 frames a second.
DANCE = ("", "rhand level 2 3", "", "lhand level -2 3", "position bras-bas")


@needs_shared
@pytest.mark.parametrize("tempo", [95, 150])
@pytest.mark.parametrize("hint", [0.87, 1.15])
def test_the_tempo_of_real_music_is_found(tempo, hint):
    found = api.find_tempo(SHARED / f"music/rock-{tempo}.ogg", about=hint * tempo)
    assert found.beats_a_minute == pytest.approx(tempo, rel=0.01) and found.is_steady


@pytest.mark.parametrize("tempo", [52, 88.5, 176])
def test_the_command_tells_the_tempo_of_uneven_notes(tmp_path, capsys, tempo):
    random, samples = np.random.default_rng(1), np.zeros(31 * RATE)
    for start in np.arange(0.3, 30, 60 / tempo):
        note = tone(0.3, random.uniform(200, 900))
        first = round((start + random.normal(0, 0.01)) * RATE)
        samples[first : first + len(note)] += note * np.linspace(1, 0, len(note)) ** 2
    path = write_sound(tmp_path / "a.wav", samples)
    assert main(["tempo", str(path), "--about", str(1.1 * tempo)]) == 0
    assert float(capsys.readouterr().out.split()[1]) == pytest.approx(tempo, rel=0.01)


@pytest.mark.parametrize("contents", [b"words", None])
def test_what_has_no_tempo_is_refused(tmp_path, contents):
    path = write_sound(tmp_path / "a.wav", np.zeros(10 * RATE))
    if contents:
        path.write_bytes(contents)
    with pytest.raises(api.NudesError, match="as sound" if contents else "too quiet"):
        api.find_tempo(path)


def sounds_begin(tmp_path):
    """The frames on which sound begins, as Blender mixes the scene."""
    scene = bpy.context.scene
    scene.frame_start, scene.frame_end = 1, 60
    bpy.ops.sound.mixdown(filepath=str(tmp_path / "mix.wav"), container="WAV", codec="PCM")
    return 1 + scene.render.fps * onsets(*heard(tmp_path / "mix.wav"))


@pytest.fixture
def figure(script, tmp_path):
    write_sound(tmp_path / "piano.wav", tone(4, start=2.015))
    source = script(score(*DANCE, header="music piano.wav\ncount-one 2.015"), "a.ben")
    return api.import_file(source, skin="STICK").armatures[0]


def test_blender_plays_count_one_on_its_frame(figure, tmp_path):
    assert sounds_begin(tmp_path) == pytest.approx([13], abs=0.15)


def test_marking_count_one_moves_the_music_and_is_kept_in_the_score(figure, tmp_path):
    api.set_beats(figure, [1.515])
    assert sounds_begin(tmp_path) == pytest.approx([25], abs=0.15)
    api.save_source(figure, tmp_path / "a.ben")
    lines = (tmp_path / "a.ben").read_text().split("\n")
    assert [line for line in lines if "count-one" in line] == ["count-one 1.515"]


def test_a_click_sounds_each_beat(script, tmp_path):
    figure = api.import_file(script(score(*DANCE), "a.ben"), skin="STICK").armatures[0]
    api.add_click(figure)
    api.add_click(figure)
    assert sounds_begin(tmp_path)[-4:] == pytest.approx([13, 25, 37, 49], abs=0.15)
