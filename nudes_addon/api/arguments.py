"""The kinds of argument that several functions take, and their checks."""

import os
from pathlib import Path
from typing import TYPE_CHECKING, TypeAlias

from ..loading import need_blender
from ..notation.stage.figures import DEFAULT_FIGURE, read_figure
from ..problems import UsageError, check_range, listed

if TYPE_CHECKING:
    import bpy

    from ..blender.rig.rig import Rig

File: TypeAlias = str | os.PathLike[str]

SKINS = {
    "ELLIPSOID": "One mesh of the figure's own ellipsoids",
    "METABALL": "Live metaballs on the bones, which you can sculpt; they show one material",
    "SMOOTH": "The metaball surface as one weighted mesh, in the parts' colours",
    "SPHERES": "Overlapping spheres, about 300 for a human",
    "STICK": "Rods from joint to joint",
}


def checked_skin(skin: str) -> str:
    if skin.upper() not in SKINS:
        raise UsageError(f"unknown skin {skin!r}; choose {listed(SKINS)}")
    return skin.upper()


def check_scale(global_scale: float) -> None:
    check_range("the scale", global_scale, 1e-6, 1e3)


def rig_of(figure: "bpy.types.Object | None") -> "Rig":
    """`figure` is its armature or one of its skin's objects. Anything else is refused."""
    need_blender()
    from ..blender.rig.rig import Rig

    rig = Rig.of(figure)
    if rig is None:
        raise UsageError(f"{getattr(figure, 'name', figure)!r} is not a NUDES figure")
    return rig


def dancer_of(figure: "bpy.types.Object | None") -> "Rig":
    """As `rig_of`, but a humanoid armature of the user's own is measured and so becomes a rig."""
    need_blender()
    from ..blender.characters.adoption import adopted
    from ..blender.rig.skeletons import armature_behind

    armature = armature_behind(figure)
    if armature is None:
        return rig_of(figure)
    return adopted(armature, read_figure(DEFAULT_FIGURE).rest)


def built_rig_of(figure: "bpy.types.Object | None") -> "Rig":
    """As `rig_of`, for a change to a body or a skin. A character's are the user's, and stay."""
    rig = rig_of(figure)
    if rig.is_character:
        raise UsageError(f"{rig.object.name!r} is your own character; change it as any other mesh")
    return rig


def checked_ending(target: File, endings: tuple[str, ...]) -> str:
    """Of an output, in lower case."""
    path = Path(target)
    if path.suffix.lower() not in endings:
        choices = listed(endings, most=len(endings))
        raise UsageError(f"the output's name must end in {choices}", str(path))
    return path.suffix.lower()


def as_flags(options: list[str]) -> str:
    return " or ".join(f"--{name.replace('_', '-')}" for name in options)
