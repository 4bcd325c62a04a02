"""Instances of a template figure, with other proportions."""

from dataclasses import asdict, dataclass, field, replace
from typing import Any

import numpy as np

from ..geometry.arrays import Floats
from ..problems import NudesError, UsageError, quoted, suggestion
from .figure import WATER, Figure
from .girdle import inner_parts
from .kinematics import declared_centres, heads, unturned
from .pairs import find_pairs
from .rest import Rest

# The least and greatest of each factor.
RANGES = {
    "height": (0.1, 10.0),
    "width": (0.5, 2.0),
    "depth": (0.5, 2.0),
    "spine": (0.5, 2.0),
    "waist": (0.5, 1.5),
    "length": (0.2, 5.0),
    "girth": (0.2, 5.0),
}


@dataclass(frozen=True)
class Proportions:
    """Factors of the template, and never of an earlier instance, so no error builds up."""

    height: float = 1.0
    width: float = 1.0
    depth: float = 1.0
    spine: float = 1.0  # the trunk's length against the limbs'
    waist: float = 1.0  # its distance from the hips, in a trunk that keeps its length
    mass: float = 0.0  # kilograms; at 0 it follows the volume
    segments: dict[str, list[float]] = field(default_factory=dict)  # length and girth, by part

    def shape(self) -> dict[str, Any]:
        """Those that move a joint or a surface."""
        return {name: value for name, value in asdict(self).items() if name != "mass"}

    def of_parts(self, parts: tuple[str, ...]) -> "Proportions":
        """For a template that has only these."""
        return replace(self, segments={n: f for n, f in self.segments.items() if n in parts})

    def with_segment(
        self, rest: Rest, name: str, length: float | None, girth: float | None, both_sides: bool
    ) -> "Proportions":
        """`name` is a part's, or its role. A factor of None stays as it is."""
        parts = {find_part(rest, name)}
        for pair in find_pairs(rest.figure, rest.roles) if both_sides else ():
            parts |= set(pair) if parts & set(pair) else set()
        segments = dict(self.segments)
        for each in (rest.figure.parts[part] for part in parts):
            old = segments.get(each, [1.0, 1.0])
            segments[each] = [
                old[0] if length is None else length,
                old[1] if girth is None else girth,
            ]
        return replace(self, segments={n: f for n, f in sorted(segments.items()) if f != [1, 1]})


def find_part(rest: Rest, name: str) -> int:
    numbers = rest.roles.parts | {part: number for number, part in enumerate(rest.figure.parts)}
    numbers = {part.lower(): number for part, number in numbers.items()} | numbers
    if (part := numbers.get(name, numbers.get(name.lower()))) is None:
        raise UsageError(f"unknown part {quoted(name)}{suggestion(name, rest.figure.parts)}")
    return part


def instance_of(template: Rest, proportions: Proportions) -> Rest:
    """Only `height` and the segments change the figure's stature."""
    check_proportions(proportions)
    if proportions == Proportions():
        return template
    edited = _scaled(template, _segment_factors(template, proportions.segments))
    factors = _breadths(edited, proportions) * _trunk_factors(edited, proportions)
    stature = proportions.height * edited.stature() / _scaled(edited, factors).stature()
    instance = _scaled(edited, factors * stature)
    if not proportions.mass:
        return instance
    figure = instance.figure
    ratio = proportions.mass / max(float(figure.masses().sum()), 1e-300)
    densities = {p: ratio * figure.densities.get(p, WATER) for p in range(len(figure.parts))}
    return replace(instance, figure=replace(figure, densities=densities))


def long_axes(figure: Figure) -> list[int]:
    """By part, the axis along which its joints lie, or else its longest."""
    low, high = np.zeros((2, len(figure.parts), 3))
    for joint, offsets in zip(figure.joints, figure.offsets, strict=True):
        for part, offset in zip(joint.parts, offsets, strict=True):
            low[part], high[part] = np.minimum(low[part], offset), np.maximum(high[part], offset)
    axes: list[int] = (high - low + 0.5 * np.abs(figure.semi_axes)).argmax(axis=1).tolist()
    return axes


def check_proportions(proportions: Proportions) -> None:
    values = [(name, value) for name, value in vars(proportions).items() if name in RANGES]
    for factors in proportions.segments.values():
        values += zip(("length", "girth"), factors, strict=True)
    for name, value in values:
        low, high = RANGES[name]
        if not low - 1e-6 <= value <= high + 1e-6:
            raise UsageError(f"{name} is a factor from {low:g} to {high:g}, and not {value:g}")
    if not 0 <= proportions.mass <= 1e6:
        raise UsageError("the mass must be from 0 to 1,000,000 kilograms")


def _scaled(rest: Rest, factors: Floats) -> Rest:
    """Each part, with its joints, along its own axes."""
    figure = rest.figure
    ends = np.array([joint.parts for joint in figure.joints], dtype=int).reshape(-1, 2)
    sizes, offsets = figure.semi_axes * factors, figure.offsets * factors[ends]
    return replace(rest, figure=replace(figure, semi_axes=sizes, offsets=offsets))


def _segment_factors(rest: Rest, segments: dict[str, list[float]]) -> Floats:
    factors, axes = np.ones(rest.figure.semi_axes.shape), long_axes(rest.figure)
    upright = set() if rest.roles.missing else {*rest.roles.parts.values(), *rest.spine()}
    for name, (length, girth) in segments.items():
        part = rest.figure.parts.index(name)
        factors[part] = girth
        factors[part, 1 if part in upright else axes[part]] = length
    for part, host in inner_parts(rest).items():
        factors[part] *= factors[host]
    return factors


def _breadths(rest: Rest, proportions: Proportions) -> Floats:
    """The head, hands and feet of a humanoid keep their shape."""
    factors = np.tile([proportions.width, 1.0, proportions.depth], (len(rest.figure.parts), 1))
    if rest.roles.missing:
        # Its parts may lie any way round, so each axis takes the factor of the way that it points.
        turned: Floats = np.einsum("pi,pij->pj", factors - 1, rest.orientations**2) + 1
        return turned
    ends = {rest.roles.parts[role] for role in ("head", "lhand", "rhand", "lfoot", "rfoot")}
    factors[[part for part in rest.tree.order if ends & set(rest.tree.lineage(part))]] = 1
    return factors


def _trunk_factors(rest: Rest, proportions: Proportions) -> Floats:
    figure, spine = rest.figure, rest.spine()
    factors = np.ones(figure.semi_axes.shape)
    if proportions.spine == proportions.waist == 1:
        return factors
    if len(spine) < 2:
        raise NudesError(f"{figure.title!r} has no spine: that needs a pelvis and a chest")
    centres = declared_centres(figure, rest.tree)
    joints = heads(rest.tree, figure.offsets, centres, unturned(figure))
    axis = np.abs(centres[spine[-1]] - centres[spine[0]]).argmax()
    hips = joints[rest.roles.parts.get("lthigh", spine[0])]
    above = [
        part for part in rest.tree.children()[spine[-1]] if part == rest.roles.parts.get("neck")
    ]
    top = joints[above[0]] if above else centres[spine[-1]]
    lower, upper = np.abs([joints[spine[1]] - hips, top - joints[spine[1]]])[:, axis]
    factors[spine[0], axis] = proportions.waist
    factors[spine[1:], axis] = max(1 - (proportions.waist - 1) * lower / max(upper, 1e-9), 0.1)
    factors[spine, axis] *= proportions.spine
    for part, host in inner_parts(rest).items():
        factors[part] = factors[host]
    return factors
