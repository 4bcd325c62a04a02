"""The words of Microsoft's gesture files, and the key poses that both forms are read into."""

from typing import NamedTuple

from ...choreography.parts import Part
from ..laban.model import Way

HEAD = Part("head")
# The members of a pose, in each form. A joint names the segment that moves it.
SUITE_PARTS = {
    "head": HEAD,
    "right elbow": Part("upper-arm", 1),
    "right wrist": Part("forearm", 1),
    "left elbow": Part("upper-arm", -1),
    "left wrist": Part("forearm", -1),
}
BOT_PARTS = {
    "head": HEAD,
    "relbow": Part("upper-arm", 1),
    "rwrist": Part("forearm", 1),
    "lelbow": Part("upper-arm", -1),
    "lwrist": Part("forearm", -1),
}
# Degrees clockwise from forward. Place has no azimuth.
DIRECTIONS = {
    "Forward": 0.0,
    "Right Forward": 45.0,
    "Right": 90.0,
    "Right Backward": 135.0,
    "Backward": 180.0,
    "Left Backward": 225.0,
    "Left": 270.0,
    "Left Forward": 315.0,
    "Place": None,
}
LEVELS = {"Low": -1, "Normal": 0, "High": 1}
ROTATIONS = {"ToLeft": -1, "ToRight": 1}


class KeyPose(NamedTuple):
    """A pose of some of the parts, and the time that the movement to it takes.

    Attributes:
        start: When the parts set off, in seconds.
        end: When they arrive, in seconds.
        ways: The direction of each part. For the head, it is where the face looks.
        front: The body's rotation in degrees to the right, or None if the pose gives none.
        line: The line of the file on which the pose begins.
    """

    start: float
    end: float
    ways: dict[Part, Way]
    front: float | None
    line: int
