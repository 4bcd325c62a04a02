"""Which bones of any skeleton play the humanoid roles."""

import re
from itertools import combinations
from typing import NamedTuple

import numpy as np

from ..geometry.arrays import Floats, length, unit
from .humanoid import ARMS, LEGS, PART_ROLES

BONE_ROLES = (*PART_ROLES, "ltoes", "rtoes")

# Best first: where there is an `upleg`, `leg` is the shin.
_WORDS = {
    "thigh": ("thigh", "upleg", "upperleg", "femur"),
    "leg": ("shin", "calf", "lowerleg", "tibia", "leg"),
    "foot": ("foot",),
    "toes": ("toebase", "toes", "toe", "ball"),
    "uarm": ("upperarm", "uparm", "uarm", "shldr", "shldrbend", "humerus", "arm"),
    "larm": ("forearm", "lowerarm", "larm", "radius"),
    "hand": ("hand", "wrist"),
}
_PREFIX = re.compile(r"^(.*[:|])?(mixamorig\d*_?|j_bip_(c_)?|org-|def-|bip\d+ )?")


class Skeleton(NamedTuple):
    """At rest, in any one right-handed space."""

    names: tuple[str, ...]
    parents: tuple[int, ...]  # -1 for a root
    heads: Floats
    tails: Floats

    def lineage(self, bone: int) -> list[int]:
        """From its root down to the bone."""
        line = [bone]
        while self.parents[line[-1]] >= 0:
            line.append(self.parents[line[-1]])
        return line[::-1]

    def fork(self, first: int, second: int) -> int:
        """The lowest bone that carries both, or -1."""
        shared = set(self.lineage(second))
        return next((bone for bone in self.lineage(first)[::-1] if bone in shared), -1)


def find_bones(skeleton: Skeleton) -> dict[str, str]:
    """By role. Limbs are found by name, else by shape; the trunk is what joins them."""
    words = _words(skeleton)
    found = _limbs_by_name(words)
    if any(role not in found for limb in (*ARMS.values(), *LEGS.values()) for role in limb):
        found = _limbs_by_shape(skeleton) | found
    found |= _trunk(skeleton, found, words)
    return {role: skeleton.names[found[role]] for role in BONE_ROLES if role in found}


def _words(skeleton: Skeleton) -> dict[str, int]:
    """Of Rigify's several bones for a limb, the ORG ones alone form a whole skeleton."""
    order = sorted(enumerate(skeleton.names), key=lambda each: each[1].startswith("ORG-"))
    return {re.sub(r"[ _.-]", "", _PREFIX.sub("", name.lower())): bone for bone, name in order}


def _limbs_by_name(words: dict[str, int]) -> dict[str, int]:
    found: dict[str, int] = {}
    for side in ("left", "right"):
        for part, stems in _WORDS.items():
            spellings = (
                spelling
                for stem in stems
                for mark in (side, side[0])
                for spelling in (mark + stem, stem + mark, f"{stem}01{mark}")
            )
            if word := next((each for each in spellings if each in words), None):
                found[side[0] + part] = words[word]
    return found


def _limbs_by_shape(skeleton: Skeleton) -> dict[str, int]:
    """Two pairs of like chains, of which the legs' is the longer."""
    heads = skeleton.heads
    lines = [skeleton.lineage(b) for b in range(len(heads)) if b not in skeleton.parents]

    def span(chain: list[int]) -> float:
        return float(length(np.diff(heads[chain], axis=0)).sum())

    pairs = []
    for first, second in combinations(lines, 2):
        shared = len(set(first) & set(second))
        one, other = first[shared:], second[shared:]
        alike = abs(span(one) - span(other)) < 0.1 * span(one)
        if shared and alike and len(one) == len(other) >= 3:
            pairs.append((one, other))
    pairs.sort(key=lambda pair: -span(pair[0]) - span(pair[1]))
    taken = {bone for chain in pairs[0] for bone in chain} if pairs else set()
    rest = [pair for pair in pairs if taken.isdisjoint((*pair[0], *pair[1]))]
    if not rest:
        return {}
    # Long fingers can make the arms the longer, but they fork further from the root.
    legs, arms = sorted((pairs[0], rest[0]), key=lambda p: len(skeleton.lineage(p[0][0])))
    legs, arms = ([_limb(chain, heads) for chain in pair] for pair in (legs, arms))  # type: ignore[assignment]
    up = unit(heads[[arm[0] for arm in arms]].sum(0) - heads[[leg[2] for leg in legs]].sum(0))
    forward = sum(
        (heads[leg[3]] if len(leg) > 3 else skeleton.tails[leg[2]]) - heads[leg[2]] for leg in legs
    )
    left = np.cross(up, forward)
    found: dict[str, int] = {}
    for roles, pair in ((LEGS, legs), (ARMS, arms)):
        for side, limb in zip("rl", sorted(pair, key=lambda c: heads[c[1]] @ left), strict=True):
            toes = (f"{side}toes",) if roles is LEGS else ()
            found |= dict(zip((*roles[side], *toes), limb, strict=False))
    return found


def _limb(chain: list[int], heads: Floats) -> list[int]:
    """The two longest links, and what lies beyond them."""
    links = length(np.diff(heads[chain], axis=0))
    upper, lower = sorted(np.argsort(-links, kind="stable")[:2].tolist())
    return [chain[upper], *chain[lower:]]


def _trunk(skeleton: Skeleton, limbs: dict[str, int], words: dict[str, int]) -> dict[str, int]:
    if any(role not in limbs for role in ("lthigh", "rthigh", "luarm", "ruarm")):
        return {}
    pelvis = skeleton.fork(limbs["lthigh"], limbs["rthigh"])
    top = skeleton.fork(limbs["luarm"], limbs["ruarm"])
    if min(pelvis, top) < 0:
        return {}
    if (both := skeleton.fork(pelvis, top)) >= 0:  # the spine may hang beside the legs' bone
        pelvis = both
    heads, below = skeleton.heads, skeleton.lineage(pelvis)
    spine = [bone for bone in skeleton.lineage(top) if bone not in below] or [top]
    hips, shoulders = (heads[[limbs["l" + p], limbs["r" + p]]].mean(0) for p in ("thigh", "uarm"))
    middle = hips + 0.5 * (shoulders - hips)
    chest = min(spine, key=lambda bone: float(length(heads[bone] - middle)))
    if words.get("chest") in spine:
        chest = words["chest"]
    found = {"pelvis": pelvis, "chest": chest, "shldrs": top}
    if "ORG-spine.006" in skeleton.names or "spine.006" in skeleton.names:
        return found | {"neck": words.get("spine004", top), "head": words["spine006"]}
    arms = {*skeleton.lineage(limbs["luarm"]), *skeleton.lineage(limbs["ruarm"])}
    lines = (skeleton.lineage(bone) for bone in range(len(heads)))
    above = [line[line.index(top) + 1 :] for line in lines if top in line[:-1]]
    above = [line for line in above if line[0] not in arms]
    named = [line for line in above if line[-1] == words.get("head")]
    if above:
        highest = max(above, key=lambda line: heads[line[-1]] @ (shoulders - hips))
        line = named[0] if named else highest[:2]
        found |= {"head": line[-1]} | ({"neck": line[0]} if len(line) > 1 else {})
    elif "head" in words:
        found["head"] = words["head"]
    return found
