"""Floor work: its positions, the ways between them, and going over."""

import numpy as np
import pytest
from helpers.dancing import angle, axes, centres, heights, joints
from helpers.floor import CARTWHEELS, on_floor, tumble_figures
from helpers.scorecard import faults
from helpers.simulated import danced, leg_length, on
from helpers.support import EXAMPLES, SHARED, needs_shared, warnings
from helpers.travelling import off_balance

from nudes_addon import api
from nudes_addon.notation.formats import format_of
from nudes_addon.notation.stage.settings import Settings

# Some of what touches the floor in each position, and some of what must not.
TOUCHING = {
    "kneel": ({"thigh"}, {"hand", "pelvis"}),
    "kneel-low": ({"thigh"}, {"hand", "pelvis"}),
    "all-fours": ({"thigh", "hand"}, {"larm", "chest"}),
    "knees-elbows": ({"thigh", "larm"}, {"chest"}),
    "plank": ({"hand", "toes"}, {"thigh", "chest", "head"}),
    "handstand": ({"hand"}, {"toes", "head", "larm"}),
    "sit": ({"pelvis", "foot"}, {"chest"}),
    "bridge": ({"hand", "foot"}, {"pelvis", "chest", "head"}),
    "back": ({"pelvis", "chest"}, set()),
    "side left": ({"pelvis", "uarm"}, set()),
    "front": ({"pelvis", "toes"}, {"heel"}),
    "shoulder-stand": ({"shldrs"}, {"pelvis", "toes"}),
}


def performed(name, text, **options):
    return format_of(EXAMPLES / name).perform(text, name, Settings(**options))


@pytest.mark.parametrize("position", TOUCHING)
def test_a_position_is_borne_by_its_own_parts_and_is_balanced(position):
    motion = danced(f"start\nfloor {position}\nbar 1\n1 comment")
    down, clear = TOUCHING[position]
    assert down <= on_floor(motion) and not clear & on_floor(motion)
    assert off_balance(motion, -1) < 0
    assert faults(motion) == {} and not warnings(motion)


@pytest.mark.parametrize(
    ("first", "second"), [("stand", "front"), ("back", "stand"), ("sit", "plank")]
)
def test_the_hands_help_on_the_way_between_positions(first, second):
    motion = danced(f"start\nfloor {first}\nbar 1\n1 floor {second} for 3")
    assert faults(motion) == {} and not warnings(motion)
    passing = slice(on(motion, 0.5), on(motion, 2.5))
    assert heights(motion, "lhand", "rhand")[passing].min() < 2
    assert off_balance(motion, -1) < 0


def test_a_turn_while_lying_is_a_log_roll():
    motion = danced("start\nfloor back\nbar 1\n1 turn right 180 for 2")
    chest = axes(motion, "chest")
    assert chest[0, 1, 2] > 0.9 and chest[-1, 1, 2] < -0.9
    assert angle(chest[:, :, 1], chest[0, :, 1]).max() < 20
    travel = np.linalg.norm((centres(motion, "pelvis")[-1] - centres(motion, "pelvis")[0])[::2])
    _, _, depth = sizes = motion.figure.semi_axes[motion.parts.index("pelvis")]
    assert np.pi * depth < travel < 1.3 * np.pi * sizes.max()


def test_a_fall_gathers_speed_and_a_slide_goes_as_far_as_it_says():
    motion = danced("bar 1\n1 floor fall back for 1.5\n3 floor slide back 0.6 for 2")
    hips = centres(motion, "pelvis")
    assert axes(motion, "chest")[on(motion, 1.6), 1, 2] > 0.9
    assert (hips[-1] - hips[on(motion, 2)])[2] == pytest.approx(-600, abs=20)


def test_in_a_crawl_each_hand_stays_where_it_is_put():
    motion = danced("start\nfloor all-fours\nbar 1\n1 floor crawl forward 3 for 2")
    assert faults(motion) == {}
    hips = centres(motion, "pelvis")
    assert (hips[-1] - hips[0])[2] > 0.4 * leg_length(motion)
    assert heights(motion, "lhand").max() > 20 and heights(motion, "lhand", "rhand").max() < 2


@pytest.fixture(scope="module")
def cartwheel():
    return danced("bar 1\n1 cartwheel right for 3.2")


def test_a_cartwheel_goes_over_planted_hands(cartwheel):
    assert faults(cartwheel) == {}
    top = axes(cartwheel, "chest")[:, 1, 1].argmin()
    assert on_floor(cartwheel, top) <= {"hand", "thumb"}
    for side in "lr":
        wrists = joints(cartwheel, f"{side}wrist")[heights(cartwheel, f"{side}hand") < 1]
        assert len(wrists) > 10 and np.ptp(wrists[3:-3, ::2], axis=0).max() < 15


@needs_shared
def test_a_cartwheel_is_within_a_fifth_of_a_recorded_one(cartwheel):
    recorded = tumble_figures(api.read_motion(SHARED / "mocap/cmu" / CARTWHEELS[0]))
    assert tumble_figures(cartwheel) == pytest.approx(recorded, rel=0.2)


@needs_shared
@pytest.mark.parametrize("name", ["floor.laban", "plank.laban", "kneel.laban"])
def test_labans_own_signs_for_the_floor_are_danced_truly(name):
    motion = api.read_motion(SHARED / "cases/scores" / name)
    assert faults(motion) == {} and heights(motion).min() > -2


def test_each_notation_sits_down_alike():
    motions = [
        danced("style ballet\nbar 1\n1 floor sit for 4"),
        performed("a.ben", "benesh 1\ntempo 60\nframe\nhold 3\nframe\nfloor sit for 4"),
        performed("a.ballet", "tempo 60\nStart: first\n1-4 sit"),
    ]
    for motion in motions:
        assert "pelvis" in on_floor(motion) and faults(motion) == {}
    assert np.ptp([joints(motion, "lknee")[-1, 1] for motion in motions]) < 10


def test_a_ballet_step_gets_up_from_the_floor_first():
    motion = performed("a.ballet", "Start: kneel\ntendu side")
    assert "thigh" in on_floor(motion, 0) and centres(motion, "pelvis")[-1, 1] > 900
    assert not warnings(motion)


@pytest.mark.parametrize(
    ("signs", "reason"),
    [
        ("start\nfloor plank\nbar 1\n1 floor handstand for 0.2", "needs more time"),
        ("start\nfloor handstand\nbar 1\n1 both arms side", "bears the weight"),
    ],
)
def test_what_cannot_be_done_on_the_floor_is_told_with_its_line(signs, reason):
    (notice,) = warnings(danced(signs))
    assert notice.line == 6 and reason in notice.message


def test_an_edit_on_the_floor_gives_what_a_fresh_dance_does():
    text = "bar 1\n1 floor kneel for 2\n4 right arm {}\nbar 2\n3 floor stand for 2"
    before = danced(text.format("up"))
    again = danced(text.format("forward"), rehearsal=before.rehearsal)
    assert np.abs(again.centres - danced(text.format("forward")).centres).max() < 10


@pytest.mark.parametrize(("signs", "is_down"), [("", True), ("step right forward", False)])
def test_an_excerpt_opens_on_the_floor_unless_a_step_has_got_up(signs, is_down):
    text = f"benesh 1\nframe\nfloor kneel\nframe\n{signs}\nhold 2"
    assert ("thigh" in on_floor(performed("a.ben", text, first=2), 0)) == is_down


def test_one_who_has_rolled_over_stands_up_on_uncrossed_legs():
    motion = danced("start\nfloor front\nbar 1\n1 floor roll right 1/2\n2 floor stand for 3")
    right = axes(motion, "pelvis")[-1, :, 0]
    assert (joints(motion, "rankle") - joints(motion, "lankle"))[-1] @ right > 60


def test_a_pose_has_its_hips_and_its_travel_and_rests_on_what_is_lowest():
    signs = "1 floor pose bend 90 forward 0.3\n2 floor pose turn 90 bend 180 left 0.5\n"
    motion = danced(
        f"bar 1\n1 both arms up\n{signs}3 comment\n4 floor pose turn 90 bend 180 up 0.2"
    )
    upside_down = on(motion, 2.5)
    assert angle(axes(motion, "pelvis")[upside_down, :, 1], np.array([0, -1, 0])) < 8
    assert on_floor(motion, upside_down) <= {"hand", "thumb"} and on_floor(motion, upside_down)
    travel = np.diff(centres(motion, "pelvis")[[on(motion, 1), upside_down]], axis=0)[0]
    assert travel[[0, 2]] == pytest.approx([-500, 0], abs=20)
    assert motion.ellipsoids().lowest()[-1].min() == pytest.approx(200, abs=15)


def test_a_dancer_gets_up_from_a_pose_to_face_as_the_hips_were_turned():
    motion = danced("start\nfloor pose bend -90\nbar 1\n1 floor pose turn 90 for 2\n3 floor stand")
    assert axes(motion, "chest")[0, 1, 2] > 0.9
    assert angle(axes(motion, "pelvis")[-1, :, 2], np.array([1, 0, 0])) < 5
    assert off_balance(motion, -1) < 0 and not warnings(motion)


def test_poses_and_named_positions_can_follow_each_other():
    signs = "1 floor sit for 2\n3 floor pose bend -80\n4 floor roll left 1/2"
    motion = danced(f"bar 1\n{signs} for 3\nbar 2\n4 comment")
    assert axes(motion, "chest")[-1, 1, 2] < -0.9
    assert motion.ellipsoids().lowest().min() > -10
