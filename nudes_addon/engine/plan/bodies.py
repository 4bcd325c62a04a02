"""A posed dancer, and where on it the parts that a score names are."""

from typing import NamedTuple

import numpy as np

from ...choreography.contacts import Contact, Site
from ...choreography.goals import Vector
from ...choreography.parts import HAND_PARTS, Part
from ...geometry.arrays import Floats, apply, dot, unit
from ...geometry.ellipsoids import Ellipsoids
from ...motion.poses.dancer import Dancer
from ...motion.poses.segments import Poses
from ...motion.poses.two_bone_ik import Limb

# These give the humanoid role of each part that a score can name. A paired role takes "l" or "r".
_PAIRED_ROLES = {
    "arm": "uarm",
    "upper-arm": "uarm",
    "forearm": "larm",
    **dict.fromkeys(HAND_PARTS, "hand"),
    "leg": "thigh",
    "thigh": "thigh",
    "knee": "leg",
    "shin": "leg",
    "foot": "foot",
    "toes": "foot",
}
_SINGLE_ROLES = {
    **dict.fromkeys(("shoulder", "shoulders"), "shldrs"),
    **dict.fromkeys(("hip", "hips", "pelvis", "weight"), "pelvis"),
    **dict.fromkeys(("chest", "torso"), "chest"),
    **dict.fromkeys(("head", "face"), "head"),
}

# If no surface is named, these parts are touched where they have this normal, on the right side.
_USUAL_NORMALS = {
    "shoulder": (0.3, 1, 0.1),
    "hip": (1, 0.45, 0.1),
    "waist": (1, 0, 0),
    "face": (0, 0, 1),
}
# These parts are one side of a segment that spans the body.
_FLANKS = ("shoulder", "hip", "waist")
# So much is added to a unit normal, to move the place of a touch over the surface.
_FLANK_OUTWARD = 0.7  # It goes toward the flank's own side.
_SHOULDER_DOWNWARD = 0.22  # It goes under the arm.
_KNEE_UPWARD = 0.25  # It goes toward the top of the shin.


class SurfacePoint(NamedTuple):
    """A place on a body in N samples, in the room."""

    point: Floats  # (N, 3)
    normal: Floats  # (N, 3) the unit vector out of the surface


def segment_of(dancer: Dancer, part: Part, surface: Vector | None = None) -> int:
    """Return the number of the figure's segment that stands for a part which a score names.

    `surface` is the side of the part that is meant. The front or the back of a shoulder is on the
    chest.
    """
    if part.name in _PAIRED_ROLES:
        return dancer.part("lr"[part.number] + _PAIRED_ROLES[part.name])
    if part.name == "waist":
        return dancer.rest.spine()[1]
    if part.name == "shoulder" and surface is not None and abs(surface[2]) > 0.5:
        return dancer.part("chest")
    return dancer.part(_SINGLE_ROLES[part.name])


class Body(NamedTuple):
    """A dancer with its poses in N samples."""

    dancer: Dancer
    poses: Poses

    def only(self, rows: slice) -> "Body":
        """Return the body in these samples. Placing its parts does not change this body."""
        return Body(self.dancer, self.poses.only(rows))

    @property
    def shoulders(self) -> Floats:
        """The (N, 3, 3) orientations of the segment that carries the arms."""
        return self.poses.turns[self.dancer.part("shldrs")]

    def limb(self, part: Part) -> Limb | None:
        """Return the arm or the leg that a part belongs to, if it belongs to one."""
        if part.limb.name == "arm":
            return self.dancer.arms[part.number]
        if part.limb.name == "leg" or part.name == "knee":
            return self.dancer.legs[part.number]
        return None

    def ellipsoids(self, segments: list[int]) -> Ellipsoids:
        """Return (N, segments): each one's main ellipsoid, without those that are fixed to it."""
        shapes = [self.poses.segments[segment].shape.only(0) for segment in segments]
        local_centres = np.array([shape.centres for shape in shapes])
        local_axes = np.array([shape.orientations for shape in shapes])
        semi_axes = np.array([shape.semi_axes for shape in shapes])
        turns = np.stack([self.poses.turns[segment] for segment in segments], axis=1)
        joints = np.stack([self.poses.joints[segment] for segment in segments], axis=1)
        centres = joints + apply(turns, local_centres)
        return Ellipsoids(centres, turns @ local_axes, np.broadcast_to(semi_axes, centres.shape))

    def ellipsoid(self, part: Part, surface: Vector | None = None) -> Ellipsoids:
        """Return (N,): the main ellipsoid of a part that a score names."""
        segment = segment_of(self.dancer, part, surface)
        return self.ellipsoids([segment]).only(slice(None), 0)

    def site_point(self, site: Site) -> SurfacePoint:
        """Return where an exact site on this body is."""
        point = self.poses.point(site.segment, np.array(site.point))
        return SurfacePoint(point, self.poses.turns[site.segment] @ site.normal)

    def contact_point(self, contact: Contact, near: Floats) -> SurfacePoint:
        """Return where a contact touches its other part, which is on this body.

        That is its site, or its named surface, or the usual place for the part. Failing those, it
        is on the side that faces the (N, 3) points `near`.
        """
        if contact.site:
            return self.site_point(contact.site)
        part = contact.other
        turns = self.poses.turns[segment_of(self.dancer, part, contact.surface)]
        ellipsoid = self.ellipsoid(part, contact.surface)
        if contact.surface is not None:
            normal = _normal_of_surface(part, contact.surface, turns)
        elif part.name in _USUAL_NORMALS and (part.side or part.name == "face"):
            usual = np.multiply(_USUAL_NORMALS[part.name], (part.side, 1, 1))
            normal = unit(apply(turns, usual))
        else:
            normal = _normal_toward(part, near - ellipsoid.centres, turns)
        return SurfacePoint(ellipsoid.farthest(normal), normal)


def _normal_of_surface(part: Part, surface: Vector, turns: Floats) -> Floats:
    """Return the normal at which a named surface is touched, on a segment with these `turns`."""
    rightward = _FLANK_OUTWARD * part.side if part.name in _FLANKS else 0.0
    downward = _SHOULDER_DOWNWARD if part.name == "shoulder" else 0.0
    normal = unit(apply(turns, np.add(surface, (rightward, 0, 0))))
    return unit(normal - downward * turns[:, :, 1])


def _normal_toward(part: Part, toward: Floats, turns: Floats) -> Floats:
    """Return the normal that faces that way. Only the head may be touched on its end."""
    long_axis = turns[:, :, 1]
    if part.name != "head":
        toward = toward - dot(toward, long_axis)[:, None] * long_axis
    upward = _KNEE_UPWARD if part.name == "knee" else 0.0
    return unit(unit(toward) + upward * long_axis)
