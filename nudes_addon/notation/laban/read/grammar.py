"""From the words of one line to its signs."""

import re
from collections.abc import Callable, Collection
from dataclasses import dataclass, replace
from typing import Any

from ....body.hand_shapes import HAND_SHAPES
from ....choreography.parts import BODY, FLOOR, HAND_PARTS, Part
from ....motion.cues import FACE_KINDS
from ....problems import listed, quoted
from ...text.cue_words import read_words
from ...text.floor_words import floor_words, read_floor
from ...text.group_words import formation_words, read_formation
from ...text.hints import LABAN, hint, keyword_hint
from ...text.limits import TEMPOS
from ...text.lines import Line
from ...text.words import Word, is_number
from ..model import (
    CALLS,
    CONTACTS,
    DOWN,
    INSTANTS,
    MAX_BEATS,
    PLACE,
    TUMBLES,
    UP,
    Sign,
    Way,
    on_tick,
)
from ..vocabulary import (
    AXES,
    BARRE_SIDES,
    DIRECTIONS,
    EFFORTS,
    HEAD,
    LEVELS,
    PAIRED,
    PLURALS,
    SHAPES,
    SIDES,
    SINGLE,
    SIZES,
    SOLES,
    STRETCHES,
    SUPPORTING,
    SYNONYMS,
)

_MOST_DEGREES = 36_000
_MOST_WAYS = 100
_MOST_MISTAKEN_TURNS = 4  # so few degrees cannot be seen, and are likelier to be whole turns
_WAYS = (*DIRECTIONS, "place", "side", "across", "up", "down")
_FRACTION = re.compile("[/\u00bc-\u00be\u215b-\u215e]")
_BARRE_WORDS = (*BARRE_SIDES, "none")
_LONGEST_STEP = 6  # natural steps, which only a jump can go
_LINKED = ("arm", "upper-arm", "leg", "thigh")  # These have a front that can be given.
_SHIFTED = ("shoulder", "hip", "weight")
# By the time that a step is read, "elbow" has become its synonym.
_SUPPORTS = {name: name for name in SUPPORTING} | {
    **{"feet": "foot", "knees": "knee", "hands": "hand"},
    **{"elbows": "elbow", "upper-arm": "elbow"},
}
_PART_WORDS = (*SIDES, "both", *PAIRED, *SINGLE, *PLURALS)
# Those that a sign may begin with.
FIRST_WORDS = dict.fromkeys(
    [
        *("step", "hold", "jump", "turn", "curve", "front", "path", *TUMBLES, "effort", "shape"),
        *("floor", "formation", *FACE_KINDS, *_PART_WORDS, "comment", "tempo", *CALLS),
        *("barre", "pause"),
    ]
)
_Partner = Callable[[Line, Collection[str]], int]


def signs_of(line: Line, beat: float, partner: _Partner) -> list[Sign]:
    """`partner` reads a dancer's name. A line for both sides gives two."""
    if line.optional(("comment",)):
        return [Sign("comment", text=line.rest(), lines=(line.number,)).at(beat, 0)]
    if line.peek() != "formation":  # There a circle is a shape, and not a verb.
        line.translate(SYNONYMS)
    signs = []
    for side in (-1, 1):
        phrase = _Phrase(line.again(), side, partner)
        signs.append(phrase.sign(beat))
        if not phrase.is_both:
            break
    return signs


def _shapes_of(part: Part) -> Collection[str]:
    return HAND_SHAPES if part.name in HAND_PARTS else ()


@dataclass(eq=False)
class _Phrase:
    line: Line
    side: int  # that is meant by `both`
    partner: _Partner
    is_both: bool = False
    length: float | None = None
    expected: tuple[str, ...] = ()  # words that might have come next

    def sign(self, beat: float) -> Sign:
        line, readers = self.line, self._readers_by_first_word()
        line.keyword = line.peek() or line.keyword
        if word := line.optional(readers):
            sign = readers[word](word)
        elif line.peek() in _PART_WORDS:
            sign = self._gesture(self._part())
        elif line.peek() == "beats":
            line.fail("`beats` has no beat before it; it goes on the line after its `bar`")
        else:
            word = line.word("a sign after it, such as `step left forward`")
            line.fail(f"unknown word {quoted(word)}{keyword_hint(word, FIRST_WORDS, LABAN)}")
        self._read_length(sign)
        length = float(sign.kind not in INSTANTS) if self.length is None else self.length
        if sign.kind == "step" and not length and not sign.swing:
            line.fail("a step that takes no time needs a `swing`, in which its foot gets there")
        line.end(*["for"] * (sign.kind not in INSTANTS or sign.kind == "say"), *self.expected)
        return replace(sign, lines=(line.number,)).at(beat, length)

    def _read_length(self, sign: Sign) -> None:
        is_unlimited = sign.kind not in INSTANTS or sign.kind in (*CONTACTS, "say")
        least = 0 if sign.kind == "step" else 0.001
        if is_unlimited and self.line.optional(("for",)):
            self.length = self.line.fraction("a number of beats", least, MAX_BEATS)

    def _readers_by_first_word(self) -> dict[str, Callable[[str], Sign]]:
        return {
            "step": self._step,
            "hold": lambda kind: Sign(kind, Part("foot", self._side())),
            "jump": lambda kind: self._modified(Sign(kind), ("soaring",)),
            "pause": Sign,
            "barre": lambda kind: Sign(kind, words=frozenset({self.line.choice(_BARRE_WORDS)})),
            "floor": lambda kind: Sign(kind, text=floor_words(read_floor(self.line))),
            "formation": lambda kind: Sign(kind, text=formation_words(read_formation(self.line))),
            "tempo": lambda kind: Sign(kind, amount=self.line.value("beats a minute", *TEMPOS)),
            "turn": self._turn,
            "curve": lambda kind: self._revolution(kind, BODY),
            "front": lambda kind: Sign(kind, amount=self._azimuth()),
            "path": lambda kind: Sign(kind, ways=(Way(self._azimuth()),)),
            "somersault": lambda kind: self._tumble(kind, {"forward": 1, "back": -1}),
            "cartwheel": lambda kind: self._tumble(kind, SIDES),
            "effort": lambda kind: self._qualities(kind, EFFORTS),
            "shape": lambda kind: self._qualities(kind, SHAPES),
            **dict.fromkeys(FACE_KINDS, self._of_face),
        }

    def _is_number(self) -> bool:
        return is_number(Word(self.line.peek().removesuffix("\u00b0").replace(",", "."), 0))

    def _side(self) -> int:
        word = self.line.choice((*SIDES, "both"))
        self.is_both |= word == "both"
        return SIDES.get(word, self.side)

    def _sense(self, side: int = 0) -> int:
        senses = SIDES | ({"out": side, "in": -side} if side else {})
        return senses[self.line.choice(senses)]

    def _degrees(self) -> float:
        """Or a fraction of a whole turn."""
        if _FRACTION.search(self.line.peek()):
            return 360 * self.line.fraction("a part of a turn", 0, _MOST_DEGREES / 360)
        is_marked = self.line.peek().endswith("\u00b0")
        degrees = self.line.value("degrees", 0, _MOST_DEGREES)
        if degrees.is_integer() and _FRACTION.search(self.line.peek()):  # as in 1 1/2
            return 360 * (degrees + self.line.fraction("a part of a turn", 0, 1))
        is_round = (8 * degrees).is_integer()  # as a number of turns would be
        if 0 < degrees <= _MOST_MISTAKEN_TURNS and is_round and not is_marked:
            self.line.warn(
                f"the amount is in degrees, and {degrees:g} is hardly a movement; "
                f"if whole turns are meant, write {360 * degrees:g}"
            )
        return degrees

    def _part(self, *others: str) -> Part:
        line = self.line
        side = self._side() if line.peek() in (*SIDES, "both") else 0
        half = line.optional(("upper", "lower"))
        word = "-".join(filter(None, (half, line.word("a part of the body"))))
        name = SYNONYMS.get(word, word)
        if name in PLURALS or (name in ("shoulders", "hips") and side):
            name, self.is_both = PLURALS.get(name, name[:-1]), self.is_both or not side
            side = side or self.side
        if name not in (*PAIRED, *SINGLE, *others):
            line.fail(f"unknown part {quoted(name)}{hint(name, (*PAIRED, *SINGLE))}")
        if name not in (PAIRED if side else (*SINGLE, *others)):
            line.fail(
                f"the {name} has no side" if side else f"say which {name}: left, right or both"
            )
        return Part(name, side)

    def _azimuth(self, side: int = 0) -> float:
        if self._is_number():
            return self.line.value("degrees", -360, 360) % 360
        own = {"side": side, "across": -side} if side else {}
        word = self.line.word("a direction")
        if word in ("side", "across") and not own:
            self.line.fail(f"{quoted(word)} needs a part that has a side; write left or right")
        if word not in DIRECTIONS and word not in own:
            self.line.fail(f"unknown direction {quoted(word)}{hint(word, _WAYS)}")
        if word in own:
            word = "right" if own[word] > 0 else "left"
        if word in SIDES and (second := self.line.optional(("forward", "back"))):
            word = f"{word}-{second}"
        elif word in ("forward", "back") and (second := self.line.optional(SIDES)):
            word = f"{second}-{word}"
        return DIRECTIONS[word]

    def _way(self, side: int = 0) -> Way:
        line = self.line
        if self._is_number():
            return Way.at(self._azimuth(), line.value("an elevation in degrees", -90, 90))
        if word := line.optional(("up", "down")):
            return UP if word == "up" else DOWN
        azimuth = None if line.optional(("place",)) else self._azimuth(side)
        self.expected = (*LEVELS,)
        return Way.of(azimuth, LEVELS.get(line.optional(LEVELS), 0))

    def _modified(self, sign: Sign, flags: Collection[str] = (), *valued: str) -> Sign:
        line = self.line
        self.expected += (*flags, *valued)
        self._read_length(sign)
        while word := line.optional((*flags, *valued, *(STRETCHES if "bent" in valued else ()))):
            sign = replace(sign, **self._modifier(word, sign))
            self._read_length(sign)
        for group in (SIZES, SOLES, AXES, ("held", "passing")):
            if len(both := sorted(sign.words & {*group})) > 1:
                line.fail(f"{listed(both, 'and')} cannot go together")
        return sign

    def _modifier(self, word: str, sign: Sign) -> dict[str, Any]:
        """Reads what follows a modifying word, and returns the fields that it changes."""
        line, side = self.line, sign.part.side
        changes: dict[str, Any] = {"words": sign.words | {word}}
        if word == "on":
            changes = {"words": sign.words | {line.choice(SOLES)}}
        elif word == "pin":
            changes = {"pin": self._azimuth(side)}
        elif word == "by" and sign.kind == "step":
            changes = {"size": line.value("natural steps", 0.01, _LONGEST_STEP)}
        elif word == "swing":
            changes = {"swing": on_tick(line.fraction("a number of beats", 0.01, MAX_BEATS))}
        elif word == "apart":
            right, forward = (line.value(f"metres {way}", -2, 2) for way in ("right", "forward"))
            changes = {"apart": complex(forward, right)}
        elif word == "facing":
            changes = {"facing": self._far_way(sign.part)}
        elif word == "by":
            changes = {"amount": line.value("metres", 0, 3)}
        elif word == "bent" or word in STRETCHES:
            changes = {"amount": STRETCHES.get(word) or line.value("degrees of contraction", 0, 6)}
        return changes

    def _step(self, kind: str) -> Sign:
        line = self.line
        part = Part(line.optional(("hips", "shoulders")))
        if not part.name:
            side, name = self._side(), line.optional(_SUPPORTS)
            part = Part(_SUPPORTS.get(name, "foot"), side)
        if line.optional(("stay",)):
            sign = Sign(
                kind,
                part,
                ways=(Way.of(None, LEVELS[line.choice(LEVELS)]),),
                words=frozenset({"stay"}),
            )
        elif self._is_number():
            sign = Sign(
                kind, part, ways=(Way.of(self._azimuth(), LEVELS.get(line.optional(LEVELS), 0)),)
            )
        else:
            sign = Sign(kind, part, ways=(self._way(part.side),))
        if part.name != "foot":
            return self._modified(sign, SIZES, "on", "pin")
        line.translate({"swings": "swing"})
        measures = ("by", "bent", "swing", "apart")
        return self._modified(sign, (*SIZES, "sliding"), "on", "pin", *measures)

    def _turn(self, kind: str) -> Sign:
        sign = self._revolution(kind, BODY)
        if self.line.optional(("swivel",)):
            return replace(sign, words=sign.words | {"swivel"})
        foot = self.line.optional(("on",)) and self.line.choice((*SIDES, "both"))
        self.expected = ("on", "swivel")
        return replace(sign, part=Part("foot", SIDES.get(foot, 0)))

    def _revolution(self, kind: str, part: Part) -> Sign:
        """With no amount, it keeps only its sense."""
        sense = self._sense(part.side)
        if self._is_number() or _FRACTION.search(self.line.peek()):
            return Sign(kind, part, amount=sense * self._degrees() + 0.0)
        return Sign(kind, part, words=frozenset({"right" if sense > 0 else "left"}))

    def _tumble(self, kind: str, senses: dict[str, int]) -> Sign:
        sense = senses[self.line.choice(senses)]
        degrees = self._degrees() if self._is_number() else 360.0
        if degrees % 360 or not degrees:
            self.line.fail(f"a {kind} ends upright, so its degrees must be 360, 720 and so on")
        return Sign(kind, amount=sense * degrees)

    def _qualities(self, kind: str, known: dict[str, tuple[int, int]]) -> Sign:
        words = [self.line.choice(known)]
        while word := self.line.optional(known):
            if opposite := [
                each for each in words if known[each][0] == known[word][0] and each != word
            ]:
                self.line.fail(f"{listed([*opposite, word], 'and')} cannot go together")
            words.append(word)
        self.expected = (*known,)
        return Sign(kind, words=frozenset(words))

    def _of_face(self, kind: str) -> Sign:
        line = self.line
        if not (kind == "gaze" and line.optional(("at",))):
            word, amount = read_words(line, kind)
            return Sign(kind, HEAD, text=word, amount=amount)
        line.optional(("the",))
        if line.peek() not in _PART_WORDS:
            other, partner = HEAD, self.partner(line, _PART_WORDS)
            return Sign(kind, HEAD, amount=1.0, other=other, partner=partner)
        other, self.expected = self._part(), ("of",)
        whose = self.partner(line, ()) if line.optional(("of",)) else None
        if whose is None and other.name in ("head", "face"):
            line.fail(f"say whose {other.name}, with `of` and a dancer")
        return Sign(kind, HEAD, amount=1.0, other=other, partner=whose)

    def _gesture(self, part: Part) -> Sign:
        line = self.line
        line.keyword = str(part)
        if kind := line.optional(CONTACTS):
            return self._contact(kind, part)
        if line.optional(("releases",)):
            return Sign("releases", part)
        if line.peek() in _shapes_of(part):
            word, amount = read_words(line, "shape")
            return Sign("forms", part, text=word, amount=amount)
        return self._movement(part)

    def _movement(self, part: Part) -> Sign:
        line, verbs = self.line, self._verbs()
        if part.name in ("waist", "hips"):
            line.fail(f"the {part.name} can only be touched; move the pelvis or the chest")
        part = part._replace(name="thigh") if part.name == "knee" else part
        kind = line.optional(verbs)
        if not (kind or self._is_number() or line.peek() in _WAYS):
            word = line.word("a direction, or a word such as `twists`")
            if word in LEVELS:
                line.fail(f"a direction comes before its level, as in `forward {word}`")
            known = [*_WAYS, *verbs, *CONTACTS, *_shapes_of(part)]
            line.fail(f"unknown word {quoted(word)}{hint(word, known)}")
        if part.name in _SHIFTED and kind not in ("", "moves", "traces", "draws", "normal", "held"):
            line.fail(f"the {part.name} can only be shifted: give it a direction, or `moves`")
        if part.name in ("palm", "face") and kind in ("", "faces"):
            kind, part = "faces", Part("head") if part.name == "face" else part
        elif part.name in ("palm", "face") and kind not in ("normal", "held"):
            part = part._replace(name="hand" if part.side else "head")
        if kind:
            return verbs[kind](kind, part)
        sign = Sign("points", part, ways=(self._way(part.side),))
        valued = ("bent", "pin", *["on"] * (part.name in ("leg", "thigh")))
        valued += ("facing",) * (part.name in _LINKED)
        return self._modified(
            sign, (*AXES, "rigid", *["with-torso"] * (part.name == "arm")), *valued
        )

    def _verbs(self) -> dict[str, Callable[[str, Part], Sign]]:
        def aimed(kind: str, part: Part) -> Sign:
            ways = [self._far_way(part)]
            while kind in ("traces", "draws") and self.line.optional(("then",)):
                ways.append(self._far_way(part))
            if len(ways) > _MOST_WAYS:
                self.line.fail(f"over the limit of {_MOST_WAYS} directions in a sign")
            valued = ["by"] * (kind in ("moves", "draws"))
            return self._modified(Sign(kind, part, ways=tuple(ways)), AXES, *valued)

        def twist(kind: str, part: Part) -> Sign:
            return self._modified(self._revolution(kind, part), ("from-neutral",))

        def bent(word: str, part: Part) -> Sign:
            amount = STRETCHES.get(word) or self.line.value("degrees of contraction", 0, 6)
            return Sign("bent", part, amount=amount)

        def curls(kind: str, part: Part) -> Sign:
            if part.name != "hand":
                self.line.fail("only a hand `curls`; for any other part, write `bent`")
            return Sign(kind, part, amount=self.line.value("degrees", -90, 90))

        return {
            "curls": curls,
            **dict.fromkeys(("moves", "faces", "traces", "draws"), aimed),
            **dict.fromkeys(("twists", "rotates"), twist),
            **dict.fromkeys(("bent", *STRETCHES), bent),
            **dict.fromkeys(("circles", "swings"), self._circle),
            **dict.fromkeys(("normal", "held", "fixed", "parallel"), Sign),
        }

    def _far_way(self, part: Part) -> Way:
        if (way := self._way(part.side)) == PLACE:
            self.line.fail("place middle is no direction to go in; write `up`, `down` or another")
        return way

    def _circle(self, kind: str, part: Part) -> Sign:
        amount = (self._sense(part.side) if kind == "circles" else 1) * self._degrees()
        self.line.choice(("about",) if kind == "circles" else ("toward",), ("towards",))
        return self._modified(Sign(kind, part, ways=(self._far_way(part),), amount=amount), AXES)

    def _contact(self, kind: str, part: Part) -> Sign:
        line = self.line
        line.optional(("the",))
        other = self._part(FLOOR.name)
        ways = (self._far_way(other),) if line.optional(("at",)) else ()
        partner = self.partner(line, ()) if line.optional(("of",)) else None
        if other == FLOOR and (kind != "touches" or part.name not in (*SUPPORTING, "toes", "hips")):
            line.fail("only a foot, a knee, a hand or the hips `touches` the floor; see `step` too")
        if partner is None and other.limb == part.limb:
            line.fail(f"the {part} cannot reach the {other}; does it lack `of` and a dancer?")
        self.expected = ("at", "of")
        sign = Sign(kind, part, ways=ways, other=other, partner=partner)
        sign = self._modified(sign, ("held", "passing", "leaning", "there"))
        if "there" in sign.words and (partner is not None or part.name not in ("hand", "foot")):
            line.fail("`there` needs a hand or a foot that touches the dancer's own body")
        is_grip = kind == "grasps" and partner is not None and part.name in HAND_PARTS
        if "leaning" in sign.words and not is_grip:
            line.fail("`leaning` needs a hand that `grasps` a partner")
        return sign
