"""Laws that hold for any score: it is written back, it mirrors, and its dancer stays whole."""

import json
import re
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
from helpers.dancing import POSITIONS, score
from helpers.support import posed
from hypothesis import Phase, given, settings
from hypothesis import strategies as st

from nudes_addon.body.skeletons.bone_map import BONE_ROLES
from nudes_addon.body.skeletons.bone_map_file import bone_map_text, read_bone_map
from nudes_addon.engine.face.presets import preset_text, read_preset
from nudes_addon.notation.benesh.read.reader import read_score
from nudes_addon.notation.benesh.write.writer import lines_of
from nudes_addon.notation.formats import format_of, read_laban_score
from nudes_addon.notation.laban.write.writer import laban_text
from nudes_addon.notation.led.write.writer import lbn_text
from nudes_addon.notation.nudes.write.transcription import script_text
from nudes_addon.notation.stage.settings import Settings

pick = st.sampled_from


def seeded(examples):
    """With no shrinking, which takes minutes where each try is a dance."""
    return settings(
        derandomize=True,
        database=None,
        deadline=None,
        max_examples=examples,
        phases=[Phase.generate],
    )


def line(*words):
    """Of fixed words and strategies."""
    each = (st.just(word) if isinstance(word, str) else word for word in words)
    return st.tuples(*each).map(lambda found: " ".join(map(str, found)).strip())


def tenths(least, most):
    return st.integers(10 * least, 10 * most).map(lambda number: number / 10)


SIDE, DEPTH = pick(["left", "right"]), pick(["level", "front", "behind"])
DEGREES = st.integers(-40, 40)

# Benesh. A frame has at most one line of each kind.
STANCE = pick(["flat", "demi", "pointe"])
_BENESH = {
    "arm": st.one_of(
        line(pick(["lhand", "rhand"]), DEPTH, tenths(-2, 2), tenths(1, 5), pick(["", "palm up"])),
        line(pick(["lelbow", "relbow"]), DEPTH, tenths(-1, 1), tenths(2, 4)),
    ),
    "legs": st.one_of(
        line("feet", st.just("first") | line(pick(["third", "fifth"]), SIDE), STANCE),
        line(pick(["lfoot", "rfoot"]), DEPTH, tenths(-2, 2), STANCE | tenths(0, 3)),
        line("position", pick(POSITIONS), pick(["", "mirror"])),
    ),
    "trunk": line(pick(["head", "torso", "pelvis"]), "turn", DEGREES, "tilt", DEGREES),
    "facing": line("facing", pick([1, 5, 2])),  # never a half turn, which goes to the right
}
_UPPER = {kind: _BENESH[kind] for kind in ("arm", "trunk")}


def benesh_frame(kinds):
    return st.fixed_dictionaries({}, optional=kinds).map(lambda each: "; ".join(each.values()))


POSES = st.lists(benesh_frame(_BENESH), min_size=1, max_size=5)
# Each begins and ends in first position, and leaves no doubt which foot is to move.
_PHRASE = st.one_of(
    st.tuples(
        line(pick(["step", "slide"]), SIDE, pick(["forward", "back", "left", "right"])),
        st.just("feet first flat"),
    ),
    st.tuples(line("jump", pick(["", "forward", "left"]))),
    st.tuples(
        line("position", pick(["retire", "tendu-side", "attitude"]), pick(["", "mirror"])),
        st.just("") | line("turn", SIDE, pick(["1", "2", "1/4"])),
        st.just("feet first flat"),
    ),
    st.tuples(benesh_frame(_UPPER)),
)
BENESH = st.lists(_PHRASE, min_size=1, max_size=4).map(
    lambda phrases: score("position first", *(frame for each in phrases for frame in each))
)

# Labanotation.
WAY = line(
    pick(["forward", "back", "left", "right", "left-forward", "right-back"]),
    pick(["low", "middle", "high"]),
)
LIMB = line(SIDE, pick(["arm", "upper-arm", "forearm", "hand", "leg", "thigh", "shin"]))
PART = LIMB | pick(["head", "chest", "torso", "pelvis"])
_SIGN = st.one_of(
    line("step", SIDE, WAY | st.just("place low")),
    line(PART, WAY, "for", pick([0.5, 1, 2])),
    line(PART, pick(["twists", "rotates"]), SIDE, st.integers(5, 90)),
    line(LIMB, "bent", st.integers(1, 5)),
    line("turn", SIDE, pick([45, 90, 180, 360])),
    line(SIDE, "hand touches", pick(["head", "chest"])),
    line(SIDE, "shoulder up"),
    line("effort", pick(["light", "strong sudden", "free", "bound direct"]), "for 2"),
)
LABAN = st.lists(_SIGN, min_size=1, max_size=8).map(
    lambda signs: (
        "laban 1\nbeats 8\nbar 1\n" + "".join(f"{n} {sign}\n" for n, sign in enumerate(signs, 1))
    )
)

# Eshkol-Wachman.
_CELL = st.one_of(
    st.just("."),
    line(st.integers(1, 3), "/", st.integers(0, 7)).map(lambda text: text.replace(" ", "")),
    line(SIDE, st.integers(1, 4)),
    line("cone", SIDE, st.integers(1, 8), "about 2/0"),
    line("rotate", SIDE, "1"),
)
_ROW = line("| 0 |", _CELL, "|", _CELL, "|", _CELL)
_ARMS = st.dictionaries(line(SIDE, pick(["arm", "forearm"])), _ROW)
# One leg, since the left goes first where both are to leave the floor at once.
EWMN = st.tuples(line(SIDE, "leg", _ROW), _ARMS).map(
    lambda each: "\n".join(["ewmn 1", each[0], *map(" ".join, each[1].items())])
)

# Robots' gestures.
_POSE = st.dictionaries(
    pick(["head", "left elbow", "left wrist", "right elbow", "right wrist"]),
    st.tuples(pick(["Forward", "Left", "Right Forward"]), pick(["Low", "Normal", "High"])),
    min_size=1,
)
GESTURE = st.lists(_POSE, min_size=1, max_size=4).map(
    lambda poses: json.dumps(
        {"wave": {f"p{n}": {"start time": [500 * n], **pose} for n, pose in enumerate(poses)}}
    )
)

# Scripts.
_JOINT = pick(["luarm lshldr", "ruarm rshldr", "llarm lelbow", "rthigh rhip", "lleg lknee"])
_ACTION = st.one_of(
    line(pick(["flex", "abduct", "rotate"]), _JOINT, st.integers(-120, 120)),
    line("moveby woman pelvis 0", DEGREES, DEGREES),
    line("grofig woman pelvis", pick([0.5, 1.5])),
    st.just("ground woman"),
)
_TIMED = line(pick(["linear", "quadratic", "accelerate"]), st.integers(1, 4), st.integers(5, 9))
ACTIONS = st.lists(line(_TIMED, _ACTION), min_size=1, max_size=5).map("\n".join)

_OTHER = {"left": "right", "right": "left", "Left": "Right", "Right": "Left", "l": "r", "r": "l"}
_SIDED = r"\b(?:[Ll]eft|[Rr]ight)\b|\b[lr](?=hand|elbow|foot|uarm|larm|shldr|thigh|hip|leg|knee)"


def swapped(text):
    return re.sub(_SIDED, lambda found: _OTHER[found[0]], text)


def benesh_twin(text):
    text = re.sub(r"(level|front|behind|turn|tilt) (-?[\d.]+)", _negated, swapped(text))
    text = re.sub(r"facing ([12])", lambda found: f"facing {3 - int(found[1])}", text)
    return re.sub(r"(position \S+)( mirror)?", lambda f: f[1] + " mirror" * (not f[2]), text)


def _negated(found):
    return f"{found[1]} {-float(found[2])}"


def ewmn_twin(text):
    return re.sub(r"/(\d)", lambda found: f"/{-int(found[1]) % 8}", swapped(text))


def danced(text, suffix, is_literal=False):
    name = f"any{suffix}"
    return format_of(Path(name)).perform(text, name, Settings(fps=10, is_literal=is_literal))


def assert_whole(motion):
    for array in (motion.centres, motion.orientations, motion.semi_axes, motion.offsets):
        assert np.isfinite(array).all()
    turns = motion.orientations
    assert np.abs(turns @ turns.swapaxes(-1, -2) - np.eye(3)).max() < 1e-6
    parts = np.array([joint.parts for joint in motion.joints])
    ends = motion.centres[:, parts] + (turns[:, parts] @ motion.offsets[..., None])[..., 0]
    assert np.abs(ends[:, :, 0] - ends[:, :, 1]).max() < 0.01


def assert_mirrored(motion, twin):
    assert np.allclose(motion.frames, twin.frames)
    for role in ("lhand", "rhand", "llarm", "rlarm", "lfoot", "rfoot", "lleg", "rleg", "head"):
        own = motion.centres[:, motion.parts.index(role)] * (-1, 1, 1)
        assert np.abs(own - twin.centres[:, twin.parts.index(swapped(role))]).max() < 1, role


def over_the_origin(motion):
    return replace(
        motion,
        centres=motion.centres - motion.centres[:, [motion.parts.index("pelvis")]] * (1, 0, 1),
    )


@pytest.mark.parametrize(
    ("suffix", "texts", "twin_of"),
    [
        (".ben", BENESH, benesh_twin),
        (".laban", LABAN, swapped),
        (".ewmn", EWMN, ewmn_twin),
        (".json", GESTURE, swapped),
    ],
    ids=["benesh", "laban", "ewmn", "gesture"],
)
def test_a_mirrored_score_gives_the_mirrored_dance_and_is_whole(suffix, texts, twin_of):
    @seeded(15)
    @given(texts)
    def check(text):
        assert_whole(danced(text, suffix))
        # As written, since a right arm that goes round the body also gives way to the left.
        assert_mirrored(*(danced(each, suffix, is_literal=True) for each in (text, twin_of(text))))

    check()


@seeded(25)
@given(POSES)
def test_any_benesh_positions_are_mirrored_on_their_beats_whichever_foot_stepped(frames):
    text = score("position first", *frames)
    # As written, since of two arms that cross, the right one lies on top.
    motion, twin = (danced(each, ".ben", is_literal=True) for each in (text, benesh_twin(text)))
    assert_whole(motion)
    beats = 1 + 5.0 * np.arange(len(frames) + 1)  # at 10 frames a second and 120 beats a minute
    assert_mirrored(*(over_the_origin(each.at_frames(beats)) for each in (motion, twin)))


@seeded(15)
@given(ACTIONS)
def test_a_script_mirrors_stays_whole_and_is_written_back(actions):
    motion, twin = (danced(posed("woman") + each, ".n") for each in (actions, swapped(actions)))
    assert_whole(motion)
    assert_mirrored(motion, twin)
    again = danced(script_text(motion), ".n")
    assert np.abs(again.centres - motion.centres).max() < 5
    chords = np.linalg.norm(again.orientations - motion.orientations, axis=(2, 3))
    assert np.degrees(2 * np.arcsin(chords.max() / 8**0.5)) < 0.5


@seeded(60)
@given(POSES)
def test_written_benesh_positions_are_read_the_same(frames):
    positions = [frame.position for frame in read_score(score(*frames), "a.ben").frames]
    for position in positions:
        (again,) = read_score(score("; ".join(lines_of(position))), "b.ben").frames
        assert lines_of(again.position) == lines_of(position)
        assert (again.position.trunk, again.position.facing) == (position.trunk, position.facing)
        for limb, signs in position.limbs.items():
            assert again.position.limbs[limb].end == signs.end
            assert again.position.limbs[limb].joint == signs.joint


@seeded(60)
@given(
    st.one_of(
        st.tuples(LABAN, st.just("a.laban")),
        st.tuples(EWMN.filter(lambda text: re.search(r"\d", text[7:])), st.just("a.ewmn")),
        st.tuples(GESTURE, st.just("a.json")),
    )
)
def test_a_laban_score_from_any_file_is_read_the_same_from_both_writers(source):
    first = read_laban_score(*source, Settings())
    for text, name in ((laban_text(first), "b.laban"), (lbn_text(first)[0], "b.lbn")):
        again = read_laban_score(text, name, Settings())
        assert (again.tempo, again.beats, again.style) == (first.tempo, first.beats, first.style)
        assert set(again.staffs[0].signs) == set(first.staffs[0].signs)


@seeded(30)
@given(
    st.dictionaries(pick(BONE_ROLES), st.text(st.characters(categories="LNPZ"), max_size=20)),
    st.dictionaries(pick(["jawOpen", "mouthSmileLeft", "browInnerUp"]), st.integers(1, 100)),
)
def test_bone_maps_and_face_presets_are_read_the_same(tmp_path_factory, bones, percents):
    path = tmp_path_factory.getbasetemp() / "preset"
    path.write_text(bone_map_text(bones), "utf-8")
    assert read_bone_map(path) == dict.fromkeys(BONE_ROLES, "") | bones
    weights = {name: percent / 100 for name, percent in percents.items()}
    path.write_text(preset_text(weights), "utf-8")
    assert read_preset(path) == weights
