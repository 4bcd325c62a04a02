"""A small picture of a figure: its ellipsoids' outlines, filled from the farthest on."""

import numpy as np

from ...geometry.arrays import Floats
from ...geometry.ellipsoids import Ellipsoids
from ..marks import Mark, Stroke

_ANGLES = np.linspace(0, 2 * np.pi, 20, endpoint=False)
_CIRCLE = np.array([np.cos(_ANGLES), np.sin(_ANGLES)])
_PALENESS = 0.45


def sketch(shape: Ellipsoids, colours: Floats, view: Floats, width: float) -> list[Mark]:
    """In the figure's units. `view` turns the scene so that it is seen along +z."""
    centres = shape.centres @ view.T
    axes, radii, _ = np.linalg.svd((view @ shape.shapes())[:, :2])
    outlines = centres[:, :2, None] + (axes * radii[:, None]) @ _CIRCLE
    fills = (colours + _PALENESS * (255 - colours)).tolist()
    return [
        Stroke([*map(tuple, outlines[part].T.tolist())], width, (70, 70, 70), tuple(fills[part]))
        for part in np.argsort(-centres[:, 2])
    ]
