"""What a dance has besides its poses and its steps, which not every notation can say."""

from collections.abc import Iterator

from ...choreography.goals import Direction, Path
from .study import Study

_SHIFTED = ("shoulder", "hip", "weight")


def unkeyed_signs(study: Study) -> Iterator[tuple[int, str]]:
    """Yields the line and the name of each thing that a row of positions cannot show."""
    dance = study.role.dance
    for line in study.role.effort_lines:
        yield line, "this Effort, but for its timing"
    for shaping in dance.shapings:
        yield shaping.span.line, "this Shape"
    for goal in dance.goals:
        if isinstance(goal, Direction | Path) and goal.part.name in _SHIFTED and goal.span.line:
            yield goal.span.line, f"this shift of the {goal.part}"
    for step in dance.steps:
        for strike in {placing.strike for placing in step.placings} & {"heel", "sole"}:
            yield step.span.line, f"that this step lands on the {strike}"
