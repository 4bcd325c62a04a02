"""Save loses nothing on disk, and an import of what it wrote gives the same animation."""

import bpy
import pytest
from helpers.blender.evaluated import poses, text_named
from helpers.support import ARM, FIGURES

from nudes_addon import api

SCORE = (
    "benesh 1\nframe\n  position first\nframe\n  position arms-second\nframe\n  position second\n"
)
NOD = "linear 1 9 flex head throat 30\n"
FRAMES = [1, 7, 13, 19, 25]


def imported(path, **options):
    return api.import_file(path, skin="STICK", **options).armatures[0]


def check_round_trip(rig, target):
    wanted = poses(rig, FRAMES)
    api.save_source(rig, target)
    assert poses(imported(target), FRAMES) == pytest.approx(wanted, abs=1)


@pytest.mark.parametrize(
    "options",
    [
        {"figure": "man", "tempo": 200},
        {"frames_per_beat": 7.5, "first": 1, "length": 2, "dance_style": "neutral"},
        {"written_keys": True},
    ],
)
def test_the_options_of_an_import_are_saved(script, options):
    path = script(SCORE, "a.ben")
    check_round_trip(imported(path, **options), path)
    assert path.read_text() == SCORE


def test_a_script_keeps_its_duration(script):
    path = script(ARM + "linear 0 20 flex fore elbow 90\n")
    check_round_trip(imported(path, keep_duration=True), path)


def test_an_option_that_is_given_goes_before_a_saved_one(script):
    path = script(SCORE, "a.ben")
    api.save_source(imported(path, figure="man", tempo=240), path)
    assert api.read_motion(path).seconds[-1] == pytest.approx(0.5)
    given = api.read_motion(path, frames_per_beat=20, figure="frog")
    assert given.seconds[-1] == pytest.approx(2) and given.figure.title == "frog"


def test_the_import_operator_leaves_the_saved_options_alone(script, add_on):
    path = script(SCORE, "a.ben")
    script('option figure "man"\noption first 1\n', "a.ben.edits")
    bpy.ops.import_scene.benesh(filepath=str(path), skin="STICK")
    assert bpy.context.object.name == "man"
    assert bpy.context.object.animation_data.action.frame_range[1] == pytest.approx(13)


def test_a_figure_from_elsewhere_or_of_new_proportions_is_saved_as_a_stand_in(script, tmp_path):
    figure = script((FIGURES / "man.n").read_text().replace("man", "me"), "private/me.n")
    rig = imported(script(SCORE, "a/a.ben"), figure=figure)
    api.set_segment(rig, "lthigh", length=1.2, both_sides=True)
    api.command(rig, "linear 1 9 moveby me world 0 100 0")
    check_round_trip(rig, target := tmp_path / "b/b.ben")
    assert "private" not in target.with_name("b.ben.edits").read_text()
    target.write_text(SCORE.replace("frame", "figure frog\nframe", 1))
    assert api.read_motion(target).figure.title == "frog"


@pytest.mark.parametrize("figure", ["man", "frog"])
def test_a_score_that_went_onto_a_figure_is_saved_with_it(script, figure):
    path = script(SCORE, "a.ben")
    check_round_trip(imported(path, onto=api.add_figure(figure, skin="STICK").armatures[0]), path)


def test_a_changed_option_is_reloaded(script):
    path = script(SCORE, "a.ben")
    api.save_source(rig := imported(path, tempo=200), path)
    edits = path.with_name("a.ben.edits")
    edits.write_text(edits.read_text().replace("option tempo 200", "option figure man"))
    api.reload(rig)
    assert poses(rig, FRAMES) == pytest.approx(poses(imported(path), FRAMES), abs=1)
    assert rig.name == "man"


@pytest.mark.parametrize(
    ("line", "told"),
    [
        ("option tempo fast", "needs a number"),
        ("option tempo 5000", "from"),
        ("option temp 90", "unknown option"),
        ("option strict-gaps 1", "takes no value"),
        ('stand-in 2 "man" for "woman"', "dancer 2"),
    ],
)
def test_a_slip_in_the_options_is_told_at_its_line(script, line, told):
    script(f"{NOD}{line}\n", "a.ben.edits")
    with pytest.raises(api.NudesError, match=rf"a\.ben\.edits:2: .*{told}"):
        api.read_motion(script(SCORE, "a.ben"))


@pytest.mark.parametrize("name", ["a.ben", "a.ben.edits"])
def test_a_newer_file_is_not_overwritten(script, name):
    path = script(SCORE, "a.ben")
    rig = imported(path)
    api.command(rig, NOD)
    api.save_source(rig, path)
    newer = path.with_name(name)
    newer.write_text(typed := newer.read_text() + "* typed in an editor\n")
    api.command(rig, NOD)
    text_named("a.ben").from_string(SCORE + "hold 1\n")
    before = [each.read_text() for each in sorted(path.parent.iterdir())]
    with pytest.raises(api.HandEditedError, match="changed since"):
        api.save_source(rig, path)
    assert [each.read_text() for each in sorted(path.parent.iterdir())] == before
    assert "which is kept" in api.reload(rig)[0].message
    api.save_source(rig, path, overwrite=True)
    assert newer.read_text() != typed


def test_another_score_is_not_overwritten(script):
    other = script("benesh 1\nframe\n", "other.ben")
    with pytest.raises(api.HandEditedError):
        api.save_source(imported(script(SCORE, "a.ben")), other)
    assert other.read_text() == "benesh 1\nframe\n"


def test_letters_that_could_not_be_read_are_never_overwritten(script):
    typed = (SCORE + "* relevé\n").encode("cp1252")
    rig = imported(path := script(typed, "a.ben"))
    api.command(rig, NOD)
    api.save_source(rig, path)
    assert path.read_bytes() == typed and "flex head" in path.with_name("a.ben.edits").read_text()
    text_named("a.ben").from_string(text_named("a.ben").as_string() + "hold 1\n")
    with pytest.raises(api.NudesError, match="not UTF-8"):
        api.save_source(rig, path, overwrite=True)
    assert path.read_bytes() == typed


def test_line_ends_links_and_permissions_survive(script):
    real = script(SCORE.replace("\n", "\r\n"), "real.ben")
    real.chmod(0o600)
    (link := real.with_name("a.ben")).symlink_to(real)
    rig = imported(link)
    text_named("a.ben").from_string(SCORE + "hold 1\n")
    api.save_source(rig, link)
    assert real.read_bytes() == (SCORE + "hold 1\n").replace("\n", "\r\n").encode()
    assert link.is_symlink() and real.stat().st_mode & 0o777 == 0o600


def test_edits_that_are_deleted_on_disk_go_and_those_left_behind_stay(script, tmp_path):
    rig = imported(path := script(SCORE, "first/a.ben"))
    plain = poses(rig, FRAMES)
    api.command(rig, NOD)
    api.save_source(rig, path)
    bpy.ops.wm.save_as_mainfile(filepath=str(tmp_path / "first/a.blend"))
    path.with_name("a.ben.edits").unlink()
    api.reload(rig)
    assert poses(rig, FRAMES) == pytest.approx(plain, abs=1)
    bpy.ops.wm.open_mainfile(filepath=str(path.parent.rename(tmp_path / "sent") / "a.blend"))
    api.reload(bpy.data.objects["woman"])
    assert text_named(".edits").as_string() == NOD


@pytest.mark.parametrize("line", [NOD, "option tempo 200\n"])
def test_a_line_that_was_taken_out_in_an_editor_is_not_put_back(script, line):
    rig = imported(path := script(SCORE, "a.ben"), tempo=200)
    api.command(rig, NOD)
    api.save_source(rig, path)
    edits = path.with_name("a.ben.edits")
    edits.write_text(typed := edits.read_text().replace(line, ""))
    api.command(rig, "linear 1 9 flex llarm lelbow 30")
    with pytest.raises(api.HandEditedError, match="changed since"):
        api.save_source(rig, path)
    assert edits.read_text() == typed
    assert any("which is kept" in each.message for each in api.reload(rig)) == (line == NOD)
