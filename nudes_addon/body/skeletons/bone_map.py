"""Which bones of any skeleton play the humanoid roles."""

import re
from collections import Counter
from itertools import combinations, pairwise, product
from typing import NamedTuple

import numpy as np

from ...geometry.arrays import Floats, length, unit
from ..humanoid import ARMS, LEGS, PART_ROLES

BONE_ROLES = (*PART_ROLES, "ltoes", "rtoes")

# A bone is named for its own link, or for the joint at which it starts. These are best first, and
# the hierarchy settles the rest: `leg` may be a thigh or a shin, and `shoulder` a collar bone.
_WORDS = {
    "thigh": ("thigh", "thighbend", "upleg", "upperleg", "femur", "leg", "hip"),
    "leg": ("shin", "calf", "lowerleg", "lowleg", "tibia", "knee", "leg"),
    "foot": ("ankle", "foot"),
    "toes": ("toebase", "toes", "toe", "toe0", "ball", "foot"),
    "uarm": ("upperarm", "uparm", "uarm", "shldr", "shldrbend", "humerus", "arm", "shoulder"),
    "larm": ("forearm", "forearmbend", "lowerarm", "lowarm", "larm", "radius", "elbow"),
    "hand": ("hand", "wrist"),
}
_FIRST_WORD = re.compile(r"(?!(?:l|r|left|right)[ _.-])[^ _.-]+[ _.-]+")
_MOST_CHOICES = 3
_SHARED_PREFIX = 0.6  # of all the bones
_ON_THE_MIDDLE_LINE = 0.35  # of a collar bone's length, between its start and the other one's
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

    def children(self, bone: int) -> list[int]:
        return [child for child, parent in enumerate(self.parents) if parent == bone]

    def descendants(self, bone: int) -> list[int]:
        """The nearest first."""
        found = self.children(bone)
        for each in found:
            found += self.children(each)
        return found

    def carries(self, upper: int, lower: int) -> bool:
        return upper in self.lineage(lower)[:-1]


def find_bones(skeleton: Skeleton) -> dict[str, str]:
    """By role, the name of its bone."""
    return {role: skeleton.names[bone] for role, bone in find_roles(skeleton).items()}


def find_roles(skeleton: Skeleton) -> dict[str, int]:
    """Limbs are found by name, else by shape; the trunk is what joins them."""
    words = _words(skeleton)
    found = _limbs_by_name(skeleton, words)
    if any(role not in found for limb in (*ARMS.values(), *LEGS.values()) for role in limb):
        found = _limbs_by_shape(skeleton) | found
    found |= _trunk(skeleton, found, words)
    return {role: found[role] for role in BONE_ROLES if role in found}


def _words(skeleton: Skeleton) -> dict[str, int]:
    """Each bone by its bare name, with no prefix and no punctuation."""
    names = _without_shared_prefix([_PREFIX.sub("", name.lower()) for name in skeleton.names])
    # Of Rigify's several bones for a limb, the ORG ones alone form a whole skeleton.
    order = sorted(range(len(names)), key=lambda bone: skeleton.names[bone].startswith("ORG-"))
    return {re.sub(r"[ _.-]", "", names[bone]): bone for bone in order}


def _without_shared_prefix(names: list[str], most_words: int = 4) -> list[str]:
    """Many programs put the performer's name first, as in `Actor1_LeftArm` or `CC_Base_L_Calf`."""
    named = [name for name in names if name != "end site"]
    firsts = Counter(found[0] for name in named if (found := _FIRST_WORD.match(name)))
    for prefix, count in firsts.most_common(1):
        if most_words and count > _SHARED_PREFIX * len(named):
            shorter = [name.removeprefix(prefix) for name in names]
            return _without_shared_prefix(shorter, most_words - 1)
    return names


def _limbs_by_name(skeleton: Skeleton, words: dict[str, int]) -> dict[str, int]:
    found: dict[str, int] = {}
    for side in ("left", "right"):
        for parts in (("thigh", "leg", "foot", "toes"), ("uarm", "larm", "hand")):
            choices = [_named(words, side, _WORDS[part]) for part in parts]
            if "hand" in parts and _named(words, side, ("elbow",)) == choices[1]:
                # Where bones are named for joints, as SMPL's are, `hand` starts at the knuckles.
                choices[2].reverse()
            chain = zip(parts, _chain(skeleton, choices), strict=True)
            found |= {side[0] + part: bone for part, bone in chain if bone is not None}
    return found


def _named(words: dict[str, int], side: str, stems: tuple[str, ...]) -> list[int]:
    """The bones of that side that have one of those names, in their order."""
    spellings = (
        spelling
        for stem in stems
        for mark in (side, side[0])
        for spelling in (mark + stem, stem + mark, f"{stem}01{mark}")
    )
    return [words[spelling] for spelling in spellings if spelling in words]


def _chain(skeleton: Skeleton, choices: list[list[int]]) -> list[int | None]:
    """A bone for each link of a limb: the best choices of which the most hang from one another."""

    def hanging(chain: tuple[int | None, ...]) -> int:
        bones = [bone for bone in chain if bone is not None]
        if len(set(bones)) < len(bones):
            return -1
        return len(bones) + sum(skeleton.carries(*link) for link in pairwise(bones))

    # The knee or the elbow is settled first, as its names are the least in doubt.
    upper, lower, *ends = ([*own[:_MOST_CHOICES], None] for own in choices)
    chains = ((first, second, *rest) for second, first, *rest in product(lower, upper, *ends))
    return list(max(chains, key=hanging))


def _limbs_by_shape(skeleton: Skeleton) -> dict[str, int]:
    """Two pairs of like chains, of which the legs' is the longer."""
    heads = skeleton.heads
    lines = [skeleton.lineage(b) for b in range(len(heads)) if b not in skeleton.parents]

    def span(chain: list[int]) -> float:
        return float(length(np.diff(heads[chain], axis=0)).sum())

    pairs = []
    for first, second in combinations(lines, 2):
        if len(first) != len(second) or len(first) <= 3 or first[-3] == second[-3]:
            continue
        shared = len(set(first) & set(second))
        one, other = first[shared:], second[shared:]
        if shared and abs(span(one) - span(other)) < 0.1 * span(one):
            pairs.append((one, other))
    pairs.sort(key=lambda pair: -span(pair[0]) - span(pair[1]))
    taken = {bone for chain in pairs[0] for bone in chain} if pairs else set()
    rest = [pair for pair in pairs if taken.isdisjoint((*pair[0], *pair[1]))]
    if not rest:
        return {}
    # Long fingers can make the arms the longer, but they fork further from the root.
    legs, arms = sorted((pairs[0], rest[0]), key=lambda p: len(skeleton.lineage(p[0][0])))
    arms = _without_collars(*arms, heads)
    legs, arms = ([_limb(chain, heads) for chain in pair] for pair in (legs, arms))  # type: ignore[assignment]
    up = unit(heads[[arm[0] for arm in arms]].sum(0) - heads[[leg[2] for leg in legs]].sum(0))
    forward = sum(
        (heads[leg[3]] if len(leg) > 3 else skeleton.tails[leg[2]]) - heads[leg[2]] for leg in legs
    )
    left = np.cross(up, forward)
    found: dict[str, int] = {}
    for roles, pair in ((LEGS, legs), (ARMS, arms)):
        for side, limb in zip("rl", sorted(pair, key=lambda c: heads[c[0]] @ left), strict=True):
            toes = (f"{side}toes",) if roles is LEGS else ()
            found |= dict(zip((*roles[side], *toes), limb, strict=False))
    return found


def _without_collars(
    one: list[int], other: list[int], heads: Floats
) -> tuple[list[int], list[int]]:
    """A collar bone may be longer than a forearm, but it starts at the middle of the body."""
    while len(one) > 3:
        gap, link = length(heads[one[0]] - heads[[other[0], one[1]]])
        if gap > _ON_THE_MIDDLE_LINE * link:
            break
        one, other = one[1:], other[1:]
    return one, other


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
