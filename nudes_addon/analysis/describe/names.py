"""The figures that are told of, and everyday words for their parts."""

import re
from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple

from ...body.humanoid import ROLE_WORDS
from ...body.pairs import find_pairs
from ...body.rest import Rest
from ...motion.camera_framing import dancers_of
from ...motion.motion import Motion
from ..collisions.detection import things_of
from .words import SIDES


class Performer(NamedTuple):
    name: str
    parts: list[int]
    rest: Rest
    is_scenery: bool


class Names:
    def __init__(self, motion: Motion) -> None:
        groups, rests = motion.figure.groups, things_of(motion).rests
        moving = set(dancers_of(motion))
        order = {min(parts): number for number, parts in enumerate(motion.dancers)}
        figures = sorted(
            zip(groups, rests, strict=True), key=lambda f: order.get(f[0][0], len(order))
        )
        self.performers = [
            Performer(name, group, rest, bool(rest.roles.missing) and group[0] not in moving)
            for (group, rest), name in zip(
                figures, _apart([r.figure.title for _, r in figures]), strict=True
            )
        ]
        self.owners = {p: number for number, each in enumerate(self.performers) for p in each.parts}
        self.words = {
            part: word
            for each in self.performers
            for part, word in zip(each.parts, _words(each.rest), strict=True)
        }

    def of(self, part: int | None, teller: int) -> str:
        """As it is called under that performer's name."""
        if part is None:
            return "the floor"
        owner = self.performers[self.owners[part]]
        if self.owners[part] == teller or owner.is_scenery or len(owner.parts) == 1:
            return f"the {self.words[part]}"
        # A title such as "woman" is no one's name.
        article = "the " * (owner.name.islower() and not owner.name[-1].isdigit())
        return f"{article}{owner.name}'s {self.words[part]}"


def _apart(titles: list[str]) -> Iterator[str]:
    totals, seen = Counter(titles), Counter[str]()
    for title in titles:
        seen[title] += 1
        yield title if totals[title] == 1 else f"{title} {seen[title]}"


def _words(rest: Rest) -> list[str]:
    words = [re.sub(r"\.\d+$", "", name).replace("_", " ") for name in rest.figure.parts]
    for pair, stem in find_pairs(rest.figure, rest.roles).items():
        # An l and an r within two names, as in "plop" and "prop", need not mean sides.
        if re.match(r"(?i)l|.*(left|[._-]l$)", rest.figure.parts[pair[0]]):
            for part, side in zip(pair, SIDES, strict=True):
                words[part] = f"{side} {stem}"
    if rest.roles.missing:
        return words
    roles = {p: r for r, p in rest.roles.parts.items()}
    spine = rest.spine()
    details = rest.details()
    for part in rest.tree.order:
        parent = rest.tree.parent[part]
        if part in roles:
            words[part] = ROLE_WORDS[roles[part]]
        elif part in spine:
            words[part] = "waist"
        elif details[part] or _is_of_the_body(rest, part, words[parent]):
            words[part] = words[parent]
    return words


def _is_of_the_body(rest: Rest, part: int, carrier: str) -> bool:
    """As a thumb or a bun is, and a sword is not."""
    sizes = abs(rest.figure.semi_axes).max(axis=1)
    known = carrier in ROLE_WORDS.values() or carrier == "waist"
    return known and bool(sizes[part] < 1.2 * sizes[rest.tree.parent[part]])
