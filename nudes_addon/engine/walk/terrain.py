"""Lays a sole on uneven ground."""

import numpy as np

from ...geometry.arrays import Floats, unit
from ...geometry.rotations import Y
from ...motion.poses.balance import LEVEL, Ground, heading

# In foot lengths.
_TRIAL_SHIFTS = np.linspace(-0.8, 0.8, 21)  # Forward, of the places that are tried.
_PROBES_BEHIND_TIP = np.linspace(-0.08, 1.0, 7)  # The ground is probed in a grid under the sole.
_PROBES_ASIDE = np.array([-0.15, 0.15])

_SHIFT_COST = 0.15  # The height of bump that a foot puts up with, to save a unit of shift.


def lay_sole(tip: Floats, yaw: float, foot_length: float, ground: Ground) -> tuple[Floats, Floats]:
    """Returns the place (3,) of a foot's tip on the ground, and the normal (3,) of its sole.

    A foot that would have an edge under it moves forward or back to a flatter place.
    """
    forward, rightward = heading(np.array([yaw, yaw + np.pi / 2]))
    shifts = foot_length * _TRIAL_SHIFTS
    grid = np.meshgrid(foot_length * _PROBES_BEHIND_TIP, foot_length * _PROBES_ASIDE)
    behind = grid[0].ravel()
    aside = grid[1].ravel()
    ahead = shifts[:, None] - behind
    probes = tip + ahead[..., None] * forward + aside[:, None] * rightward
    heights = ground(probes.reshape(-1, 3)).reshape(len(shifts), -1)

    # A plane is fitted at each shift, by least squares: its height at the tip, and its two slopes.
    design = np.column_stack([np.ones(len(behind)), -behind, aside])
    planes = np.linalg.lstsq(design, heights.T, rcond=None)[0].T
    bumps = np.ptp(heights - planes @ design.T, axis=1)
    best = int((bumps + _SHIFT_COST * np.abs(shifts)).argmin())
    height, forward_slope, rightward_slope = planes[best]
    # The sole rests on the highest bump.
    height += (heights[best] - design @ planes[best]).max()
    place = (tip + shifts[best] * forward) * LEVEL + height * Y
    return place, unit(Y - forward_slope * forward - rightward_slope * rightward)
