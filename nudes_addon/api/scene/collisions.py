"""Finding and fixing collisions, in a file or in the scene."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, Unpack

from ...analysis.collisions import detection
from ...analysis.collisions.events import Collision
from ...analysis.collisions.rules import DEPTH, Rule, Search, Sensor
from ...loading import need_blender
from ...motion.motion import FRAMES_PER_SECOND, Motion
from ...notation.stage.settings import ReadOptions
from ...problems import UsageError, check_range, quoted, suggestion
from ..arguments import File, rig_of
from ..inputs.read import read_motion

if TYPE_CHECKING:
    import bpy

    from ...blender.collisions.check import Check

Pairs = Sequence[str | Sequence[str]]


def rules_of(exclude: Pairs, include: Pairs) -> list[Rule]:
    """Each is one name, which is paired with all, or two."""
    rules = []
    for counts, several in ((False, exclude), (True, include)):
        for each in [several] if isinstance(several, str) else several:
            names = [each, "all"] if isinstance(each, str) else [*each, "all"][: max(len(each), 2)]
            if len(names) != 2:
                raise UsageError(f"a rule has one name or two, and not {len(each)}")
            rules.append(Rule(names[0], names[1], counts))
    return rules


def collisions(
    source: File | Motion,
    *,
    depth: float = DEPTH,
    exclude: Pairs = (),
    include: Pairs = (),
    sensors: Sequence[tuple[str, Sequence[float]]] = (),
    touches: bool = False,
    fps: float = FRAMES_PER_SECOND,
    **options: Unpack[ReadOptions],
) -> list[Collision]:
    """Who passes through whom in a file or a motion, in NUDES space and units, without Blender.

    `include` goes before `exclude`. A sensor is a part, and a place from its centre on its axes.
    """
    motion = source if isinstance(source, Motion) else read_motion(source, fps=fps, **options)
    for name, _ in sensors:
        if name not in motion.parts:
            raise UsageError(f"unknown part {quoted(name)}{suggestion(name, motion.parts)}")
    points = [Sensor(motion.parts.index(name), place) for name, place in sensors]
    return detection.find_collisions(
        motion, Search(depth, rules_of(exclude, include), points, touches)
    )


def check_of(
    figures: "Sequence[bpy.types.Object] | None",
    objects: "Sequence[bpy.types.Object] | None",
    frames: tuple[float, float] | None,
    search: Search,
    skins: bool = False,
) -> "Check":
    need_blender()
    from ...blender.collisions.check import Check

    check_range("the number of frames", frames and frames[1] - frames[0], 0, 1e6)
    rigs = None if figures is None else list({r.object: r for r in map(rig_of, figures)}.values())
    return Check.of(rigs, None if objects is None else list(objects), frames, search, skins)


def find_collisions(
    figures: "Sequence[bpy.types.Object] | None" = None,
    *,
    objects: "Sequence[bpy.types.Object] | None" = None,
    frames: tuple[float, float] | None = None,
    depth: float = 0.002,
    exclude: Pairs = (),
    include: Pairs = (),
    touches: bool = False,
    skins: bool = False,
) -> list[Collision]:
    """The same for the scene, in its own space and metres.

    By default it checks all the figures and meshes that can be seen, in all their keyed frames.
    """
    search = Search(depth, rules_of(exclude, include), touches=touches)
    return check_of(figures, objects, frames, search, skins).collisions()


def fix_collisions(
    figures: "Sequence[bpy.types.Object] | None" = None,
    *,
    objects: "Sequence[bpy.types.Object] | None" = None,
    frames: tuple[float, float] | None = None,
    depth: float = 0.002,
    exclude: Pairs = (),
    include: Pairs = (),
) -> list[Collision]:
    """Moves limbs out of what `find_collisions` finds, and gives the collisions that are left.

    Each figure that changes gets a new action, over the one that it had.
    """
    check = check_of(figures, objects, frames, Search(depth, rules_of(exclude, include)))
    check.fix()
    return check.collisions()
