"""The facts of ballet technique for the legs, on either side, either figure and any tempo."""

import re

import numpy as np
import pytest
from helpers.dancing import angle, axes, flexion, foot_roles, heights, joints, number, tips
from helpers.scorecard import faults

from nudes_addon.geometry.contact import contact
from nudes_addon.geometry.ellipsoids import Ellipsoids

# The working side, the figure and the tempo. Each value of one meets each value of another.
CLASSES = [("r", "woman", 60), ("l", "woman", 140), ("l", "man", 60), ("r", "man", 140)]
STRAIGHT = 10  # Degrees of a knee's flexion, or between a pointed foot and its shin.
ON_FLOOR = 6  # Millimetres.
PLIE = "position demi-plie"


def mirrored(line):
    words = line.split()
    if words[:1] == ["position"]:
        return " ".join(words[:2] if "mirror" in words else [*words, "mirror"])
    if re.match("[lr](foot|knee) (level|front|behind)", line):
        words[2] = str(-float(words[2]))
    twins = {"left": "right", "lfoot": "rfoot", "lknee": "rknee"}
    twins |= {right: left for left, right in twins.items()}
    return " ".join(twins.get(word, word) for word in words)


class Lesson:
    """Dances frames that are written for the right leg, on the side that the class works."""

    def __init__(self, dance, side, figure, tempo):
        self.dance = dance
        self.working = side
        self.standing = "l" if side == "r" else "r"
        self.figure = figure
        self.tempo = tempo

    def __call__(self, first, *frames):
        """A frame that opens with `an:` or the like is on that subbeat."""
        lines = []
        for frame in (f"position arms-second; {first}", *frames):
            rhythm, _, signs = frame.rpartition(": ")
            own = signs.split("; ")
            lines += [f"frame {rhythm}", *(own if self.working == "r" else map(mirrored, own))]
        header = "\n".join([f"tempo {self.tempo}", *lines])
        self.motion = self.dance(header=header, figure=self.figure, fps=40)
        self.beats = self.motion.seconds * self.tempo / 60
        return self.motion

    def on(self, beat):
        return np.abs(self.beats - beat).argmin()


@pytest.fixture(params=CLASSES, ids=lambda each: "-".join(map(str, each)))
def lesson(request, dance):
    return Lesson(dance, *request.param)


def knees(motion):
    return np.array([flexion(motion, f"{side}leg") for side in "lr"])


def sole(motion, side):
    return heights(motion, *foot_roles(motion, side))


def hips(motion):
    return (joints(motion, "lhip") + joints(motion, "rhip"))[:, 1] / 2


def ankles_apart(motion):
    return joints(motion, "rankle") - joints(motion, "lankle")


def pointing(motion, side):
    """The degrees by which a foot falls short of the shin's line."""
    shin = joints(motion, f"{side}ankle") - joints(motion, f"{side}knee")
    return angle(-axes(motion, f"{side}foot")[:, :, 1], shin)


def elevation(motion, side):
    return angle(joints(motion, f"{side}ankle") - joints(motion, f"{side}hip"), (0, -1, 0))


def flight(motion):
    """The first and the last sample in the air."""
    return np.flatnonzero(heights(motion) > 0.5)[[0, -1]]


def turned(motion):
    forward = axes(motion, "pelvis")[:, :, 2]
    return np.abs(np.degrees(np.unwrap(np.arctan2(forward[:, 0], forward[:, 2]))))


def reversals(values, least):
    """How many times the values turn back by more than `least`."""
    count, sense, extreme = 0, 1, values[0]
    for value in values:
        if sense * (value - extreme) > 0:
            extreme = value
        elif sense * (extreme - value) > least:
            count, sense, extreme = count + 1, -sense, value
    return count


def test_a_jump_goes_from_a_plie_through_stretched_legs_into_a_plie(lesson):
    motion = lesson("position first", "", "jump", "")
    first, last = flight(motion)
    side = lesson.working
    bends = flexion(motion, f"{side}leg")
    heels = heights(motion, f"{side}heel")
    for bottom in (bends[:first].argmax(), last + bends[last:].argmax()):
        assert bends[bottom] > 40
        assert heels[bottom] < ON_FLOOR
    top = hips(motion).argmax()
    assert max(knees(motion)[:, top].max(), pointing(motion, side)[top]) < STRAIGHT

    # The toes meet the floor while they still slope, the ball next, and the heel last.
    toe_slopes = 90 - angle(axes(motion, f"{side}toes")[:, :, 1], (0, 1, 0))
    assert toe_slopes[last + 1] > 5
    assert np.argmax(toe_slopes[last:] < 3) < np.argmax(heels[last:] < ON_FLOOR)
    assert faults(motion) == {}


def test_a_bigger_jump_is_prepared_deeper_and_earlier(dance):
    def preparation(tempo):
        motion = dance("position first", "", "", "jump", tempo=tempo, fps=48)
        take_off, landing = flight(motion)
        bends = knees(motion)[0, :take_off]
        seconds = motion.seconds[[np.argmax(bends > 15), take_off, landing]]
        return bends.max(), *np.diff(seconds)

    assert all(np.subtract(preparation(70), preparation(130)) > (8, 0.08, 0.15))


def test_a_grand_jete_springs_from_one_foot_and_splits_at_its_top(lesson):
    motion = lesson(
        "position first",
        "step right",
        "step left 1.2; position fondu",
        "an: rfoot front 0.1 1.75; lfoot behind -0.1 1.7",
        "jump forward 2.5; rfoot level 0 flat; position fondu mirror; lfoot behind -0.15 1.4",
        "",
    )
    first, last = flight(motion)
    split = lesson.on(2.5)
    assert elevation(motion, lesson.working)[first] > 30
    assert sole(motion, lesson.working)[first - 1] > 100
    assert min(elevation(motion, side)[split] for side in "lr") > 75
    assert hips(motion)[split] > hips(motion)[0] + 200
    assert hips(motion)[split] > hips(motion).max() - 25
    assert max(knees(motion)[:, split].max(), pointing(motion, "l")[split]) < STRAIGHT
    assert flexion(motion, f"{lesson.standing}leg")[:first].max() < 85
    assert 45 < flexion(motion, f"{lesson.working}leg")[last:].max() < 85


def test_the_leading_leg_of_a_leap_stretches_with_no_shape_written(lesson):
    landing = "jump forward 2; rfoot level 0 flat; position fondu mirror; lfoot behind -0.15 1"
    motion = lesson("position first", "step left; position fondu", landing, "")
    first, last = flight(motion)
    top = (first + last) // 2
    assert sole(motion, lesson.working)[first - 1] > 1
    assert flexion(motion, f"{lesson.working}leg")[top] < STRAIGHT
    assert pointing(motion, lesson.working)[top] < STRAIGHT


def test_a_pirouette_is_in_retire_on_a_straight_leg_for_most_of_its_turn(lesson):
    up = "lfoot stay demi; position retire; turn right 2"
    down = f"turn right 1; position fifth mirror; {PLIE}"
    motion = lesson(f"position fourth mirror; {PLIE}", up, down)
    is_turning = (turned(motion) > 120) & (turned(motion) < 3 * 360 - 90)
    standing, working = lesson.standing, lesson.working
    assert flexion(motion, f"{standing}leg")[is_turning].max() < STRAIGHT
    assert heights(motion, f"{standing}heel")[is_turning].min() > 80
    below_knee = joints(motion, f"{standing}knee") - tips(motion, working)
    assert np.linalg.norm(below_knee[is_turning], axis=1).max() < 150


def test_the_feet_draw_together_in_a_releve_in_fifth(lesson):
    motion = lesson("position fifth", "position releve", "", "position stand")
    risen = lesson.on(2)
    across, _, ahead = ankles_apart(motion)[risen]
    assert -100 < across < 0
    assert 80 < abs(ahead) < 160
    assert knees(motion)[:, risen].max() < STRAIGHT
    assert turned(motion).max() < 5
    assert tips(motion, "l")[-1] == pytest.approx(tips(motion, "l")[0], abs=0.1)


def test_a_whole_body_position_replaces_the_one_before(lesson):
    motion = lesson(
        "position arabesque-first",
        "position arabesque-penchee",
        "position arabesque-first",
        "position fifth",
    )
    leaning = angle(joints(motion, "throat") - joints(motion, "waist"), (0, 1, 0))
    assert leaning[lesson.on(1)] > 50
    assert leaning[lesson.on(2)] == pytest.approx(leaning[0], abs=4)
    assert leaning[-1] < 4


def test_a_trunk_sign_of_its_own_outlasts_a_whole_body_position(dance):
    motion = dance("position arabesque-first; torso bend 30", "position fifth")
    assert angle(axes(motion, "chest")[-1, :, 1], (0, 1, 0)) == pytest.approx(30, abs=2)


def test_a_grand_plie_keeps_the_heels_down_only_in_second(lesson):
    motion = lesson("position second", "position grand-plie", "")
    assert max(heights(motion, heel).max() for heel in ("lheel", "rheel")) < ON_FLOOR
    assert (hips(motion) - joints(motion, "lknee")[:, 1]).min() > 0
    assert knees(motion)[:, -1].min() > 90
    motion = lesson("position first", PLIE, "position grand-plie")
    assert heights(motion, "lheel")[lesson.on(1)] < ON_FLOOR < 40 < heights(motion, "lheel")[-1]


def test_a_demi_plie_in_fifth_keeps_the_heels_down(lesson):
    motion = lesson("position fifth", PLIE)
    assert max(heights(motion, heel).max() for heel in ("lheel", "rheel")) < ON_FLOOR
    assert knees(motion)[:, -1].min() > 45


def test_each_step_of_a_pas_de_bourree_lands_on_a_straight_knee(lesson):
    motion = lesson(
        "feet coudepied right behind flat; position fondu",
        "feet fifth left demi",
        "an: step left left 0.5 demi",
        "feet fifth right demi",
        "",
    )
    for beat, side in ((1, lesson.working), (1.5, lesson.standing), (2, lesson.working)):
        assert flexion(motion, f"{side}leg")[lesson.on(beat)] < STRAIGHT
        assert sole(motion, side)[lesson.on(beat)] < 1
        assert heights(motion, f"{side}heel")[lesson.on(beat)] > 80


@pytest.mark.parametrize(
    "ending",
    [
        [f"jump; position fifth; {PLIE}"],
        [
            "jump right; rfoot level 0 flat; position fondu mirror; lfoot level -1.1 0.3",
            f"an: position fifth mirror; {PLIE}",
        ],
    ],
    ids=["assemble", "glissade"],
)
def test_a_brushed_leg_stays_out_and_the_legs_open_and_close_once(lesson, ending):
    brush = "an: position fondu; rfoot level 1.2 0.4"
    motion = lesson(f"position fifth mirror; {PLIE}", brush, *ending, "")
    first, _ = flight(motion)
    assert elevation(motion, lesson.working)[lesson.on(0.5) : first].min() > 28
    widths = ankles_apart(motion)[:, 0]
    assert widths.max() > 500
    # An ankle moves out by nearly this much as its own heel rises.
    assert reversals(widths, 80) == 1


def test_the_ankles_pass_close_in_a_changement(lesson):
    motion = lesson(f"position fifth; {PLIE}", f"jump; position fifth mirror; {PLIE}")
    first, last = flight(motion)
    apart = ankles_apart(motion)
    passing = np.abs(apart[:, 2]).argmin()
    assert first < passing < last
    assert np.linalg.norm(apart[passing]) < 200
    assert np.abs(apart[:, 0]).max() < 200
    assert faults(motion) == {}


def test_fifth_can_be_written_in_the_air(lesson):
    motion = lesson(f"position fifth; {PLIE}", "an: feet fifth right 0.3", "jump; position fifth")
    top = lesson.on(0.5)
    across, _, ahead = ankles_apart(motion)[top]
    assert heights(motion)[top] > 0.5
    assert abs(across) < 100
    assert (ahead if lesson.working == "r" else -ahead) > 80


def test_a_tendu_slides_through_the_foot(lesson):
    way = "front" if lesson.figure == "woman" else "side"
    motion = lesson("position first", f"position tendu-{way}", "position first")
    side = lesson.working
    assert sole(motion, side).max() < ON_FLOOR
    assert flexion(motion, f"{side}leg").max() < 12
    # On the way out the heel is well up while the toes still lie nearly flat.
    heel_is_up = np.argmax(heights(motion, f"{side}heel") > 50)
    assert angle(axes(motion, f"{side}toes")[heel_is_up, :, 1], (0, 1, 0)) > 70
    assert pointing(motion, side)[lesson.on(1)] < STRAIGHT


def test_a_foot_goes_to_retire_along_the_other_leg_pointed_and_not_sickled(lesson):
    motion = lesson("position fifth", "position retire", "position fifth mirror")
    side, other = lesson.working, lesson.standing

    def shapes(roles, axis):
        parts = [number(motion, role) for role in roles]
        return Ellipsoids(*(np.expand_dims(each[:, parts], axis) for each in motion.ellipsoids()))

    leg = [f"{other}leg", f"{other}thigh", *foot_roles(motion, other)]
    gaps = contact(shapes(foot_roles(motion, side), 2), shapes(leg, 1)).distance.min(axis=(1, 2))
    # On its way down it needs more room, to pass round the other ankle.
    assert gaps[: lesson.on(1)].max() < 50
    assert gaps.max() < 90
    is_lifted = sole(motion, side) > 300
    assert pointing(motion, side)[is_lifted].max() < 20
    sideways = (axes(motion, f"{side}foot")[:, :, 1] * axes(motion, f"{side}leg")[:, :, 0]).sum(1)
    assert np.degrees(np.arcsin(np.abs(sideways[is_lifted]))).max() < STRAIGHT


def test_a_foot_points_as_it_steps_from_one_position_to_another(lesson):
    motion = lesson("position first", "position second")
    side = max("lr", key=lambda side: sole(motion, side).max())
    assert pointing(motion, side)[lesson.on(0.5)] < 70
