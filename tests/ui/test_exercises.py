"""A ballet exercise in the sidebar, with its own files and its music."""

import shutil
import wave

import bpy
import pytest
from helpers.blender.evaluated import text_named
from helpers.support import ROOT

from nudes_addon import api
from nudes_addon.blender.io.music import music_of
from nudes_addon.ui.editors.interface import Box
from nudes_addon.ui.editors.notations import view_of_score
from nudes_addon.ui.handlers import follow_files

pytestmark = pytest.mark.usefixtures("add_on")
nudes = bpy.ops.nudes
SHORT = "4/4, tempo 120\nStart: first\n1-2 plié  * slowly\n3-4 arabesque\n"


def load(path, **options):
    assert bpy.ops.import_scene.ballet(filepath=str(path), skin="STICK", **options) == {"FINISHED"}
    return bpy.context.object


def written():
    return text_named(".ballet").as_string()


def write_silence(path):
    with wave.open(str(path), "wb") as sound:
        sound.setparams((1, 2, 8000, 0, "NONE", ""))
        sound.writeframes(bytes(16000))


def test_a_new_exercise_takes_a_step_at_its_end():
    nudes.add_figure(skin="STICK")
    nudes.new_exercise()
    before = written()
    assert nudes.insert_step(words="changement", at_end=True) == {"FINISHED"}
    assert written() == before + "changement\n"


def test_a_step_goes_after_the_marked_one_or_is_refused(script):
    load(script(SHORT, "a.ballet"))
    with pytest.raises(RuntimeError, match="'changement' is not inserted"):
        nudes.insert_step(words="changement", frame=40)
    assert written() == SHORT
    nudes.insert_step(words="rise", frame=5)
    assert written() == SHORT.replace("plié", "plié, rise")
    # Count 2, at 24 frames a second.
    assert bpy.context.scene.frame_current == 25
    text_named(".ballet").from_string(typed := f"* A remark\n{written()}")
    with pytest.raises(RuntimeError, match="reload it first"):
        nudes.insert_step(words="rise", frame=5)
    assert written() == typed


def test_the_words_mark_the_present_step_and_a_click_goes_to_one(script):
    figure = load(script(SHORT, "a.ballet"), frame_start=101)
    view = view_of_score(figure, Box(0, 0, 800, 600), 1, 101)
    assert [(each.counts, each.words) for each in view.cells] == [
        ("1-2", "plié"),
        ("3-4", "arabesque"),
    ]
    first, second = ((each.left + 1, each.top - 1) for each in view.cells)
    assert view.highlight(125).contains(first) and view.highlight(126).contains(second)
    assert view.frame_at(second) == 126


def test_the_selected_exercise_is_printed(script, tmp_path):
    load(script(SHORT, "a.ballet"))
    nudes.print_score(filepath=str(tmp_path / "a.svg"), notation="BENESH")
    page = (tmp_path / "a.svg").read_text("utf-8")
    assert ">arabesque<" in page and ">beat = 120<" in page


def test_own_steps_are_followed_kept_and_saved(tmp_path):
    home = shutil.copytree(ROOT / "tests/saved", tmp_path / "home")
    # This position is named only by a step that is not danced.
    shutil.copy(home / "positions/salute.ben", home / "positions/wave.ben")
    (home / "steps/wave.step").write_text("step 1\nname wave\nform\n  1 wave\n")
    figure = load(home / "exercise.ballet", tempo=120)
    nudes.follow()
    follow_files()
    step = home / "steps/salutation.step"
    changed = step.read_text("utf-8").replace("salute", "rise")
    (home / "steps/other.step").write_text(changed, "utf-8")
    step.unlink()
    follow_files()
    bpy.context.scene.frame_set(49)
    assert figure.pose.bones["hand.R"].head.z < figure.pose.bones["head"].head.z
    shutil.rmtree(home)
    api.save_source(figure, tmp_path / "away/a.ballet")
    assert (tmp_path / "away/steps/other.step").read_text("utf-8") == changed
    assert api.read_motion(tmp_path / "away/a.ballet").frames[-1] == 41


def test_the_scene_plays_the_music_that_is_named(script, tmp_path):
    scene = bpy.context.scene
    for name in ("one", "two"):
        write_silence(tmp_path / f"{name}.wav")
    figure = load(script("music one.wav\nrise\n", "a.ballet"), frame_start=11)
    assert (music_of(scene).name, music_of(scene).frame_start) == ("one", 11)
    script("music two.wav\nrise\n", "a.ballet")
    api.reload(figure)
    assert music_of(scene).name == "two"
    api.save_source(figure, tmp_path / "away/a.ballet")
    assert (tmp_path / "away/two.wav").read_bytes() == (tmp_path / "two.wav").read_bytes()
    nudes.set_music(filepath=str(tmp_path / "one.wav"))
    (notice,) = api.reload(figure)
    assert music_of(scene).name == "one" and "has 'one' already" in notice.message


def test_a_film_has_the_music_and_the_stave(script, tmp_path):
    write_silence(tmp_path / "one.wav")
    path = script("music one.wav\nrise\n", "a.ballet")
    api.render(path, tmp_path / "a.mp4", style="stick", size=(64, 64), frames="1-3", stave=True)
    assert b"soun" in (tmp_path / "a.mp4").read_bytes()
