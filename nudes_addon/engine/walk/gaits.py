"""Ways of walking, and the footsteps that they take along a path."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from ...choreography.goals import vector_of
from ...choreography.parts import FOOT
from ...choreography.spans import LONG_AGO, Span
from ...choreography.supports import Footprint, Level
from ...geometry.arrays import Floats
from ...geometry.rotations import Y
from ...motion.poses.balance import GRAVITY, Ground, heading
from ...motion.poses.dancer import Dancer
from .paths import Path, StepRamp, level_distances, space_steps
from .terrain import lay_sole

# Seconds.
_FIRST_LIFT_TIME = 0.45
READY_TIME = 0.9 * _FIRST_LIFT_TIME  # By then a figure that stands has taken up the gait's level.
_SETTLING_TIME = 0.9  # From the last landing to the end.

# A step is 1.25 h (v² / g h)^0.3 long, for a hip height h and a speed v.
_STEP_FACTOR = 1.25
_STEP_POWER = 0.3
_LONGEST_WALKING_STEP = 0.92  # Leg lengths.
_LEAST_PACING_STEP = 0.8  # In full steps. A walk of shorter ones keeps the cadence of this.

# Setting off and stopping, in full steps.
_WALK_FIRST_AND_LAST = (0.7, 0.55)
_RUN_FIRST_AND_LAST = (0.35, 0.28)
_MOST_STEP_GAIN = 0.3  # From one step to the next.
_MOST_ACCELERATION = 0.13 * GRAVITY

# A runner's duty factor.
_SHORTEST_RUNNING_STEP = 0.6  # Leg lengths. A shorter step is walked,
_WALKED_DUTY_FACTOR = 0.6  # and has this one.
_SHORT_STEP_DUTY = 0.1  # It grows by up to this as steps get shorter than a full one.
_LONGEST_HALF_STANCE = 0.42  # Leg lengths. The body goes at most twice this over a planted foot.

# The feet.
_TOE_OUT = np.radians(6)
_LEAST_WIDTH = 0.8  # Between the feet, in widths of the hips.
_STRIKE_GAIN = 1.3  # A heel strike grows with the step, and is whole at 1 / 1.3 of a full one.
_IN_PLACE_STRIKE = 24  # Degrees. A step on the spot lands on the ball of the foot,
_IN_PLACE_STRIKE_FADE = 150  # and loses so many degrees of that for each full step of length.
_LEAST_PUSH = 0.45  # The share of the gait's push that a step on the spot has.


class Gait(NamedTuple):
    """A way of walking or running. Angles are in degrees, and a foot's pitch is heel up."""

    # The least, the usual and the greatest speed, as v² / (g h) for a hip height h.
    froude_numbers: tuple[float, float, float]
    step_scale: float = 1.0  # The step's length, against a person's at that speed.
    duty_factor: float = 0.61  # The share of the gait cycle for which a foot is down.
    step_width: float = 0.15  # Leg lengths between the feet.
    rise: float = 0.0  # Of a standing foot: 0 is flat, and 1 is demi-pointe.
    stance_flexion: float = 0.0  # Of a standing knee.
    strike_pitch: float = -16
    push_pitch: float = 60
    swing_flexion: float = 20  # Of a swinging knee, beyond what clears the ground.
    knee_raise: float = 0  # How far the thigh is raised in each step, if it is.
    trunk_lean: float = 2  # Forward.
    pelvis_turn: float = 5  # Either way, about the vertical.
    pelvis_tilt: float = 3  # Either way, from side to side.
    arm_forward: float = -4  # On average,
    arm_swing: float = 17  # and either way from there.
    arm_spread: float = 0  # Outward, beyond what clears the hips.
    elbow_flexion: float = 24  # On average,
    elbow_swing: float = 11  # and either way from there.

    @property
    def is_run(self) -> bool:
        """Whether both feet are off the ground between steps."""
        return self.duty_factor < 0.5


GAITS = {
    "WALK": Gait(froude_numbers=(0.005, 0.18, 0.5)),
    "RUN": Gait(
        froude_numbers=(0.35, 1.0, 3.0),
        step_scale=0.95,
        duty_factor=0.35,
        step_width=0.11,
        stance_flexion=20,
        strike_pitch=4,
        push_pitch=55,
        swing_flexion=80,
        trunk_lean=9,
        pelvis_turn=7,
        pelvis_tilt=3,
        arm_forward=-10,
        arm_swing=30,
        arm_spread=4,
        elbow_flexion=88,
        elbow_swing=14,
    ),
    "TIPTOE": Gait(
        froude_numbers=(0.005, 0.05, 0.2),
        step_scale=0.78,
        duty_factor=0.63,
        step_width=0.13,
        rise=0.85,
        strike_pitch=52,
        push_pitch=62,
        swing_flexion=18,
        trunk_lean=1,
        pelvis_turn=3,
        pelvis_tilt=2,
        arm_forward=4,
        arm_swing=6,
        arm_spread=16,
        elbow_flexion=28,
        elbow_swing=4,
    ),
    "MARCH": Gait(
        froude_numbers=(0.02, 0.12, 0.35),
        step_scale=0.92,
        duty_factor=0.56,
        strike_pitch=-4,
        push_pitch=50,
        knee_raise=78,
        trunk_lean=-1,
        pelvis_turn=2,
        pelvis_tilt=1,
        arm_forward=10,
        arm_swing=42,
        elbow_flexion=12,
        elbow_swing=4,
    ),
    "SNEAK": Gait(
        froude_numbers=(0.003, 0.03, 0.15),
        step_scale=1.25,
        duty_factor=0.64,
        step_width=0.18,
        stance_flexion=48,
        strike_pitch=16,
        push_pitch=55,
        swing_flexion=34,
        trunk_lean=24,
        pelvis_turn=7,
        pelvis_tilt=2,
        arm_forward=18,
        arm_swing=9,
        arm_spread=10,
        elbow_flexion=84,
        elbow_swing=8,
    ),
}


def speeds_of(dancer: Dancer, gait: Gait) -> Floats:
    """Returns the gait's least, usual and greatest speed for this dancer, in units a second."""
    speeds: Floats = np.sqrt(np.array(gait.froude_numbers) * GRAVITY * _hip_height(dancer))
    return speeds


def step_length(dancer: Dancer, gait: Gait, speed: float) -> float:
    """Returns the length of a full step. It grows with the leg, and with the speed."""
    hip_height = _hip_height(dancer)
    froude_number = speed**2 / (GRAVITY * hip_height)
    step = _STEP_FACTOR * gait.step_scale * hip_height * froude_number**_STEP_POWER
    if gait.is_run:
        return float(step)
    return float(min(step, _LONGEST_WALKING_STEP * dancer.leg_length))


def _hip_height(dancer: Dancer) -> float:
    return float(dancer.standing.joints[dancer.legs[0].parts[0]][0, 1])


class Footsteps(NamedTuple):
    """A walk's steps. The first row of each array is the start, and the others are the landings."""

    footprints: list[Footprint]
    times: Floats
    facings: Floats
    signed_steps: Floats  # Each step's length in full steps, which is negative for the left foot.
    period: float  # Seconds from one landing to the next.

    @property
    def steepest(self) -> float:
        """The most that one step rises or drops."""
        ordered = sorted(self.footprints, key=lambda footprint: footprint.span.start)
        heights = [footprint.place[1] for footprint in ordered]
        return float(np.abs(np.diff(heights)).max())

    @property
    def duration(self) -> float:
        return float(self.times[-1] + _SETTLING_TIME)


def footsteps(
    dancer: Dancer,
    gait: Gait,
    path: Path,
    speed: float,
    ground: Ground | None = None,
    stance: Sequence[Footprint | None] = (None, None),
) -> Footsteps:
    """Returns the steps along a path, from standing to standing.

    `stance` has, for the left foot and the right, the place where it already stands, if it does.
    """
    steps = _Steps(dancer, gait, path, speed, ground)
    footprints = []
    for sign, placed in zip((-1.0, 1.0), stance, strict=True):
        footprints += _starting_footprints(steps.footprint(0, sign), placed)
    for row in range(1, len(steps.times)):
        footprints.append(steps.footprint(row, steps.signs[row]))
    signed_steps = steps.signs * steps.lengths / steps.full_step
    return Footsteps(footprints, steps.times, steps.stations.yaws, signed_steps, steps.period)


class _Steps:
    """The steps' lengths, times and feet. Row 0 is the start, and the others are the landings."""

    def __init__(
        self, dancer: Dancer, gait: Gait, path: Path, speed: float, ground: Ground | None
    ) -> None:
        self.dancer = dancer
        self.gait = gait
        self.ground = ground
        self.full_step = step_length(dancer, gait, speed)
        first, last = _RUN_FIRST_AND_LAST if gait.is_run else _WALK_FIRST_AND_LAST
        gain = min(_MOST_ACCELERATION * self.full_step / speed**2, _MOST_STEP_GAIN)
        ramp = StepRamp(first, last, gain)
        self.stations = space_steps(path, self.full_step, ramp, ground, dancer.leg_length)
        self.lengths = np.append(0.0, level_distances(self.stations.points))
        self.period = float(max(self.lengths.max(), _LEAST_PACING_STEP * self.full_step) / speed)
        self.duty_factors = self._duty_factors()

        # The first landing comes one swing after the first lift.
        rows = np.arange(len(self.lengths))
        self.times = _FIRST_LIFT_TIME + self.period * (rows + 1 - 2 * self.duty_factors[1])
        self.times[0] = 0.0
        # The right foot steps first, unless the path begins by turning to the left.
        first_sign = 1.0 if np.diff(self.stations.yaws)[:2].sum() >= 0 else -1.0
        self.signs = np.where(rows % 2 == 1, first_sign, -first_sign)

    def _duty_factors(self) -> Floats:
        """Returns each step's duty factor. A runner walks the first and the last steps."""
        if not self.gait.is_run:
            return np.full(len(self.lengths), self.gait.duty_factor)
        leg_length = self.dancer.leg_length
        usual = self.gait.duty_factor + _SHORT_STEP_DUTY * (1 - self.stations.shares)
        greatest = _LONGEST_HALF_STANCE * leg_length / (self.lengths + 1)
        is_walked = self.lengths < _SHORTEST_RUNNING_STEP * leg_length
        return np.where(is_walked, _WALKED_DUTY_FACTOR, np.minimum(usual, greatest))

    def footprint(self, row: int, sign: float) -> Footprint:
        """Returns the footprint of that row's landing. Row 0 has one for each foot."""
        gait = self.gait
        steps_first = row == 0 and sign != self.signs[0]
        next_row = 1 if steps_first else row + 2  # In which this foot lands again.
        landing = self.times[row] if row else LONG_AGO
        place, yaw, normal = self._placement(row, sign)
        is_walked_run = gait.is_run and self.duty_factors[row] >= 0.5
        flexion = 0.0 if is_walked_run else np.radians(gait.stance_flexion)
        # A foot's stride is two steps long. It pushes and swings less for a short one.
        next_stride = min(self.lengths[next_row - 1 : next_row + 1].sum() / self.full_step, 1.0)
        last_steps = min(self.lengths[max(row - 1, 0) : row + 1].mean() / self.full_step, 1)
        return Footprint(
            FOOT[1 if sign > 0 else 0],
            Span(landing, self._lift_time(next_row)),
            vector_of(place),
            yaw,
            Level(gait.rise, flexion),
            vector_of(normal),
            strike=self._strike_pitch(row),
            push=np.radians(gait.push_pitch) * (_LEAST_PUSH + (1 - _LEAST_PUSH) * next_stride),
            lift=np.radians(gait.swing_flexion) * last_steps,
        )

    def _lift_time(self, row: int) -> float:
        """Returns when the foot lifts that lands in that row. Past the last row, it never does."""
        if row >= len(self.times):
            return np.inf
        swing_time = 2 * self.period * (1 - self.duty_factors[row])
        return float(self.times[row] - swing_time)

    def _strike_pitch(self, row: int) -> float:
        """Returns the foot's pitch as it lands, in radians. A short step has less heel strike."""
        share = min(self.lengths[row] / self.full_step, 1.0)
        faded = self.gait.strike_pitch * min(_STRIKE_GAIN * share, 1)
        in_place = _IN_PLACE_STRIKE - _IN_PLACE_STRIKE_FADE * share
        return float(np.radians(max(faded, self.gait.strike_pitch, in_place)))

    def _placement(self, row: int, sign: float) -> tuple[Floats, float, Floats]:
        """Returns a foot's tip, its yaw and its sole's normal, for its middle to be by the path."""
        dancer = self.dancer
        facing = self.stations.yaws[row]
        yaw = facing + sign * _TOE_OUT
        pointing, rightward = heading(np.array([yaw, facing + np.pi / 2]))
        width = max(self.gait.step_width * dancer.leg_length, _LEAST_WIDTH * dancer.hip_width)
        tip = self.stations.points[row] + sign * width / 2 * rightward + dancer.mid_foot * pointing
        if self.ground is None:
            return tip, yaw, Y
        foot = dancer.feet[1 if sign > 0 else 0]
        tip, normal = lay_sole(tip, yaw, foot.length, self.ground)
        return tip, yaw, normal


def _starting_footprints(planned: Footprint, placed: Footprint | None) -> list[Footprint]:
    """Returns a foot's first stance. One that is already placed takes up the gait's level there."""
    if placed is None:
        return [planned]
    standing = planned._replace(place=placed.place, yaw=placed.yaw, normal=placed.normal)
    return [
        standing._replace(span=Span(LONG_AGO, 0.0), level=Level()),
        standing._replace(span=Span(0.0, READY_TIME)),
        standing._replace(span=Span(READY_TIME, planned.span.end)),
    ]
