"""The `.ewmn` grid."""

import numpy as np
import pytest
from helpers.dancing import angle, axes, flexion
from helpers.simulated import danced, heading, landings, line, on
from helpers.support import EXAMPLES

from nudes_addon import api


def grid(*rows):
    return danced("\n".join(["ewmn 1", "tempo 60", *rows]), "a.ewmn")


def vector(vertical, horizontal, unit=45):
    v, h = np.radians([unit * vertical, unit * horizontal])
    return np.array([np.sin(v) * np.sin(h), -np.cos(v), np.sin(v) * np.cos(h)])


def upper(motion):
    return line(motion, "rshldr", "relbow")


def forearm(motion):
    return line(motion, "relbow", "rwrist")


@pytest.mark.parametrize(
    ("unit", "position"), [(45, (2, 0)), (45, (3, 1)), (45, (1.5, 2.5)), (30, (4, 3))]
)
def test_a_position(unit, position):
    motion = grid(f"unit {unit}", "right upper arm | 0 | {}/{} | -".format(*position))
    assert angle(upper(motion)[on(motion, 2)], vector(*position, unit)) < 0.5


def test_a_plane_movement_keeps_to_its_great_circle_past_half_a_turn():
    motion = grid("right upper arm | 3.5/0 | down 5 in 0 | - | -")
    assert np.abs(upper(motion) @ vector(2, 2)).max() < 0.2  # a hanging arm clears the hip
    assert np.abs(upper(motion)[: on(motion, 1.5)] @ vector(2, 2)).max() < 0.02
    assert angle(upper(motion)[on(motion, 1.5)], vector(1, 0)) < 2
    assert angle(upper(motion)[-1], vector(1.5, 4)) < 2


def test_an_intermediate_plane():
    motion = grid("right upper arm | 2/0 | plane 2 toward 3/2 | -")
    assert np.abs(upper(motion) @ np.cross(vector(2, 0), vector(3, 2))).max() < 0.01
    assert angle(upper(motion)[0], upper(motion)[-1]) == pytest.approx(90, abs=0.5)


def test_a_conical_movement_keeps_to_its_small_circle():
    motion = grid("right upper arm | 3/2 | cone right 8 about 2/2 | - | - | -")
    assert angle(upper(motion), vector(2, 2)) == pytest.approx(45, abs=0.5)
    assert angle(upper(motion)[on(motion, 2)], vector(1, 2)) < 1
    # Clockwise, as seen from the shoulder, goes from the top to the back.
    assert upper(motion)[on(motion, 1), 2] < -0.3


def test_a_horizontal_movement_keeps_its_height():
    motion = grid("right upper arm | 3/0 | right 3 | -")
    assert upper(motion)[:, 1] == pytest.approx(0.5**0.5, abs=0.01)
    assert angle(upper(motion)[-1], vector(3, 3)) < 0.5


def test_a_rotatory_movement_keeps_the_direction_and_carries_the_forearm():
    motion = grid("right upper arm | 2/2 | rotate right 2", "right forearm | 2/0 | .")
    assert angle(upper(motion), vector(2, 2)).max() < 0.5
    assert angle(forearm(motion)[-1], vector(4, 0)) < 1


@pytest.mark.parametrize(("cell", "expected"), [(".", (2, 2)), ("fix", (2, 0))])
def test_a_heavy_limb_carries_a_light_one_unless_it_is_fixed(cell, expected):
    motion = grid("right upper arm | 1/1 | right 2 | -", f"right forearm | 2/0 | {cell} | .")
    assert angle(forearm(motion)[-1], vector(*expected)) < 1
    assert (np.ptp(flexion(motion, "rarm")) < 0.5) == (cell == ".")


def test_the_chest_carries_the_arm_and_the_head():
    motion = grid("chest | 4 | 3/0", "right arm | 2/0 | .")
    assert angle(upper(motion)[-1], vector(1, 0)) < 1
    assert angle(axes(motion, "head")[-1, :, 1], vector(3, 0)) < 1


@pytest.mark.parametrize(("reading", "horizontal"), [("absolute", 1), ("body", 3)])
def test_zero_is_in_the_room_unless_the_reading_follows_the_body(reading, horizontal):
    motion = grid(f"reading {reading}", "front | 0 | right 2 | .", "right upper arm | 0 | . | 2/1")
    assert heading(motion)[-1] == pytest.approx(90, abs=0.5)
    assert angle(upper(motion)[-1], vector(2, horizontal)) < 1


def test_blocks_go_on_in_time_and_may_be_typed_as_a_table():
    motion = grid(
        "| Beat | 0 || 1 |",
        "|---|---||---|",
        "| WEIGHT | both || right 0 |",
        "then",
        "weight | . | left 0 low",
    )
    assert [(round(beat), side) for beat, side in landings(motion)] == [(0, "R"), (2, "L")]


def test_the_example_converts_to_laban_with_the_same_dance(tmp_path):
    api.convert(EXAMPLES / "arms.ewmn", tmp_path / "arms.laban")
    first, second = (api.read_motion(p) for p in (EXAMPLES / "arms.ewmn", tmp_path / "arms.laban"))
    assert np.abs(first.centres - second.centres).max() < 0.01


@pytest.mark.parametrize(
    ("rows", "told"),
    [
        (["right wing | 0"], "unknown row"),
        (["right arm | 0 | 5/0"], "from 0 to 4"),
        (["right arm | 0 | -"], "no movement before it"),
        (["right arm | up 2"], "starting position"),
        (["right arm | 0 | cnoe 2"], "did you mean 'cone'"),
        (["right arm | 0 | 2/0", "left arm | 0"], "has 1 cells"),
        (["right arm | 0 | 2/0", "right arm | 0 | 4"], "write `then`"),
        (["right arm 0 2/0"], "parted by"),
    ],
)
def test_a_mistake_is_told_with_its_line(rows, told):
    with pytest.raises(api.NudesError, match=told) as caught:
        grid(*rows)
    assert caught.value.line == 2 + len(rows)


def test_a_cone_does_not_wring_the_trunk_or_an_arm():
    motion = grid(
        "torso | 3.5/0 | cone right 8 about 4 | - | - | -",
        "right arm | 3/2 | cone right 8 about 2/2 | - | - | -",
    )
    assert axes(motion, "chest")[:, 0, 0].min() > 0.85
    thumbs = np.einsum("ni,ni->n", axes(motion, "ruarm")[:, :, 2], axes(motion, "chest")[:, :, 2])
    assert thumbs.min() > 0.5


def test_a_leg_that_starts_at_nought_bears_weight():
    assert not landings(grid("left leg | 0 | .", "right leg | 0 | .", "weight | both | both low"))
