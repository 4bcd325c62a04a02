"""Takes a swinging foot round the standing one, and holds crossed legs together in a jump.

An ankle's "offset" is its place from the other ankle, on the body's axes and in leg lengths. Its
coordinates are outward (to the leg's own side), up and forward.
"""

import numpy as np

from ....geometry.arrays import Floats, Indices, apply, length, transposed, unit
from ....motion.easing import ease
from ....motion.poses.two_bone_ik import Angles
from ..swing_leg import BodyPose, LegPose, SwingLeg, SwingPhases
from .leg_adjustments import ankle_vectors

# In leg lengths.
_PASSING_WIDTH = 0.125  # How far beside the other ankle one passes.
_PASSING_RANGE = 0.12  # About how near it is, forward and upward, while it counts as passing.
_CLOSED_WIDTH = 0.4  # Ankles that are nearer may be in a closed position, on the toes.
_CROSSED_DEPTH = 0.06  # Closed ankles are crossed if one is this far in front of the other.
_AIR_FIFTH_WIDTH = 0.03  # Between the ankles in the air, in fifth position,
_AIR_CHANGING_WIDTH = 0.17  # and as the legs pass each other in a changement.

_DRAWING_IN_SHARE = 0.35  # The share of a flight in which crossed legs are drawn together.
_OPENING_SHARE = 0.35  # The share of its swing in which a crossed foot comes out beside the other.
_LEAST_BUMP = 0.7  # A need near a swing's end is sized as if the bump were this high there.
_PASSING_FADE = 1.5  # In passing ranges ahead or behind, where the need for room has faded away.


def round_standing_foot(
    swing: SwingLeg, body: BodyPose, known: LegPose, swinging: LegPose
) -> LegPose:
    """Returns the `swinging` pose (N), swung out where its foot would go through the other.

    `known` (S) has the leg's pose at the ends of each swing.
    """
    phases = swing.phases
    offsets = _offsets(swing, body, phases.rows, swinging.angles)
    at_start = _offsets(swing, body, phases.start_rows, known.angles.only(phases.start_rows))
    at_end = _offsets(swing, body, phases.end_rows, known.angles.only(phases.end_rows))
    shifts = _through_first_position(phases, offsets, at_start, at_end)
    shifts[:, 0] += _closing_in_air(swing, at_start, at_end)

    bump = np.sin(np.pi * phases.phase) ** 2
    needs = _outward_needs(phases, offsets + shifts) * ease(bump / 0.5)
    if not (needs.any() or shifts.any()):
        return swinging
    # Each swing gets one smooth bump outward, which is as high as its greatest need.
    amplitudes = np.zeros(phases.swing_number.max() + 1)
    np.maximum.at(amplitudes, phases.swing_number, needs / np.maximum(bump, _LEAST_BUMP))
    shifts[:, 0] += amplitudes[phases.swing_number] * bump

    moves = shifts * (swing.leg.side, 1, 1) * swing.dancer.leg_length
    direction = unit(ankle_vectors(swing.leg, swinging.angles) + moves)
    return swinging._replace(angles=swinging.angles._replace(direction=direction))


def _offsets(swing: SwingLeg, body: BodyPose, rows: Indices, angles: Angles) -> Floats:
    """Returns the ankle's offsets (N, 3) in those rows, for a leg with these angles."""
    leg = swing.leg
    hips = body.poses.joint(leg.parts[0])[rows]
    hip_to_other = swing.other_ankles[rows] - body.origins[rows] - hips
    offsets = ankle_vectors(leg, angles) - apply(transposed(body.frames[rows]), hip_to_other)
    return offsets * (leg.side, 1, 1) / swing.dancer.leg_length


def _outward_needs(phases: SwingPhases, offsets: Floats) -> Floats:
    """Returns how much farther out (N,) a foot that is on its way to the ground should pass."""
    outward, up, forward = offsets.T
    is_abreast = ease(_PASSING_FADE - np.abs(forward) / _PASSING_RANGE)
    is_low = ease(2 - up / _PASSING_RANGE)
    nearness = np.where(phases.lands, is_abreast * is_low, 0.0)
    needs: Floats = (_PASSING_WIDTH - outward).clip(0, 2 * _PASSING_WIDTH) * nearness
    return needs


def _closing_in_air(swing: SwingLeg, at_start: Floats, at_end: Floats) -> Floats:
    """Returns outward shifts (N,) for a leg that jumps from one crossed position to another.

    Turned-out ankles part as the heels rise. In the air the legs close again: one behind the other
    in fifth, or just wide enough to pass if they change. Each leg makes half of the move.
    """
    phases = swing.phases
    is_closed = np.maximum(length(at_start), length(at_end)) < _CLOSED_WIDTH
    widths = at_start[:, 0] + ease(phases.phase) * (at_end - at_start)[:, 0]
    depth_products = at_start[:, 2] * at_end[:, 2]
    wanted = np.select(
        [depth_products > _CROSSED_DEPTH**2, depth_products < -(_CROSSED_DEPTH**2)],
        [_AIR_FIFTH_WIDTH, _AIR_CHANGING_WIDTH],
        widths,
    )
    mid_air = ease(np.minimum(phases.phase, 1 - phases.phase) / _DRAWING_IN_SHARE)
    return np.where(swing.is_jump & is_closed, mid_air * (wanted - widths) / 2, 0.0)


def _through_first_position(
    phases: SwingPhases, offsets: Floats, at_start: Floats, at_end: Floats
) -> Floats:
    """Returns shifts (N, 3) that take a crossed foot out beside the other, to get to its far side.

    So a foot that is in front in fifth position passes through first to make a gesture behind, and
    comes back the same way. The arrays are its offsets in the swing, and at the swing's two ends.
    """
    leaves = phases.leaves_ground
    closed = np.where(leaves[:, None], at_start, at_end)
    opened = np.where(leaves[:, None], at_end, at_start)
    is_crossed = (closed[:, 0] < _PASSING_WIDTH / 2) & (length(closed) < 2 * _PASSING_WIDTH)
    is_far_side = opened[:, 2] * np.sign(closed[:, 2]) < -_PASSING_RANGE
    passes = is_crossed & is_far_side & (leaves != phases.lands)

    # This phase runs from the closed position to the gesture, whichever way the leg goes.
    phase = np.where(leaves, phases.phase, 1 - phases.phase)
    opening = ease(phase / _OPENING_SHARE)
    rejoining = ease((phase - _OPENING_SHARE) / (1 - _OPENING_SHARE))
    outward = opening * (1 - rejoining) * (_PASSING_WIDTH - offsets[:, 0]).clip(0)
    # The foot is held back from going forward or backward until it is on its way out.
    held_back = 1 - ease((phase - _OPENING_SHARE / 2) / (1 - _OPENING_SHARE))
    forward = held_back * (closed - offsets)[:, 2]
    shifts = np.column_stack([outward, np.zeros(len(phase)), forward])
    return np.where(passes[:, None], shifts, 0.0)
