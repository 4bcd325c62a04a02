"""Hands on a figure's skin: smooth ones that grow from its arms, and ones of ellipsoids."""

from dataclasses import replace

import numpy as np

from ...body.fingers import RELAXED, Hand
from ...body.rest import Rest
from ...geometry.arrays import Floats, Indices, length
from ..body.weights import strongest
from ..surface import Surface, joined, sphere, wrapped
from .form import CUFF, form_of
from .weights import LINK, carriers_of, digit_weights, rising

CUT = CUFF - 6  # where a smooth arm ends, for a hand to be joined to it
_WRIST_SPAN = 34.0  # how far from the wrist its blend reaches


def solid_hand(rest: Rest, hand: Hand) -> list[Surface]:
    """An ellipsoid for the palm and for each link, and a ball for each joint."""
    girth, carriers = hand.digits.girth, carriers_of(hand, len(rest.figure.parts))[LINK]
    shapes = [(hand.part, np.array([0.0, 45, 0]), np.diag([35 * girth, 53, 14 * girth]), 12)]
    for start, end in hand.digits.palm[2:]:
        shapes.append((hand.part, *_about(start, end, 0.72), 8))
    for digit, radii in enumerate(hand.digits.radii):
        ends = np.column_stack([hand.digits.frames(digit, RELAXED[digit])[0], radii])
        for link, carrier in enumerate(carriers[digit].tolist()):
            shapes.append((carrier, *_about(ends[link], ends[link + 1], 0.8), 7))
            shapes.append((carrier, ends[link, :3], 0.94 * radii[link] * np.eye(3), 7))
        shapes.append((carrier, ends[3, :3], radii[3] * np.eye(3), 7))
    surfaces = []
    for carrier, centre, matrix, rings in shapes:
        ball = sphere(rings)
        # A sphere's faces look outward in the figure's space, so it must not be mirrored there.
        mirror = np.sign(np.linalg.det(hand.axes @ matrix)), 1, 1
        points = hand.at_rest(rest, ball.vertices * mirror @ matrix.T + centre)
        on_hand = ball.on(hand.part, points)
        surfaces.append(replace(on_hand, carriers=np.full_like(ball.carriers, carrier)))
    return surfaces


def _about(start: Floats, end: Floats, reach: float) -> tuple[Floats, Floats]:
    """The centre and the matrix of an ellipsoid that stands for a round cone."""
    run, radius = (end - start)[:3], (start[3] + end[3]) / 2
    across = np.linalg.svd(run[None])[2][1:] * radius
    along = run * min(reach, 0.5 + 0.9 * min(start[3], end[3]) / length(run))
    return (start + end)[:3] / 2, np.column_stack([across[0], along, across[1]])


def grafted(body: Surface, rest: Rest, hand: Hand, has_middle: bool) -> Surface | None:
    """The body, which is of triangles, with this hand in place of its own.

    None if its arm does not end in one ring that a hand can be joined to.
    """
    count, local = len(rest.figure.parts), hand.from_rest(rest, body.vertices)
    forearm, faces = rest.tree.parent[hand.part], body.corners.reshape(-1, 3)
    is_arm = np.isin(body.carriers % count, [forearm, *rest.tree.branch(hand.part)])
    is_arm = (is_arm * body.weights).sum(axis=1) > 0.5
    gone = (is_arm & (local[:, 1] > CUT))[faces].any(axis=1)
    stump = _rim(faces[gone], faces[~gone])
    if stump is None:
        return None
    glove = _glove(rest, hand, local[is_arm], has_middle)
    form = form_of(hand.digits)
    seam = _seam(stump, local, form.cuff + len(local), np.vstack([local, form.vertices]))
    kept = replace(
        body,
        corners=np.concatenate([faces[~gone], seam]).ravel(),
        face_sizes=np.full((~gone).sum() + len(seam), 3),
        face_parts=np.append(body.face_parts[~gone], [forearm] * len(seam)),
    )
    whole = joined([kept, glove])
    used, corners = np.unique(whole.corners, return_inverse=True)
    whole = replace(whole, corners=corners, vertices=whole.vertices[used])
    whole = replace(whole, carriers=whole.carriers[used], weights=whole.weights[used])
    return wrapped(whole, rest.ellipsoids())


def _rim(gone: Indices, kept: Indices) -> Indices | None:
    """The vertices between these faces, in the order in which those that go pass them."""

    def edges(faces: Indices) -> set[tuple[int, int]]:
        return set(zip(faces.ravel().tolist(), faces[:, [1, 2, 0]].ravel().tolist(), strict=True))

    staying = edges(kept[np.isin(kept, gone).any(axis=1)])
    pairs = [(start, end) for start, end in edges(gone) if (end, start) in staying]
    if not pairs:
        return None
    onward, ring = dict(pairs), [min(pairs)[0]]
    while len(ring) < len(pairs) and ring[-1] in onward:
        ring.append(onward[ring[-1]])
    return np.array(ring) if len(set(ring)) == len(pairs) else None


def _bearings(points: Floats) -> Floats:
    return np.arctan2(points[:, 2], points[:, 0])


def _seam(stump: Indices, local: Floats, cuff: Indices, points: Floats) -> Indices:
    """Triangles from one ring to the other, going round both at one pace."""
    turned = np.unwrap(_bearings(local[stump]))
    way = np.sign(turned[-1] - turned[0])
    cuff_turns = (_bearings(points[cuff]) - turned[0]) * way % (2 * np.pi)
    rings = np.append(stump, stump[0]), np.resize(cuff[np.argsort(cuff_turns)], len(cuff) + 1)
    turns = np.maximum.accumulate((turned - turned[0]) * way), np.sort(cuff_turns)
    middles = [(each + np.append(each[1:], each[0] + 2 * np.pi)) / 2 for each in turns]
    on_stump = np.argsort(np.concatenate(middles), kind="stable") < len(stump)
    a, b = np.cumsum(on_stump), np.cumsum(~on_stump)
    newest = np.where(on_stump, rings[0][a], rings[1][b])
    return np.column_stack([rings[0][a - on_stump], newest, rings[1][b - ~on_stump]])


def _glove(rest: Rest, hand: Hand, arm: Floats, has_middle: bool) -> Surface:
    """Its cuff takes the girth of the `arm`, whose points are in the hand's space."""
    form, count = form_of(hand.digits), len(rest.figure.parts)
    points, forearm = form.vertices.copy(), rest.tree.parent[hand.part]
    near = arm[np.abs(arm[:, 1] - CUFF) < 12]
    fitted = rising(-(points[:, 1] + 8) / 22)
    if len(near) > 8:
        radii = length(points * (1, 0, 1))
        wanted = _waves(points) @ np.linalg.lstsq(_waves(near), length(near * (1, 0, 1)), 1e-9)[0]
        points[:, ::2] *= (1 + fitted * (wanted / radii.clip(1) - 1))[:, None]
    own = digit_weights(hand.digits).reshape(len(points), -1)
    palm, beyond = (1 - own.sum(axis=1)).clip(0), rising(points[:, 1] / _WRIST_SPAN)
    middle = 2 * np.minimum(beyond, 1 - beyond) * has_middle
    wrist = np.column_stack([beyond - middle / 2, 1 - beyond - middle / 2, middle])
    slots, weights = strongest(np.hstack([wrist * palm[:, None], own]))
    carriers = np.append([hand.part, forearm, count + hand.part], carriers_of(hand, count))[slots]
    faces = form.triangles().faces[:, :: -1 if np.linalg.det(hand.axes) > 0 else 1]
    parts = np.where(points[faces, 1].mean(axis=1) < 0, forearm, hand.part)
    sizes, uvs = np.full(len(faces), 3), np.empty((0, 2))
    return Surface(hand.at_rest(rest, points), faces.ravel(), sizes, parts, uvs, carriers, weights)


def _waves(points: Floats) -> Floats:
    """What an arm's radius is fitted with: its bearing's first harmonics."""
    turns = _bearings(points)[:, None] * (1, 2)
    return np.column_stack([np.ones(len(points)), np.cos(turns), np.sin(turns)])
