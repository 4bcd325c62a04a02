"""Which pairs of things count as colliding, and from what depth."""

from collections.abc import Sequence
from dataclasses import dataclass
from fnmatch import fnmatchcase
from typing import NamedTuple

import numpy as np

from ...body.humanoid import ARMS, LEGS
from ...body.rest import Rest
from ...geometry.arrays import Flags, Floats, Indices
from ...motion.motion import Motion
from ...problems import UsageError, check_range, quoted, suggestion

DEPTH = 2.0  # units
FLOOR = "floor"
_LIMBS = {
    f"{name}-{kind}": [limbs[side][0]]
    for kind, limbs in (("arm", ARMS), ("leg", LEGS))
    for side, name in (("l", "left"), ("r", "right"))
}
_LIMBS |= {f"{kind}s": _LIMBS[f"left-{kind}"] + _LIMBS[f"right-{kind}"] for kind in ("arm", "leg")}
GROUPS = ("all", FLOOR, *_LIMBS, "trunk")


class Rule(NamedTuple):
    """A name is a part, a group, a figure, an object or a pattern; `FIGURE:` may narrow it."""

    first: str
    second: str = "all"
    counts: bool = False


class Sensor(NamedTuple):
    """A part that has sensors is tested at those points alone."""

    part: int
    place: Sequence[float]  # from its centre, on its own axes


@dataclass(frozen=True)
class Search:
    depth: float = DEPTH  # a shallower overlap, or a gap no wider, is a touch
    rules: Sequence[Rule] = ()  # a later one goes before an earlier one
    sensors: Sequence[Sensor] = ()
    touches: bool = False  # they are listed too

    def __post_init__(self) -> None:
        check_range("the depth", self.depth, 0, 1e6)


@dataclass(frozen=True, eq=False)
class Things:
    """All that can collide, by number: the motion's parts, then the floor, then any objects."""

    motion: Motion
    rests: list[Rest]  # by group
    objects: Sequence[str] = ()

    @property
    def floor(self) -> int:
        return len(self.motion.parts)

    @property
    def names(self) -> list[str]:
        return [*self.motion.parts, FLOOR, *self.objects]

    def named(self, name: str) -> Flags:
        found = np.zeros(len(names := self.names), dtype=bool)
        scope, _, word = name.strip().lower().rpartition(":")
        for group, rest in zip(self.motion.figure.groups, self.rests, strict=True):
            title = rest.figure.title.lower()
            if scope in ("", title):
                found[np.array(group)[_in_figure(rest, word.strip(), title)]] = True
        for number in range(self.floor, len(names)):
            found[number] = name.lower() == "all" or fnmatchcase(
                names[number].lower(), name.lower()
            )
        if not found.any():
            known = [*names, *GROUPS, *(rest.figure.title for rest in self.rests)]
            raise UsageError(f"nothing is called {quoted(name)}{suggestion(name, known)}")
        return found


def _in_figure(rest: Rest, word: str, title: str) -> Flags:
    found = np.array([fnmatchcase(part.lower(), word) for part in rest.figure.parts])
    if found.any() or word in ("all", title):
        return found if found.any() else ~found
    tops = _LIMBS["arms"] + _LIMBS["legs"] if word == "trunk" else _LIMBS.get(word, [])
    for role in tops:
        found[rest.tree.branch(rest.roles.parts[role]) if role in rest.roles.parts else []] = True
    return ~found if word == "trunk" and found.any() else found


class Ruling:
    """The script's ALLOW and FORBID, and then the user's rules."""

    def __init__(self, things: Things, rules: Sequence[Rule]) -> None:
        count = len(things.names)

        def own(part: int | None) -> Flags:
            found = np.full(count, part is None)
            found[part or 0] = True
            return found

        self.rules = [
            (
                rule.frame,
                own(rule.part),
                own(rule.other),
                (rule.depth or np.inf) if rule.allowed else 0,
            )
            for rule in things.motion.collision_rules
        ]
        self.rules += [
            (
                -np.inf,
                things.named(rule.first),
                things.named(rule.second),
                0 if rule.counts else np.inf,
            )
            for rule in rules
        ]
        self.is_named = np.zeros(count, dtype=bool)
        for _, one, other, _ in self.rules:
            self.is_named |= one | other

    def insisted(self) -> set[tuple[int, int]]:
        """The pairs that a rule includes by their own names, even if they are neighbours."""
        pairs = ((a, b) for _, a, b, give in self.rules if not give and a.sum() == b.sum() == 1)
        return {
            (min(both), max(both))
            for a, b in pairs
            for both in [(int(a.argmax()), int(b.argmax()))]
        }

    def gives(self, frames: Floats, first: Indices, second: Indices) -> Floats:
        """By pair of things, how much deeper than usual it may go."""
        found = np.zeros(len(first))
        rows = np.flatnonzero(self.is_named[first] & self.is_named[second])
        frames, first, second = frames[rows], first[rows], second[rows]
        for frame, one, other, give in self.rules:
            is_meant = (one[first] & other[second]) | (one[second] & other[first])
            found[rows[is_meant & (frames >= frame)]] = give
        return found
