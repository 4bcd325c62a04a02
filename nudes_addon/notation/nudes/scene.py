"""All that an action can read or change."""

from dataclasses import dataclass, field
from functools import cached_property

from ...body.figure import Figure
from ...body.humanoid import find_roles
from ...motion.cues import Cue
from ...motion.motion import CollisionRule, Texture, Touch
from ..text.words import Reporter
from .model import Script, Value
from .stage import Stage


def human_roles(figure: Figure) -> dict[int, str]:
    """By part, in the human figures."""
    found = (find_roles(figure, group) for group in figure.groups)
    return {part: role for e in found if not e.missing for role, part in e.parts.items()}


@dataclass(eq=False)
class Scene:
    script: Script
    stage: Stage
    values: list[Value]  # by variable
    reporter: Reporter
    frame: int = 0
    line: int = 0
    textures: list[Texture] = field(default_factory=list)
    touches: list[Touch] = field(default_factory=list)
    collision_rules: list[CollisionRule] = field(default_factory=list)
    cues: list[Cue] = field(default_factory=list)
    cue_weight: int = 0
    cued_until: dict[tuple[object, ...], int] = field(default_factory=dict)  # by line and operands
    figure_frame: int | None = None
    wrapped: dict[int, tuple[str, tuple[float, float]]] = field(default_factory=dict)  # by part
    ruled: set[tuple[int | None, int | None]] = field(default_factory=set)
    _latest_touch: dict[tuple[int, int | None, int], int] = field(default_factory=dict)

    @cached_property
    def roles(self) -> dict[int, str]:
        return human_roles(self.script.figure)

    def warn(self, message: str) -> None:
        """Warns once for each line."""
        self.reporter.warn(self.line, f"in frame {self.frame}, {message}", self.line, self.frame)

    def touching(self, part: int, other: int | None) -> None:
        key = part, other, self.line
        latest = self._latest_touch.get(key)
        if latest is not None and self.touches[latest].last >= self.frame - 1:
            self.touches[latest] = self.touches[latest]._replace(last=self.frame)
        else:
            self._latest_touch[key] = len(self.touches)
            self.touches.append(Touch(part, other, self.frame, self.frame, self.line))
