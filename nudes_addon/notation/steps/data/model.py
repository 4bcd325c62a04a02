"""A Step: its names, and the forms that it is danced in. All are written for the right leg."""

import re
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from ..vocabulary import Term

VERSION = 1  # of a step's file

# What a moment may be, besides a plain one.
PREPARE = "prepare"  # It is left out if the dancer is in plié already.
THEN = "then"  # It is left out if the next step goes on from the open leg, even after a hold.
BETWEEN = "between"  # It is danced only if the step follows itself.
FINISH = "finish"  # It is left out only if the very next step closes or places the feet.

# What a step may say of itself, on its `is` line.
OPEN_ENDED = "going on from an open leg"
A_CLOSE = "a close"
A_HOLD = "a hold"
RUNS_ON = "repeated without closing"
OWN_ARMS = "danced with its own arms"
ARMS_ALONE = "for the arms"
A_POSE = "a pose"
FILLS = "danced as often as its counts allow"
IN_BEATS = "counted in beats"
TRAITS = (IN_BEATS, A_POSE, FILLS, OPEN_ENDED, A_CLOSE, A_HOLD, RUNS_ON, OWN_ARMS, ARMS_ALONE)

ORDINALS = ("first", "second", "third", "fourth", "fifth")
SLOTS = ("way", "opposite", "same", "travel", "height", "turns", "pose", "feet", "open")
SLOT = re.compile(r"<([^<>]*)>")
IN_THE_AIR = "in the air"


class Moment(NamedTuple):
    """One line of a form: what the dancer has arrived in, so many counts after the step began."""

    at: float
    role: str
    parts: tuple[str, ...]

    @property
    def is_in_air(self) -> bool:
        return IN_THE_AIR in self.parts

    def has(self, *verbs: str) -> bool:
        return any(part.partition(" ")[0] in verbs for part in self.parts)


@dataclass(frozen=True)
class Form:
    """One way to dance a step.

    Attributes:
        words: The modifiers that choose it.
        moments: What is danced, in order.
        starts: The stances that it can begin from. Each is a set of flags, all of which must hold.
        link: The words of the step that is put in first, if the stance is none of those.
        foot: Which foot works: `front`, `back`, `standing`, or `usually` one of the first two.
        goes: The side that the right leg's form is said to go to.
        usual: The modifiers that are meant when none of their kind is written.
        arms: The position of the arms, if neither the teacher nor a moment gives one.
        seconds: The least time in which it can be danced well.
        pose: The named position that it gives to another step, as in `piqué arabesque`.
        schools: The schools that dance it so, if not all do.
    """

    words: tuple[Term, ...] = ()
    moments: tuple[Moment, ...] = ()
    starts: tuple[frozenset[str], ...] = ()
    link: str = "close"
    foot: str = ""
    goes: str = "right"
    usual: tuple[Term, ...] = ()
    arms: str = ""
    seconds: float = 0.3
    pose: str = ""
    schools: tuple[str, ...] = ()

    @property
    def counts(self) -> float:
        return self.moments[-1].at

    @cached_property
    def slots(self) -> frozenset[str]:
        parts = (part for moment in self.moments for part in moment.parts)
        return frozenset(slot for part in parts for slot in SLOT.findall(part))

    @property
    def springs_at_once(self) -> bool:
        """Whether it has no time for a plié of its own, and so needs to begin in one."""
        first = self.moments[0]
        return first.is_in_air or first.has("jump") or (first.has("plié") and first.at < 0.5)

    @property
    def is_gesture(self) -> bool:
        """Whether one leg moves while the dancer stays on the other."""
        return self.has("leg") and not self.has("step", "slide", "jump", "turn", "onto")

    @property
    def lands_on_right(self) -> bool:
        """Whether its working leg is the one that takes the weight."""
        parts = (part for moment in self.moments[:3] for part in moment.parts)
        return any(part.startswith(("step right", "slide right", "onto right")) for part in parts)

    @property
    def places_feet(self) -> bool:
        """Whether a position of the feet that is written with it is one that it goes to."""
        return not self.slots.isdisjoint(("feet", "open"))

    def has(self, *verbs: str) -> bool:
        return any(moment.has(*verbs) for moment in self.moments)


@dataclass(frozen=True, eq=False)
class Step:
    """A term of the vocabulary.

    Attributes:
        also: Its other spellings.
        barre_names: Those that mean it at the barre, and another step in the centre.
        kind: The heading that it stands under in the glossary.
        about: A sentence that says what it is.
        example: The words that the glossary shows it by, with `;` between their lines.
        traits: Some of TRAITS.
    """

    name: str
    forms: tuple[Form, ...]
    also: tuple[str, ...] = ()
    barre_names: tuple[str, ...] = ()
    kind: str = ""
    about: str = ""
    example: str = ""
    traits: frozenset[str] = frozenset()

    @property
    def is_feet(self) -> bool:
        """Whether it is one of the five positions of the feet."""
        return self.name in ORDINALS

    @property
    def is_pose(self) -> bool:
        return A_POSE in self.traits
