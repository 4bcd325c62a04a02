"""Puts back exactly what a fix of whole bodies has kept only nearly: contacts, and a standing foot.

Weights that were great enough to do so in the fix itself would bring its descent to a halt.
"""

from dataclasses import replace

import numpy as np

from ...body.humanoid import LEGS
from ...body.rest import Rest
from ...geometry.arrays import Floats
from ...geometry.contact import distances
from ...geometry.ellipsoids import Ellipsoids
from ...motion.posture import Posture
from ...motion.smoothing import nearness
from ..solver.gaps import GapTask
from ..solver.limits import LimitTask
from ..solver.spline import Windows
from .chains import Chain
from .scene import Scene, Stretch

_OPEN = 0.05  # units by which a contact may be
_CLOSING = 12  # samples to either side of one, in which its limb closes it


def close_touches(scene: Scene, limb: Chain, seconds: Floats) -> None:
    """A written contact outranks a collision, so this minds nothing but the limb's limits."""
    touches = scene.demands.touches
    samples, first, second, sizes = touches.only(np.isin(touches.first, limb.parts))
    one, other = (scene.shapes.only(samples, parts) for parts in (first, second))
    gaps = distances(one, other, np.inf, np.inf)[0]
    is_open = np.isin(range(len(seconds)), samples[np.abs(gaps - sizes) > _OPEN])
    envelope = nearness(is_open, _CLOSING) * ~scene.demands.bears[:, limb.parts].any(axis=1)
    if not len(rows := np.flatnonzero(envelope > 1e-9)):
        return
    numbers = np.cumsum(np.diff(rows, prepend=rows[0]) > 1).astype(np.intp)
    stretch = Stretch(rows, Windows(seconds[rows], numbers, envelope[rows]))
    problem = scene.problem(limb, stretch, 0, is_open)
    kept = [
        task
        for task in problem.tasks
        if isinstance(task, LimitTask) or (isinstance(task, GapTask) and task.is_touch.all())
    ]
    if kept:
        points = replace(problem, tasks=kept).solve().points
        scene.take(limb, stretch, points, np.ones(numbers[-1] + 1, dtype=bool))


def replant(scene: Scene, before: Ellipsoids, rest: Rest, group: list[int]) -> None:
    """Shifts a humanoid back onto the foot that it stands on, or on most."""
    shapes, root = scene.shapes, group[rest.root]
    rows = np.flatnonzero((shapes.centres[:, root] != before.centres[:, root]).any(axis=1))
    if rest.roles.missing or not len(rows):
        return
    own = rows[:, None], np.array(group)
    feet = [rest.roles.parts[roles[2]] for roles in LEGS.values()]
    was, now = (Posture(rest, e.centres[rows, root], e.orientations[own]) for e in (before, shapes))
    downs = {foot: scene.demands.bears[own][:, rest.tree.branch(foot)].any(axis=1) for foot in feet}
    for foot in sorted(feet, key=lambda each: downs[each].sum()):
        is_down = downs[foot][:, None]
        now.orient(foot, np.where(is_down[..., None], was.turns[:, foot], now.turns[:, foot]))
        now.origins += is_down * (was.joints() - now.joints())[:, foot]
    shapes.centres[own], shapes.orientations[own] = (
        shapes.centres[own] + (now.origins - shapes.centres[rows, root])[:, None],
        now.turns,
    )
