"""Puts back exactly the standing feet that a mending of whole bodies has kept only nearly."""

import numpy as np

from ...body.rest import Rest
from ...geometry.ellipsoids import Ellipsoids
from ...motion.poses.dancer import Dancer
from ...motion.poses.posture import Posture
from .problem import Scene


def replant(scene: Scene, before: Ellipsoids, rest: Rest, group: list[int]) -> None:
    """A humanoid shifts onto the foot that it stands on most, and its other knee gives."""
    shapes, root = scene.shapes, group[rest.root]
    rows = np.flatnonzero((shapes.centres[:, root] != before.centres[:, root]).any(axis=1))
    if rest.roles.missing or not len(rows):
        return
    own, legs = (rows[:, None], np.array(group)), Dancer.of(rest).legs
    was, now = (Posture(rest, e.centres[rows, root], e.orientations[own]) for e in (before, shapes))
    bears, ankles, hung = scene.demands.bears[own], was.joints(), now.ellipsoids().centres
    downs = {leg: bears[:, rest.tree.branch(leg.parts[2])].any(axis=1) for leg in legs}
    for leg in sorted(legs, key=lambda each: downs[each].sum()):
        foot = leg.parts[2]
        now.origins += downs[leg][:, None] * (ankles - now.joints())[:, foot]
    for leg in legs:
        foot, standing = leg.parts[2], now.only(downs[leg])
        standing.orient(foot, was.turns[downs[leg], foot])
        standing.move_end(leg, ankles[downs[leg], foot])
        now.put(downs[leg], standing)
    planted = shapes.only(rows)
    planted.centres[:, group] += now.ellipsoids().centres - hung
    planted.orientations[:, group] = now.turns
    scene.put(rows, planted)
