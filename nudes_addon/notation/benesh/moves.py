"""What the signs for travel and phrasing ask of a dancer."""

from itertools import pairwise

import numpy as np

from ...geometry.arrays import Flags, Floats
from ...motion.dancer import Dancer
from ...motion.dancing.moves import JUMP, SLIDE, STEP, Moves, timed_moves
from ...motion.dancing.phrasing import Phrasing
from ...motion.dancing.positions import Positions
from ...motion.dancing.supports import Supports, plan_supports
from ..staging import METRE
from ..words import Reporter
from .score import FACINGS, LIMBS, TRUNK, Frame, LimbSigns, Place, Position, shorter_way
from .stave import LimbStave
from .travelling import stride_place

_KINDS = {"step": STEP, "slide": SLIDE, "jump": JUMP}
# In lengths of the leg.
NATURAL_STEP = 0.62
_LONGEST_STEP, _LONGEST_JUMP = 1.0, 2.5
SIDEWAYS = 0.7  # of a step's length
_NEAR_ENOUGH = 0.2


def facings_of(frames: list[Frame]) -> Floats:
    """Radians, not wrapped."""
    eighths = np.array([FACINGS.index(frame.position.facing) for frame in frames])
    laps, veers = np.array([(frame.laps, frame.veer) for frame in frames]).T
    turns = shorter_way(np.diff(eighths, prepend=0)) + 8 * np.append(0, laps[1:])
    facings: Floats = (np.cumsum(turns) + veers) * np.pi / 4
    return facings


def moves_of(dancer: Dancer, frames: list[Frame], keys: Positions, fps: float) -> Moves | None:
    """`fps` is of the keys' times. The first frame is where the dancer starts, whatever it has."""
    if not any(frame.move or frame.turn for frame in frames[1:]):
        return None
    count, step = len(frames), NATURAL_STEP * dancer.leg_length
    kinds, feet, ways = np.zeros(count, int), np.zeros(count, int), np.zeros(count, complex)
    is_open = np.zeros(count, dtype=bool)
    for key, (before, frame) in enumerate(pairwise(frames), start=1):
        move, position = frame.move, frame.position
        is_open[key] = is_open[key - 1] and _feet(position) == _feet(before.position)
        if move is None:
            continue
        forward, right = move.way
        kinds[key], feet[key] = _KINDS[move.kind], move.side == "r"
        # A turn travels the way that it set off, and a curve along its chord.
        facing = (
            keys.facing[key]
            - (frame.turn + (frame.veer - before.veer) / 2 * bool(frame.veer)) * np.pi / 4
        )
        aside = right * (SIDEWAYS if move.side else 1)
        ways[key] = step * move.length * complex(forward, aside) * np.exp(1j * facing)
        if move.side:
            is_open[key] = _feet(position) == [stride_place(move, side, 0)[:2] for side in "lr"]
    turns = np.array([frame.turn for frame in frames]) / 8
    return timed_moves(keys, fps, kinds, feet, ways, is_open, turns)


def _feet(position: Position) -> list[tuple[float, ...] | None]:
    """Their depths and x, if they bear weight."""
    ends = (position.limbs[limb].end for limb in ("lleg", "rleg"))
    return [
        end[:2] if end and bears else None
        for end, bears in zip(ends, position.bearing(), strict=True)
    ]


def located(
    dancer: Dancer, frames: list[Frame], keys: Positions, home: complex | None, reporter: Reporter
) -> tuple[Supports, complex]:
    """The supports, with the moves stretched and aimed to reach each location; and the start.

    With no `home`, the dancer starts wherever the first location calls for.
    """
    marks = {n: f.location for n, f in enumerate(frames) if f.location}
    goals = {key: METRE * complex(z, x) for key, (x, z, _) in marks.items()}
    supports = plan_supports(dancer, keys)
    if not marks:
        return supports, home or 0j
    first, moves = min(marks), keys.moves
    start = goals[first] - supports.places(dancer)[first] if home is None or not first else home
    stretches = list(pairwise(sorted({0, *marks})))
    for _ in range(3 if moves else 0):
        assert moves
        misses = {0: 0j} | {
            k: goals[k] - start - p for k, p in enumerate(supports.places(dancer)) if k in goals
        }
        for last, key in stretches:
            rows = slice(last + 1, key + 1)
            is_moving = moves.kinds[rows] > 0
            shares = np.abs(moves.ways[rows]) + 1e-6 * is_moving
            moves.ways[rows] += (misses[key] - misses[last]) * shares / (shares.sum() + 1e-300)
        most = dancer.leg_length * np.where(moves.kinds == JUMP, _LONGEST_JUMP, _LONGEST_STEP)
        moves.ways[:] *= np.minimum(most / (np.abs(moves.ways) + 1e-9), 1)
        supports = plan_supports(dancer, keys)
    places = start + supports.places(dancer)
    for key, (_, _, line) in marks.items():
        if (miss := abs(goals[key] - places[key])) > _NEAR_ENOUGH * dancer.leg_length:
            message = (
                f"the steps before this location leave the dancer {miss / METRE:.1f} m from it"
            )
            reporter.warn(line, message, ("location", line), float(keys.times[key]))
    return supports, start


def phrasing_of(dancer: Dancer, frames: list[Frame], reporter: Reporter) -> Phrasing | None:
    if not any(frame.legato or frame.vias for frame in frames):
        return None
    pairs = list(pairwise(frames))
    # Whether a movement may go on through each frame.
    flows = np.array([0 < a.legato == b.legato for a, b in pairs] + [False])

    def unwritten(same: list[bool]) -> Flags:
        result: Flags = flows & np.array([False, *same])
        return result

    limbs = [
        unwritten([a.position.limbs[limb] == b.position.limbs[limb] for a, b in pairs])
        for limb in LIMBS
    ]
    trunk = [
        unwritten([a.position.trunk[part] == b.position.trunk[part] for a, b in pairs])
        for part in TRUNK
    ]
    facing = unwritten((np.diff(facings_of(frames)) == 0).tolist())
    vias = np.zeros((len(LIMBS), len(frames), 3))
    for number, (name, limb) in enumerate(zip(LIMBS, dancer.arms + dancer.legs, strict=True)):
        stave = LimbStave.of(dancer, limb)
        for key, frame in enumerate(frames[1:], start=1):
            if via := frame.vias.get(name):
                vias[number, key] = _via(stave, via, name, frames[key - 1 : key + 1], reporter)
    limbs = [passing & ~via.any(axis=1) for passing, via in zip(limbs, vias, strict=True)]
    return Phrasing(limbs[:2], limbs[2:], trunk, facing, vias)


def _via(
    stave: LimbStave, via: LimbSigns, limb: str, frames: list[Frame], reporter: Reporter
) -> Floats:
    if "leg" in limb and all(frame.position.bearing()[limb == "rleg"] for frame in frames):
        reporter.warn(
            via.line, "this foot bears weight before and after, so its `via` is not danced"
        )
        return np.zeros(3)
    direction: Floats = stave.straight(
        np.array([via.end or Place(0, 0, 0)], float), stave.lengths.sum()
    )[0]
    return direction
