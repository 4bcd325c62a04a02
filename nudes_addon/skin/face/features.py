"""The face at rest: a grid of skin, with rings of quads let into it round the eyes and mouth."""

from dataclasses import replace

import numpy as np

from ...geometry.arrays import Floats
from .patches import Look, Patch, Tissue, circle, grid, ring, together, welded
from .skull import EYE_S, EYE_WIDTH, EYE_Y, HEAD, MOUTH_WIDTH, MOUTH_Y, RADIUS, bump, relief

_CELL = 3.0
# The middle of each hole in the grid, and half its size in cells.
_EYE_HOLE, _MOUTH_HOLE = (EYE_S, EYE_Y, 7, 6), (0.0, MOUTH_Y, 11, 5)
_WHITE_DEPTH = -2.6
_SPECK = 1e-3  # the ring that stands for a pole


def face_at_rest(rugged: float) -> Patch:
    lids, eye, brow = _lids(rugged), _eye(), _brow(rugged)
    skin = welded(together([_skin(rugged), lids, lids.mirrored(), _lips(rugged)]))
    s, y, _ = skin.places.T
    y += 1.6 * bump(np.abs(s), y, (MOUTH_WIDTH + 2, MOUTH_Y), (9, 12))  # a level mouth looks stern
    paired = [eye, brow, eye.mirrored(), brow.mirrored(), _glint(EYE_S), _glint(-EYE_S)]
    return together([skin, *paired, *_teeth(), _tongue()])


def lid_line(across: Floats, height: float | Floats) -> Floats:
    """The y of a curve from corner to corner of an eye. `across` is 1 at the outer one."""
    result: Floats = EYE_Y - 0.8 + across + height * (1 - across**2).clip(0) ** 0.62
    return result


def _skin(rugged: float) -> Patch:
    behind = 54 + (np.pi * RADIUS - 54) * np.linspace(0, 1, 13)[1:] ** 1.5
    half = np.concatenate([np.arange(0, 55, _CELL), behind])
    low = -HEAD[1] * np.sin(np.linspace(np.arcsin(72 / HEAD[1]), np.pi / 2 - _SPECK, 12)[1:])
    high = HEAD[1] * np.sin(np.linspace(np.arcsin(39 / HEAD[1]), np.pi / 2 - _SPECK, 11)[1:])
    s, y = np.meshgrid(
        np.concatenate([-half[-2:0:-1], half]),
        np.concatenate([low[::-1], np.arange(-72, 40, _CELL), high]),
    )
    whole = grid(ring(s, y, relief(s, y, rugged)), Look.SKIN, Tissue.SKIN)
    corners = whole.places[whole.quads]
    s, y = np.abs(corners[..., 0]).mean(axis=1), corners[..., 1].mean(axis=1)
    kept = np.ones(len(s), dtype=bool)
    for at_s, at_y, wide, tall in (_EYE_HOLE, _MOUTH_HOLE):
        kept &= (np.abs(s - at_s) > wide * _CELL) | (np.abs(y - at_y) > tall * _CELL)
    return replace(whole, quads=whole.quads[kept], looks=whole.looks[kept])


def _rim(at_s: float, at_y: float, wide: int, tall: int) -> Floats:
    """The grid's vertices round a hole, anticlockwise from the middle of its side."""
    turns = np.cumsum([0, tall, 2 * wide, 2 * tall, 2 * wide, tall])
    s = np.interp(np.arange(turns[-1]), turns, wide * np.array([1, 1, -1, -1, 1, 1]))
    y = np.interp(np.arange(turns[-1]), turns, tall * np.array([0, 1, 1, -1, -1, 0]))
    return ring(at_s + _CELL * s, at_y + _CELL * y, 0)


def _raised(rings: list[Floats], rugged: float) -> Floats:
    rows = np.array(rings)
    rows[..., 2] += relief(rows[..., 0], rows[..., 1], rugged)
    return rows


def _lids(rugged: float) -> Patch:
    rim = _rim(*_EYE_HOLE)
    across, up = circle(len(rim))
    is_upper = up > 0
    y = lid_line(across, np.where(is_upper, 7.7 - 0.8 * rugged, -6.8 + 0.6 * rugged))
    # The upper lid stands out, so that it shuts over the lower.
    edge = ring(EYE_S + EYE_WIDTH * across, y, 0.9 * up.clip(0) ** 0.5)
    thick = 0.45 + (1.5 - 0.9 * rugged) * (up >= 0) * (np.abs(up) ** 0.5 + 0.6 * across.clip(0))
    lashes = edge + ring(across * thick, up * thick, 0.2)
    shares = np.array([0, 0.3, 0.55, 0.75, 0.92, 1])
    rows = _raised([rim + share * (lashes - rim) for share in shares] + [edge, edge], rugged)
    rows[-1, :, 2] = _WHITE_DEPTH - 0.3
    looks = np.array([Look.SKIN] * 5 + [Look.DARK] * 2)[:, None]
    lids = np.outer([*shares, 1, 1], np.sign(up)).ravel()
    anchors = rows[..., :2].copy()
    anchors[1:] = edge[:, :2]
    return replace(grid(rows, looks, Tissue.SKIN), lids=lids, anchors=anchors.reshape(-1, 2))


def _disc(at: tuple[float, float, float], radii: list[float], tall: float = 1.0) -> Floats:
    across, up = circle(24)
    return np.array([ring(r * across, r * tall * up, 0) + at for r in [*radii, _SPECK]])


def _eye() -> Patch:
    """Nearly flat, as a shape key moves in straight lines: the iris slides, and the lids too."""
    white = _disc((EYE_S, EYE_Y, _WHITE_DEPTH), [18, 14, 10, 5], 0.85)
    iris = _disc((EYE_S - 0.8, EYE_Y, _WHITE_DEPTH + 0.7), [8.3, 7.6, 4.4], 1.02)
    looks = [[Look.DARK], [Look.IRIS], [Look.DARK]]
    return together([grid(white, Look.WHITE, Tissue.FIXED), grid(iris, looks, Tissue.IRIS)])


def _glint(s: float) -> Patch:
    at = s - 0.8 * np.sign(s) + 2.8, EYE_Y + 2.6, _WHITE_DEPTH + 1.0
    return grid(_disc(at, [1.6]), Look.WHITE, Tissue.IRIS)


def _brow(rugged: float) -> Patch:
    along = np.array([0, 0.02, 0.06, *np.linspace(0.14, 0.94, 11), 0.98, 1])
    s = 11.5 + 36 * along
    y = 29.5 - 1.5 * rugged + (3.4 - 1.2 * rugged) * np.sin(3.6 * along**1.1)
    thick = (2.2 + 1.2 * rugged) * np.sin(np.pi * along**0.6).clip(1e-4) ** 0.45
    rows = [
        ring(s, y + way * thick, out) for way, out in ((-1, 0.7), (-0.5, 2), (0.5, 2), (1, 0.7))
    ]
    return grid(_raised(rows, rugged), Look.HAIR, Tissue.BROW, closed=False)


def _lips(rugged: float) -> Patch:
    """From the skin, over the lips, to the back of the mouth."""
    rim = _rim(*_MOUTH_HOLE)
    across, up = circle(len(rim))
    bow = 1 - 0.22 * np.exp(-((across / 0.16) ** 2))
    full = np.where(up > 0, 5.4 * bow, -6.8) * (1 - 0.2 * rugged) * np.abs(up) ** 1.35
    line, swell = MOUTH_Y + 1e-4 * up, np.abs(up)

    def lip(share: float, margin: float, out: float) -> Floats:
        s = (MOUTH_WIDTH + margin) * across
        return ring(s, line + share * full + margin * up, out * swell - 0.8 * (1 - swell))

    outside = lip(1.15, 1.8, 1.7)
    rings = [rim + share * (outside - rim) for share in (0, 0.35, 0.7, 1)]
    rings += [lip(1, 0.7, 2.3), lip(0.7, 0.6, 3.7), lip(0.3, 0.55, 3.7), lip(0.03, 0.45, 2.1)]
    rings += [lip(0, 0, 1.0)]
    for wide, tall, depth in ((23, 2, -2.5), (29, 13, -7), (27, 15, -24), (14, 9, -42)):
        rings.append(ring(wide * across, line + tall * up, depth))
    rings.append(ring(_SPECK * across, line, -45))
    rows = _raised(rings, rugged)
    anchors = rows[..., :2].copy()
    anchors[9:] = anchors[8]
    looks = np.array([Look.SKIN] * 4 + [Look.LIPS] * 3 + [Look.MOUTH] * 6)[:, None]
    lips = replace(grid(rows, looks, Tissue.SKIN), anchors=anchors.reshape(-1, 2))
    lips.tissues[-len(rim) :] = Tissue.FIXED  # or the throat would open with the lips
    return lips


def _teeth() -> list[Patch]:
    s = np.linspace(-25, 25, 15)
    back = -3.6 - 5 * (s / 25) ** 2
    edge = MOUTH_Y - 2 + 4.3 * (s / 25) ** 2
    upper = [ring(s, edge + up, back - out) for up, out in ((0, 3), (0, 0.4), (0.6, 0), (12, 0))]
    lower = [
        ring(0.9 * s, MOUTH_Y - 2.4 - down, back - 1.2 - out)
        for down, out in ((9, 1), (0.6, 0), (0, 0.4), (0, 3))
    ]
    return [
        grid(np.array(rows), Look.WHITE, tissue, closed=False)
        for rows, tissue in ((upper, Tissue.FIXED), (lower, Tissue.JAW))
    ]


def _tongue() -> Patch:
    across, up = circle(14)
    rows = [
        ring(13 * r * across, MOUTH_Y - 5 + 4.2 * r * up, -23 - 15 * np.cos(angle))
        for angle in np.linspace(_SPECK, np.pi - _SPECK, 10)
        for r in [np.sin(angle) ** 0.7]
    ]
    return grid(np.array(rows), Look.TONGUE, Tissue.TONGUE)
