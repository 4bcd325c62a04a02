"""The humanoid roles, and which parts of a figure play them."""

from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from ..geometry.arrays import Floats, length
from ..geometry.ellipsoids import volumes
from .figure import Figure
from .kinematics import declared_centres, heads, unturned
from .tree import Tree

# In the order of the 1986 interpreter's figures.
PART_ROLES = (
    *("lfoot", "rfoot", "lleg", "rleg", "lthigh", "rthigh"),
    *("luarm", "ruarm", "llarm", "rlarm", "lhand", "rhand"),
    *("pelvis", "chest", "shldrs", "neck", "head"),
)

_PAIRED_WORDS = {
    **{"uarm": "upper arm", "larm": "forearm", "hand": "hand"},
    **{"thigh": "thigh", "leg": "shin", "foot": "foot"},
}
# What people call each, from the head down.
ROLE_WORDS = {
    **{"head": "head", "neck": "neck", "shldrs": "shoulders", "chest": "chest", "pelvis": "hips"},
    **{
        f"{side[0]}{role}": f"{side} {word}"
        for role, word in _PAIRED_WORDS.items()
        for side in ("left", "right")
    },
}

# Each joint role, and the part that hangs on it.
JOINT_ROLES = {
    **{f"{s}ankle": f"{s}foot" for s in "lr"},
    **{f"{s}knee": f"{s}leg" for s in "lr"},
    **{f"{s}hip": f"{s}thigh" for s in "lr"},
    **{f"{s}shldr": f"{s}uarm" for s in "lr"},
    **{f"{s}elbow": f"{s}larm" for s in "lr"},
    **{f"{s}wrist": f"{s}hand" for s in "lr"},
    **{"waist": "chest", "thorax": "shldrs", "throat": "head", "spine": "neck"},
}

LEGS = {side: (f"{side}thigh", f"{side}leg", f"{side}foot") for side in "lr"}
ARMS = {side: (f"{side}uarm", f"{side}larm", f"{side}hand") for side in "lr"}
_CHAINS = (
    ("pelvis", "chest", "shldrs", "neck", "head"),
    *(("pelvis", *leg) for leg in LEGS.values()),
    *(("chest", *arm) for arm in ARMS.values()),
)


@dataclass(frozen=True)
class Roles:
    """The parts of one connected group, by role. It may be far from complete."""

    parts: dict[str, int]

    @property
    def missing(self) -> list[str]:
        return [role for role in PART_ROLES if role not in self.parts]

    def joints(self, figure: Figure) -> dict[str, int]:
        """For a complete set of parts."""
        tree = figure.tree(self.parts["pelvis"])
        hung = {role: self.parts[part] for role, part in JOINT_ROLES.items()}
        hung["waist"] = tree.lineage(hung["waist"])[-2]  # a spine may have more parts below
        return {role: tree.joint[part] for role, part in hung.items()}


def find_roles(figure: Figure, group: list[int]) -> Roles:
    """By name, else by the 1986 order, else from the joint tree."""
    named = _by_name(figure, group)
    if _is_humanoid(figure, named):
        return Roles(named)
    if len(group) < len(PART_ROLES) // 2:
        return Roles(named)
    shaped = _by_shape(figure, group)
    ordered = dict(zip(PART_ROLES, sorted(group), strict=False))
    # Any four-legged animal has a human's joints, so the order counts only for an upright figure.
    if shaped and len(named) < len(PART_ROLES) // 2 and _is_humanoid(figure, ordered):
        return Roles(ordered)
    merged = {role: part for role, part in shaped.items() if part not in named.values()} | named
    if len(merged) < len(PART_ROLES) or _is_humanoid(figure, merged):
        return Roles(merged)
    return Roles(shaped)


def _by_name(figure: Figure, group: list[int]) -> dict[str, int]:
    """Role names may share one prefix and suffix, as in `wlfoot` or `lfoot.2`."""
    names = {figure.parts[part].lower(): part for part in group}
    wrappings = {
        (name[: name.rindex(role)], name[name.rindex(role) + len(role) :])
        for name in names
        for role in ("pelvis", "lthigh", "luarm")
        if role in name
    }
    found = (
        {
            role: names[before + role + after]
            for role in PART_ROLES
            if before + role + after in names
        }
        for before, after in sorted(wrappings)
    )
    return max(found, key=len, default={})


def _is_humanoid(figure: Figure, parts: dict[str, int]) -> bool:
    if len(parts) < len(PART_ROLES):
        return False
    tree = figure.tree(parts["pelvis"])
    return all(
        parts[upper] in tree.lineage(parts[lower])[1:]
        for chain in _CHAINS
        for upper, lower in pairwise(chain)
    )


def _by_shape(figure: Figure, group: list[int]) -> dict[str, int]:
    """Follows the joints from the feet, the hands and the top of an upright figure."""
    centres = declared_centres(figure, figure.tree())
    x, y, z = (centres - centres[group].mean(axis=0)).T
    sides = {"l": [p for p in group if x[p] < -1e-6], "r": [p for p in group if x[p] > 1e-6]}
    if not all(sides.values()):
        return {}
    toes = {side: min(parts, key=lambda part: y[part]) for side, parts in sides.items()}
    top = max(group, key=lambda part: y[part] - abs(x[part]))
    pelvis = _fork(figure.tree(top), toes["l"], toes["r"])
    if y[top] - y[pelvis] <= abs(z[top] - z[pelvis]):
        return {}
    tree = figure.tree(pelvis)
    joints = heads(tree, figure.offsets, declared_centres(figure, tree), unturned(figure))
    bulk = volumes(figure.semi_axes)
    spine = tree.lineage(top)[::-1]
    found = {"pelvis": pelvis}
    shoulders = []
    for side, parts in sides.items():
        found |= _limb(LEGS[side], tree.lineage(toes[side])[-2::-1], joints, bulk)
        upper = [tree.lineage(part)[::-1] for part in parts if spine[1] in tree.lineage(part)]
        if upper:
            arm = max(upper, key=lambda line: _span([p for p in line if p not in spine], joints))
            shoulders.append(len(set(spine) & set(arm)) - 1)
            found |= _limb(ARMS[side], arm[shoulders[-1] + 1 :], joints, bulk)
    return found | _trunk(spine, max(shoulders, default=0), bulk)


def _fork(tree: Tree, first: int, second: int) -> int:
    shared = set(tree.lineage(second))
    return next(part for part in tree.lineage(first) if part in shared)


def _span(chain: list[int], joints: Floats) -> float:
    return float(length(np.diff(joints[chain], axis=0)).sum())


def _limb(roles: tuple[str, ...], chain: list[int], joints: Floats, bulk: Floats) -> dict[str, int]:
    """The two longest links of a chain, and the largest part beyond them."""
    if len(chain) < 3:
        return dict(zip(roles, chain, strict=False))
    upper, lower = sorted(np.argsort(-length(np.diff(joints[chain], axis=0)), kind="stable")[:2])
    end = max(chain[lower + 1 :], key=lambda part: bulk[part])
    return dict(zip(roles, (chain[upper], chain[lower], end), strict=True))


def _trunk(spine: list[int], shoulders: int, bulk: Floats) -> dict[str, int]:
    found = {}
    if shoulders > 1:
        found["shldrs"] = spine[shoulders]
    if shoulders > 0:
        found["chest"] = max(spine[1 : max(shoulders, 2)], key=lambda part: bulk[part])
    if above := spine[shoulders + 1 :]:
        # Hair may be a little larger than the head that it hangs on.
        found["head"] = next(part for part in above if bulk[part] > bulk[above].max() / 2)
        if found["head"] != above[0]:
            found["neck"] = above[0]
    return found
