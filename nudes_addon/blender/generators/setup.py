"""The checks and look-ups that every generator makes before it starts."""

from bpy.types import Object

from ...motion.poses.balance import Ground
from ...motion.poses.dancer import Dancer
from ...problems import NudesError, UsageError, listed, quoted, suggestion
from ..animation.nla_stack import check_can_add_layer
from ..animation.playback import Played
from ..handles import ik_handles
from ..rig.rig import Rig
from ..typed import current_scene
from .surroundings import ground_of, triangles_of

# A walk and a fall read the figure from one sample before they start, so this is their first.
START_SAMPLE = 1

_STILL_HEIGHT_CHANGE = 0.05  # In NUDES units a sample. A figure that moves less is standing.
_ON_ITS_OWN_FLOOR = 20  # In NUDES units. A figure this near to height 0 stands at 0.


def check_ready(rig: Rig) -> None:
    """Raise unless a new layer can go on the figure, with no IK handle to override it."""
    check_can_add_layer(rig.object)
    if ik_handles.handles_of(rig.object):
        raise NudesError(f"{rig.object.name!r} has handles; bake them or remove them first")


def first_frame(rig: Rig, frame: float | None) -> float:
    """Check that the figure is ready, and return `frame`, or by default the current frame."""
    check_ready(rig)
    return float(current_scene().frame_current if frame is None else frame)


def dancer_of(rig: Rig, verb: str) -> Dancer:
    """Return the figure as a humanoid, or raise an error that says that it cannot `verb`."""
    if missing := rig.rest.roles.missing:
        roles = listed(missing, "and")
        raise NudesError(f"{rig.object.name!r} cannot {verb}: it has no part for {roles}")
    return Dancer.of(rig.rest)


def floor_level(playback: Played) -> float:
    """Return the height of the floor in the figure's own space.

    It is 0, unless the figure's lowest point stays still at some other height, as on a platform.
    """
    lowest = playback.posture.ellipsoids().lowest().min(axis=1)
    height = lowest[START_SAMPLE]
    is_standing = abs(height - lowest[START_SAMPLE - 1]) < _STILL_HEIGHT_CHANGE
    return float(height) if is_standing and abs(height) > _ON_ITS_OWN_FLOOR else 0.0


def ground_under(ground_object: Object | None, playback: Played, level: float) -> Ground | None:
    """Return the object's height field in the figure's space, with a floor at `level` round it."""
    if ground_object is None:
        return None
    points, triangles = triangles_of(ground_object)
    return ground_of(playback.points(points, START_SAMPLE), triangles, level)


def part_named(rig: Rig, name: str) -> int:
    """Return the part with this name, or else with this humanoid role, or else with this bone."""
    part_names = rig.rest.figure.parts
    by_bone = {bone.name: part for part, bone in rig.bones().items()}
    by_name = {part_name: part for part, part_name in enumerate(part_names)}
    known = by_bone | rig.rest.roles.parts | by_name
    if name not in known:
        raise UsageError(f"unknown part {quoted(name)}{suggestion(name, part_names)}")
    return known[name]
