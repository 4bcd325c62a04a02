"""A small picture of a figure: its ellipsoids' outlines, filled from the farthest on."""

import numpy as np

from ...geometry.arrays import Floats
from ...geometry.ellipsoids import Ellipsoids
from ...motion.motion import Motion
from ..marks import FIGURE, Mark, Stroke, placed

_ANGLES = np.linspace(0, 2 * np.pi, 20, endpoint=False)
_CIRCLE = np.array([np.cos(_ANGLES), np.sin(_ANGLES)])
_PALENESS = 0.45
_INK = (70.0, 70.0, 70.0)
_PEN = 0.004  # Of the figure's height.


def figure_in_box(
    dancer: Motion, sample: int, view: Floats, height: float, box: tuple[float, float]
) -> list[Mark]:
    """From the middle of the box's floor. It is as tall as `height` at its first sample.

    A pose that would reach out of the box is drawn smaller.
    """
    shapes = dancer.ellipsoids()
    # One who begins lying down is longer than high.
    scale = height / float(np.ptp(shapes.only(slice(1)).bounds(), axis=0).max())
    centres, axes, sizes = (array[sample] for array in shapes)
    low, high = Ellipsoids(centres @ view.T, view @ axes, sizes).bounds()
    middle = ((low + high) / 2 * (1, 0, 1)) @ view
    scale = min(scale, box[0] / (high[0] - low[0]), box[1] / high[1])
    figure = sketch(
        Ellipsoids(centres - middle, axes, sizes), dancer.colours[0], view, _PEN * height / scale
    )
    return placed(figure, (0, 0), scale)


def sketch(shape: Ellipsoids, colours: Floats, view: Floats, width: float) -> list[Mark]:
    """In the figure's units. `view` turns the scene so that it is seen along +z."""
    centres = shape.centres @ view.T
    axes, radii, _ = np.linalg.svd((view @ shape.shapes())[:, :2])
    outlines = centres[:, :2, None] + (axes * radii[:, None]) @ _CIRCLE
    fills = (colours + _PALENESS * (255 - colours)).tolist()
    return [
        Stroke([*map(tuple, outlines[part].T.tolist())], width, _INK, tuple(fills[part]), FIGURE)
        for part in np.argsort(-centres[:, 2])
    ]
