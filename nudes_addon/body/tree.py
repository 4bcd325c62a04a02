"""Joints seen as a hierarchy. A figure has no root of its own, so the caller picks one."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from functools import cached_property
from itertools import chain


@dataclass(frozen=True)
class Tree:
    """Lists by part. A root has -1 for its parent and joint."""

    order: list[int]  # depth first, so each part is followed by all that hangs on it
    parent: list[int]
    joint: list[int]
    end: list[int]  # which end of that joint, 0 or 1, is the part's own

    @classmethod
    def of(
        cls, size: int, links: Mapping[int, tuple[int, int]], roots: Iterable[int] = ()
    ) -> "Tree":
        """`links` gives the two parts of each joint."""
        neighbours: list[list[tuple[int, int, int]]] = [[] for _ in range(size)]
        for joint, (first, second) in links.items():
            neighbours[first].append((second, joint, 1))
            neighbours[second].append((first, joint, 0))
        tree = cls([], [-1] * size, [-1] * size, [0] * size)
        seen: set[int] = set()
        for root in chain(roots, range(size)):
            waiting = [] if root in seen else [root]
            while waiting:
                part = waiting.pop()
                seen.add(part)
                tree.order.append(part)
                for child, joint, end in sorted(neighbours[part], reverse=True):
                    if child not in seen:
                        tree.parent[child], tree.joint[child], tree.end[child] = part, joint, end
                        waiting.append(child)
        return tree

    def groups(self) -> list[list[int]]:
        """The parts under each root, in `order`."""
        groups: list[list[int]] = []
        for part in self.order:
            if self.parent[part] < 0:
                groups.append([])
            groups[-1].append(part)
        return groups

    def children(self) -> list[list[int]]:
        children: list[list[int]] = [[] for _ in self.order]
        for part in self.order:
            if self.parent[part] >= 0:
                children[self.parent[part]].append(part)
        return children

    def lineage(self, part: int) -> list[int]:
        """The part, its parent, and so on to the root."""
        line = [part]
        while self.parent[line[-1]] >= 0:
            line.append(self.parent[line[-1]])
        return line

    def branch(self, part: int) -> list[int]:
        """The part, and all that hangs on it."""
        first = self.order.index(part)
        return self.order[first : first + self._sizes[part]]

    @cached_property
    def _sizes(self) -> list[int]:
        return self.sizes()

    def sizes(self) -> list[int]:
        """How many parts each one carries, itself included."""
        sizes = [1] * len(self.order)
        for part in reversed(self.order):
            if self.parent[part] >= 0:
                sizes[self.parent[part]] += sizes[part]
        return sizes

    def middles(self) -> list[int]:
        """For each group, the part whose branches are the most even."""
        sizes, children = self.sizes(), self.children()

        def largest_branch(part: int, total: int) -> int:
            return max([total - sizes[part], *(sizes[child] for child in children[part])])

        return [min(g, key=lambda part: largest_branch(part, len(g))) for g in self.groups()]
