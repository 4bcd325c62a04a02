"""Moving limbs out of their collisions, without Blender."""

import numpy as np
import pytest
from helpers.gestures import colliding_gestures, hardest_jolt
from helpers.support import BALLS, REAL, needs_shared, posed, searched_gap, shape
from helpers.travelling import past_limits

from nudes_addon import api
from nudes_addon.engine.correction.fix_collisions import without_collisions


def moves(fixed, motion):
    """By frame of the original and part."""
    return np.linalg.norm(
        fixed.centres[np.isin(fixed.frames, motion.frames)] - motion.centres, axis=2
    )


@pytest.mark.timeout(600)
def test_two_hundred_random_gestures():
    cleared = 0
    for motion, events in (*colliding_gestures(1, 100), *colliding_gestures(2, 100)):
        fixed = without_collisions(motion)
        left, moved = api.collisions(fixed), moves(fixed, motion)
        assert len(fixed.notices) - len(motion.notices) == len(left)
        assert past_limits(fixed) == {}
        first, last = min(e.first for e in events), max(e.last for e in events)
        assert moved[(motion.frames < first - 12) | (motion.frames > last + 12)].max() < 1e-6
        for side in "lr":
            foot = motion.parts.index(f"{side}foot")
            if np.ptp(motion.centres[:, foot], axis=0).max() < 1e-6:
                assert moved[:, foot].max() < 1e-6
        cleared += not left and hardest_jolt(fixed) < 1.3 * hardest_jolt(motion) + 5
    assert cleared >= 0.95 * 200


def test_the_change_is_no_more_than_is_needed(script):
    path = script(posed("woman") + "quadratic 20 40 abduct luarm lshldr -14")
    motion, fixed = api.read_motion(path), api.read_motion(path, fix_collisions=True)
    deepest, moved = max(e.depth for e in api.collisions(motion)), moves(fixed, motion)
    assert deepest > 20
    assert api.collisions(fixed) == []
    assert any(e.last == 40 and "floor" not in e.parts for e in api.collisions(fixed, touches=True))
    assert moved.max() < 2 * deepest
    assert {part[0] for part in np.array(motion.parts)[moved.max(axis=0) > 1e-6]} == {"l"}
    assert moved[:, motion.parts.index("lthigh")].max() < 1e-6


def test_a_written_touch_stays(script):
    path = script(
        posed("woman", "flex luarm lshldr 20", "flex llarm lelbow 60")
        + "quadratic 10 20 touch lhand pelvis luarm luarm lshldr y\n"
        + "quadratic 22 30 abduct luarm lshldr -25"
    )
    motion, fixed = api.read_motion(path), api.read_motion(path, fix_collisions=True)
    assert api.collisions(motion)
    gaps = [
        searched_gap(*(shape(m, p, np.searchsorted(m.frames, 20)) for p in ("lhand", "pelvis")))
        for m in (motion, fixed)
    ]
    assert gaps == pytest.approx([0, 0], abs=0.1)
    assert moves(fixed, motion).max() > 5


def test_what_no_limb_can_mend_is_reported(script):
    text = BALLS + "repeat 0 1 moveto one red 0 500 0\nlinear 0 5 moveto two blue 0 500 0"
    (notice,) = api.read_motion(script(text), fix_collisions=True).notices
    assert "red is still in blue in frames 5 to 5" in str(notice)


@needs_shared
def test_a_couple_in_a_close_hold_gives_way_bodily_and_tells_what_is_left():
    """Limbs alone can mend only about a seventh of this waltz's events."""
    motion = api.read_motion(REAL / "rev.n").at_frames(range(1, 56))
    fixed = without_collisions(motion)
    before, left = api.collisions(motion), api.collisions(fixed)
    assert len(before) > 20
    assert len(left) < 0.5 * len(before)
    assert moves(fixed, motion)[:, motion.parts.index("wpelvis")].max() > 5
    told = fixed.notices[len(motion.notices) :]
    assert len(told) == len(left)
    for notice, event in zip(told, left, strict=True):
        assert "{} is still in {}".format(*event.parts) in str(notice)
