"""A recording is read as its maker meant it, whatever its zero pose, up axis and names."""

import re
from dataclasses import replace
from itertools import product

import numpy as np
import pytest
from helpers.dancing import angle, axes, centres, heights
from helpers.inputs.bvh_files import (
    LINKS,
    MIRROR,
    Bvh,
    at_frames,
    dance,
    facing_errors,
    link_errors,
)
from helpers.support import SHARED, needs_shared, turn

from nudes_addon import api

CASES, MOCAP = SHARED / "cases/recordings", SHARED / "mocap"
TAKE = dance()
WAVE = np.sin(np.linspace(0, 2 * np.pi, 21))  # by which that dance turns its head and a hand
PLANTING = 5  # degrees by which a leg may be adjusted, to put the figure's own foot on the floor


@pytest.fixture
def played(tmp_path):
    return lambda take: api.read_motion(take.saved(tmp_path / "take.bvh"))


def random_axes(take, seed):
    random = np.random.default_rng(seed)
    lines = random.normal(size=(len(take.names), 3))
    return take.with_axes([turn(e / np.linalg.norm(e), random.uniform(0, 360)) for e in lines])


def assert_is(motion, take, twist=PLANTING):
    assert link_errors(motion, take).max() < PLANTING
    errors = facing_errors(motion, take)
    assert max(errors.values()) < twist, errors


@pytest.mark.parametrize("axis", ["", "x", "y", "z"])
def test_bones_may_lie_along_any_axis_in_the_zero_pose(axis, played):
    assert_is(played(TAKE.along(axis) if axis else TAKE), TAKE)


@pytest.mark.parametrize("seed", range(4))
def test_every_bone_may_have_axes_of_its_own(seed, played):
    # Nothing but the mean of the movement says how a head, or an arm that never bends, is twisted.
    assert_is(played(random_axes(TAKE, seed)), TAKE, twist=12)


def test_a_twist_that_is_held_throughout_is_kept(played):
    take = dance().bend("Head", "y", 50).bend("LeftHand", "x", 50).bend("RightUpLeg", "y", -40)
    for each in (take, take.along("x")):
        assert_is(played(each), take)


def twisted():
    """It holds its head and its left hand far round."""
    return dance().bend("Head", "y", 75 - 50 * WAVE).bend("LeftHand", "x", 85 - 50 * WAVE)


def sitting(take):
    """With a zero pose that has its thighs and its forearms to the front."""
    bends = {"UpLeg": turn("x", 90), "LeftForeArm|LeftHand": turn("y", 70)}
    bends["RightForeArm|RightHand"] = turn("y", -70)
    found = ([each for word, each in bends.items() if re.search(word, n)] for n in take.names)
    return take.with_axes([own[0] if own else np.eye(3) for own in found])


@pytest.mark.parametrize("zero_pose", [lambda take: take.along("x"), sitting])
def test_a_far_twist_is_kept_where_bones_share_their_neighbours_axes(zero_pose, played):
    take = twisted().bend("RightForeArm", "x", -70)
    assert_is(played(zero_pose(take)), take)


def test_a_straight_arm_has_the_mirror_image_of_the_other_ones_hinge(played):
    take = dance().bend("RightArm", "x", 60)
    assert_is(played(take.along("x")), take)


def test_hands_and_a_head_that_are_rolled_on_their_bones_are_not_taken_for_twisted(played):
    rolls = [turn("x", 180 * bool(re.search("Hand|Head", name))) for name in TAKE.names]
    assert_is(played(TAKE.along("x").with_axes(rolls)), TAKE)


@pytest.mark.parametrize(
    ("face", "digits"),
    [
        ({"LeftEye": (3, 8, 8), "RightEye": (-3, 8, 8)}, {"Index": (9, 0, 3), "Mid": (9, 0, 0)}),
        ({"Jaw": (0, 1, 5)}, {"Thumb": (0, 0, 0)}),
    ],
)
@pytest.mark.parametrize("seed", range(2))
def test_the_face_and_the_fingers_show_a_held_twist_on_any_axes(face, digits, seed, played):
    take = twisted().bend("RightHand", "x", -70)
    for name, offset in face.items():
        take = take.with_joint(name, "Head", offset)
    for (side, sign), (name, (x, y, z)) in product((("Left", 1), ("Right", -1)), digits.items()):
        take = take.with_joint(side + name, f"{side}Hand", (sign * x, y, z))
        take = take.with_joint(f"{side}{name}_site", side + name, (sign * 4, 0, 4 * (x == 0)))
    errors = facing_errors(played(random_axes(take, seed)), take)
    assert max(errors[part] for part in ("face", "crown", "lthumb", "rthumb")) < PLANTING, errors


def test_an_opening_t_pose_serves_as_the_zero_pose(played):
    held = dance().only([10] * 10).bend("Head", "y", 50).bend("RightHand", "x", 60)
    pose = Bvh.standing(1)
    take = replace(
        held,
        places=np.concatenate([pose.places, held.places], axis=1),
        turns=np.concatenate([pose.turns, held.turns], axis=1),
    )
    assert_is(played(random_axes(take, 0)), held)


def test_feet_that_are_tipped_out_with_the_legs_in_the_zero_pose_stand_flat(played):
    splay = [
        turn("z", 20 if "Right" in name else -20) if re.search("Leg|Foot|Toe", name) else np.eye(3)
        for name in TAKE.names
    ]
    assert_is(played(TAKE.with_axes(splay)), TAKE)


def test_the_thumbs_show_which_way_the_palms_face_in_the_zero_pose(played):
    take = dance()
    for side, sign in (("Left", 1), ("Right", -1)):
        take = take.with_joint(f"{side}Thumb", f"{side}Hand", (2 * sign, 0, 3))
        take = take.with_joint(f"{side}Thumb_site", f"{side}Thumb", (2 * sign, 0, 3))
    palms_forward = [turn("x", 90 * bool(re.search("Hand|Thumb", name))) for name in take.names]
    assert_is(played(take.with_axes(palms_forward)), take)


@pytest.mark.parametrize("zero_pose_too", [False, True])
@pytest.mark.parametrize(("axis", "degrees"), [("x", 90), ("x", -90), ("x", 180), ("z", 90)])
def test_any_axis_may_be_up(axis, degrees, zero_pose_too, played):
    room = turn(axis, degrees)
    take = TAKE.turned(room)
    assert_is(played(take.with_axes([room.T] * len(take.names)) if zero_pose_too else take), TAKE)


def test_a_take_that_is_measured_from_its_hips_stands(played):
    take = dance()
    take.places[0] = 0
    assert_is(played(take), take)


def lying(heading, roll=0):
    take = Bvh.standing(9).bend("Hips", "y", heading).bend("Hips", "x", -90).bend("Hips", "y", roll)
    take.places[0, :, 1] = 10
    return take.bend("LeftArm", "z", np.linspace(-80, 0, 9))


@pytest.mark.parametrize("up", [0, 90])
@pytest.mark.parametrize(("heading", "roll"), [(0, 0), (90, 0), (180, 0), (180, 180)])
def test_someone_who_lies_throughout_is_left_lying(heading, roll, up, played):
    take, room = lying(heading, roll), turn("x", up)
    motion = played(take.turned(room).with_axes([room.T] * len(take.names)))
    assert_is(motion, take)
    assert heights(motion) == pytest.approx(0, abs=1)


def test_legs_that_are_held_off_the_floor_are_not_planted(played):
    take = lying(0).bend("LeftUpLeg", "x", -40).bend("RightUpLeg", "x", -40)
    assert link_errors(played(take), take).max() < 0.1


def test_a_handstand_is_not_turned_over(played):
    take = (
        Bvh.standing(9).bend("Hips", "z", 180).bend("LeftArm", "z", 90).bend("RightArm", "z", -90)
    )
    take.places[0, :, 1] = 117
    take.bend("LeftUpLeg", "x", np.linspace(0, 40, 9))
    assert link_errors(played(take), take).max() < 0.1


# The collar bone, the arm, the leg and the toes. `?` is the side, and `#` its first letter.
NAMES = {
    "SMPL": "#_Collar #_Shoulder #_Elbow #_Wrist #_Hip #_Knee #_Ankle #_Foot",
    "SMPL in FBX": "m_avg_#_Collar m_avg_#_Shoulder m_avg_#_Elbow m_avg_#_Wrist m_avg_#_Hip "
    "m_avg_#_Knee m_avg_#_Ankle m_avg_#_Foot",
    "Biovision": "?Collar ?Shoulder ?Elbow ?Wrist ?Hip ?Knee ?Ankle ?Toe",
    "Kinect": "Clavicle? Shoulder? Elbow? Wrist? Hip? Knee? Ankle? Foot?",
    "mocopi": "#_shoulder #_up_arm #_low_arm #_hand #_up_leg #_low_leg #_foot #_toes",
    "a thigh called leg": "?Shoulder ?Arm ?ForeArm ?Hand ?Leg ?Shin ?Foot ?ToeBase",
    "a performer's name": "Ann_?Shoulder Ann_?Arm Ann_?ForeArm Ann_?Hand Ann_?UpLeg Ann_?Leg "
    "Ann_?Foot Ann_?ToeBase",
    "no known word": "a# b# c# d# e# f# g# h#",
}


@pytest.mark.parametrize("along", ["", "x"])
@pytest.mark.parametrize("scheme", NAMES)
def test_joints_are_known_by_any_names(scheme, along, played):
    take = dance()
    for side in ("Left", "Right"):  # a collar bone that is longer than the forearm
        for name, length in (("Shoulder", 0), ("Arm", 26)):
            joint = take.names.index(side + name)
            take.offsets[joint, 0] = take.places[joint, :, 0] = length * (
                1 if side == "Left" else -1
            )
    usual = ["Shoulder", "Arm", "ForeArm", "Hand", "UpLeg", "Leg", "Foot", "ToeBase"]
    names = {
        side + old: new.replace("?", side).replace("#", side[0])
        for side in ("Left", "Right")
        for old, new in zip(usual, NAMES[scheme].split(), strict=True)
    }
    renamed = replace(take, names=[names.get(name, name) for name in take.names])
    assert_is(played(renamed.along(along) if along else renamed), take)


def test_a_skeleton_that_is_no_human_is_refused_by_what_it_lacks(script):
    text = (
        "HIERARCHY ROOT a { OFFSET 0 0 0 CHANNELS 1 Xrotation } MOTION Frames: 1 Frame Time: 1\n0"
    )
    with pytest.raises(api.NudesError, match="no bone was found for 'left upper arm'"):
        api.read_motion(script(text, "take.bvh"))


@needs_shared
@pytest.mark.parametrize(
    "name",
    [
        "control.bvh",
        "bones-along-x.bvh",
        "smpl-names.bvh",
        "bom.bvh",
        "brace-same-line.bvh",
        "no-skin.glb",
    ],
)
def test_one_movement_is_read_from_each_kind_of_file(name):
    assert_is(api.read_motion(CASES / name), Bvh.read(CASES / "control.bvh"), twist=0.5)


@needs_shared
@pytest.mark.parametrize("name", ["lying.bvh", "stand-then-lie.bvh"])
def test_the_floor_does_not_tip(name):
    motion, take = api.read_motion(CASES / name), Bvh.read(CASES / name)
    errors = facing_errors(motion, take)
    assert max(errors["pelvis"], errors["crown"]) < 0.5
    assert link_errors(motion, take)[:, [0, -1]].max() < 0.5
    assert centres(motion, "head")[-1, 1] < 300


_JOINTS = {"Arm": "Shoulder", "ForeArm": "Elbow", "Hand": "Wrist"}
_JOINTS |= {"UpLeg": "Hip", "Leg": "Knee", "Foot": "Ankle"}


@needs_shared
@pytest.mark.parametrize("name", ["94_01", "85_04", "55_01"])
def test_real_takes_with_odd_zero_poses_keep_their_limbs(name):
    """Their zero poses have hanging arms, a crouch, and z for up."""
    motion, take = api.read_motion(path := MOCAP / f"cmu/{name}.bvh"), Bvh.read(path)
    links = LINKS
    if name == "94_01":
        links = {
            own: [re.sub("(?<=t)[A-Z].*", lambda part: _JOINTS[part[0]], end) for end in ends]
            for own, ends in LINKS.items()
        }
    take = take.only(slice(len(motion.notices), None))  # a resting pose is left out
    assert link_errors(motion, take, links).mean(axis=1).max() < 3


@needs_shared
def test_a_foot_that_is_held_just_off_the_floor_does_not_bend_the_standing_leg():
    path = MOCAP / "cmu/49_09.bvh"
    assert link_errors(api.read_motion(path), Bvh.read(path)).mean(axis=1).max() < 3


@needs_shared
def test_a_real_take_is_much_the_same_with_no_zero_pose_to_go_by(played):
    take = Bvh.read(MOCAP / "cmu/16_15.bvh").only(slice(0, None, 3))
    motion, (_, turns) = played(random_axes(take, 0)), take.in_the_room()
    for role, bone in (("pelvis", "Hips"), ("shldrs", "Spine1"), ("head", "Head")):
        forward = at_frames(motion, take, axes(motion, role)[..., 2])
        assert angle(forward, turns[bone][..., 2] * MIRROR).mean() < 15
