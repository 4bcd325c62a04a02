"""Movement that is generated: walking, reaching, falling and blending.

Each lays a new action over what the figure did, from a frame that is the present one by default.
"""

from collections.abc import Sequence
from typing import TYPE_CHECKING

from ...problems import UsageError, check_range, listed
from ..arguments import dancer_of, rig_of

if TYPE_CHECKING:
    import bpy

    from ...blender.animation.generated_layers import Generated
    from ...blender.rig.rig import Rig

MOST_FRAMES = 100_000


def choice(what: str, word: str, choices: Sequence[str]) -> str:
    found = next((each for each in choices if each.lower() == word.lower()), None)
    if found is None:
        raise UsageError(f"unknown {what} {word!r}; choose {listed(choices)}")
    return found


def walk(
    figure: "bpy.types.Object",
    distance: float | None = None,
    *,
    curve: "bpy.types.Object | None" = None,
    ground: "bpy.types.Object | None" = None,
    style: str = "WALK",
    speed: float | None = None,
    frame: float | None = None,
) -> "Generated":
    """Walks `distance` metres straight ahead, or along a `curve` object, over any `ground` object.

    `speed` is in metres a second; without one, it suits the style and the figure's legs.
    """
    rig = dancer_of(figure)
    from ...blender.generators import walk as generator
    from ...engine.walk.gaits import GAITS

    if distance is None and curve is None:
        raise UsageError("give a distance or a curve")
    check_range("the distance", distance, 0.001, 1e6)
    style = choice("style", style, list(GAITS))
    return _finished(rig, generator.walk(rig, distance, curve, ground, style, speed, frame))


def reach(
    figure: "bpy.types.Object",
    part: str,
    target: "bpy.types.Object | Sequence[float]",
    *,
    frame: float | None = None,
    length: float = 20,
    hold: float | None = None,
    release: bool = False,
) -> "Generated":
    """Takes a hand, a foot or the `gaze` to a point or an object, in `length` frames.

    It follows for `hold` more frames, or as long as the object has keys. Then it stays until the
    figure next moves, or with `release` goes back at once. The dance goes on underneath it.
    """
    rig = dancer_of(figure)
    from ...blender.generators import reach as generator
    from ...engine.reach.reach import REACHERS

    check_range("the length", length, 1, MOST_FRAMES)
    check_range("the hold", hold, 0, MOST_FRAMES)
    part = choice("part", part, list(REACHERS))
    return _finished(rig, generator.reach(rig, part, target, frame, length, hold, release))


def _finished(rig: "Rig", generated: "Generated") -> "Generated":
    """Hands a character's bones over to the new action, and brings along any that follow it."""
    from ...blender.animation.body_controls import key_controls
    from ...blender.characters.link import refresh_followers
    from ...blender.sources.source import Source

    if Source.of(rig.object) is None:
        key_controls(rig, generated.action, generated.frames[0])
    generated.notices.extend(refresh_followers([rig.object]))
    return generated


def add_handles(
    figure: "bpy.types.Object", parts: Sequence[str] = ("lhand", "rhand", "lfoot", "rfoot")
) -> "dict[str, bpy.types.Object]":
    """Gives hands and feet objects that drag them, by Blender's IK. They are given by part."""
    rig = rig_of(figure)
    from ...blender.generators import handle_bake
    from ...blender.handles import ik_handles

    return handle_bake.add_handles(
        rig, [choice("part", each, ik_handles.HANDLED) for each in parts]
    )


def bake_handles(
    figure: "bpy.types.Object", frames: tuple[float, float] | None = None
) -> "Generated":
    """Keys what the handles do, and removes them. By default, wherever they act."""
    rig = rig_of(figure)
    from ...blender.generators import handle_bake

    check_range("the number of frames", frames and frames[1] - frames[0], 0, MOST_FRAMES)
    return handle_bake.bake_handles(rig, frames)


def fall(
    figure: "bpy.types.Object",
    *,
    frame: float | None = None,
    part: str | None = None,
    tone: float = 0.0,
    push: Sequence[float] = (0.0, 0.0, 0.0),
    ground: "bpy.types.Object | None" = None,
    length: float | None = None,
) -> "Generated":
    """The figure, or a `part` with all that hangs on it, goes limp with the speed that it had.

    With a `tone` from 0 to 1, it pulls toward its animation. A `push` adds metres a second at the
    shoulders. It lasts `length` frames, or else until it is at rest or its animation ends.
    """
    rig = rig_of(figure)
    from ...blender.generators import fall as generator

    check_range("the tone", tone, 0, 1)
    check_range("the length", length, 1, MOST_FRAMES / 10)
    for speed in push:
        check_range("the push", speed, -20, 20)
    return generator.fall(rig, frame, part, tone, push, ground, length)


def blend(
    figure: "bpy.types.Object",
    first: "bpy.types.Action",
    second: "bpy.types.Action",
    *,
    transition: float = 16,
    parts: Sequence[str] | None = None,
    weight: float = 1.0,
) -> "Generated":
    """Joins the `second` action to the end of the `first`, over `transition` frames.

    With `parts`, it layers the second over those of the first, and all that hangs on them.
    """
    rig = rig_of(figure)
    from ...blender.generators import blend as generator

    check_range("the transition", transition, 1, MOST_FRAMES)
    check_range("the weight", weight, 0, 1)
    return generator.blend(rig, (first, second), transition, parts, weight)


def add_floor_track(figure: "bpy.types.Object") -> "bpy.types.Object":
    """Draws the way that the figure goes over the floor, as a curve object, and gives that."""
    rig = rig_of(figure)
    from ...blender.figures.travelled_track import track_figure

    curve: bpy.types.Object = track_figure(rig)
    return curve
