"""What users have saved still opens whole. Add to `saved/` for a new version, and alter nothing."""

import re
import shutil

import numpy as np
import pytest
from helpers.dancing import angle, joints
from helpers.floor import hips_of
from helpers.support import ROOT, centre, orientation, size, turn, warnings
from pytest import approx

from nudes_addon import api
from nudes_addon.body.skeletons.bone_map_file import bone_map_text, read_bone_map
from nudes_addon.engine.face.presets import preset_text, read_preset
from nudes_addon.notation.benesh.read.reader import read_score
from nudes_addon.notation.formats import read_laban_score
from nudes_addon.notation.sources.edits_file import EditsFile
from nudes_addon.notation.stage.settings import Settings

SAVED = ROOT / "tests/saved"


def danced(name):
    motion = api.read_motion(SAVED / name)
    assert not warnings(motion)
    return motion


def laban_score(name):
    return read_laban_score((SAVED / name).read_text("utf-8"), name, Settings())


def kinds(staff):
    return [(sign.beat, sign.kind) for sign in staff.in_order()]


def test_a_script():
    motion = danced("script.n")
    assert motion.frames.tolist() == list(range(1, 21))
    # It doubles about its base's centre, with the shade nodded through a right angle.
    assert centre(motion, "base") == approx([300, 20, 0])
    assert centre(motion, "shade") == approx([300, 20 + 2 * 420, 2 * 40])
    assert orientation(motion, "shade") == approx(turn("x", 90))
    assert size(motion, "stem") == approx([20, 400, 20])
    assert centre(motion, "shade", 9) == approx([300, 440 + 100, 40])
    shade, base = motion.parts.index("shade"), motion.parts.index("base")
    assert motion.colours[-1, shade] == approx([10, 20, 30])
    assert motion.opacities[-1, shade] == approx(0.5)
    assert motion.camera.angles[-1] == approx([0, 90, 0])
    assert motion.figure.joints[1].limits == (-90, 90, -10, 10, -10, 10)
    assert motion.figure.masses()[base] == approx(2.5)
    assert len(motion.figure.muscles) == len(motion.collision_rules) == 1
    assert "400" in motion.notices[0].message


def test_a_benesh_score_and_its_own_position():
    path = SAVED / "score.ben"
    zoe, tom = read_score(path.read_text("utf-8"), str(path)).staves
    assert (zoe.title, zoe.style) == ("Pas de deux für Zoë", "ballet")
    assert [(e.dancer, e.figure) for e in (zoe, tom)] == [("Zoë", "woman"), ("Tom", "man")]
    assert [frame.beat for frame in zoe.frames] == [0, 1, 1.5, 2, 3, 4, 5, 6]
    assert {(frame.tempo, frame.beats) for frame in zoe.frames} == {(60, 3)}
    start, first, between, plie, *_, last = zoe.frames
    assert start.position.limbs["rarm"].end == (0, 1, 4.6)
    assert (start.location[:2], tom.frames[0].location[:2]) == ((-1, 0), (1, 0))
    assert first.position.limbs["larm"].palm == "down"
    assert first.position.trunk["head"] == (30, -10, 0)
    assert (first.comments, list(between.vias), last.turn) == (["with a breath"], ["larm"], 2)
    assert zoe.frames[4].legato and plie.position.limbs["lleg"].joint
    assert [frame.move.side for frame in zoe.frames if frame.move] == ["r", "l"]
    assert [frame.beat for frame in tom.frames if frame.move] == [5]


def test_edits_at_another_frame_rate():
    """They were saved at 40 frames a second, and are read at 20."""
    motion = danced("score.ben")
    head = motion.parts.index("head")
    coloured = np.abs(motion.colours[:, head] - (10, 20, 30)).max(axis=1) < 1e-6
    assert motion.frames[coloured][0] == 61
    assert [(cue.kind, cue.word) for cue in motion.cues] == [
        ("shape", "fist"),
        ("emote", "joy"),
        ("gaze", ""),
        ("say", "Good morning"),
        ("blink", ""),
        ("shape", "point"),
    ]
    assert motion.cues[-1][2:4] == (81, 101)


def test_edits_of_version_2_with_an_option_and_a_taller_dancer():
    """They were saved at 24 frames a second, from an import at half of the written tempo."""
    motion = danced("version-2/cast.ben")
    assert [count.frame for count in motion.counts] == [1, 21, 41]
    assert size(motion, "lthigh") == approx(1.1 * np.array([71, 262, 75]))
    assert motion.colours[motion.frames == 21, motion.parts.index("head.2")][0] == approx(
        [10, 20, 30]
    )


def test_a_laban_score():
    score = laban_score("score.laban")
    assert (score.title, score.beats, score.tempo) == ("Pas de deux für Zoë", 3, 60)
    assert (score.style, [each[:4] for each in score.repeats]) == ("ballet", [(2, 2, 3, True)])
    zoe, tom = score.staffs
    assert (zoe.name, zoe.figure, zoe.place) == ("Zoë", "woman", -0.5j)
    assert (tom.name, tom.figure, tom.place) == ("Tom", "man", 1.5j)
    assert kinds(zoe) == [
        *[(-1, "step"), (-1, "step"), (0, "effort"), (0, "forms"), (0, "step"), (1, "step")],
        *[(1.5, "circles"), (2, "say"), (3, "points"), (4, "twists"), (5, "normal"), (6, "turn")],
        *[(7, "comment"), (7, "points"), (7, "points")],
    ]
    assert kinds(tom)[2:] == [
        *[(0, "gaze"), (0, "touches"), (1, "emote"), (6, "jump"), (6.5, "step"), (6.5, "step")]
    ]
    motion = danced("score.laban")
    assert len(motion.dancers) == 2
    # Bar 2 is danced three times, so the second beat of bar 3 is 13 seconds in.
    assert (1 + 13 * 20, "the end") in motion.markers


def test_the_labels_of_an_led_file():
    score = laban_score("score.lbn")
    (staff,) = score.staffs
    assert (score.title, score.tempo, staff.name) == ("Two steps and a reach", 60, "Zoë")
    assert kinds(staff) == [(0, "step"), (1, "step"), (2, "points"), (3, "emote")]
    motion = danced("score.lbn")
    reach = joints(motion, "rwrist")[-1] - joints(motion, "rshldr")[-1]
    assert angle(reach, turn("z", 20)[:, 0]) < 3


def test_laban_scores_of_version_2_with_changes_of_tempo_and_metre():
    typed, drawn = (laban_score(f"version-2/tempo.{each}") for each in ("laban", "lbn"))
    assert typed.time.tempos == ((0, 120), (5, 60), (8, 240))
    assert typed.time.metres == ((0, 3), (6, 2))
    assert (drawn.time.tempos, drawn.time.metres) == (((0, 120), (3, 60)), ((0, 3), (3, 2)))
    assert kinds(drawn.staffs[0]) == [(beat, "step") for beat in range(5)]


def test_an_eshkol_wachman_grid():
    score = laban_score("score.ewmn")
    assert (score.title, score.tempo) == ("Arme für Zoë", 60)
    moves = [(e.beat, e.length, e.kind) for e in score.staffs[0].in_order() if not e.is_start]
    assert moves == [
        *[(0, 2, "circles"), (0, 1, "points"), (2, 2, "circles"), (2, 1, "rotates")],
        *[(4, 2, "points"), (5, 0, "fixed"), (6, 0, "held"), (6, 1, "turn")],
    ]
    motion = danced("score.ewmn").at_frames([1 + 2 * 20])
    for side, way in (("r", (0, 0, 1)), ("l", (-1, 0, 0))):
        assert angle(joints(motion, f"{side}elbow") - joints(motion, f"{side}shldr"), [way]) < 3


def test_a_ballet_exercise_and_its_own_step():
    motion = danced("exercise.ballet")
    # At 60 beats a minute, count n falls on frame 1 + 20 n.
    assert motion.frames[-1] == 81
    words = [each.text for each in motion.markers if not each.text.startswith("bar ")]
    assert words == ["demi-plié", "salutation"]
    assert centre(motion, "rhand")[1] > centre(motion, "head")[1]


def test_a_bone_map():
    bones = {"pelvis": "Hüfte", "head": "Kopf", "lhand": "Hand.L", "neck": ""}
    assert read_bone_map(SAVED / "bone-map.json") == bones


def test_a_face_preset():
    weights = {"mouthSmileLeft": 0.8, "eyeSquintLeft": 0.25, "eyeSquintRight": 0.25}
    assert read_preset(SAVED / "smirk.expression") == weights


@pytest.mark.parametrize(
    ("name", "opened", "told"),
    [
        ("script.n", "", "nudes 2"),
        ("score.ben", "", "benesh 2"),
        ("score.ben.edits", "score.ben", "nudes 3"),
        ("positions/salute.ben", "score.ben", "benesh 2"),
        ("score.laban", "", "laban 5"),
        ("score.lbn", "", "laban 5"),
        ("score.ewmn", "", "ewmn 2"),
        ("exercise.ballet", "", "ballet 2"),
        ("steps/salutation.step", "exercise.ballet", "step 2"),
        ("bone-map.json", "", "bone map 2"),
        ("smirk.expression", "", "face 2"),
    ],
)
def test_a_newer_version_is_refused_by_name_before_its_new_words(tmp_path, name, opened, told):
    path = shutil.copytree(SAVED, tmp_path / "saved") / name
    text = path.read_text("utf-8")
    version = re.search(r'(?m)(?:^[a-z]+ |@laban_|"version": )(1),?$', text)
    newer = f"{text[: version.start(1)]}{told[-1]}{text[version.end(1) :]}"
    path.write_text(re.sub("tempo|colour|frame|pelvis|eyeSquint", "novelty", newer), "utf-8")
    read = {".json": read_bone_map, ".expression": read_preset}.get(path.suffix, api.read_motion)
    with pytest.raises(api.NudesError, match=f"`{told}`, which needs a newer release") as caught:
        read(tmp_path / "saved" / (opened or name))
    line = text.count("\n", 0, version.start()) + 1
    assert (caught.value.source, caught.value.line) == (str(path), line)


@pytest.mark.parametrize(
    ("suffix", "version"),
    [(".n", "nudes 1"), (".ben", "benesh 1"), (".laban", "laban 1"), (".lbn", "@laban_1")],
)
def test_what_is_written_says_its_version(tmp_path, suffix, version):
    api.convert(SAVED / "score.ewmn", target := tmp_path / f"new{suffix}")
    assert re.search(rf"(?m)(^| ){version}\b", target.read_text("utf-8"))


def test_saved_edits_and_presets_say_their_versions():
    assert "nudes 1" in EditsFile().text().splitlines()
    assert "nudes 2" in EditsFile(options={"tempo": 90}).text().splitlines()
    assert preset_text({}) == "face 1\n"
    assert '"version": 1' in bone_map_text({})


def test_saved_scores_of_a_company_keep_their_meaning():
    laban = api.read_motion(SAVED / "version-2/company.laban")
    left, right = hips_of(laban)[-1]
    assert abs(left[0] - right[0]) == pytest.approx(3000, abs=150) and max(left[1], right[1]) < 600
    stave = api.read_motion(SAVED / "version-2/company.ben")
    ann, bob, *corps = hips_of(stave)[..., 1].T
    assert ann.max() > bob.max() + 200 and np.max(corps, axis=0)[-1] < 600
    assert not warnings(laban) and not warnings(stave)
