"""Makes a Figure, and tables of names, of a script's declarations."""

from collections import defaultdict
from collections.abc import Callable, Iterator
from dataclasses import replace
from typing import TypeVar

import numpy as np

from ....body.figure import Figure, Joint, Metaball, Muscle
from ....geometry.arrays import Floats
from ....geometry.ellipsoids import volumes
from ....problems import NudesError, quoted, suggestion
from ...text.words import Reporter, Word
from ..grammar import DECLARATIONS, KEYWORD_BY_PREFIX
from ..limits import MAX_PARTS
from ..model import EVERY, WORLD, Kind
from .names import Names, look_up
from .statements import Declaration

_LEAST = 1e-9
_MOST_IN_METABALL = 1000.0  # semi-axes of its part
_ANY_SIZE = [1.0, 1.0, 1.0]  # stands in for one that is in error, so that reading can go on
_Value = TypeVar("_Value")


class UnreadNameError(Exception):
    """A name is unknown only because the line that declares it has an error of its own."""


class Declarations:
    """Everything is global, so the order of the kinds of statement does not matter."""

    def __init__(
        self, declarations: list[Declaration], reporter: Reporter, given: Figure | None
    ) -> None:
        self.reporter = reporter
        self.by_keyword: dict[str, list[Declaration]] = defaultdict(list)
        for declaration in declarations:
            self.by_keyword[declaration.keyword].append(declaration)
        self.parts = Names(Kind.PART, world=WORLD)
        self.joints = Names(Kind.JOINT)
        self.figures = Names(Kind.FIGURE, every=EVERY, all=EVERY, world=0)
        self.variables = Names(
            Kind.VARIABLE, (word.text for d in self.by_keyword["variables"] for word in d.words)
        )
        self.first_parts: list[int] = []  # by figure
        self._listed_after: dict[int, int] = {}  # part -> the first part of its figure's list
        self.figure = self._take(given) if given else self._read_figure(declarations)

    def _take(self, figure: Figure) -> Figure:
        for name in figure.parts:
            self.parts.append(name)
        for joint in figure.joints:
            self.joints.append(joint.name)
        for part, title in figure.titles.items():
            self.figures.append(title)
            self.first_parts.append(part)
        return figure

    def _read_figure(self, declarations: list[Declaration]) -> Figure:
        sizes = self._read_parts([d for d in declarations if d.keyword in ("figure", "ellipsoid")])
        joints, offsets = self._read_joints()
        figure = Figure(
            tuple(self.parts.names),
            np.array(sizes),
            tuple(joints),
            np.array(offsets).reshape(-1, 2, 3),
            densities=dict(self.each("mass", lambda line: self._read_density(line, sizes))),
            muscles=tuple(self.each("muscle", lambda line: self._read_muscle(line, sizes))),
            builds=dict(self.each("build", self._read_build)),
            metaballs=tuple(self.each("metaball", self._read_metaball)),
        )
        return replace(figure, rights=frozenset(self._rights(figure)))

    def each(self, keyword: str, read: Callable[[Declaration], _Value]) -> Iterator[_Value]:
        """What is read of the declarations of one kind, leaving out those with errors."""
        for declaration in self.by_keyword[keyword]:
            try:
                yield read(declaration)
            except UnreadNameError:
                continue
            except NudesError as error:
                self.reporter.keep(error)

    def numbers(self, declaration: Declaration, words: list[Word]) -> list[float]:
        numbers = []
        for word in words:
            if (number := self.reporter.number(word)) is None:
                usage = f"{declaration.keyword} {DECLARATIONS[declaration.keyword]}"
                self.reporter.fail(
                    declaration.line, f"`{usage}` needs a number where it has {quoted(word.text)}"
                )
            numbers.append(number)
        return numbers

    def find(self, word: Word, table: Names) -> int:
        """The number of a declared thing."""
        found = look_up(word, [table], self.reporter)
        if found is None or found[1] not in table.numbers:
            if word.text.lower() in self.reporter.unread:
                raise UnreadNameError
            self.reporter.fail(
                word.line,
                f"unknown {table.kind.value} {quoted(word.text)}"
                + suggestion(word.text, table.names),
            )
        return table.numbers[found[1]]

    def _rights(self, figure: Figure) -> Iterator[int]:
        """Those that are an odd number from the first of their figure's list."""
        listed = self._listed_after
        for group in figure.groups:
            first = next((listed[part] for part in group if part in listed), group[0])
            yield from (part for part in group if (part - listed.get(part, first)) % 2)

    def _read_parts(self, declarations: list[Declaration]) -> list[list[float]]:
        in_lists = {w.text: w for d in self.by_keyword["figure"] for w in d.words[1:]}
        sized = {d.words[0].text for d in self.by_keyword["ellipsoid"]}
        unsized = Names(Kind.PART, (name for name in in_lists if name not in sized))
        sizes: dict[int, list[float]] = {}
        for declaration in declarations:
            if declaration.keyword == "figure":
                self.reporter.attempt(self._read_list, declaration)
            else:
                word, found = declaration.words[0], None
                if word.text not in in_lists:
                    found = self.reporter.attempt(look_up, word, [unsized], self.reporter)
                self._read_size(declaration, found[1] if found else word.text, sizes)
            if len(self.parts.names) > MAX_PARTS:
                self.reporter.stop(declaration.line, f"over the limit of {MAX_PARTS:,} ellipsoids")
        for part, name in enumerate(self.parts.names):
            if part not in sizes:
                self._report_unsized(in_lists[name])
                sizes[part] = _ANY_SIZE
        if not sizes:
            self.reporter.raise_errors()  # they may be on the lines that could not be read
            self.reporter.fail(1, "the script declares no ellipsoid, so there is nothing to show")
        return [sizes[part] for part in range(len(sizes))]

    def _report_unsized(self, word: Word) -> None:
        cause = f"add `ellipsoid {word.text[:40]} a b c`"
        if len(word.text) > 2 and word.text.lower() in KEYWORD_BY_PREFIX:
            cause += ", or lower the figure's count, if that is more than it has names"
        if word.text.lower() not in self.reporter.unread:
            message = f"the ellipsoid {quoted(word.text)} has no size; {cause}"
            self.reporter.attempt(self.reporter.fail, word.line, message)

    def _read_list(self, declaration: Declaration) -> None:
        title, *words = declaration.words
        if not words:
            self.reporter.fail(declaration.line, f"the figure {quoted(title.text)} lists no parts")
        if title.text in self.figures.numbers:
            self.reporter.warn(title.line, f"{quoted(title.text)} already names an earlier figure")
        self.figures.append(title.text)
        parts = [self.parts.add(word.text) for word in words]
        self.first_parts.append(parts[0])
        for word, part in zip(words, parts, strict=True):
            if part in self._listed_after:
                self.reporter.warn(word.line, f"{quoted(word.text)} is already in a figure's list")
            self._listed_after.setdefault(part, parts[0])

    def _read_size(
        self, declaration: Declaration, name: str, sizes: dict[int, list[float]]
    ) -> None:
        part = self.parts.add(name)
        if part in sizes:
            self.reporter.warn(declaration.line, f"{quoted(name)} had a size; this one replaces it")
        size = self.reporter.attempt(self.numbers, declaration, declaration.words[1:])
        sizes[part] = size or _ANY_SIZE
        if min(sizes[part]) <= 0:
            self.reporter.warn(declaration.line, f"{quoted(name)} has a size of zero or less")

    def _measures(
        self, declaration: Declaration, sizes: list[list[float]]
    ) -> tuple[int, Floats, Floats]:
        """A part, its semi-axes, and the numbers that a line gives it."""
        word, *rest = declaration.words
        part, numbers = self.find(word, self.parts), self.numbers(declaration, rest)
        if part == WORLD or min(*sizes[part], *numbers[:3]) < _LEAST:
            self.reporter.fail(
                declaration.line, f"a {declaration.keyword} and its ellipsoid must be above zero"
            )
        return part, np.array(sizes[part]), np.array(numbers)

    def _read_density(self, line: Declaration, sizes: list[list[float]]) -> tuple[int, float]:
        part, size, (mass,) = self._measures(line, sizes)
        return part, float(mass / volumes(size))

    def _read_muscle(self, line: Declaration, sizes: list[list[float]]) -> Muscle:
        part, size, numbers = self._measures(line, sizes)
        return Muscle(part, *map(tuple, (numbers.reshape(2, 3) / size).tolist()))

    def _read_build(self, line: Declaration) -> tuple[int, float]:
        name, *words = line.words
        figure, (build,) = self.find(name, self.figures), self.numbers(line, words)
        if not (0 <= figure < len(self.first_parts) and -1 <= build <= 1):
            self.reporter.fail(
                line.line, "a build needs a figure's name, and a number from -1 to 1"
            )
        return self.first_parts[figure], build

    def _read_metaball(self, line: Declaration) -> Metaball:
        name, *words = line.words
        ball = Metaball.of(self.find(name, self.parts), self.numbers(line, words))
        is_flat = np.linalg.det(np.reshape(ball.reach, (3, 3))) == 0
        is_vast = max(map(abs, ball.numbers())) > _MOST_IN_METABALL
        if is_flat or is_vast or min(ball.box) < 0 or not ball.stiffness:
            self.reporter.fail(
                line.line,
                "a metaball needs a reach that is not flat, a core that is not negative, "
                f"a stiffness, and numbers up to {_MOST_IN_METABALL:,g}",
            )
        return ball

    def _read_joints(self) -> tuple[list[Joint], list[list[float]]]:
        group_of = [{part} for part in range(len(self.parts.names))]
        found = list(self.each("joint", lambda line: self._read_joint(line, group_of)))
        return [joint for joint, _ in found], [offsets for _, offsets in found]

    def _read_joint(
        self, declaration: Declaration, group_of: list[set[int]]
    ) -> tuple[Joint, list[float]]:
        """`group_of` has the parts that each one is connected to, and gains this connection."""
        name, *words = declaration.words
        if name.text in self.joints.numbers:
            self.reporter.warn(name.line, f"{quoted(name.text)} already names an earlier joint")
        self.joints.append(name.text)
        offsets = self.numbers(declaration, words[1:4] + words[5:])
        first, second = self.find(words[0], self.parts), self.find(words[4], self.parts)
        smaller, larger = sorted((group_of[first], group_of[second]), key=len)
        if smaller is larger:
            self.reporter.fail(
                declaration.line,
                f"the joint {quoted(name.text)} closes a ring: {quoted(words[0].text)} and "
                f"{quoted(words[4].text)} are already connected",
            )
        larger |= smaller
        for part in smaller:
            group_of[part] = larger
        return Joint(name.text, (first, second)), offsets
