"""What a key pose is made of. It fits any figure, since it has only directions, in degrees."""

from typing import NamedTuple, TypeAlias

from ....choreography.parts import Part
from ...locomotion.supports import FEET

# The supports besides the FEET. Each pair is left, then right.
KNEES = ("lknee", "rknee")
HANDS = ("lhand", "rhand")
ELBOWS = ("lelbow", "relbow")
HIPS = "hips"
CHEST = "chest"
HEAD = "head"
TRUNK_SUPPORTS = (HIPS, CHEST, HEAD)

LIMB_OF = {
    support: Part(limb, side)
    for limb, pairs in (("leg", (FEET, KNEES)), ("arm", (HANDS, ELBOWS)))
    for pair in pairs
    for support, side in zip(pair, (-1, 1), strict=True)
} | {HEAD: Part("head")}
_PAIRS = {"feet": FEET, "knees": KNEES, "hands": HANDS, "elbows": ELBOWS}

# A link points so far forward from straight down, and then so far out to its own side.
Link: TypeAlias = tuple[float, float]
# A turn to the right, a tilt to the right and a bend forward, as `trunk_turn` takes them.
Bearing: TypeAlias = tuple[float, float, float]


def supports_in(words: str) -> frozenset[str]:
    """Returns the supports that are named in a text such as "hands lfoot"."""
    return frozenset(support for word in words.split() for support in _PAIRS.get(word, (word,)))


def other_side(supports: frozenset[str]) -> frozenset[str]:
    twins = {pair[side]: pair[1 - side] for pair in _PAIRS.values() for side in (0, 1)}
    return frozenset(twins.get(support, support) for support in supports)


class LimbShape(NamedTuple):
    """The pose of an arm or a leg.

    Attributes:
        upper, lower: The directions of its links, on upright axes that have the dancer's front.
        planted: For a foot that stands, its pitch: 0 is flat, and 80 has the toes tucked under.
            For a hand that lies flat, how far its fingers point outward from the front. None is
            a pointed foot or a loose hand.
        is_carried: Whether the directions are instead on the axes of the pelvis or the chest.
    """

    upper: Link
    lower: Link
    planted: float | None = None
    is_carried: bool = False


class KeyPose(NamedTuple):
    """A rough pose of the whole body. The solver puts it truly on the floor.

    Attributes:
        pelvis: Its orientation on upright axes that have the dancer's front.
        back: The shoulders against the pelvis.
        head: The head against the shoulders.
        arms, legs: The left one, and the right one.
        bears: The supports that carry the weight.
        rests: What else lies on the floor. A gesture may take any of it away.
        is_upright: Whether the trunk is free to follow its own signs.
        shapes_arms: Whether the arms must have this shape, whatever their own signs say.
    """

    pelvis: Bearing
    back: Bearing
    head: Bearing
    arms: tuple[LimbShape, LimbShape]
    legs: tuple[LimbShape, LimbShape]
    bears: frozenset[str]
    rests: frozenset[str] = frozenset()
    is_upright: bool = False
    shapes_arms: bool = False

    @property
    def supports(self) -> frozenset[str]:
        return self.bears | self.rests

    @property
    def planted(self) -> frozenset[str]:
        """The supports of the limbs that keep their places. The rest may roll or slide."""
        ends = zip((*HANDS, *FEET), (*self.arms, *self.legs), strict=True)
        flat = {support for support, limb in ends if limb.planted is not None}
        return (self.supports & flat) | (self.bears & {*KNEES, *ELBOWS})

    def mirrored(self) -> "KeyPose":
        pelvis, back, head = (
            (-turn, -tilt, bend) for turn, tilt, bend in (self.pelvis, self.back, self.head)
        )
        return self._replace(
            pelvis=pelvis,
            back=back,
            head=head,
            arms=self.arms[::-1],
            legs=self.legs[::-1],
            bears=other_side(self.bears),
            rests=other_side(self.rests),
        )
