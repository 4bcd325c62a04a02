"""The words of the `.laban` text."""

from ...choreography.parts import Part
from ..text import contact_words

SIDES = {"left": -1, "right": 1}
LEVELS = {"low": -1, "middle": 0, "high": 1}
DIRECTIONS = {
    **{"forward": 0.0, "right-forward": 45.0, "right": 90.0, "right-back": 135.0},
    **{"back": 180.0, "left-back": 225.0, "left": 270.0, "left-forward": 315.0},
}
SYNONYMS = {
    **{"backward": "back", "backwards": "back", "forwards": "forward", "behind": "back"},
    **{"forward-right": "right-forward", "forward-left": "left-forward"},
    **{"back-right": "right-back", "back-left": "left-back"},
    # A joint names the segment that moves it, as on the staff.
    **{"elbow": "upper-arm", "wrist": "forearm", "lower-arm": "forearm"},
    **{"ankle": "shin", "lower-leg": "shin", "finger": "fingers"},
    **{"twist": "twists", "rotate": "rotates", "circle": "circles", "swing": "swings"},
    **{"move": "moves", "trace": "traces", "draw": "draws", "release": "releases"},
    **{"touch": "touches", "grasp": "grasps", "bear": "bears", "address": "addresses"},
    **{"folded": "bent", "contracted": "bent", "spreads": "spread"},
}
PAIRED, SINGLE = contact_words.PAIRED, contact_words.SINGLE
PLURALS = {f"{name}s": name for name in PAIRED if f"{name}s" not in SINGLE} | {"feet": "foot"}
HEAD = Part("head")
SUPPORTING = ("foot", "knee", "hand")
SIZES = {"very-short": 0.4, "short": 0.68, "long": 1.22, "very-long": 1.45}
BARRE_SIDES = {"left": -90.0, "right": 90.0, "front": 0.0}  # Degrees from the front.
SOLES = ("toe", "ball", "heel", "sole")
AXES = {"body-axes": "body", "room-axes": "room"}
STRETCHES = {"stretched": -1.0, "very-stretched": -2.0}
# Which of an Effort's four, and toward which end.
EFFORTS = {
    **{"light": (0, -1), "strong": (0, 1), "sustained": (1, -1), "sudden": (1, 1)},
    **{"free": (2, -1), "bound": (2, 1), "indirect": (3, -1), "direct": (3, 1)},
}
SHAPES = {
    **{"narrowing": (0, -1), "widening": (0, 1), "sinking": (1, -1), "rising": (1, 1)},
    **{"retreating": (2, -1), "advancing": (2, 1)},
}
