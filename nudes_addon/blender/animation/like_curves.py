"""Finds the curves once for all the dancers who are in unison."""

import hashlib
import math
from collections.abc import Callable

import numpy as np

from ...geometry.arrays import Floats
from ...motion.motion import Motion
from ..rig.rig import SIZE_KEY, Rig
from .bone_space import bone_path
from .fcurves import Curve

# Places are compared in steps of so many NUDES units. No round figure lies half way between two.
_STEP = math.pi / 1000


class LikeCurves:
    """The curves that have been found for the built-in rigs of one import."""

    def __init__(self) -> None:
        self._known: dict[bytes, tuple[list[str], list[Curve]]] = {}

    def of(
        self, rig: Rig, movement: Motion, stands: Floats, find: Callable[[], list[Curve]]
    ) -> list[Curve]:
        """Return the curves of an earlier rig that moves alike, or else those that `find` gives."""
        tables = [sorted(bones.items()) for bones in (rig.bones(), rig.bones(SIZE_KEY))]
        names = [bone.name for table in tables for _, bone in table]
        likeness = _likeness(rig, movement, stands)
        if likeness not in self._known:
            self._known[likeness] = names, find()
        known_names, curves = self._known[likeness]
        own_name = dict(zip(known_names, names, strict=True))
        return [_on_bone(curve, own_name.get(curve.group, curve.group)) for curve in curves]


def _likeness(rig: Rig, movement: Motion, stands: Floats) -> bytes:
    """Return a digest of all that a built-in rig's curves depend on."""
    digest = hashlib.sha256()
    places = np.round((movement.centres - stands) / _STEP).astype(int)
    own = (movement.frames, movement.orientations, movement.semi_axes, places)
    for array in (*rig.rest.ellipsoids(), *own):
        digest.update(array.tobytes())
    return digest.digest()


def _on_bone(curve: Curve, name: str) -> Curve:
    return curve._replace(path=bone_path(name, curve.path.rpartition(".")[2]), group=name)
