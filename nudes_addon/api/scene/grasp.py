"""Taking hold of things, and letting go."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

import numpy as np

from ...engine.hands.grips import GRIPS
from ...problems import UsageError, check_range
from ..arguments import rig_of
from .generators import MOST_FRAMES, choice

if TYPE_CHECKING:
    import bpy

    from ...blender.animation.generated_layers import Generated


def _side(hand: str | None) -> str | None:
    return hand and choice("hand", hand, ("left", "right"))[0]


def _is_point(value: object) -> bool:
    numbers = np.asarray(value)
    return numbers.shape == (3,) and bool(np.isfinite(numbers).all())


def grasp(
    figure: "bpy.types.Object",
    target: "bpy.types.Object",
    *,
    hand: str | None = None,
    grip: str | None = None,
    carry: bool = True,
    to: "bpy.types.Object | Sequence[float] | None" = None,
    frame: float | None = None,
    length: float = 20,
    hold: float | None = None,
    release: bool = False,
    overwrite: bool = False,
) -> "Generated":
    """Takes hold of an object, or of another figure's nearer hand, in `length` frames.

    Unless they are given, the `hand` is the nearer and the `grip` suits the object. In as many
    frames again it will `carry` it `to` a point or an object, or else to its own front. It goes
    on for `hold` frames, and may then `release` it. A figure that has no fingers gets them,
    but if you have worked on the mesh of its hands, only when told to `overwrite` that.
    """
    rig = rig_of(figure)
    from ...blender.generators import grasp as generator

    check_range("the length", length, 4, MOST_FRAMES)
    check_range("the hold", hold, 0, MOST_FRAMES)
    if not (to is None or hasattr(to, "matrix_world") or _is_point(to)):
        raise UsageError("`to` must be an object, or a point's x, y and z")
    grip = grip and choice("grip", grip, GRIPS)
    wish = generator.GraspOptions(
        _side(hand), grip, to, carry, frame, length, hold, release, overwrite
    )
    return generator.grasp(rig, target, wish)


def release(
    figure: "bpy.types.Object", *, hand: str | None = None, frame: float | None = None
) -> "Generated":
    """Opens one `hand` or both, and leaves what they carried where it then is."""
    rig = rig_of(figure)
    from ...blender.generators import release as generator

    return generator.release(rig, _side(hand), frame)
