"""The smooth shape that a face is drawn on, and slides over.

The head is modelled in millimetres at the size of HEAD, with x to its left, y up and z forward. A
place on it is (s, y, depth): the way round from the nose, the height, and how far it juts out.
"""

import numpy as np

from ...geometry.arrays import Floats

HEAD = np.array([70.0, 104.0, 87.0])  # semi-axes
RADIUS = 68.0  # of the circle that s runs round
EYE_S, EYE_Y, EYE_WIDTH = 30.0, 9.0, 15.0  # the left eye's middle, and half its width
MOUTH_Y, MOUTH_WIDTH = -48.0, 22.0


def bump(s: Floats, y: Floats, at: tuple[float, float], size: tuple[float, float]) -> Floats:
    result: Floats = np.exp(-(((s - at[0]) / size[0]) ** 2) - ((y - at[1]) / size[1]) ** 2)
    return result


def step(value: Floats, start: float, end: float) -> Floats:
    """Smoothly from 0 to 1."""
    result: Floats = np.sin(((value - start) / (end - start)).clip(0, 1) * np.pi / 2) ** 2
    return result


def on_skull(places: Floats, rugged: float) -> Floats:
    """`rugged` is from 0 to 1, and squares the jaw."""
    s, y, depth = places.T
    level = y - (10 - 2 * rugged) * (1 - (y / HEAD[1]) ** 2)  # low features look young
    height, is_low = np.minimum(np.abs(level) / HEAD[1], 1), level < 0
    width = HEAD[0] * np.sqrt(1 - height ** np.where(is_low, 2.1 + 0.7 * rugged, 2.1))
    reach = np.sqrt(1 - height ** np.where(is_low, 2.3 + 0.3 * rugged, 2.2))
    across, ahead = np.sin(s / RADIUS), np.cos(s / RADIUS)
    front = 81 * np.sqrt(1 - np.abs(across) ** (2.6 - 0.5 * is_low * height))
    z = reach * np.where(ahead > 0, front, HEAD[2] * ahead) + 44 * is_low * height**2.3
    eye = EYE_S - 2, EYE_Y
    z += 2.6 * bump(np.abs(s), y, (EYE_S, EYE_Y), (15, 14)) - 4 * bump(np.abs(s), y, eye, (24, 22))
    return np.column_stack([width * across, level + 5 * is_low * height**3, z + depth])


def relief(s: Floats, y: Floats, rugged: float) -> Floats:
    """The depth of the nose, the cheeks and the chin."""
    s, size = np.abs(s), 1 + 0.15 * rugged
    ridge = np.interp(y, (-20, 2, 14, 30), (11, 4, 1.5, 0)) * np.exp(-((s / (6.2 * size)) ** 2))
    tip = 14.5 * size * bump(s, y, (0, -18), (9 * size, 10))
    wings = 7 * bump(s, y, (9.5 * size, -21.5), (5, 5.5))
    nose = ((ridge * step(y, -29, -17)) ** 3 + tip**3 + wings**3) ** (1 / 3)
    cheeks = (3 - 1.5 * rugged) * bump(s, y, (38, -22), (19, 18))
    chin = 3.5 * bump(s, y, (0, -79), (22, 12)) - 1.5 * bump(s, y, (0, -63), (18, 6))
    result: Floats = nose * step(y, -32, -22) + cheeks + chin
    return result
