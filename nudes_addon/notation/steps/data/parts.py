"""The parts that a moment is made of, as in `1/2  plié, leg side 45, arms second`."""

import re

from ....problems import without_accents
from ..stance import LEVELS

_DIRECTION = "(?:forward|back)(?:-(?:left|right))?|left|right|place|<travel>"
_LENGTH = r"(?: (\d*\.?\d+))?"
STEP = re.compile(rf"(step|slide) (right|left) ({_DIRECTION}){_LENGTH}")
JUMP = re.compile(rf"jump(?: ({_DIRECTION}){_LENGTH})?")
TURN = re.compile(r"turn (right|left) (<turns>|[1-9]|[1-7]/[248])")
ONTO = re.compile("onto (right|left)")
FEET = re.compile(
    "(close|first|second|third|fourth|fifth|<feet>|<open>)(?: (front|back|same|change))?"
)
FEET_NAMES = ("close", "first", "second", "third", "fourth", "fifth", "<feet>", "<open>")
LEG = re.compile(
    r"(other )?leg (front|side|back|<way>|<opposite>|<same>) (floor|low|45|90|high|<height>)"
)
TRUNK = re.compile(r"(head|torso|pelvis)((?: (?:turn|tilt|bend) -?\d{1,2})*)")
FLOOR = re.compile("floor .+")
_ACCENTED = {"plie": "plié", "demi-plie": "plié", "grand plie": "grand plié"}
WORDS = (*LEVELS, "upright", "parallel", "turned out", "in the air", "stay")
_PATTERNS = (STEP, JUMP, TURN, ONTO, FEET, LEG, TRUNK, FLOOR)


def tidied(part: str) -> str:
    """Returns a part as the patterns expect it."""
    plain = " ".join(without_accents(part).split())
    return _ACCENTED.get(plain, plain)


def is_position(part: str) -> bool:
    """Whether a part is none of the others, and so must name a position."""
    return part not in WORDS and not any(pattern.fullmatch(part) for pattern in _PATTERNS)


def position_in(part: str) -> tuple[str, bool]:
    """Returns the name of a part's position, and whether it is for the other side."""
    name = part.removeprefix("other ")
    return name.replace(" ", "-"), name != part


def is_arms(part: str) -> bool:
    return position_in(part)[0].startswith(("arm", "bras", "hands"))


def leg_position(way: str, height: str) -> str:
    """Returns the name of the position that has a straight right leg this way and so high."""
    if height == "floor":
        return f"tendu-{way}"
    return f"leg-{way}" if height == "90" else f"leg-{way}-{height}"
