"""The collar bones rise and reach with the arms, and carry the shoulders that a score shifts."""

import re

import numpy as np
import pytest
from helpers.dancing import angle, axes, centres, joints
from helpers.support import FIGURES, ROOT, centre, degrees_between, orientation, posed, warnings
from pytest import approx

from nudes_addon import api
from nudes_addon.body.proportions import Proportions, instance_of
from nudes_addon.choreography.goals import Reach
from nudes_addon.choreography.model import Choreography
from nudes_addon.choreography.spans import Span
from nudes_addon.choreography.tempo import SECONDS
from nudes_addon.engine.reach.reach import REACHERS, add_reaches
from nudes_addon.motion.poses.dancer import Dancer
from nudes_addon.motion.poses.posture import Posture
from nudes_addon.notation.stage.figures import read_figure

WITHOUT_COLLARS = ROOT / "tests/saved/version-2/cast.ben.dancer-1.n"


@pytest.fixture
def danced(script):
    def perform(signs, style="neutral", **options):
        text = f"laban 1\nstyle {style}\nbar 1\n1 {signs}\n"
        motion = api.read_motion(script(text, "test.laban"), **options)
        assert not warnings(motion)
        return motion

    return perform


def collar_angles(motion):
    """The degrees by which the right collar bone ends up raised, and brought forward."""
    line = (joints(motion, "rshldr") - joints(motion, "rsternum"))[-1]
    x, y, z = line @ axes(motion, "shldrs")[-1]
    return np.degrees([np.arctan2(y, np.hypot(x, z)), np.arctan2(z, x)])


@pytest.mark.parametrize(
    ("signs", "style", "rise", "reach"),
    [
        ("right arm up", "neutral", (20, 30), (-1, 1)),
        ("right arm up", "ballet", (8, 15), (-1, 3)),
        ("right arm up", "plain", (-0.01, 0.01), (-0.01, 0.01)),
        ("right arm side low", "neutral", (-0.01, 1), (-1, 1)),
        ("right arm forward", "neutral", (2, 10), (8, 20)),
        ("right arm back low", "neutral", (-0.01, 1), (-15, -3)),
        ("right shoulder up", "plain", (10, 20), (-1, 1)),
    ],
)
def test_a_collar_bone_goes_with_its_arm(danced, signs, style, rise, reach):
    motion = danced(signs, style)
    raised, forward = collar_angles(motion)
    assert rise[0] < raised < rise[1] and reach[0] < forward < reach[1]
    assert np.ptp(motion.offsets, axis=0).max() < (6 if "shoulder" in signs else 1e-9)
    assert degrees_between(axes(motion, "rscap")[-1], axes(motion, "shldrs")[-1]) < 0.01


def test_a_figure_with_one_part_before_its_arm_has_the_rhythm(danced, script):
    text = (FIGURES / "man.n").read_text(encoding="utf-8").replace("man 34", "man 32")
    text = re.sub(r"(?m)^(joint (.)shldr .*) .scap .*", r"\1 \2clav 0 0 0", text)
    text = text.replace("lclav 0 0 0", "lclav -83 0 0").replace("rclav 0 0 0", "rclav 83 0 0")
    text = re.sub(r"(?m)^.*scap.*\n", "", text.replace(" lscap rscap", ""))
    motion = danced("right arm up", figure=script(text, "own.n"))
    assert 20 < collar_angles(motion)[0] < 30
    arm = joints(motion, "rwrist") - joints(motion, "rshldr")
    assert angle(arm[np.abs(motion.seconds - 0.5).argmin()], (0, 1, 0)) < 2


def test_a_figure_with_no_collar_bones_slides_a_shrugged_shoulder(danced, script):
    figure = script(WITHOUT_COLLARS.read_text(encoding="utf-8"), "own.n")
    heights = centres(danced("both shoulders up", "plain", figure=figure), "ruarm")[:, 1]
    assert 30 < heights[-1] - heights[0] < 50


def test_an_arm_turns_about_the_shoulders_axes_wherever_the_collar_bone_is(perform):
    shrug = ("abduct lclav lsternum 25", "bendto lscap lacrom shldrs 0 0 0")
    level, raised = (
        perform(posed("woman", *lines, "flex luarm lshldr 70")) for lines in ((), shrug)
    )
    assert degrees_between(orientation(level, "luarm"), orientation(raised, "luarm")) < 0.01
    rise = (centre(raised, "luarm") - centre(level, "luarm"))[1]
    assert rise == approx(140 * np.sin(np.radians(25)))


def test_wider_shoulders_take_the_arms_with_them():
    wider = instance_of(read_figure("woman").rest, Proportions(segments={"shldrs": [1, 1.25]}))
    assert wider.heads()[wider.roles.parts["ruarm"], 0] == approx(160 * 1.25)


def test_a_reach_takes_the_shoulder_with_it():
    dancer = Dancer.of(read_figure("woman").rest)
    times = np.linspace(0, 1, 11)
    base = Posture.at_rest(dancer.rest).only([0] * len(times))
    goals = ((250.0, 1850.0, 200.0),) * len(times)
    reach = Reach(REACHERS["rhand"], Span(0.8, np.inf), Span(0, np.inf), goals)
    posture, (misses,) = add_reaches(dancer, times, base, Choreography(SECONDS, reaches=[reach]))
    assert misses.max() < 2
    assert collar_angles(posture.motion(times))[0] > 12
