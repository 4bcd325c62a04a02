"""The smooth skin keeps its shape at the shoulders, the hips, the spine and the feet."""

import numpy as np
import pytest
from helpers.blender.evaluated import bone_point, go_to, vertices
from helpers.dancing import angle
from helpers.support import posed
from pytest import approx

from nudes_addon import api

pytestmark = pytest.mark.parametrize("figure", ["woman", "man"])


class Skin:
    """A smooth skin's vertices at rest and after some actions, and its bones' heads likewise."""

    def __init__(self, script, figure, *actions):
        (rig,) = api.import_file(script(posed(figure, *actions)), skin="SMOOTH").armatures
        found = []
        for position in ("REST", "POSE"):
            rig.data.pose_position = position
            go_to(2)
            heads = {bone.name: bone_point(rig, bone.name) for bone in rig.pose.bones}
            found.append((vertices(rig.children[0]), heads))
        (self.rest, self.rest_heads), (self.posed, self.heads) = found

    def sections(self, upper, lower, shares, radius):
        """At these shares of the way down a limb, its cross-section over that at rest."""
        head, link = self.rest_heads[upper], self.rest_heads[lower] - self.rest_heads[upper]
        axis = link / np.linalg.norm(link)
        along = (self.rest - head) @ axis
        outward = self.rest - head - np.outer(along, axis)
        bearings = np.arctan2(outward[:, 2], outward @ np.cross(axis, (0, 0, 1)))
        is_near = np.linalg.norm(outward, axis=1) < radius
        ratios = []
        for share in shares:
            ring = np.flatnonzero(is_near & (np.abs(along - share * np.linalg.norm(link)) < 7))
            ring = ring[np.argsort(bearings[ring])]
            ratios.append(area(self.posed[ring]) / area(self.rest[ring]))
        return np.array(ratios)


def area(ring):
    return np.linalg.norm(np.cross(ring, np.roll(ring, 1, axis=0)).sum(axis=0)) / 2


@pytest.mark.parametrize(
    "actions",
    [["flex luarm lshldr 172"], ["rotate luarm lshldr -90", "abduct luarm lshldr 165"]],
)
def test_a_shoulder_is_not_wrung_by_an_arm_overhead(script, figure, actions):
    skin = Skin(script, figure, *actions)
    assert skin.sections("uarm.L", "larm.L", np.arange(0.05, 0.8, 0.1), radius=72).min() > 0.6


@pytest.mark.parametrize("action", ["flex lthigh lhip 120", "abduct lthigh lhip 120"])
def test_a_turned_out_thigh_keeps_its_girth_at_120_degrees(script, figure, action):
    skin = Skin(script, figure, "rotate lthigh lhip -60", action)
    assert skin.sections("thigh.L", "leg.L", np.arange(0.1, 0.7, 0.07), radius=105).min() > 0.8


def test_a_pointed_foot_goes_on_from_the_shin_and_is_arched(script, figure):
    skin = Skin(script, figure, "flex lfoot lankle -90")
    x, y, z = (skin.posed - skin.heads["foot.L"]).T
    levels = np.arange(60, -161, -20)
    slices = [(np.abs(x) < 45) & (np.abs(y - level) < 8) for level in levels]
    front, back = np.array([(z[each].max(), z[each].min()) for each in slices]).T
    # The front of the shin runs straight on into the instep, and then only curves back.
    assert np.ptp(front[levels >= -40]) < 10
    assert np.diff(front, 2).max() < 5
    assert angle((0, -120, front[levels == -60][0] - front[0]), (0, -1, 0)) < 6
    # The sole is hollow between the heel and the ball.
    assert back[levels == -60] > max(back[levels >= 0].min(), back[levels <= -100].min()) + 10


@pytest.mark.parametrize("lean", [-25, 30])
def test_a_flat_foot_stays_on_the_floor_as_the_shin_leans(script, figure, lean):
    skin = Skin(script, figure, f"flex lleg lknee {lean}", f"flex lfoot lankle {lean}")
    is_sole = (skin.rest[:, 1] < 4) & (skin.rest[:, 0] < 0)
    depths = skin.heads["foot.L"][1] - skin.posed[is_sole, 1]
    assert depths == approx(skin.rest_heads["foot.L"][1] - skin.rest[is_sole, 1], abs=3)


def test_a_back_bend_is_one_arc(script, figure):
    skin = Skin(script, figure, "flex stomach waist 26", "flex chest ribs 22")
    heights = np.linspace(skin.rest_heads["stomach"][1] - 50, skin.rest_heads["shldrs"][1], 8)
    pitches = []
    for height in heights:
        ring = (np.abs(skin.rest[:, 1] - height) < 12) & (np.abs(skin.rest[:, 0]) < 50)
        before, after = (each[ring] - each[ring].mean(axis=0) for each in (skin.rest, skin.posed))
        _, rise, depth = before[:, 2] @ after
        _, rest_rise, rest_depth = before[:, 2] @ before
        pitches.append(np.degrees(np.arctan2(rise, depth) - np.arctan2(rest_rise, rest_depth)))
    # Every level takes some of the bend, and none takes a quarter of it.
    assert np.diff(pitches).min() > 2 and np.diff(pitches).max() < 12
