"""glTF files, their clips and their kinds of key."""

import base64
import json

import numpy as np
import pytest
from helpers.dancing import angle, at, joints
from helpers.inputs.bvh_files import MIRROR, Bvh, dance, facing_errors, link_errors
from helpers.support import SHARED, needs_shared

from nudes_addon import api
from nudes_addon.cli import main


def quaternions(matrices):
    """Of turns that are under a half turn, as x, y, z, w."""
    w = np.sqrt(1 + np.trace(matrices, axis1=1, axis2=2)) / 2
    skew = matrices - matrices.swapaxes(1, 2)
    return np.column_stack([skew[:, [2, 0, 1], [1, 2, 0]] / (4 * w[:, None]), w])


class Gltf:
    """The skeleton of `Bvh.standing`, as plain nodes."""

    def __init__(self):
        take = Bvh.standing(1)
        self.names, self.bytes = take.names, b""
        nodes = [
            {
                "name": name,
                "translation": take.places[node, 0].tolist(),
                "children": [child for child, own in enumerate(take.parents) if own == node],
            }
            for node, name in enumerate(take.names)
        ]
        self.json = {"asset": {"version": "2.0"}, "nodes": nodes, "animations": []}
        self.json |= {"accessors": [], "bufferViews": []}

    def accessor(self, values, is_short=False):
        values = np.reshape(values, (len(values), -1))
        own = (values * 32767).round().astype("<i2") if is_short else values.astype("<f4")
        self.json["bufferViews"].append(
            {"buffer": 0, "byteOffset": len(self.bytes), "byteLength": own.nbytes}
        )
        self.json["accessors"].append(
            {
                "bufferView": len(self.json["accessors"]),
                "componentType": 5122 if is_short else 5126,
                "normalized": is_short,
                "count": len(values),
                "type": {1: "SCALAR", 3: "VEC3", 4: "VEC4"}[values.shape[1]],
            }
        )
        self.bytes += own.tobytes()
        return len(self.json["accessors"]) - 1

    def clip(self, name, times, rotations, interpolation="LINEAR", is_short=False):
        """`rotations` are by joint's name."""
        keys = {"input": self.accessor(times), "interpolation": interpolation}
        samplers = [keys | {"output": self.accessor(e, is_short)} for e in rotations.values()]
        channels = [
            {"sampler": number, "target": {"node": self.names.index(joint), "path": "rotation"}}
            for number, joint in enumerate(rotations)
        ]
        self.json["animations"].append({"name": name, "samplers": samplers, "channels": channels})
        return self

    def with_take(self, name, take, **options):
        rotations = dict(zip(take.names, map(quaternions, take.turns), strict=True))
        return self.clip(
            name, np.arange(take.turns.shape[1]) * take.frame_time, rotations, **options
        )

    def saved(self, folder, beside=""):
        uri = "data:application/octet-stream;base64," + base64.b64encode(self.bytes).decode()
        if beside:
            (folder / beside).write_bytes(self.bytes)
        self.json["buffers"] = [
            {"uri": beside.replace(" ", "%20") or uri, "byteLength": len(self.bytes)}
        ]
        (path := folder / "take.gltf").write_text(json.dumps(self.json), "utf-8")
        return path


@pytest.mark.parametrize(("is_short", "beside"), [(False, ""), (True, "my take.bin")])
def test_a_file_with_no_skin_is_read(is_short, beside, tmp_path):
    take = dance()
    motion = api.read_motion(Gltf().with_take("a", take, is_short=is_short).saved(tmp_path, beside))
    assert link_errors(motion, take).max() < 5
    assert max(facing_errors(motion, take).values()) < 5


@pytest.mark.parametrize(
    ("interpolation", "degrees"), [("LINEAR", 22.5), ("STEP", 0), ("CUBICSPLINE", 13.21)]
)
def test_each_kind_of_key_is_followed(interpolation, degrees, tmp_path):
    """A quarter of the way through a quarter turn. The spline is 5/32 along the chord there."""
    keys = np.array([(0, 0, 0, 1), (0, 0, 0.5**0.5, 0.5**0.5)])
    if interpolation == "CUBICSPLINE":
        keys = np.stack([0 * keys, keys, 0 * keys], axis=1).reshape(-1, 4)
    file = Gltf().clip("lift", [3, 4], {"LeftArm": keys}, interpolation)
    motion = api.read_motion(file.saved(tmp_path))
    arm = (joints(motion, "lelbow") - joints(motion, "lshldr"))[[at(motion, 6)]]
    assert motion.frames[-1] == 21
    assert angle(arm, np.array([(1, 0, 0)]) * MIRROR) == pytest.approx(degrees, abs=0.1)


def hermite(times, keys, moment):
    """By the specification's Appendix C. Each key is a tangent in, a value and a tangent out."""
    k = min(np.searchsorted(times, moment, side="right") - 1, len(times) - 2)
    gap = times[k + 1] - times[k]
    t = (moment - times[k]) / gap
    return (
        (2 * t**3 - 3 * t**2 + 1) * keys[k, 1]
        + gap * (t**3 - 2 * t**2 + t) * keys[k, 2]
        + (-2 * t**3 + 3 * t**2) * keys[k + 1, 1]
        + gap * (t**3 - t**2) * keys[k + 1, 0]
    )


def test_cubic_keys_follow_their_tangents(tmp_path):
    random, times = np.random.default_rng(0), np.array([0.5, 0.8, 2.0, 2.5])
    turns, moves = random.normal(size=(4, 3, 4)), random.normal(size=(4, 3, 3)) * (40, 0, 40)
    turns[:, 1] = 0.2 * turns[:, 1] + (0, 0, 0, 1)
    turns[:, 1] /= np.linalg.norm(turns[:, 1], axis=1, keepdims=True)
    keys = {"LeftArm": turns.reshape(-1, 4), "Hips": moves.reshape(-1, 3)}
    file = Gltf().clip("wave", times, keys, "CUBICSPLINE")
    file.json["animations"][0]["channels"][1]["target"]["path"] = "translation"
    motion = api.read_motion(file.saved(tmp_path))

    rows = motion.frames % 1 == 0
    moments = times[0] + motion.seconds[rows]
    turn, place = (np.array([hermite(times, e, t) for t in moments]) for e in (turns, moves))
    x, y, z, w = turn.T
    along = np.column_stack(
        [w * w + x * x - y * y - z * z, 2 * (x * y + w * z), 2 * (x * z - w * y)]
    )
    arm = (joints(motion, "lelbow") - joints(motion, "lshldr"))[rows]
    assert angle(arm, along * MIRROR).max() < 0.1
    hip, knee, ankle = (joints(motion, name)[rows] for name in ("lhip", "lknee", "lankle"))
    scale = np.linalg.norm([hip[0] - knee[0], knee[0] - ankle[0]], axis=1).sum() / (42 + 41)
    assert (hip - hip[0])[:, ::2] == pytest.approx(
        scale * ((place - place[0]) * MIRROR)[:, ::2], abs=2
    )


@pytest.mark.parametrize(
    ("times", "value", "told"), [([1, 0], 1, "out of order"), ([0, 1], np.inf, "not a number")]
)
def test_keys_that_cannot_be_played_are_refused(times, value, told, tmp_path):
    file = Gltf().clip("lift", times, {"LeftArm": np.full((6, 4), value)}, "CUBICSPLINE")
    with pytest.raises(api.NudesError, match=rf"take.gltf: .*{told}"):
        api.read_motion(file.saved(tmp_path))


@pytest.fixture
def two_clips(tmp_path):
    return Gltf().with_take("Rest", Bvh.standing(5)).with_take("Wave", dance()).saved(tmp_path)


def test_several_clips_are_named_and_none_is_picked(two_clips):
    with pytest.raises(api.NudesError, match=r"has 2 clips; .*--clip.*: 1 'Rest', 2 'Wave'$"):
        api.read_motion(two_clips)


@pytest.mark.parametrize("clip", ["Wave", "wave", "2", 2])
def test_a_clip_is_chosen_by_name_or_number(clip, two_clips):
    assert link_errors(api.read_motion(two_clips, clip=clip), dance()).max() < 5


@pytest.mark.parametrize(
    "words",
    [
        ["check"],
        ["describe"],
        ["collisions"],
        ["convert", "draft.laban"],
        ["convert", "copy.bvh"],
        ["render", "frame.svg", "--frames", "5", "--style", "stick"],
    ],
    ids=" ".join,
)
def test_each_command_takes_a_clip(words, two_clips, monkeypatch, capfd):
    monkeypatch.chdir(two_clips.parent)
    command = [words[0], str(two_clips), *words[1:]]
    assert main(command) != 0
    assert "1 'Rest', 2 'Wave'" in capfd.readouterr().err
    assert main([*command, "--clip", "Wave"]) == 0


def test_a_bone_that_a_clip_leaves_alone_takes_nothing_from_another_clip(tmp_path):
    lifted, unturned = [(0, 0, 0.5**0.5, 0.5**0.5)] * 2, [(0, 0, 0, 1)] * 2
    file = Gltf().clip("Lift", [0, 1], {"LeftArm": lifted}).clip("Wait", [0, 1], {"Head": unturned})
    motion = api.read_motion(file.saved(tmp_path), clip="Wait")
    assert link_errors(motion, Bvh.standing(21)).max() < 0.5


@pytest.mark.parametrize(("clip", "told"), [("Wav", "did you mean 'Wave'"), ("3", "2 'Wave'")])
def test_an_unknown_clip_is_refused(clip, told, two_clips):
    with pytest.raises(api.NudesError, match=f"no clip '{clip}'.*{told}"):
        api.read_motion(two_clips, clip=clip)


def test_a_bvh_file_is_one_clip(tmp_path):
    path = dance().saved(tmp_path / "take.bvh")
    assert api.read_motion(path, clip="1").frames[-1] == 21
    with pytest.raises(api.NudesError, match=r"no clip 'Wave'\. The file has 1 'take'"):
        api.read_motion(path, clip="Wave")


@pytest.mark.parametrize(
    ("damage", "cause"),
    [
        (lambda file: file["animations"].clear(), "no skeleton that moves"),
        (lambda file: file["accessors"][1].update(count=10**9), "damaged: buffer is smaller"),
        (lambda file: file["accessors"][1].pop("type"), "cut short or damaged"),
        (lambda file: file["nodes"][3]["children"].append(1), "two parents"),
        (lambda file: file["nodes"][3].update(translation=[0, None, 0]), "cut short or damaged"),
        (lambda file: file["nodes"][3].update(translation=[0, np.nan, 0]), "damaged"),
        (lambda file: file["nodes"][3]["children"].append(0), "hangs from itself"),
    ],
)
def test_damage_is_named(damage, cause, tmp_path):
    file = Gltf().with_take("a", dance(3))
    damage(file.json)
    with pytest.raises(api.NudesError, match=rf"take\.gltf: .*{cause}"):
        api.read_motion(file.saved(tmp_path))


def test_a_missing_file_of_numbers_is_named(tmp_path):
    path = Gltf().with_take("a", dance(3)).saved(tmp_path, "take.bin")
    (tmp_path / "take.bin").unlink()
    with pytest.raises(api.NudesError, match=r"'take\.bin', which is missing"):
        api.read_motion(path)


def test_compressed_meshes_do_not_keep_the_movement_from_being_read(tmp_path):
    file = Gltf().with_take("a", dance())
    file.json["extensionsRequired"] = ["KHR_draco_mesh_compression"]
    assert link_errors(api.read_motion(file.saved(tmp_path)), dance()).max() < 5


@needs_shared
def test_the_clips_of_an_exported_file(tmp_path):
    cases = SHARED / "cases/recordings"
    with pytest.raises(api.NudesError, match="1 'A_TPose', 2 'B_wave'"):
        api.read_motion(cases / "two-clips.glb")
    motion = api.read_motion(cases / "two-clips.glb", clip="B_wave")
    assert link_errors(motion, Bvh.read(cases / "control.bvh")).max() < 0.5
    (cut := tmp_path / "cut.glb").write_bytes((cases / "two-clips.glb").read_bytes()[:-100])
    with pytest.raises(api.NudesError, match="cut short"):
        api.read_motion(cut)
