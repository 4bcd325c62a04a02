"""The five kinds of instruction, supports, Effort and Shape. A beat is a second here."""

import numpy as np
import pytest
from helpers.dancing import angle, axes, centres, flexion, heights, joints
from helpers.simulated import beats, danced, dancer, heading, is_down, landings, line, on, way
from helpers.support import searched_gap, shape, warnings
from helpers.travelling import foot_slip, off_balance, sinking


def bar(*lines, start=()):
    return danced("\n".join(["beats 16", "start", *start, "bar 1", *lines]))


def pointing(motion, beat, first="rshldr", second="rwrist"):
    return line(motion, first, second)[on(motion, beat)]


def gap(motion, beat, first, second):
    return searched_gap(*(shape(motion, part, on(motion, beat)) for part in (first, second)))


def palm(motion, beat):
    """The right one faces the thigh, as the figure is declared."""
    return -axes(motion, "rhand")[on(motion, beat), :, 0]


def test_the_papers_walk():
    motion = danced(
        """under-way
        start
          step right place middle
          right arm place low pin forward
        bar 1
          1 step left forward
          2 step right forward
          1 left arm place low pin forward
          2 left arm place low
          1 right arm place low
          2 right arm place low pin forward"""
    )
    # The left heel strikes at 0, in the midst of a stride.
    assert heights(motion, "lheel")[0] < 0.5 < 15 < heights(motion, "ltoes")[0]
    assert joints(motion, "lankle")[0, 2] > joints(motion, "rankle")[0, 2] + 300
    # The right foot leaves at 0.5, and its heel strikes at 1.
    assert beats(motion)[~is_down(motion, "r")][[0, -1]] == pytest.approx([0.5, 1], abs=0.04)
    assert heights(motion, "rheel")[on(motion, 1)] < 0.5 < heights(motion, "rtoes")[on(motion, 1)]
    # It is the centre of gravity that moves, and it ends over the right foot.
    assert (np.diff(motion.centres_of_mass()[: on(motion, 1.5), 2]) > 0).all()
    assert foot_slip(motion) < 5
    assert is_down(motion, "r")[-1] and not is_down(motion, "l")[-1] and off_balance(motion, -1) < 0
    for beat, ahead, hanging in ((1, "l", "r"), (2, "r", "l")):
        assert 0.2 < pointing(motion, beat, f"{ahead}shldr", f"{ahead}wrist")[2] < 0.45
        assert abs(pointing(motion, beat, f"{hanging}shldr", f"{hanging}wrist")[2]) < 0.03


@pytest.mark.parametrize("level", ["low", "middle", "high"])
@pytest.mark.parametrize("direction", ["forward", "right_forward", "right", "right_back", "back"])
def test_an_arm_arrives_at_the_top_of_its_sign_and_stays(direction, level):
    motion = bar(f"1 right arm {direction.replace('_', '-')} {level} for 2")
    assert angle(pointing(motion, 1), way(direction, level)) > 10
    # A shoulder cannot take its arm high behind, and what it falls short by is told.
    is_too_far = (direction, level) == ("back", "high")
    told = [float(each.message.split()[-2]) for each in warnings(motion)]
    assert len(told) == is_too_far
    assert angle(pointing(motion, 2), way(direction, level)) == pytest.approx(sum(told), abs=2)
    assert angle(pointing(motion, 2.6), way(direction, level)) < sum(told) + 3


@pytest.mark.usefixtures("unaccompanied")
def test_it_goes_by_the_shortest_arc():
    motion = bar("1 right arm right for 2", start=["right arm forward"])
    assert np.abs(line(motion, "rshldr", "rwrist")[:, 1]).max() < 0.01


@pytest.mark.parametrize(
    ("words", "expected"),
    [("", (-1, 0, 0)), ("room-axes", (0, 0, 1)), ("body-axes", (-0.71, -0.71, 0))],
)
def test_the_crosses_of_axes(words, expected):
    motion = bar(f"1 right arm forward {words}", start=["front 270", "torso forward high"])
    assert angle(pointing(motion, 1), expected) < 3


@pytest.mark.usefixtures("unaccompanied")
def test_a_movement_goes_straight_from_where_the_hand_is():
    motion = bar("1 right hand moves up by 0.2 for 2", start=["right arm forward bent 3"])
    path = joints(motion, "rwrist") - joints(motion, "rshldr")
    assert path[-1] - path[0] == pytest.approx((0, 200, 0), abs=1)
    assert np.ptp(path[:, ::2], axis=0).max() < 1


@pytest.mark.parametrize("degree", [1, 2, 3, 4])
@pytest.mark.usefixtures("unaccompanied")
def test_a_contraction_keeps_the_end_on_its_line(degree):
    motion = bar(f"1 right arm right bent {degree}")
    assert flexion(motion, "rarm")[-1] == pytest.approx(30 * degree, abs=1)
    assert angle(pointing(motion, 1), way("right")) < 1


def test_segments_point_on_their_own_and_are_carried():
    motion = bar("1 right elbow right", "1 right wrist up", "2 right upper-arm forward")
    assert angle(pointing(motion, 1, "rshldr", "relbow"), way("right")) < 1
    assert angle(pointing(motion, 2, "rshldr", "relbow"), way("forward")) < 1
    assert flexion(motion, "rarm")[[on(motion, 1), -1]] == pytest.approx(90, abs=1)
    assert angle(pointing(motion, 1, "relbow", "rwrist"), (0, 1, 0)) < 1


@pytest.mark.parametrize(("sign", "expected"), [("held", "low"), ("fixed", "middle")])
def test_a_tilt_carries_an_arm_unless_it_is_held_in_space(sign, expected):
    motion = bar(f"1 right arm {sign}", "1 torso forward high", start=["right arm forward"])
    assert angle(pointing(motion, 1), way("forward", expected)) < 2
    assert angle(pointing(motion, 1, "waist", "spine"), way("forward", "high")) < 8
    assert off_balance(motion, -1) < 0


def test_several_instructions_move_one_limb_at_once():
    motion = bar(
        "1 right arm right for 4", "2 right arm bent 3 for 2", "1 right hand twists left 40 for 3"
    )
    assert angle(pointing(motion, 4), way("right")) < 1
    assert 30 < angle(pointing(motion, 2), way("right")) < 60
    assert flexion(motion, "rarm")[on(motion, 3)] == pytest.approx(90, abs=1)


@pytest.mark.parametrize(("verb", "is_uniform"), [("twists", False), ("rotates", True)])
def test_a_twist_leaves_the_base_behind_and_a_rotation_does_not(verb, is_uniform):
    motion = bar(f"1 right arm {verb} right 80", start=["right arm forward stretched"])
    upper, hand = (angle(*axes(motion, part)[[0, -1], :, 0]) for part in ("ruarm", "rhand"))
    assert hand == pytest.approx(80, abs=1)
    assert (upper > 79) == is_uniform and upper > 20


@pytest.mark.parametrize("words", ["up", "down", "left", "forward"])
def test_the_palm_faces(words):
    expected = {"up": (0, 1, 0), "down": (0, -1, 0)}.get(words) or way(words)
    motion = bar("1 right arm forward", f"1 right palm {words}")
    assert angle(palm(motion, 1), expected) < (12 if words == "forward" else 2)


def test_the_face_looks_and_the_head_tilts():
    motion = bar("1 face right-forward low", "2 head left high")
    assert angle(axes(motion, "head")[on(motion, 1), :, 2], way("right_forward", "low")) < 2
    assert angle(axes(motion, "head")[on(motion, 2), :, 1], way("left", "high")) < 4


def test_a_shape_passes_through_its_directions():
    motion = bar("1 right arm traces forward then up then right for 3")
    for beat, expected in ((1, way("forward")), (2, (0, 1, 0)), (3, way("right"))):
        assert angle(pointing(motion, beat), expected) < 4


@pytest.mark.usefixtures("unaccompanied")
def test_a_drawn_shape_is_measured_from_the_hand():
    motion = bar(
        "1 right hand draws up then right then down then left by 0.15 for 4",
        start=["right arm forward bent 3"],
    )
    path = joints(motion, "rwrist") - joints(motion, "rshldr")
    corners = path[[on(motion, beat) for beat in (1, 2, 3, 4)]] - path[0]
    assert corners == pytest.approx(
        np.array([(0, 1, 0), (1, 1, 0), (1, 0, 0), (0, 0, 0)]) * 150, abs=2
    )


@pytest.mark.parametrize(
    ("words", "part"),
    [
        ("head", "head"),
        ("left shoulder", "shldrs"),
        ("right hip", "pelvis"),
        ("left hand", "lhand"),
    ],
)
def test_a_touch_is_made_on_its_beat(words, part):
    motion = bar(f"3 right hand touches {words}", "4 hold left")
    assert abs(gap(motion, 2, "rhand", part)) < 3 < gap(motion, 1.7, "rhand", part)
    assert not warnings(motion)


def test_how_long_a_contact_lasts():
    gaps = {}
    for word in ("passing", "", "held"):
        motion = bar(
            f"2 right hand touches head {word}",
            "4 right arm right",
            "6 right hand releases",
            "8 hold left",
        )
        gaps[word] = [abs(gap(motion, beat, "rhand", "head")) < 4 for beat in (1, 2.5, 4.5, 6.5)]
    assert gaps == {
        "passing": [True, False, False, False],
        "": [True, True, False, False],
        "held": [True, True, True, False],
    }


def test_near_stops_short_and_a_relation_only_points():
    assert 30 < gap(bar("2 right hand nears head"), 1, "rhand", "head") < 90
    motion = danced(
        "dancer A\nat 0 0\nbar 1\n2 right arm addresses head of B\n"
        "dancer B\nat 2 2\nbar 1\n1 hold left"
    )
    toward = centres(motion, "head.2")[-1] - joints(motion, "rshldr")[-1]
    assert angle(line(motion, "rshldr", "rwrist")[-1], toward) < 1
    assert centres(motion, "pelvis.2")[-1, ::2] == pytest.approx((2000, 2000), abs=150)


def test_a_partner_who_is_borne_leaves_the_floor():
    motion = danced(
        """dancer A\nfigure man\nat 0 -0.5\nbar 1\n2 both hands bears both waist of B for 2
        dancer B\nat 0 0\nbar 1\n4 step both place"""
    )
    assert heights(dancer(motion, 1))[on(motion, 2)] > 300
    assert abs(gap(motion, 2, "rhand", "stomach.2")) < 10


@pytest.mark.parametrize(
    "direction", ["forward", "right", "right_back", "back", "left", "left_forward"]
)
def test_a_step_takes_the_weight_that_way(direction):
    motion = bar(f"2 step right {direction.replace('_', '-')}")
    assert landings(motion) == [(pytest.approx(1, abs=0.03), "R")]
    travel = np.diff(centres(motion, "pelvis")[[0, -1]], axis=0)[0] * (1, 0, 1)
    assert travel @ way(direction) > 200
    assert foot_slip(motion) < 5 and sinking(motion) < 1 and off_balance(motion, -1) < 0
    assert not is_down(motion, "l")[-1]


def test_levels_sizes_and_holds():
    motion = bar(
        "1 step both place low", "3 step both place high", "5 step right forward", "5 hold left"
    )
    assert flexion(motion, "lleg")[on(motion, 1.5)] > 45
    assert heights(motion, "lheel", "rheel")[on(motion, 3.5)] > 60
    assert is_down(motion, "l").all()
    ends = [
        centres(bar(f"2 step right forward {size}"), "rfoot")[-1, 2]
        for size in ("short", "", "long")
    ]
    assert ends[0] + 80 < ends[1] < ends[2] - 80


@pytest.mark.parametrize(("after", "sides"), [("right", "R"), ("left", "L"), ("both", "LR")])
def test_a_hop_a_leap_and_a_jump(after, sides):
    motion = bar("1 step right place", "2 jump for 0.4", f"2.4 step {after} forward")
    flight = heights(motion) > 1
    assert beats(motion)[flight][[0, -1]] == pytest.approx([1, 1.4], abs=0.05)
    assert "".join(side for _, side in landings(motion)) == sides
    rise = motion.centres_of_mass()[flight, 1]
    assert np.polyfit(beats(motion)[flight], rise, 2)[0] == pytest.approx(-9810 / 2, rel=0.08)


@pytest.mark.parametrize(
    ("words", "degrees"),
    [("right 90 on right", 90), ("left 720 on left", -720), ("right 180", 180)],
)
def test_a_turn(words, degrees):
    motion = bar(f"2 turn {words} for 2")
    assert heading(motion)[[on(motion, 0.8), -1]] == pytest.approx([0, degrees], abs=2)
    assert np.ptp(centres(motion, "pelvis")[:, ::2], axis=0).max() < 300


def test_a_turn_in_the_air():
    motion = bar("2 jump for 0.45", "2 turn right 360 for 0.45", "2.45 step both place")
    assert heights(motion)[on(motion, 1.22)] > 150 and 120 < heading(motion)[on(motion, 1.22)] < 240


def test_a_curved_path_comes_round():
    steps = [f"{beat} step {('left', 'right')[beat % 2]} forward" for beat in range(1, 13)]
    motion = bar("1 curve right 360 for 12", *steps)
    path = centres(motion, "pelvis")
    assert np.ptp(path[:, 0]) > 1300 and np.linalg.norm((path[-1] - path[0])[::2]) < 450
    assert foot_slip(motion) < 5


@pytest.mark.parametrize(
    ("words", "travel"), [("somersault forward", "forward"), ("cartwheel left", "left")]
)
def test_the_body_goes_over(words, travel):
    motion = bar(f"2 {words} for 2")
    assert axes(motion, "pelvis")[on(motion, 2), 1, 1] < -0.95 and sinking(motion) < 0.01
    assert angle(np.diff(centres(motion, "pelvis")[[0, -1]], axis=0)[0], way(travel)) < 3


def test_knees_hips_and_hands_bear_weight():
    kneeling = bar("1 step both knees place high for 2", "3 step both hands forward for 2")
    assert (
        heights(kneeling, "lleg", "lthigh")[on(kneeling, 2)] < 3
        and heights(kneeling, "rhand")[-1] < 3
    )
    sitting = bar("1 step hips back for 2", "5 step both place for 2")
    assert (
        heights(sitting, "pelvis", "lthigh")[on(sitting, 3)]
        < 3
        < 700
        < heights(sitting, "pelvis")[-1]
    )


@pytest.mark.parametrize(
    ("contact", "part"), [("toe", "rtoes"), ("heel", "rheel"), ("sole", "rheel")]
)
def test_a_gesture_touches_the_floor_without_weight(contact, part):
    motion = bar(f"1 right leg forward low on {contact} for 2", "4 hold left")
    assert -1 < heights(motion, part)[-1] < 8
    assert abs(motion.centres_of_mass()[-1, 0] - centres(motion, "lfoot")[-1, 0]) < 25
    assert joints(motion, "rankle")[-1, 2] > joints(motion, "lankle")[-1, 2] + 150


def test_both_shoulders_rise_and_the_joints_stay_whole():
    motion = bar("1 both shoulders up")
    assert np.diff(centres(motion, "ruarm")[[0, -1], 1])[0] > 25
    for number, joint in enumerate(motion.joints):
        ends = [
            motion.centres[-1, part]
            + motion.orientations[-1, part] @ motion.offsets[-1, number, end]
            for end, part in enumerate(joint.parts)
        ]
        assert ends[0] == pytest.approx(ends[1], abs=1e-6)


PHRASE = ("1 right arm forward for 2", "3 right arm up for 2", "5 right arm right for 2")


@pytest.mark.parametrize("word", "light strong sustained sudden free bound indirect direct".split())  # noqa: SIM905
@pytest.mark.usefixtures("unaccompanied")
def test_effort_changes_the_way_and_not_the_positions(word):
    plain, motion = bar(*PHRASE), bar(f"1 effort {word} for 6", *PHRASE)
    apart = np.linalg.norm(joints(motion, "rwrist") - joints(plain, "rwrist"), axis=1)
    assert apart[[on(motion, beat) for beat in (0, 2, 4, 6)]].max() < 3
    assert apart.max() > 20


def test_what_each_effort_does():
    def speeds(word):
        motion = bar(f"1 effort {word} for 6", *PHRASE)
        steps = np.linalg.norm(np.diff(joints(motion, "rwrist"), axis=0), axis=1)
        return motion, steps / np.diff(beats(motion))

    (motion, sudden), (_, sustained) = speeds("sudden"), speeds("sustained")
    assert sudden.max() > 2 * sustained.max()
    assert (
        speeds("light")[1][on(motion, 4) :].argmax() < speeds("strong")[1][on(motion, 4) :].argmax()
    )
    assert speeds("bound")[1][on(motion, 2)] < 20 < 200 < speeds("free")[1][on(motion, 2)]
    lengths = [(speeds(word)[1] * np.diff(beats(motion))).sum() for word in ("direct", "indirect")]
    assert lengths[0] < 0.95 * lengths[1]


@pytest.mark.parametrize(
    ("pair", "measure"),
    [
        (("rising", "sinking"), lambda m: centres(m, "nose")[:, 1]),
        (("advancing", "retreating"), lambda m: (centres(m, "chest") - centres(m, "pelvis"))[:, 2]),
        (("widening", "narrowing"), lambda m: (joints(m, "rshldr") - joints(m, "lshldr"))[:, 0]),
    ],
)
@pytest.mark.usefixtures("unaccompanied")
def test_shape_colours_the_trunk(pair, measure):
    for word, sign in zip(pair, (1, -1), strict=True):
        motion = bar(f"1 shape {word} for 2", "4 hold left")
        assert sign * (measure(motion)[on(motion, 2)] - measure(motion)[0]) > 12
        assert measure(motion)[-1] == pytest.approx(measure(motion)[0], abs=0.5)


def test_an_arm_that_crosses_goes_round_the_chest():
    motion = bar("1 right arm left")
    assert min(gap(motion, 1, "rlarm", part) for part in ("chest", "lbust", "shldrs")) > -5
    assert pointing(motion, 1)[0] < -0.6


def test_what_a_body_cannot_do_is_told():
    told = [
        each.message
        for each in warnings(
            bar("1 head twists right 105", "2 step left forward", "4 left leg forward")
        )
    ]
    assert told == [
        "the head cannot twist so far, by 25 degrees",
        "the right foot is put down, since the other must be free",
    ]


def test_a_handstand_goes_up_from_the_hands_and_comes_down():
    motion = bar("2 step both hands place", "2 both legs up for 2", "6 step both place for 2")
    assert heights(motion).max() < 1
    assert heights(motion, "lfoot", "rfoot")[on(motion, 4.5)] > 1400
    assert heights(motion, "head")[-1] > 1400


def test_one_who_sits_lifts_both_legs_turns_and_gets_up():
    motion = bar(
        *("1 step hips back", "3 both legs forward", "3 both arms up", "5 turn right 1/2"),
        "7 step both place for 2",
    )
    seated = slice(on(motion, 1.5), on(motion, 6))
    assert heights(motion, "pelvis", "lthigh", "rthigh")[seated].max() < 5
    assert angle(pointing(motion, 4), (0, 1, 0)) < 3
    for side in "lr":
        assert angle(pointing(motion, 5.5, f"{side}hip", f"{side}ankle"), way("back")) < 10
    assert heights(motion).max() < 5 and not warnings(motion)


def test_from_one_knee_to_both():
    motion = bar("2 step right knee place high", "4 step both knees place high")
    assert np.linalg.norm((joints(motion, "lknee") - joints(motion, "rknee"))[-1]) < 300
    assert heights(motion, "pelvis")[-1] > 330


def test_a_foot_is_lifted_to_make_its_contact():
    motion = bar("2 left foot touches right knee for 2")
    assert (
        abs(gap(motion, 2, "lfoot", "rleg")) < 5 and heights(motion, "lfoot")[on(motion, 2)] > 150
    )


def test_a_straddle_jump_leaves_from_both_feet():
    motion = bar("2 jump", "2 both legs side", "3 step both place low")
    assert (is_down(motion, "l") == is_down(motion, "r")).all()


@pytest.mark.parametrize("sign", ["right arm across", "right hand touches left shoulder"])
def test_an_arm_crosses_before_the_chest(sign):
    motion = bar(f"2 {sign}")
    upper = (joints(motion, "relbow") - joints(motion, "rshldr"))[-1]
    assert upper @ axes(motion, "shldrs")[-1, :, 2] > 100


def test_normal_undoes_a_rotation():
    assert heading(bar("1 torso rotates left 40", "3 torso normal"))[-1] == pytest.approx(0, abs=1)


def test_partners_who_take_hands_keep_their_steps():
    steps = "bar 1\n2 step left forward\n3 step right forward\n"
    motion = danced(f"dancer\n{steps}2 right hand grasps left hand of 2 held\ndancer\n{steps}")
    assert np.diff(centres(motion, "lfoot")[[0, on(motion, 1.2)], 2]) > 300
    assert gap(motion, 3, "ruarm", "luarm.2") > 0
