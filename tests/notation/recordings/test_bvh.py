"""BVH files as programs write them and as people damage them."""

import re
import subprocess
import sys
import tracemalloc
from itertools import permutations

import numpy as np
import pytest
from helpers.dancing import centres
from helpers.inputs.bvh_files import MIRROR, Bvh, dance, link_errors
from helpers.support import ROOT

from nudes_addon import api
from nudes_addon.notation.recordings.bvh import read_bvh

TAKE = dance(9)
TEXT = TAKE.text()
LINES = TEXT.splitlines()
FIRST_FRAME = LINES.index("MOTION") + 4  # its line's number


def assert_joints_are(path, take):
    (recording,), notices = read_bvh(path)
    found = recording.tracks(list(range(len(recording.skeleton.names))), len(recording.seconds))
    places, _ = take.in_the_room()
    in_order = re.findall(r"(?:ROOT|JOINT) (\S+)", take.text())
    bones = [n for n, name in enumerate(recording.skeleton.names) if name != "End Site"]
    assert found.joints[bones] * MIRROR == pytest.approx(
        np.array([places[name] for name in in_order]), abs=1e-3
    )
    assert not notices


@pytest.mark.parametrize("order", ["".join(each) for each in permutations("xyz")])
def test_rotations_act_in_the_order_of_their_channels(order, tmp_path):
    assert_joints_are(TAKE.saved(tmp_path / "take.bvh", order=order), TAKE)


@pytest.mark.parametrize("positions", ["replace", "add"])
def test_any_joint_may_have_position_channels(positions, tmp_path):
    take = dance(9)
    take.places[take.names.index("LeftArm"), :, 1] += np.linspace(0, 5, 9)
    assert_joints_are(take.saved(tmp_path / "take.bvh", positions=positions), take)


UNTIDY = {
    "a byte-order mark": lambda text: "\ufeff" + text,
    "Windows' line ends": lambda text: text.replace("\n", "\r\n"),
    "old Macs' line ends": lambda text: text.replace("\n", "\r"),
    "small letters": str.lower,
    "capitals": str.upper,
    "a brace after the name": lambda text: text.replace("\n{", " {"),
    "a brace against the name": lambda text: text.replace("\n{\n", "{"),
    "a hierarchy on one line": lambda text: text.replace("\n", " ", FIRST_FRAME - 4),
    "spaces in names": lambda text: re.sub("(Left|Right)", r"Bip01 \1 ", text),
    "a namespace": lambda text: re.sub("(ROOT|JOINT) ", r"\1 mixamorig:", text),
    "tabs and blank lines": lambda text: text.replace(" ", "\t").replace("\n", " \n\n"),
    "no space at a colon": lambda text: text.replace(": ", ":"),
    "a space before a colon": lambda text: text.replace(": ", " : "),
    "decimal commas": lambda text: text.replace(".", ","),
    "no last line end": str.rstrip,
}


@pytest.mark.parametrize("change", UNTIDY)
def test_an_untidy_file_is_read_as_a_tidy_one(change, tmp_path):
    (path := tmp_path / "take.bvh").write_bytes(UNTIDY[change](TEXT).encode())
    assert_joints_are(path, TAKE)
    assert link_errors(api.read_motion(path), TAKE).max() < 5


def with_line(number, text):
    return "\n".join([*LINES[: number - 1], text, *LINES[number:]])


FRAME = LINES[FIRST_FRAME]


@pytest.mark.parametrize(
    ("text", "line", "cause"),
    [
        ("", 1, "ends where 'HIERARCHY' should be"),
        ("\n".join(LINES[:20]), 20, "cut short"),
        ("\n".join(LINES[: FIRST_FRAME - 1]), FIRST_FRAME - 2, "no frames"),
        (
            TEXT[:-100],
            len(LINES),
            r"has \d+ values, but the skeleton has 66 channels; .* cut short",
        ),
        (with_line(4, "OFFSET 0 0"), 5, "offset's z, but found 'CHANNELS'"),
        (with_line(4, "OFFSET 0 nan 0"), 4, "offset's y"),
        (with_line(5, "CHANNELS 3 Xrotation Yrotatoin Zrotation"), 5, "found 'Yrotatoin'"),
        (with_line(5, "CHANNELS 1e9"), 5, "at most 9 channels"),
        (with_line(7, ""), 8, "expected '{'"),
        (TEXT.replace("}\nMOTION", "MOTION"), FIRST_FRAME - 4, "or '}', but found 'MOTION'"),
        (with_line(FIRST_FRAME - 1, "Frame Time: 0"), FIRST_FRAME - 1, "frame time must be"),
        (with_line(FIRST_FRAME - 1, "Frame Time: 500"), FIRST_FRAME - 1, "limit of 3600 seconds"),
        (with_line(FIRST_FRAME + 1, f"{FRAME} {FRAME}"), FIRST_FRAME + 1, "run together"),
        *(
            (
                with_line(FIRST_FRAME + 1, f"0 {bad} {FRAME.split(' ', 2)[2]}"),
                FIRST_FRAME + 1,
                "value 2",
            )
            for bad in ("nan", "-1.#IND", "1e999", "O.5")
        ),
        (TEXT.encode("utf-16").decode("utf-8", "replace"), 1, "not UTF-8"),
        ("HIERARCHY\nROOT a\n" + "{ OFFSET 0 1 0 JOINT a\n" * 2001, 2002, "limit of 2,000 joints"),
    ],
    ids=lambda value: value if isinstance(value, str) and len(value) < 40 else "",
)
def test_damage_is_told_with_its_line(text, line, cause, script):
    with pytest.raises(api.NudesError, match=rf"take\.bvh:{line}: .*{cause}"):
        api.read_motion(script(text, "take.bvh"))


def test_a_wrong_count_of_frames_is_told_and_every_frame_is_read(script):
    for said in (5, 20):
        text = TEXT.replace("Frames: 9", f"Frames: {said}")
        motion = api.read_motion(script(text, "take.bvh"))
        assert motion.frames[-1] == 9
        (notice,) = motion.notices
        assert (notice.line, notice.is_warning) == (FIRST_FRAME - 2, True)
        assert f"says {said} frames, but the file has 9" in notice.message


def test_a_file_that_is_too_large_is_not_opened(tmp_path):
    with (path := tmp_path / "take.bvh").open("wb") as file:
        file.truncate(1_000_000_001)
    with pytest.raises(api.NudesError, match=r"take\.bvh: .* limit of 1,000,000,000 bytes"):
        api.read_motion(path)


def test_a_fast_take_is_thinned_but_keeps_its_last_frame_and_is_all_checked(tmp_path):
    take = Bvh.standing(1202, 1 / 360).bend("LeftArm", "z", np.linspace(-80, 80, 1202))
    path = take.saved(tmp_path / "take.bvh")
    (recording,), _ = read_bvh(path)
    assert recording.seconds == pytest.approx([*np.arange(201) / 60, 1201 / 360], abs=1e-4)
    assert link_errors(api.read_motion(path), take).max() < 0.5
    lines = path.read_text("utf-8").splitlines()
    lines[FIRST_FRAME + 600] += " 0"
    path.write_text("\n".join(lines), "utf-8")
    with pytest.raises(api.NudesError, match=f":{FIRST_FRAME + 601}: "):
        api.read_motion(path)


def test_memory_grows_no_faster_than_the_take(tmp_path):
    def peak(count):
        path = Bvh.standing(count, 1 / 120).saved(tmp_path / "take.bvh")
        tracemalloc.start()
        api.read_motion(path)
        most = tracemalloc.get_traced_memory()[1]
        tracemalloc.stop()
        return most

    assert peak(4800) < 4.2 * peak(1200)


def test_each_root_is_a_dancer_in_its_own_place(script):
    first, second = Bvh.standing(3), dance(3)
    second.places[0, :, 0] += 166  # two lengths of its leg, to its left
    (head, frames), (other, more) = (e.text().split("MOTION\n") for e in (first, second))
    rows = zip(frames.splitlines()[2:], more.splitlines()[2:], strict=True)
    lines = [head, other.removeprefix("HIERARCHY"), "MOTION", *frames.splitlines()[:2]]
    motion = api.read_motion(script("\n".join(lines + [" ".join(r) for r in rows]), "duet.bvh"))
    assert len(motion.dancers) == 2
    gap = centres(motion, "pelvis.2")[0] - centres(motion, "pelvis")[0]
    assert gap / 1000 == pytest.approx([-1.67, 0, 0], abs=0.03)


def test_a_bvh_file_needs_no_blender(tmp_path):
    take = str(TAKE.saved(tmp_path / "take.bvh"))
    commands = [[name, take] for name in ("check", "describe", "collisions")]
    commands += [["convert", take, f"{take}{suffix}"] for suffix in (".ben", ".laban", ".csv")]
    program = (
        "import sys; sys.modules['bpy'] = None; from nudes_addon.cli import main\n"
        f"sys.exit(max(main(each) for each in {commands!r}))"
    )
    done = subprocess.run([sys.executable, "-c", program], cwd=ROOT, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    assert len(list(tmp_path.glob("take.bvh.*"))) == 3
