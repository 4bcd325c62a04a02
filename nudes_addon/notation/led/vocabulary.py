"""What LED's items stand for."""

from ...choreography.parts import Part

AZIMUTHS = dict(
    enumerate((0.0, 45.0, 90.0, 135.0, 180.0, 180.0, 225.0, 270.0, 315.0, 0.0, None), 1)
)
LEVELS = {"L": -1, "M": 0, "H": 1, "B": 0}
_ARM = ("shoulder", "upper-arm", "forearm", "hand", "fingers")
_LEG = ("hip", "thigh", "shin", "foot", "toes")
# By Limb item, what a direction above it moves.
JOINTS = dict(
    enumerate((Part(n, side) for limb in (_ARM, _LEG) for side in (-1, 1) for n in limb), 1)
)
PALM, BACK_OF_HAND = 21, 22
SUPPORTING = {"hand": "hand", "fingers": "hand", "forearm": "hand", "hip": "hips", "thigh": "knee"}
SUPPORTING |= dict.fromkeys(("shin", "foot", "toes"), "foot")
HOOKS = {4: "toe", 5: "toe", 6: "heel", 7: "heel", 8: "sole", 9: "sole"}
CONTRACTIONS = {1: 1.0, 2: -1.0, 3: 4.0, 4: -2.0}  # by Volm item
STEP_SIZES = {1: "short", 2: "long", 3: "very-short", 4: "very-long"}
SPACE_HOLD, KEY, CIRCLE, FRAME = 5, 6, 7, 9
HEAD, DOT, DASH, STROKE = 8, 16, 17, 23  # Keys items
TUMBLES = {3: ("somersault", 1), 4: ("somersault", -1), 5: ("cartwheel", -1), 6: ("cartwheel", 1)}
LABEL = "@"  # a label that begins so holds words of the `.laban` text
PAUSES = "pauses"  # in a label: no gap is a jump unless a label says so


def pin_azimuth(item: int) -> float:
    return 45.0 * ((item - 1) % 8)
