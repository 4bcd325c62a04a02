"""The key poses: each of the floor's positions, and those that the ways between them pass through.

A pose that has a side is written for the right. `shapes` tells what the numbers mean.
"""

from typing import TypeAlias

from .shapes import Bearing, KeyPose, LimbShape, Link, supports_in

_Limbs: TypeAlias = LimbShape | tuple[LimbShape, LimbShape]


def _pose(
    trunk: tuple[float | Bearing, float | Bearing, float | Bearing],
    arms: _Limbs,
    legs: _Limbs,
    bears: str,
    rests: str = "",
    is_upright: bool = False,
    shapes_arms: bool = False,
) -> KeyPose:
    """One number is a bend forward, and one limb stands for both."""
    pelvis, back, head = (each if isinstance(each, tuple) else (0, 0, each) for each in trunk)
    return KeyPose(
        pelvis,
        back,
        head,
        (arms, arms) if isinstance(arms, LimbShape) else arms,
        (legs, legs) if isinstance(legs, LimbShape) else legs,
        supports_in(bears),
        supports_in(rests),
        is_upright,
        shapes_arms,
    )


def _carried(upper: Link, lower: Link) -> LimbShape:
    return LimbShape(upper, lower, is_carried=True)


_FINGERS_FORWARD = 15
_FINGERS_BACK = 115
_TUCKED = 85

_HANGING = LimbShape((0, 13), (12, 11))
_REACHING = LimbShape((45, 14), (75, 4))
_OVER_KNEES = LimbShape((32, 17), (72, 4))
_OVER_THE_LAP = LimbShape((35, 18), (88, -20))
_PROPPING = LimbShape((-10, 6), (10, -1), _FINGERS_FORWARD)
_PROPPING_BEHIND = LimbShape((-28, 14), (-14, 9), _FINGERS_BACK)
_ON_FOREARM = LimbShape((0, 5), (90, -4), 0)
_BY_THE_EARS = LimbShape((212, 18), (0, -6), _FINGERS_FORWARD)
_ALONGSIDE = _carried((-4, 16), (-2, 14))
_OVERHEAD = _carried((172, 12), (176, 4))

_STANDING = LimbShape((0, 0), (0, 0), 0)
_SQUATTING = LimbShape((78, 14), (-52, -10), 30)
_CROUCHING = LimbShape((70, 20), (-60, -15), 42)
_KNEELING = LimbShape((0, 3), (-102, 0), _TUCKED)
_STRETCHED_BACK = LimbShape((-72, 1), (-73, 1), 78)
_KNEE_UP = LimbShape((138, 9), (42, -3), 0)
_HEEL_IN = LimbShape((145, 8), (28, -2), 0)
_LONG = _carried((0, 3), (-2, 1))
_TUCK = _carried((122, 15), (-8, -4))

_ON_THE_FEET = {
    "stand": _pose((0, 0, 0), _HANGING, _STANDING, "feet", is_upright=True),
    "squat": _pose((22, 12, -22), _REACHING, _SQUATTING, "feet"),
    "lunge": _pose(
        (6, -2, 0),
        _HANGING,
        (LimbShape((54, 4), (-13, -2), 0), LimbShape((-14, 3), (-66, 0), 60)),
        "feet",
        is_upright=True,
    ),
}

_ON_THE_KNEES = {
    "half-kneel": _pose(
        (0, 0, 0),
        _HANGING,
        (LimbShape((85, 6), (-20, -3), 0), _KNEELING),
        "rknee lfoot",
        "rfoot",
        is_upright=True,
    ),
    "knee-passing": _pose(
        (8, (0, 8, -4), 0),
        _HANGING,
        (LimbShape((52, 24), (-92, 4)), _KNEELING),
        "rknee",
        "rfoot",
        is_upright=True,
    ),
    "kneel": _pose((0, 0, 0), _HANGING, _KNEELING, "knees", "feet", is_upright=True),
    "kneel-back": _pose(
        (12, -12, 0),
        _HANGING,
        _KNEELING._replace(upper=(28, 3)),
        "knees",
        "feet",
        is_upright=True,
    ),
    "kneel-low": _pose(
        (4, -4, 0),
        LimbShape((4, 15), (40, 6)),
        _KNEELING._replace(upper=(50, 4)),
        "knees",
        "feet",
        is_upright=True,
    ),
}

_ON_THE_HANDS = {
    "crouch": _pose(
        (58, 24, -40),
        LimbShape((8, 2), (22, -2), _FINGERS_FORWARD),
        _CROUCHING,
        "hands feet",
    ),
    "all-fours": _pose((77, 0, -25), _PROPPING, _KNEELING, "hands knees", "feet"),
    "knees-elbows": _pose((100, 2, -40), _ON_FOREARM, _KNEELING, "elbows knees", "hands feet"),
    "kneeling-plank": _pose(
        (56, 0, -12), _PROPPING, _KNEELING._replace(upper=(-50, 3)), "hands knees", "feet"
    ),
    "runner": _pose(
        (72, 10, -30),
        _PROPPING,
        (LimbShape((35, 12), (-78, -6), 65), LimbShape((-58, 1), (-72, 1), 78)),
        "hands feet",
    ),
    "plank": _pose((73, 0, -12), _PROPPING, _STRETCHED_BACK, "hands feet"),
    "forearm-plank": _pose(
        (84, 0, -15), _ON_FOREARM, LimbShape((-81, 1), (-82, 1), _TUCKED), "elbows feet", "hands"
    ),
    "pike": _pose(
        (128, 2, 0),
        LimbShape((26, 8), (47, -2), _FINGERS_FORWARD),
        LimbShape((-32, 1), (-35, 1), 22),
        "hands feet",
    ),
    "bear": _pose((98, 6, -35), _PROPPING, LimbShape((8, 7), (-58, -2), 50), "hands feet"),
    "kick": _pose(
        (128, 8, -35),
        _PROPPING,
        (LimbShape((22, 6), (-32, -4), 42), LimbShape((-125, 2), (-130, 2))),
        "hands lfoot",
    ),
    "scissors": _pose(
        (165, 0, -40),
        _PROPPING,
        (LimbShape((-92, 2), (-98, 2)), LimbShape((-192, 2), (-195, 2))),
        "hands",
    ),
    "handstand": _pose((182, -6, -35), _PROPPING, LimbShape((-184, 0), (-185, 0)), "hands"),
}

_SEATED = {
    "sitting-back": _pose(
        (-38, 22, 12), _PROPPING_BEHIND, LimbShape((122, 10), (12, -4), 0), "hands feet"
    ),
    "lean-back": _pose((-34, 16, 12), _PROPPING_BEHIND, _KNEE_UP, "hips hands", "feet"),
    "sit": _pose((-16, 16, 0), _OVER_KNEES, _KNEE_UP, "hips", "feet", is_upright=True),
    "side-sit": _pose(
        ((0, 20, -4), (0, -8, 6), (0, -10, 0)),
        (_OVER_THE_LAP, LimbShape((-4, 26), (8, 20), 75)),
        (LimbShape((80, 38), (-90, 8)), LimbShape((90, 14), (-90, -62))),
        "hips",
        "rhand knees",
    ),
    "legs-round": _pose(
        ((0, 12, -22), (0, -4, 14), (0, -4, 6)),
        (_OVER_THE_LAP._replace(upper=(62, 22)), LimbShape((-18, 24), (-4, 18), 75)),
        (LimbShape((118, 24), (25, 42)), LimbShape((108, 22), (60, -24))),
        "hips rhand",
    ),
    "recline": _pose(
        (-74, 26, 35), LimbShape((-5, 14), (90, 0), 5), _KNEE_UP, "hips elbows", "hands feet"
    ),
    "curl": _pose(
        (-76, 52, 25),
        LimbShape((75, 16), (88, 8)),
        LimbShape((120, 6), (58, -1), 0),
        "hips",
        "feet",
    ),
    "crab": _pose(
        (-76, 18, 35),
        LimbShape((-4, 10), (8, 6), _FINGERS_BACK),
        LimbShape((98, 8), (8, -3), 0),
        "hands feet",
    ),
}

_SIDEWAYS: Bearing = (0, 90, 0)
_LYING = {
    "back": _pose((-90, 0, 12), _ALONGSIDE, _LONG, "hips chest", "head hands feet"),
    "back-long": _pose((-90, 0, 20), _OVERHEAD, _LONG, "hips chest", shapes_arms=True),
    "back-bent": _pose((-92, 2, 12), _ALONGSIDE, _HEEL_IN, "hips chest", "head hands feet"),
    "side": _pose(
        (_SIDEWAYS, (0, -6, 0), (0, 4, 0)),
        (LimbShape((62, -8), (8, -6), -70), _carried((158, 8), (164, 0))),
        (_carried((38, -8), (-32, -10)), _carried((20, 8), (-22, 2))),
        "hips chest",
        "hands rknee feet",
    ),
    "side-long": _pose(
        (_SIDEWAYS, (0, -4, 0), 0),
        _carried((166, 6), (170, 0)),
        _LONG,
        "hips chest",
        shapes_arms=True,
    ),
    "front": _pose(
        (90, -10, -28),
        LimbShape((-112, 32), (12, -6), _FINGERS_FORWARD),
        _LONG,
        "hips chest",
        "hands knees feet",
    ),
    "front-long": _pose((90, -6, -25), _OVERHEAD, _LONG, "hips chest", shapes_arms=True),
    "sphinx": _pose(
        (80, -42, -20),
        _ON_FOREARM,
        LimbShape((-88, 3), (-92, 1)),
        "hips elbows",
        "hands knees feet",
    ),
}

_ON_THE_SHOULDERS = {
    "shoulder-bridge": _pose(
        (-112, -8, 50),
        LimbShape((88, 16), (88, 12)),
        LimbShape((100, 8), (6, -2), 0),
        "chest feet",
        "head hands",
    ),
    "bridge-ready": _pose((-92, 2, 12), _BY_THE_EARS, _HEEL_IN, "hips chest", "hands feet"),
    "bridge": _pose(
        (-84, -66, -20),
        LimbShape((-42, 10), (-16, 0), _FINGERS_FORWARD),
        LimbShape((62, 8), (2, -3), 0),
        "hands feet",
    ),
    "knees-in": _pose((-122, 34, 20), LimbShape((86, 20), (88, 14)), _TUCK, "chest", "head hands"),
    "shoulder-stand": _pose(
        (-168, 32, 58),
        LimbShape((86, 14), (88, 10)),
        LimbShape((190, 0), (188, 0)),
        "chest",
        "head hands elbows",
        shapes_arms=True,
    ),
}

_SOMERSAULT = {
    "head-under": _pose(
        (128, 46, 60),
        LimbShape((-22, 34), (38, -22), _FINGERS_FORWARD),
        LimbShape((8, 8), (-48, -5), 55),
        "hands feet",
    ),
    "over": _pose((178, 60, 58), _BY_THE_EARS, _carried((105, 14), (20, -4)), "hands chest"),
    "on-the-back": _pose(
        (-122, 52, 45), _carried((70, 24), (165, -4)), _TUCK, "chest", shapes_arms=True
    ),
    "on-the-loins": _pose(
        (-84, 52, 40), _carried((56, 24), (118, 2)), _TUCK, "chest hips", shapes_arms=True
    ),
    "tuck-sit": _pose(
        (-22, 46, 5),
        LimbShape((80, 20), (92, 8)),
        LimbShape((138, 16), (16, -9), 0),
        "hips feet",
        shapes_arms=True,
    ),
}

_WIDE = _carried((165, 26), (170, 20))
_ON_HAND_ASIDE = LimbShape((12, -12), (-8, -8), 170)
_CARTWHEEL = {
    "star": _pose((0, 0, 0), _WIDE, LimbShape((4, 17), (-4, 17), 0), "feet", shapes_arms=True),
    "wheel-foot": _pose(
        ((0, 40, 20), (0, 20, 6), (0, -8, 0)),
        _WIDE,
        (LimbShape((-6, 52), (-9, 52)), LimbShape((48, 26), (-24, -4), 0)),
        "rfoot",
        shapes_arms=True,
    ),
    "wheel-hand": _pose(
        ((0, 100, 14), (0, 26, 0), (0, -12, -10)),
        (_WIDE, LimbShape((12, -2), (-8, -4), 170)),
        (LimbShape((180, 62), (183, 62)), LimbShape((38, 0), (-24, -16), 15)),
        "rfoot rhand",
        shapes_arms=True,
    ),
    "wheel-hands": _pose(
        ((0, 160, 0), (0, 14, 0), (0, 0, -20)),
        _ON_HAND_ASIDE,
        _carried((4, 48), (2, 48)),
        "hands",
    ),
}

KEY_POSES = (
    _ON_THE_FEET
    | _ON_THE_KNEES
    | _ON_THE_HANDS
    | _SEATED
    | _LYING
    | _ON_THE_SHOULDERS
    | _SOMERSAULT
    | _CARTWHEEL
)
