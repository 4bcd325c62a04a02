"""Actions that change how the scene looks, or leave a note for later steps."""

from collections.abc import Callable

from ....geometry.arrays import Floats
from ....motion.motion import CollisionRule, Texture
from ...text.folder import Folder, OutsideError
from ..distributions import Step
from ..model import WORLD
from ..scene import Scene
from ..stage import SkippedError


def _approach(s: Scene, name: str, now: Floats, step: Step, goal: tuple[float, ...]) -> None:
    if tuple(now.tolist()) != goal:
        now += step.part * (goal - now)
        s.stage.changed.add(name)


def colour(s: Scene, step: Step, part: int, *rgb: float) -> None:
    if not 0 <= min(rgb) <= max(rgb) <= 255:
        s.warn("a colour outside 0 to 255 is shown as the nearest one inside")
    _approach(s, "colours", s.stage.colours[s.stage.real(part)], step, rgb)


def opacty(s: Scene, step: Step, part: int, percent: float) -> None:
    if not 0 <= percent <= 100:
        s.warn("an opacity outside 0 to 100 is shown as the nearest one inside")
    _approach(s, "opacities", s.stage.opacities[s.stage.real(part), None], step, (percent / 100,))


def lghtng(s: Scene, step: Step, *rgb: float) -> None:
    _approach(s, "light", s.stage.light, step, rgb)


def observe(s: Scene, step: Step, *angles: float) -> None:
    _approach(s, "camera", s.stage.camera[0], step, angles)


def place(s: Scene, step: Step, *point: float) -> None:
    _approach(s, "camera", s.stage.camera[1], step, point)


def texture(s: Scene, step: Step, part: int, image: str, dx: float, dy: float) -> None:
    folder = s.script.folder = s.script.folder or Folder.of(s.script.source)
    try:
        digest = folder.picture(image)
    except OutsideError as error:
        raise SkippedError(error.message) from None
    if not digest:
        raise SkippedError(f"there is no image {image!r} beside the script")
    path = str(folder.path_of(image).absolute())
    wrapped = Texture(s.frame, s.stage.real(part), path, (dx, dy), digest)
    if s.wrapped.get(part) != wrapped[2:4]:
        s.wrapped[part] = wrapped[2:4]
        s.textures.append(wrapped)


def _rule(s: Scene, first: int, second: int, allowed: bool) -> None:
    part, other = (None if each == WORLD else each for each in (first, second))
    # Saying it again changes nothing, unless an opposite rule has come between.
    if s.collision_rules and s.collision_rules[-1].allowed != allowed:
        s.ruled.clear()
    if (part, other) not in s.ruled:
        s.ruled.add((part, other))
        s.collision_rules.append(CollisionRule(s.frame, part, other, allowed))


def allow(s: Scene, step: Step, first: int, second: int) -> None:
    _rule(s, first, second, True)


def forbid(s: Scene, step: Step, first: int, second: int) -> None:
    _rule(s, first, second, False)


def write(s: Scene, step: Step) -> None:
    s.figure_frame = s.frame


ACTIONS: tuple[Callable[..., None], ...] = (
    *(colour, opacty, lghtng, texture, observe, place),
    *(allow, forbid, write),
)
