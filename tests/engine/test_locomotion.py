"""The footstep engine and the gaits, on bodies of several sizes."""

from dataclasses import replace
from functools import cache

import numpy as np
import pytest
from helpers.dancing import centres, flexion, foot_roles, heights, joints, tips
from helpers.footwork import PHRASES, danced, performed
from helpers.support import needs_shared
from helpers.travelling import (
    bottoms,
    foot_slip,
    knee_snap,
    off_balance,
    past_limits,
    recorded_cycle,
    sinking,
    walked_cycle,
)

from nudes_addon import api
from nudes_addon.body.proportions import Proportions, instance_of
from nudes_addon.engine.walk.gaits import GAITS, footsteps, speeds_of
from nudes_addon.engine.walk.lower import walk
from nudes_addon.engine.walk.paths import Path
from nudes_addon.geometry.contact import contact
from nudes_addon.geometry.ellipsoids import Ellipsoids
from nudes_addon.motion.poses.dancer import Dancer
from nudes_addon.motion.poses.posture import Posture
from nudes_addon.notation.stage.figures import read_figure

BODIES = [("woman", 1400), ("woman", 1680), ("man", 2100)]


@cache
def dancer_of(figure="woman", height=1680):
    rest = read_figure(figure).rest
    scale = height / rest.stature()
    return Dancer.of(instance_of(rest, Proportions(height=scale, width=scale, depth=scale)))


@cache
def phrase(name, *body):
    return performed(dancer_of(*body), name)


def walked(style="WALK", body=(), points=((0, 0, 0), (0, 0, 7000)), speed=None, ground=None):
    dancer, gait = dancer_of(*body), GAITS[style]
    path = Path.through(np.array(points, dtype=float), 0.0)
    steps = footsteps(dancer, gait, path, speed or speeds_of(dancer, gait)[1], ground)
    made = walk(dancer, gait, steps, 24, ground)
    return made.posture.motion(made.times)


def assert_sound(motion, ground=None):
    assert foot_slip(motion, ground) < 5
    assert sinking(motion, ground) < 2
    assert past_limits(motion) == {}
    assert knee_snap(motion, motion.frames) < 60


def legs_gap(motion):
    left, right = (
        [motion.parts.index(role) for role in (f"{side}leg", *foot_roles(motion, side))]
        for side in "lr"
    )
    first = Ellipsoids(*(each[::4, left, None] for each in motion.ellipsoids()))
    return contact(
        first, Ellipsoids(*(e[::4, None, right] for e in motion.ellipsoids()))
    ).distance.min()


@pytest.mark.parametrize("body", BODIES)
@pytest.mark.parametrize("name", PHRASES)
def test_a_phrase_keeps_to_the_floor_and_its_limits_and_ends_in_balance(name, body):
    motion = phrase(name, *body)
    assert_sound(motion)
    assert off_balance(motion, -1) < 0
    assert np.abs(np.diff(motion.centres[-2:], axis=0)).max() < 1


def test_the_weight_shifts_before_a_foot_lifts():
    motion = phrase("onto one foot")
    before = np.searchsorted(motion.frames, 0.8)
    assert heights(motion, "rtoes")[before] < 0.1
    assert motion.centres_of_mass()[before, 0] < 0.4 * joints(motion, "lankle")[0, 0]


def test_a_step_goes_from_heel_to_toe():
    motion = phrase("onto one foot")
    lands, leaves = np.searchsorted(motion.frames, (1.4, 1.7))
    assert heights(motion, "rheel")[lands] < 0.1 < 20 < heights(motion, "rtoes")[lands]
    assert heights(motion, "ltoes")[leaves] < 1 < 40 < heights(motion, "lheel")[leaves]
    assert (
        heights(motion, *foot_roles(motion, "r"))[
            (motion.frames > 0.9) & (motion.frames < 1.3)
        ].min()
        > 5
    )


@pytest.mark.parametrize("name", ["crossing", "side and back", "pivot"])
def test_the_free_foot_goes_round_the_other_leg(name):
    motion = danced(dancer_of(), name)
    assert legs_gap(motion) > -6
    assert_sound(motion)


def test_a_pivot_is_on_the_ball_of_the_foot():
    motion = phrase("pivot")
    toes = centres(motion, "rtoes")[:, ::2]
    assert np.ptp(toes, axis=0).max() < 15 < 200 < np.ptp(centres(motion, "rheel")[:, 2])
    assert heights(motion, "rheel")[np.searchsorted(motion.frames, 1.35)] > 10
    assert (tips(motion, "r") - joints(motion, "rankle"))[-1, 2] < -150


def test_a_jump_bends_flies_on_a_parabola_and_lands():
    motion = phrase("jump")
    times, centre, knee = motion.frames, motion.centres_of_mass(), flexion(motion, "lleg")
    flying = (times > 1.0) & (times < 1.45)
    (half_gravity, _, _), (misfit,), *_ = np.polyfit(times[flying], centre[flying, 1], 2, full=True)
    assert 2 * half_gravity == pytest.approx(-9810, rel=0.02)
    assert (misfit / flying.sum()) ** 0.5 < 2
    assert heights(motion)[flying].min() > 0
    assert knee[times < 1].max() > 50 < knee[times > 1.45].max()
    assert np.abs(np.diff(np.diff(centre[:, 1]) / np.diff(times))).max() < 800


@pytest.mark.parametrize("body", BODIES)
@pytest.mark.parametrize("style", GAITS)
def test_a_gait_goes_its_distance_from_standing_to_standing(style, body):
    motion = walked(style, body)
    assert_sound(motion)
    assert centres(motion, "pelvis")[-1] - centres(motion, "pelvis")[0] == pytest.approx(
        (0, 0, 7000), abs=20
    )
    assert max(off_balance(motion, 0), off_balance(motion, -1)) < 0
    assert legs_gap(motion) > -2
    assert (heights(motion).max() > 10) == (style == "RUN")


@pytest.mark.parametrize("style", GAITS)
@pytest.mark.parametrize("end", [0, 2])
def test_the_slowest_and_the_fastest(style, end):
    speed = speeds_of(dancer_of(), GAITS[style])[end]
    assert_sound(walked(style, points=[(0, 0, 0), (0, 0, 8 * speed)], speed=speed))


@needs_shared
@pytest.mark.parametrize("body", [*BODIES, ("man", 1800)])
@pytest.mark.parametrize(("side", "recorded"), [("l", "Left"), ("r", "Right")])
def test_hips_and_knees_move_as_a_persons_do(body, side, recorded):
    motion = walked(body=body)
    for ours, theirs in zip(
        walked_cycle(motion, motion.frames, side), recorded_cycle(recorded), strict=True
    ):
        assert np.corrcoef(ours, theirs)[0, 1] >= 0.9


def stride_and_cadence(motion):
    ankle = joints(motion, "lankle")[:, 2]
    still = np.diff(ankle) / np.diff(motion.frames) < 400
    lifts = np.flatnonzero(still[:-1] & ~still[1:])[2:-2]
    return np.diff(ankle[lifts]).mean(), 120 / np.diff(motion.frames[lifts]).mean()


def test_stride_and_cadence_follow_speed_and_leg_length():
    far = [(0, 0, 0), (0, 0, 14000)]
    slow, usual, tall = (
        stride_and_cadence(walked(body=body, points=far, speed=speed))
        for body, speed in (((), 800), ((), 1300), (("woman", 2100), 1300))
    )
    # People at 1.3 m/s take 105 to 125 steps a minute.
    assert 105 < usual[1] < 125
    assert usual[0] * usual[1] / 120 == pytest.approx(1300, rel=0.03)
    assert slow[0] < usual[0] < tall[0]
    assert slow[1] < usual[1] > tall[1]


def test_the_arms_swing_against_the_legs_and_the_pelvis_sways():
    motion = walked()
    middle = (motion.frames > 2) & (motion.frames < 5)
    pelvis = centres(motion, "pelvis")[middle]
    hand, foot = (centres(motion, role)[middle, 2] - pelvis[:, 2] for role in ("lhand", "rfoot"))
    assert np.corrcoef(hand, foot)[0, 1] > 0.8
    assert 250 < np.ptp(hand) < 500
    assert 25 < np.ptp(pelvis[:, 0]) < 70
    assert 25 < np.ptp(pelvis[:, 1]) < 55


def test_the_styles_are_what_they_are_called():
    plain, tiptoe, march, sneak = map(walked, ("WALK", "TIPTOE", "MARCH", "SNEAK"))
    assert heights(tiptoe, "lheel", "rheel").min() > 60
    assert (joints(march, "lknee")[:, 1].max()) > joints(plain, "lknee")[:, 1].max() + 200
    assert centres(sneak, "head")[:, 1].max() < centres(plain, "head")[:, 1].min() - 30


@pytest.mark.parametrize(
    "points",
    [
        [(1200 - 1200 * np.cos(a), 0, 1200 * np.sin(a)) for a in np.linspace(0, 5, 50)],
        [(0, 0, 0), (0, 0, 2000), (2000, 0, 2000), (0, 0, 1900)],
        [(0, 0, 0), (0, 0, -2000)],
    ],
)
def test_round_bends_and_corners(points):
    motion = walked(points=points)
    assert_sound(motion)
    assert centres(motion, "pelvis")[-1, ::2] == pytest.approx(points[-1][::2], abs=40)
    assert legs_gap(motion) > -6


GROUNDS = {
    "up": lambda p: 0.25 * p[..., 2].clip(500, 3000),
    "down": lambda p: -0.25 * p[..., 2].clip(500, 3000),
    "rolling": lambda p: 80 * np.sin(p[..., 2] / 500) + 50 * np.sin(p[..., 0] / 400),
    "upstairs": lambda p: 160 * np.floor(p[..., 2].clip(800, 2500) / 300),
    "downstairs": lambda p: -160 * np.floor(p[..., 2].clip(800, 2500) / 300),
}


@pytest.mark.parametrize("name", GROUNDS)
def test_over_uneven_ground(name):
    ground = GROUNDS[name]
    motion = walked(points=[(0, 0, 0), (0, 0, 4000)], ground=ground)
    assert_sound(motion, ground)
    points = bottoms(motion, slice(None))
    assert (points[..., 1] - ground(points)).min(axis=1).max() < 12


@pytest.mark.parametrize("body", BODIES)
def test_rounding_in_an_ankles_place_does_not_snap_a_straight_knee(body):
    dancer = dancer_of(*body)
    posture, leg = Posture.at_rest(dancer.rest), dancer.legs[0]
    before = posture.joints()
    posture.move_end(leg, before[:, leg.parts[2]] + (0, 1e-4, 0))
    assert posture.joints() == pytest.approx(before, abs=0.5)


@pytest.mark.parametrize("body", [(), ("man", 1800)])
@pytest.mark.parametrize("style", ["WALK", "RUN"])
def test_the_arms_clear_the_body_round_a_tight_bend(style, body):
    points = [(900 - 900 * np.cos(a), 0, 900 * np.sin(a)) for a in np.linspace(0, 5, 50)]
    motion = walked(style, body, points)
    assert foot_slip(motion) < 5
    assert past_limits(motion) == {}
    motion = replace(motion, frames=1 + 24 * motion.frames, is_dense=True)
    assert api.collisions(motion, exclude=[("lthigh", "rthigh")], depth=3) == []
