"""Measures a Figure from a character's skeleton and surface.

The figure has a part for each bone of the body, and rests just as the character is bound, whether
in a T or an A. So a part that is at rest has a bone that is at rest. All is in NUDES space, with
the character facing along z.
"""

from dataclasses import replace
from typing import NamedTuple

import numpy as np

from ...geometry.arrays import Floats, length, unit
from ...geometry.rotations import X, Y, about, shortest_turn
from ..figure import MARKER, WATER, Figure, Joint
from ..humanoid import ARMS, LEGS, PART_ROLES, Roles
from ..rest import Rest
from .flesh import Flesh, along_link, boxed, enclosing, pads, within

_FLAT_FOOT = about(X, -np.pi / 2)  # A foot is declared on pointe.
_FOOT_PITCHES = np.radians(np.linspace(-20, 100, 25))
_FOOT_PITCHES_WITH_TOES = np.radians(np.linspace(-20, 65, 18))  # Past these, the toes are lower.
_LEAST_FLATNESS = 1.35  # A hand that is this much wider than thick shows which way its palm faces.
_PELVIS_CORE = 0.5  # The root part is centred on its bone, and is this share of the hips' size.
_HIP_REACH = 0.5  # Of a thigh. What is farther from the hip joints is taken for clothes.
_HEAVIEST_HEAD = 0.1  # Of the rest of the body.
_COLLAR_GIRTH = 0.15  # Of its length.
_HIGHEST_INSTEP = 0.1  # Above the ankle, as a share of the shin.
_FEWEST_POINTS = 8


class Body(NamedTuple):
    """What is known of a character.

    Attributes:
        joints: By part, where its bone begins. It has each humanoid role, and may have `lclav`,
            `ltoes` and their twins, and more of the spine.
        spine: The parts from the pelvis up to the shoulders.
        surface: By part, the points that its bone carries. Some parts may have none.
        knuckles: By hand, the line from its last finger's knuckle to its first's, if it has those.
    """

    title: str
    joints: dict[str, Floats]
    spine: list[str]
    surface: dict[str, Floats]
    knuckles: dict[str, Floats]


class _Part(NamedTuple):
    name: str
    parent: str
    joint: str  # Its name.
    place: Floats  # Of that joint.
    axes: Floats
    flesh: Flesh
    is_marker: bool = False

    @property
    def centre(self) -> Floats:
        centre: Floats = self.place + self.axes @ self.flesh.centre
        return centre


def measured(body: Body, model: Rest) -> Rest:
    """Returns the character as a figure. Its joints have the names and limits of the `model`'s."""
    names = _joint_names(model)
    parts = [*_trunk(body, names)]
    for side in "lr":
        parts += _arm(body, side, names)
        parts += _leg(body, side, names)
    by_name = {part.name: part for part in parts}
    parts = [_like_twin(part, by_name) for part in parts]
    skin: dict[int, Floats] = {
        number: ((body.surface[part.name] - part.centre) @ part.axes).round().astype(float)
        for number, part in enumerate(parts)
        if part.name in body.surface and part.name[1:] not in ("foot", "toes")
    }
    return replace(_rest_of(body.title, parts, model), skin=skin)


def _like_twin(part: _Part, parts: dict[str, _Part]) -> _Part:
    """Gives a limb the slimmer flesh of the pair, as the other may have stray weights."""
    if part.name[1:] not in ("uarm", "larm", "thigh", "leg"):
        return part
    twin = parts["rl"[part.name[0] == "r"] + part.name[1:]].flesh
    if twin.semi_axes[::2].prod() >= part.flesh.semi_axes[::2].prod():
        return part
    centre, semi_axes = part.flesh.centre.copy(), part.flesh.semi_axes.copy()
    centre[::2] = twin.centre[::2] * (-1, 1)
    semi_axes[::2] = twin.semi_axes[::2]
    return part._replace(flesh=Flesh(centre, semi_axes))


def _joint_names(model: Rest) -> dict[str, str]:
    """Returns, by part, the name of the joint that it hangs on."""
    figure = model.figure
    joints = zip(figure.parts, model.tree.joint, strict=True)
    return {part: figure.joints[joint].name for part, joint in joints if joint >= 0}


def _points(body: Body, name: str, axes: Floats) -> Floats:
    """Returns a part's points on those axes, from its joint. One side may serve for the other."""
    points = body.surface.get(name, np.empty((0, 3)))
    if name[0] not in "lr" or name in body.spine:
        points = np.vstack([points, points * (-1, 1, 1)])
    elif len(points) < _FEWEST_POINTS:
        twin = "rl"[name[0] == "r"] + name[1:]
        points = body.surface.get(twin, points) * (-1, 1, 1)
    local: Floats = (points - body.joints[name]) @ axes
    return local


def _trunk(body: Body, names: dict[str, str]) -> list[_Part]:
    chain = [*body.spine, "neck", "head"]
    width = length(body.joints["ruarm"] - body.joints["luarm"]) / 2
    parts = []
    for index, name in enumerate(chain):
        points = _points(body, name, np.eye(3))
        link = body.joints[chain[min(index + 1, len(chain) - 1)]] - body.joints[name]
        if len(points) < _FEWEST_POINTS:
            girth = width * (0.25 if name == "neck" else 0.5)
            flesh = Flesh(link / 2, np.array([girth, max(0.6 * length(link), girth), girth]))
        elif name == "neck":
            # The slope of the shoulders is often weighted to the neck, so it is measured as a limb.
            centre, semi_axes = along_link(points * (1, -1, 1), float(length(link)))
            flesh = Flesh(centre * (1, -1, 1), semi_axes)
        else:
            flesh = enclosing(points) if name == "head" else _trunk_flesh(points, link)
        joint = "waist" if index == 1 else names.get(name, f"under {name}").replace(" ", "")
        place = body.joints[name]
        if index == 0:
            flesh = _without_skirt(flesh, body)
            core = Flesh(np.zeros(3), flesh.semi_axes * (1, _PELVIS_CORE, _PELVIS_CORE))
            seat = flesh._replace(centre=np.zeros(3))
            parts.append(_Part(name, "", "", place, np.eye(3), core, is_marker=True))
            parts.append(_Part("seat", name, "sacrum", place + flesh.centre, np.eye(3), seat))
        else:
            parts.append(_Part(name, chain[index - 1], joint, place, np.eye(3), flesh))
    return parts


def _without_skirt(flesh: Flesh, body: Body) -> Flesh:
    """Returns the hips, less any skirt. A leg could not be raised if it had to keep out of one."""
    hip = body.joints["rthigh"] - body.joints["pelvis"]
    reach = _HIP_REACH * length(body.joints["rleg"] - body.joints["rthigh"])
    semi_axes = np.minimum(flesh.semi_axes, np.array([abs(hip[0]) + reach, np.inf, reach]))
    centre = flesh.centre.copy()
    centre[1] = max(centre[1], hip[1] - reach + semi_axes[1])
    return Flesh(centre, semi_axes)


def _trunk_flesh(points: Floats, link: Floats) -> Flesh:
    """A slice of the trunk is made tall enough to overlap its neighbours."""
    centre, semi_axes = boxed(points)
    semi_axes[1] = max(semi_axes[1], 0.6 * length(link), 0.6 * min(semi_axes[0], semi_axes[2]))
    return Flesh(centre, semi_axes)


def _link(body: Body, name: str, end: str, before: Floats) -> tuple[Floats, Flesh]:
    """Returns a limb's axes, turned from those `before` to lie along its bone, and its flesh."""
    link = body.joints[end] - body.joints[name]
    axes = shortest_turn(-before[:, 1], unit(link)) @ before
    points = _points(body, name, axes)
    size = float(length(link))
    if len(points) < _FEWEST_POINTS:
        points = size * np.array([[-0.1, -0.5, -0.1], [0.1, -0.5, 0.1]])
    return axes, along_link(points, size)


def _arm(body: Body, side: str, names: dict[str, str]) -> list[_Part]:
    upper, lower, hand = ARMS[side]
    joints = body.joints
    parts = []
    parent = "shldrs"
    if (collar := f"{side}clav") in joints:
        link = joints[upper] - joints[collar]
        size = length(link) * np.array([0.4, _COLLAR_GIRTH, _COLLAR_GIRTH])
        flesh = Flesh(link / 2, size)
        parts.append(_Part(collar, parent, names[collar], joints[collar], np.eye(3), flesh, True))
        parent = collar
    axes = np.eye(3)
    for name, end in ((upper, lower), (lower, hand)):
        axes, flesh = _link(body, name, end, axes)
        parts.append(_Part(name, parent, names[name], joints[name], axes, flesh))
        parent = name
    forearm = float(length(joints[hand] - joints[lower]))
    axes, flesh = _hand(_points(body, hand, axes), axes, forearm, body.knuckles.get(hand))
    return [*parts, _Part(hand, lower, names[hand], joints[hand], axes, flesh)]


def _hand(
    points: Floats, axes: Floats, forearm: float, knuckles: Floats | None
) -> tuple[Floats, Flesh]:
    """Returns the hand's axes and flesh, from its points on the forearm's axes."""
    if len(points) < _FEWEST_POINTS:
        return axes, Flesh(-0.3 * forearm * Y, forearm * np.array([0.06, 0.35, 0.14]))
    # The far half is the fingers, whose line a thumb does not disturb.
    fingers = points[points[:, 1] < np.median(points[:, 1])]
    aim = unit(boxed(fingers if len(fingers) else points).centre)
    turn = shortest_turn(-Y, aim)
    across = (points @ turn)[:, ::2]
    spreads, ways = np.linalg.eigh(np.cov(across.T))
    if knuckles is not None:
        wide_x, _, wide_z = knuckles @ axes @ turn
        turn = turn @ about(Y, np.arctan2(wide_x, wide_z))
    elif spreads[1] > _LEAST_FLATNESS**2 * spreads[0]:
        thin_x, thin_z = ways[:, 0] * np.sign(ways[0, 0] or 1)
        turn = turn @ about(Y, -np.arctan2(thin_z, thin_x))
    centre, semi_axes = boxed(points @ turn)
    # The engine takes the thinner way of a hand for that which its palm faces.
    semi_axes[0] = min(semi_axes[0], semi_axes[2])
    return axes @ turn, Flesh(centre, semi_axes)


def _leg(body: Body, side: str, names: dict[str, str]) -> list[_Part]:
    thigh, shin, foot = LEGS[side]
    parts = []
    axes, parent = np.eye(3), "pelvis"
    for name, end in ((thigh, shin), (shin, foot)):
        axes, flesh = _link(body, name, end, axes)
        if name == shin:
            # The calf ends at the ankle, or it would stand lower than a shallow foot.
            flesh.centre[1] = -length(body.joints[end] - body.joints[name]) + flesh.semi_axes[1]
        parts.append(_Part(name, parent, names[name], body.joints[name], axes, flesh))
        parent = name
    return [*parts, *_foot(body, side, names)]


def _foot(body: Body, side: str, names: dict[str, str]) -> list[_Part]:
    foot, toes = f"{side}foot", f"{side}toes"
    has_toes = toes in body.joints
    axes = about(Y, _splay(body, foot, toes)) @ _FLAT_FOOT
    own = _points(body, foot, axes)
    # Some rigs weight half the shin to the foot.
    shin = length(body.joints[f"{side}leg"] - body.joints[foot])
    own = own[own[:, 2] < _HIGHEST_INSTEP * shin]
    if len(own) < _FEWEST_POINTS:
        own = _plain_foot(body, side)
    size = float(np.ptp(own[:, 1]))
    pieces = [(foot, f"{side}leg", own, _FOOT_PITCHES_WITH_TOES if has_toes else _FOOT_PITCHES)]
    if has_toes:
        front = _points(body, toes, axes)
        size += float(np.ptp(front[:, 1]))
        pieces.append((toes, foot, front, _FOOT_PITCHES))

    parts = []
    for name, parent, points, pitches in pieces:
        core = within(boxed(points), points, pitches)
        place = body.joints[name]
        parts.append(_Part(name, parent, names[name], place, axes, core))
        for number, pad in enumerate(pads(points, core, pitches, size), start=1):
            ball = pad._replace(centre=np.zeros(3))
            label = f"{name}pad{number}"
            parts.append(
                _Part(label, name, f"on{label}", place + axes @ pad.centre, axes, ball, True)
            )
    return parts


def _splay(body: Body, foot: str, toes: str) -> float:
    """Returns the radians by which a foot points to the right of straight ahead."""
    points = np.vstack([_points(body, foot, np.eye(3)), np.zeros((1, 3))])
    if toes in body.joints:
        ahead = body.joints[toes] - body.joints[foot]
    else:
        ahead = points[points[:, 2] >= np.percentile(points[:, 2], 80)].mean(axis=0)
    return float(np.arctan2(ahead[0], ahead[2])) if ahead[2] > 0 else 0.0


def _plain_foot(body: Body, side: str) -> Floats:
    """Returns the corners of a foot of a usual size, for a skeleton with no surface there."""
    leg = length(body.joints[f"{side}thigh"] - body.joints[f"{side}foot"])
    corners = np.array(np.meshgrid((-0.045, 0.045), (-0.22, 0.06), (-0.08, -0.02))).reshape(3, -1)
    points: Floats = leg * corners.T
    return points


def _densities(parts: list[_Part]) -> dict[str, float]:
    """A cartoon's head weighs what a person's does, or the body would fold up to balance it."""
    volumes = {part.name: part.flesh.semi_axes.prod() for part in parts if not part.is_marker}
    head = volumes.pop("head")
    share = min(1.0, float(_HEAVIEST_HEAD * sum(volumes.values()) / head))
    return {"head": share * WATER} | {part.name: MARKER for part in parts if part.is_marker}


def _rest_of(title: str, parts: list[_Part], model: Rest) -> Rest:
    numbers = {part.name: number for number, part in enumerate(parts)}
    limits = {joint.name: joint.limits for joint in model.figure.joints}
    joints, offsets = [], []
    for part in parts[1:]:
        parent = parts[numbers[part.parent]]
        is_of_spine = part.joint.startswith("under")
        own_limits = limits.get("ribs" if is_of_spine else part.joint)
        joints.append(Joint(part.joint, (numbers[part.name], numbers[part.parent]), own_limits))
        offsets.append([-part.flesh.centre, (part.place - parent.centre) @ parent.axes])
    semi_axes = np.array([part.flesh.semi_axes for part in parts])
    rights = {model.figure.parts[part] for part in model.figure.rights}
    figure = Figure(
        tuple(numbers),
        semi_axes,
        tuple(joints),
        np.array(offsets),
        titles={0: title},
        densities={numbers[name]: density for name, density in _densities(parts).items()},
        rights=frozenset(number for name, number in numbers.items() if name in rights),
    )
    roles = Roles({role: numbers[role] for role in PART_ROLES})
    return Rest(figure, roles, figure.tree(0), np.array([part.axes for part in parts]))
