"""Actions that store in variables. Each is done whole, whatever the distribution.

SET is not here: it is most of what scripts do, so the performer runs it in batches.
"""

from collections.abc import Callable, Iterable

from ....geometry.single import inverse, product, quaternion_of_axes
from ....problems import Notice
from ...text.words import MAX_NUMBER
from ..distributions import Step
from ..model import Kind, Name
from ..scene import Scene
from ..stage import RefusedError
from ..triples import triple_of


def misused(s: Scene, slot: int, kind: Kind) -> RefusedError:
    value = s.values[slot]
    held = repr(value.text) if isinstance(value, Name) else f"the number {value:g}"
    hint = "; has it been SET yet?" if value == -1 else ""
    name = s.script.variables[slot]
    return RefusedError(f"the variable {name!r} holds {held}, which is no {kind.value}{hint}")


def number_in(s: Scene, slot: int) -> float:
    value = s.values[slot]
    if isinstance(value, Name):
        raise misused(s, slot, Kind.NUMBER)
    return value


def _store(s: Scene, slot: int, result: float) -> None:
    if abs(result) > MAX_NUMBER:
        raise RefusedError(f"{s.script.variables[slot]!r} passes the limit of {MAX_NUMBER:g}")
    s.values[slot] = result


def _store_all(s: Scene, slots: Iterable[int], results: Iterable[float]) -> None:
    for slot, result in zip(slots, results, strict=True):
        s.values[slot] = result


def add(s: Scene, step: Step, slot: int, p: float, q: float) -> None:
    _store(s, slot, p + q)


def subtract(s: Scene, step: Step, slot: int, p: float, q: float) -> None:
    _store(s, slot, p - q)


def multiply(s: Scene, step: Step, slot: int, p: float, q: float) -> None:
    _store(s, slot, p * q)


def divide(s: Scene, step: Step, slot: int, p: float, q: float) -> None:
    if q == 0:
        raise RefusedError("division by zero")
    _store(s, slot, p / q)


def negate(s: Scene, step: Step, slot: int) -> None:
    s.values[slot] = -number_in(s, slot)


def invert(s: Scene, step: Step, slot: int) -> None:
    value = number_in(s, slot)
    _store(s, slot, 1 / value if value else 0.0)


def centre(s: Scene, step: Step, part: int, *slots: int) -> None:
    _store_all(s, slots, s.stage.centre(part))


def axes(s: Scene, step: Step, part: int, *slots: int) -> None:
    _store_all(s, slots, s.stage.semi_axes[part].tolist())


def linkx(s: Scene, step: Step, joint: int, *slots: int) -> None:
    _store_all(s, slots, s.stage.pivot(s.stage.joint(joint), 0))


def angles(s: Scene, step: Step, part: int, ref: int, *slots: int) -> None:
    own, reference = (quaternion_of_axes(s.stage.poses[each].tolist()) for each in (part, ref))
    _store_all(s, slots, triple_of(product(inverse(reference), own)))


def print_(s: Scene, step: Step, slot: int) -> None:
    value = s.values[slot]
    shown = value.text if isinstance(value, Name) else f"{value:g}"
    message = f"frame {s.frame}: {s.script.variables[slot]} = {shown}"
    s.reporter.notices[s.line, message] = Notice(message, s.script.source, s.line, False)


ACTIONS: tuple[Callable[..., None], ...] = (
    *(add, subtract, multiply, divide, negate, invert),
    *(centre, axes, linkx, angles, print_),
)
