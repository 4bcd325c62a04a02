"""A routine's lines, arranged so that those idle in a frame cost nothing."""

from bisect import bisect_left
from collections.abc import Callable
from dataclasses import dataclass

from ..actions import ACTIONS
from ..grammar import POSING_WORK, WORK
from ..model import Kind, Line, Operand, Value, Variable

_MOST_KEPT = 5_000_000  # tasks in lists; many long lines that overlap would fill the memory


@dataclass(eq=False, slots=True)
class Task:
    """A line ready to run, or a run of SETs that share their frames."""

    line: Line
    order: int
    span: (
        tuple[int, int] | None
    )  # active after the first frame through the second; None if it varies
    work: int
    action: Callable[..., None] | None  # None for CALL, SET and cues
    lookups: list[tuple[int, int, Kind]]  # position among the operands, variable, kind
    copies: list[tuple[int, int]]  # for SETs: to and from, among the values


def span_of(start: int, end: int, speed: int) -> tuple[int, int]:
    return start * speed, (end + (start == end)) * speed


class Schedule:
    def __init__(self, lines: list[Line], speed: int, parts: int, values: list[Value]) -> None:
        """Adds the constants that its SETs copy to `values`."""
        self.tasks: list[Task] = []
        for line in lines:
            self._add(line, speed, parts, values)
        self.varying = [task for task in self.tasks if task.span is None]
        self.start_slots = sorted({s.start.slot for s in lines if isinstance(s.start, Variable)})
        starts = [line.start for line in lines if isinstance(line.start, int)]
        self.fixed_start = min(starts, default=None)
        self._starting: dict[int, list[Task]] = {}
        edges: set[int] = set()
        for task in self.tasks:
            if task.span and task.span[0] < task.span[1]:
                self._starting.setdefault(task.span[0], []).append(task)
                edges.update(task.span)
        self._edges = sorted(edges)
        # The tasks between each edge and the next, found as the clock first gets there.
        self._between = {0: self.varying}
        self._kept = 0

    def _add(self, line: Line, speed: int, parts: int, values: list[Value]) -> None:
        start, end = line.start, line.end
        span = (
            span_of(start, end, speed) if isinstance(start, int) and isinstance(end, int) else None
        )
        work = WORK.get(line.action, POSING_WORK)
        task = Task(line, len(self.tasks), span, work, ACTIONS.get(line.action), [], [])
        if line.action != "set":
            task.work += parts // 4 if work >= POSING_WORK else 0
            task.lookups = [(i, *o) for i, o in enumerate(line.operands) if isinstance(o, Variable)]
            self.tasks.append(task)
            return
        last = self.tasks[-1] if self.tasks else None
        if span and last and last.copies and last.span == span:
            task = last
            task.work += work
        else:
            self.tasks.append(task)
        target, source = line.operands
        assert isinstance(target, int)
        task.copies.append((target, _slot_of(source, values)))

    def candidates(self, clock: int) -> list[Task]:
        """The tasks that are active at this time, and all those whose frames vary, in order."""
        index = bisect_left(self._edges, clock)
        if index not in self._between:
            tasks = self._after(index - 1) if index else self.varying
            self._kept += len(tasks)
            if self._kept > _MOST_KEPT:
                self._between, self._kept = {}, len(tasks)
            self._between[index] = tasks
        return self._between[index]

    def _after(self, number: int) -> list[Task]:
        """Those from one of the edges to the next."""
        edge = self._edges[number]
        if number not in self._between:
            return [t for t in self.tasks if t.span is None or t.span[0] <= edge < t.span[1]]
        tasks = [t for t in self._between[number] if t.span is None or t.span[1] > edge]
        return sorted(tasks + self._starting.get(edge, []), key=lambda task: task.order)


def _slot_of(source: Operand, values: list[Value]) -> int:
    if isinstance(source, Variable):
        return source.slot
    assert not isinstance(source, int | str)
    values.append(source)
    return len(values) - 1
