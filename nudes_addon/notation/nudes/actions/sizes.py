"""Actions that grow and shrink."""

import math
from collections.abc import Callable

import numpy as np

from ....geometry.arrays import Floats, apply, transposed
from ....geometry.ellipsoids import Ellipsoids
from ...text.words import MAX_NUMBER
from ..distributions import Step
from ..scene import Scene
from ..stage import Parts, RefusedError, Stage
from .joints import moving_side


def _shared(step: Step, factors: tuple[float, ...]) -> Floats:
    return np.array([math.copysign(abs(factor) ** step.share, factor) for factor in factors])


def _resized(stage: Stage) -> None:
    stage.changed |= {"semi_axes", "offsets"}
    if max(np.abs(a).max(initial=0) for a in (stage.semi_axes, stage.poses)) > MAX_NUMBER:
        raise RefusedError(f"this grows the scene past the limit of {MAX_NUMBER:g} units")


def _scale_figure(stage: Stage, parts: Parts, about: int, factors: Floats) -> None:
    origin = np.array(stage.centre(about))
    stage.poses[parts, 3, :3] = origin + (stage.poses[parts, 3, :3] - origin) * factors
    stage.semi_axes[parts] *= factors
    # Joints are points of the scene and stretch along its axes, while offsets are along the part's.
    grown = np.zeros(stage.size, dtype=bool)
    grown[parts] = True
    ends = grown[stage.ends]
    axes = stage.poses[stage.ends[ends], :3, :3]
    stage.offsets[ends] = apply(axes, apply(transposed(axes), stage.offsets[ends]) * factors)
    _resized(stage)


def grofig(s: Scene, step: Step, figure: int, part: int, *factors: float) -> None:
    _scale_figure(s.stage, s.stage.figure(figure), part, _shared(step, factors))


def groell(s: Scene, step: Step, part: int, *factors: float) -> None:
    s.stage.semi_axes[s.stage.real(part)] *= _shared(step, factors)
    _resized(s.stage)


def grojnt(s: Scene, step: Step, part: int, joint: int, *factors: float) -> None:
    stage, scale = s.stage, _shared(step, factors)
    side = moving_side(s, part, joint)
    pose = stage.poses[part, :, :3].copy()
    fixed = pose[:3] @ (stage.pivot(side.joint, side.end) - pose[3])

    def movement(offset: Floats | float) -> Floats:
        result: Floats = ((offset - fixed) * (scale - 1)) @ pose[:3]
        return result

    stage.shift(slice(part, part + 1), movement(0.0))
    for other, end in zip(*np.nonzero(stage.ends == part), strict=True):
        if stage.joined[other] and other != side.joint:
            carried = stage.beyond(int(other), int(end))
            stage.shift(carried.parts, movement(stage.offsets[other, end]))
        stage.offsets[other, end] *= scale
    stage.semi_axes[part] *= scale
    stage.place_end(side.joint, 1 - side.end, stage.pivot(side.joint, side.end))
    _resized(stage)


def growto(s: Scene, step: Step, figure: int, part: int, *size: float) -> None:
    if min(size) <= 0:
        raise RefusedError("GROWTO needs sizes above zero")
    parts = s.stage.figure(figure)
    logs, miss = _factors_for(s.stage.ellipsoids(parts), np.log(size))
    if miss > 1e-6:
        s.warn(f"no scaling gives that size; the nearest is {math.expm1(miss):.1%} off")
    _scale_figure(s.stage, parts, part, np.exp(step.part * logs))


def _factors_for(shape: Ellipsoids, goal: Floats) -> tuple[Floats, float]:
    """The logarithms of the factors for the logarithms of an extent, and the miss.

    A factor also stretches each part's own axis, which may lie across the scene's, so the three
    are found together, by damped Gauss-Newton steps.
    """

    def error(logs: Floats) -> Floats:
        factors = np.exp(logs)
        grown = Ellipsoids(shape.centres * factors, shape.orientations, shape.semi_axes * factors)
        low, high = grown.bounds()
        result: Floats = np.log(np.maximum(high - low, 1e-12)) - goal
        return result

    logs = np.full(3, -error(np.zeros(3)).mean())
    now, damping = error(logs), 1e-3
    for _ in range(40):
        if np.abs(now).max() < 1e-10:
            break
        slopes = np.array([error(logs + nudge) - now for nudge in 1e-7 * np.eye(3)]) / 1e-7
        move = np.linalg.solve(slopes @ slopes.T + damping * np.eye(3), -slopes @ now).clip(-1, 1)
        trial = error(logs + move)
        if trial @ trial < now @ now:
            logs, now, damping = logs + move, trial, max(damping / 10, 1e-9)
        else:
            damping *= 10
    return logs, float(np.abs(now).max())


ACTIONS: tuple[Callable[..., None], ...] = (grofig, groell, grojnt, growto)
