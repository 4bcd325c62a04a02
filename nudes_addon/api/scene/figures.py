"""Adding figures and changing them. A figure in the scene is given by its armature or its skin."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np

from ...files import write_score
from ...loading import need_blender
from ...notation.nudes.write.writer import figure_script
from ...notation.stage.figures import DEFAULT_FIGURE, read_figure
from ...problems import Notice, UsageError, check_range, listed
from ..arguments import File, built_rig_of, check_scale, checked_skin, rig_of

if TYPE_CHECKING:
    import bpy

    from ...blender.figures.scene_builder import Imported


def add_figure(
    figure: File = DEFAULT_FIGURE,
    *,
    skin: str = "SMOOTH",
    global_scale: float = 0.001,
    location: Sequence[float] = (0.0, 0.0, 0.0),
    hands: bool = False,
    face: bool = False,
) -> "Imported":
    """Stands a built-in figure, or a script's figure with its scenery, in the current scene."""
    check_scale(global_scale)
    skin, cast = checked_skin(skin), read_figure(figure)
    need_blender()
    from ...blender import context
    from ...blender.figures import scene_builder

    with context.transaction():
        origin = np.array(location, dtype=float)
        imported = scene_builder.build(cast.scene, global_scale, origin, skin, None, hands, face)
    imported.notices += cast.role_notices()
    return imported


def set_skin(figure: "bpy.types.Object", skin: str, *, overwrite: bool = False) -> None:
    """Leaves the animation as it is. Your work on the old skin is lost only with `overwrite`."""
    rig, skin = built_rig_of(figure), checked_skin(skin)
    from ...blender.figures import alterations

    alterations.change_skin(rig, skin, overwrite)


def set_features(
    figure: "bpy.types.Object",
    *,
    hands: bool | None = None,
    face: bool | None = None,
    overwrite: bool = False,
) -> None:
    """Gives a human figure fingers or a face, or takes them away. One left out stays as it is.

    Your work on the hands or the head that these replace is lost only with `overwrite`.
    """
    rig = built_rig_of(figure)
    if (hands or face) and (missing := rig.rest.roles.missing):
        raise UsageError(
            f"only a human figure can have fingers or a face, and {rig.object.name!r} "
            f"has no {listed(missing, most=3)}"
        )
    from ...blender.figures import alterations

    given = {"hands": hands, "face": face}
    features = {name: bool(is_on) for name, is_on in given.items() if is_on is not None}
    alterations.change_features(rig, overwrite, **features)


def set_proportions(
    figure: "bpy.types.Object",
    *,
    height: float | None = None,
    width: float | None = None,
    depth: float | None = None,
    spine: float | None = None,
    waist: float | None = None,
    mass: float | None = None,
) -> None:
    """Factors of the figure as it was made, and kilograms. One left out stays as it is.

    At a mass of 0, the mass follows the size.
    """
    rig = built_rig_of(figure)
    from ...blender.figures import alterations

    given = {"height": height, "width": width, "depth": depth}
    given |= {"spine": spine, "waist": waist, "mass": mass}
    changes: dict[str, Any] = {name: float(v) for name, v in given.items() if v is not None}
    alterations.change_proportions(rig, replace(rig.proportions(), **changes))


def set_segment(
    figure: "bpy.types.Object",
    part: str,
    *,
    length: float | None = None,
    girth: float | None = None,
    both_sides: bool = False,
) -> None:
    """Factors of one part as it was made. One left out stays as it is."""
    rig = built_rig_of(figure)
    from ...blender.figures import alterations

    proportions = rig.proportions().with_segment(rig.rest, part, length, girth, both_sides)
    alterations.change_proportions(rig, proportions)


def set_build(figure: "bpy.types.Object", build: float, *, frame: float | None = None) -> None:
    """From -1, lean, to 1, heavy. With a `frame`, it is keyed there."""
    rig = built_rig_of(figure)
    check_range("the build", build, -1, 1)
    from ...blender.figures import alterations

    alterations.change_build(rig, build, frame)


def centre_of_mass(
    figure: "bpy.types.Object", frame: float | None = None
) -> tuple[float, float, float]:
    """In the scene's space, as the figure is posed at this frame or else at the present one."""
    rig = rig_of(figure)
    from ...blender.scenes import at_frame

    with at_frame(frame):
        return rig.centre_of_mass()


def save_figure(figure: "bpy.types.Object", path: File, *, overwrite: bool = False) -> list[Notice]:
    """Writes the figure as a script that `add_figure` takes, and gives any warnings.

    It has the figure's proportions, masses, colours, build and sculpted metaballs. A script that
    a person wrote or changed is replaced only with `overwrite`.
    """
    rig, target = built_rig_of(figure), Path(path)
    if target.suffix.lower() != ".n":
        raise UsageError("a figure's name must end in '.n'", str(target))
    from ...blender.figures.presets import preset_of

    rest, colours, notices = preset_of(rig)
    return write_score(target, figure_script(rest, colours, target.stem), overwrite) + notices
