"""How each minimal action moves a face. All but the jaw's slide the skin over the skull."""

from collections.abc import Iterator

import numpy as np

from ...geometry.arrays import Floats
from ...geometry.rotations import X, about
from .features import lid_line
from .patches import Patch, Tissue, ring
from .skull import EYE_S, EYE_WIDTH, MOUTH_WIDTH, MOUTH_Y, bump, on_skull, step

_HINGE, _GAPE = np.array([0.0, -22.0, -15.0]), np.radians(14)
_Slides = dict[str, Floats]


def movements(face: Patch, rugged: float) -> dict[str, Floats]:
    """By ARKit's name for the action, how far each vertex goes."""
    rest, moves = on_skull(face.places, rugged), {}
    for name, slide in _slides(face):
        moved, moves[name] = np.abs(slide).max(axis=1) > 0.01, np.zeros(rest.shape)
        moves[name][moved] = on_skull((face.places + slide)[moved], rugged) - rest[moved]
    return moves | _jaw(face, rest)


def _slides(face: Patch) -> Iterator[tuple[str, Floats]]:
    yield from _whole_mouth(face).items()
    sides = {"Left": (face, 1), "Right": (face.mirrored(), -1)}
    both: _Slides = {}
    for side, (own, sign) in sides.items():
        for name, slide in (_eye(own) | _mouth_corner(own)).items():
            if name in ("browInnerUp", "cheekPuff"):  # which ARKit does not split
                both[name] = both.get(name, 0) + slide * (sign, 1, 1)
            else:
                yield name + side, slide * (sign, 1, 1)
    yield from both.items()


def _eye(face: Patch) -> _Slides:
    """The left one, with its brow and its cheek."""
    (s, y, _), (anchor_s, anchor_y) = face.places.T, face.anchors.T
    is_left = s > 0
    upper, lower = face.lids.clip(0) * is_left, (-face.lids).clip(0) * is_left
    iris, brow = ((face.tissues == each) & is_left for each in (Tissue.IRIS, Tissue.BROW))
    skin = face.tissues == Tissue.SKIN
    across = ((anchor_s - EYE_S) / EYE_WIDTH).clip(-1, 1)
    arch, shut = np.sqrt(1 - across**2), lid_line(across, -3.6) - anchor_y
    inner, outer = 1 - step(s, 6, 46), step(s, 4, 40)
    cheek, wing = skin * bump(s, y, (36, -18), (18, 13)), skin * bump(s, y, (11, -21), (10, 12))
    wrinkles = skin * bump(s, y, (4, 5), (6, 11)) * np.cos((y + 0.6 * s) * np.pi / 4.5)
    # A brow may lower a lid but never lift it, or a blink would leave a gap.
    return {
        "eyeBlink": ring(0, (upper + lower) * shut - 0.5 * upper * arch, 0.3 * upper * arch),
        "eyeWide": ring(0, (4.6 * upper - 1.6 * lower) * arch, 0),
        "eyeSquint": ring(0, (3.6 * lower - 1.6 * upper) * arch, 0),
        "eyeLookUp": ring(0, 4.6 * iris + (1.2 * upper + 0.6 * lower) * arch, 0),
        "eyeLookDown": ring(0, -4.8 * iris - (3.2 * upper + 0.8 * lower) * arch, 0),
        "eyeLookIn": ring(-6.6 * iris, 0, 0),
        "eyeLookOut": ring(7.6 * iris, 0, 0),
        "browDown": ring(
            -3.5 * brow * inner,
            brow * (1.5 - 12.5 * inner) - 3.6 * upper * arch * (1 - across),
            1.6 * brow * inner,
        ),
        "browInnerUp": ring(
            -1.5 * brow * inner,
            brow * (13.5 * inner**1.3 - 2) - 1.7 * upper * arch * (1 + across),
            0,
        ),
        "browOuterUp": ring(0, brow * (2 + 9 * outer - 3 * step(s, 34, 50)), 0),
        "cheekSquint": ring(0, 3.4 * lower * arch**2 + 3 * cheek, 2.5 * cheek),
        "cheekPuff": ring(0, 0, 9 * skin * bump(anchor_s, anchor_y, (39, -44), (17, 19))),
        "noseSneer": ring(
            wing, 4.5 * wing - 3 * brow * inner + 1.2 * lower * arch, 1.5 * wing + 0.9 * wrinkles
        ),
    }


def _lip_sides(face: Patch) -> Floats:
    """1 on and above the middle of the upper lip, -1 below, and 0 from the corners outward.

    It is the sine of an elliptic coordinate, which is smooth everywhere but between the lips.
    """
    s, y = face.anchors.T
    result: Floats = np.sin(np.arccosh((s + 1j * (y - MOUTH_Y)) / MOUTH_WIDTH).imag)
    return result


def _near_lips(face: Patch, reach: float) -> Floats:
    s, y = face.anchors.T
    near = bump((np.abs(s) - MOUTH_WIDTH).clip(0), y, (0, MOUTH_Y), (reach, reach))
    result: Floats = near * (face.tissues == Tissue.SKIN) * (1 - step(y, -32, -10))
    return result


def _mouth_corner(face: Patch) -> _Slides:
    """The left one."""
    s, y = face.anchors.T
    across, half = (s / MOUTH_WIDTH).clip(0, 1), step(s, -16, 16)
    side, wide, close = _lip_sides(face), _near_lips(face, 21), _near_lips(face, 14)
    upper, lower = (half * close * each.clip(0) ** 0.6 for each in (side, -side))
    cheek = (face.tissues == Tissue.SKIN) * bump(s, y, (34, -32), (13, 12))
    out, bent = wide * across, wide * across**2
    return {
        "mouthSmile": ring(8.5 * out, 10 * bent - 1.5 * half * close, 2.5 * cheek - 0.8 * bent),
        "mouthFrown": ring(out, 1.2 * half * close - 9.5 * bent, 0),
        "mouthDimple": ring(4 * out, 0.6 * bent, -1.5 * bent),
        "mouthStretch": ring(7.5 * out, -3.5 * bent - 1.5 * lower, 0),
        "mouthPress": ring(1.5 * out, -0.45 * (y - MOUTH_Y) * half * close, -0.6 * half * close),
        "mouthUpperUp": ring(0, 7 * upper, upper),
        "mouthLowerDown": ring(0, -7 * lower, 0.6 * lower),
        "mouth": ring(5 * wide * (1 + across), 0, 0),
    }


def _whole_mouth(face: Patch) -> _Slides:
    s, y = face.anchors.T
    across, height = (s / MOUTH_WIDTH).clip(-1, 1), y - MOUTH_Y
    side, lips = _lip_sides(face), _near_lips(face, 9)
    wide, close = _near_lips(face, 21), _near_lips(face, 14)
    upper, lower, middle = side.clip(0), (-side).clip(0), close * (1 - across**2)
    tip = (face.tissues == Tissue.TONGUE) * step(face.places[:, 2], -40, -6)
    return {
        "mouthPucker": ring(-10.5 * wide * across, 0.45 * height * lips, 6 * close),
        "mouthFunnel": ring(-4 * wide * across, 4.6 * side * close, 4.5 * close * np.abs(side)),
        "mouthRollUpper": ring(0, -0.7 * height * upper * lips, -2.6 * upper * lips),
        "mouthRollLower": ring(0, -0.75 * height * lower * lips, -3.2 * lower * lips),
        "mouthShrugUpper": ring(0, 2 * upper * close, 2 * upper * close),
        "mouthShrugLower": ring(0, 2.5 * middle, 2.5 * lower * wide),
        "tongueOut": ring(0, 9 * tip, 17 * tip),
    }


def _jaw(face: Patch, rest: Floats) -> dict[str, Floats]:
    s, y = face.anchors.T
    side, corner = _lip_sides(face), 0.42
    share = corner - side * np.where(side > 0, corner, 1 - corner)
    share *= (1 - step(y, MOUTH_Y, MOUTH_Y + 36)) * (1 - step(np.abs(s), 50, 150))
    # Under the chin all ways round meet, and so must move as one.
    share += step(y, -78, -102) * (0.8 - share)
    inside = np.isin(face.tissues, (Tissue.JAW, Tissue.TONGUE))
    share = np.where(face.tissues == Tissue.SKIN, share, inside)[:, None]
    swing = (rest - _HINGE) @ about(X, _GAPE).T + _HINGE - rest
    return {
        "jawOpen": share * swing,
        "mouthClose": (corner - share) * swing * _near_lips(face, 16)[:, None],
        "jawForward": share * (0, 0, 5),
        "jawLeft": share * (7, 0, 0),
        "jawRight": share * (-7, 0, 0),
    }
