"""Writes a `.laban` text."""

from collections import defaultdict
from collections.abc import Iterator

from ....files import writable
from ...piece.model import TICKS
from ...piece.rounding import beats_in_words
from ...text.cue_words import written_words
from ...text.group_words import group_line
from ...text.lines import plain
from ..model import (
    CALLING_VERSION,
    CALLS,
    CHANGING_VERSION,
    CONTACTS,
    CUED,
    INSTANTS,
    USUAL_TIME,
    VERSION,
    Repeat,
    Score,
    Sign,
    Staff,
    Way,
)
from ..vocabulary import DIRECTIONS, LEVELS, SOLES, STRETCHES

_DIRECTIONS = {azimuth: word for word, azimuth in DIRECTIONS.items()}
_LEVELS = {level: word for word, level in LEVELS.items()}
_STRETCHES = {amount: word for word, amount in STRETCHES.items()}


def number(value: float) -> str:
    return f"{round(value, 4) + 0.0:.4f}".rstrip("0").rstrip(".")


def beats(value: float) -> str:
    """Thirds and twelfths of a beat have no exact decimal, and are written as fractions."""
    ticks = round(value * TICKS)
    return beats_in_words(ticks) if abs(ticks - value * TICKS) < 1e-3 else number(value)


def laban_text(score: Score) -> str:
    metre_words = score.margins.metre_words
    lines = [version_line(score), *header_lines(score), f"beats {metre_words(score.beats)}"]
    lines += [f"* {remark.text}" for remark in score.remarks]
    for each in score.repeats:
        lines.append(repeat_line(each))
    for staff in score.staffs:
        lines += ["", *staff_lines(staff, len(score.staffs) > 1), *_bar_lines(staff, score)]
    return "\n".join(lines) + "\n"


def version_line(score: Score) -> str:
    """The oldest that will do, so that older releases can read all that they know."""
    if score.needs_last_version:
        return f"laban {VERSION}"
    if score.has_calls:
        return f"laban {CALLING_VERSION}"
    return f"laban {CHANGING_VERSION if score.has_changes else 1}"


def _bar_lines(staff: Staff, score: Score) -> Iterator[str]:
    """The first staff has the changes of tempo and metre."""
    bars, signs = defaultdict[int, list[str]](list), staff.in_order()
    if staff is score.staffs[0]:
        for bar, count in score.metre_changes().items():
            bars[bar] = [f"  beats {score.margins.metre_words(count)}"]
        signs = sorted([*score.tempo_changes(), *signs], key=lambda sign: sign.beat)
    timed = [(remark.beat, f"  * {remark.text}") for remark in staff.remarks]
    timed += [(sign.beat, line_of(sign, score)) for sign in signs]
    for beat, line in sorted(timed, key=lambda each: each[0]):
        bars[0 if beat < 0 else score.bar_of(beat)[0]].append(line)
    for bar, lines in sorted(bars.items()):
        yield f"bar {bar}" if bar else "start"
        yield from lines


def header_lines(score: Score) -> list[str]:
    """Those that differ from what is assumed."""
    return [
        *[f"title {plain(score.title)}"] * bool(score.title),
        *[f"tempo {number(score.tempo)}"] * (score.tempo != USUAL_TIME.tempos[0][1]),
        *[f"style {score.style}"] * (score.style != Score.style),
        *score.margins.lines(),
    ]


def repeat_line(repeat: Repeat) -> str:
    times = f" times {repeat.times}" * (repeat.times != 2)
    sides = " alternating" * repeat.is_alternating
    return f"repeat bars {repeat.first} to {repeat.last}{times}{sides}"


def staff_lines(staff: Staff, is_one_of_several: bool) -> list[str]:
    place = staff.place or 0j
    return [
        *[f"dancer {plain(staff.name)}".strip()] * (is_one_of_several or bool(staff.name)),
        *[f"figure {staff.figure}"] * bool(staff.figure),
        *[f"at {number(place.imag)} {number(place.real)}"] * (staff.place is not None),
        *[group_line(staff.group)] * (staff.group.size > 1),
        *["under-way"] * staff.is_under_way,
    ]


def line_of(sign: Sign, score: Score) -> str:
    beat = "" if sign.is_start else f"{beats(score.bar_of(sign.beat)[1]):4} "
    return f"  {beat}{words_of(sign, [staff.name for staff in score.staffs])}"


def words_of(sign: Sign, names: list[str] | None = None) -> str:
    """All but its beat. A partner goes by name, if there are `names` and it has one."""
    words = (_of_cue if sign.kind in CUED else _of_body if sign.kind in _WHOLE else _of_part)(sign)
    if sign.partner is not None:
        name = plain(names[sign.partner]) if names else ""
        words += ["of", name if name.isalpha() else str(sign.partner + 1)]
    words += [f"on {each}" if each in SOLES else each for each in sorted(sign.words - _SPOKEN)]
    if sign.pin is not None:
        words += ["pin", _azimuth(sign.pin)]
    words += _measures(sign)
    # Steps that have no length written take their usual time, which need not be one beat.
    is_usual = sign.length == (sign.kind not in INSTANTS) and sign.kind != "do"
    if not (sign.is_start or is_usual):
        words += ["for", beats(sign.length)]
    return " ".join(filter(None, words))


def _measures(sign: Sign) -> Iterator[str]:
    if sign.facing:
        yield f"facing {_way(sign.facing)}"
    if sign.kind == "step" and sign.amount is not None:
        yield _contraction(sign.amount)
    if sign.size is not None:
        yield f"by {number(sign.size)}"
    if sign.apart is not None:
        yield f"apart {number(sign.apart.imag)} {number(sign.apart.real)}"
    if sign.swing is not None:
        yield f"swing {beats(sign.swing)}"


def _contraction(degrees: float) -> str:
    return _STRETCHES.get(degrees, f"bent {number(degrees)}")


_WHOLE = (
    *("barre", "pause"),
    *("step", "hold", "jump", "turn", "curve", "front", "path", "somersault", "cartwheel"),
    *("effort", "shape", "comment", "tempo", "floor", "formation", *CALLS),
)
_SPOKEN = {"left", "right", "stay"}  # words that have a place of their own


def _side(side: float) -> str:
    return "right" if side > 0 else "left"


def _azimuth(azimuth: float) -> str:
    return _DIRECTIONS.get(azimuth) or number(azimuth)


def _way(way: Way) -> str:
    if not way.has_sign:
        return f"{number(way.azimuth or 0)} {number(way.elevation)}"
    return f"{'place' if way.azimuth is None else _azimuth(way.azimuth)} {_LEVELS[way.level]}"


def _sense(sign: Sign) -> str:
    if sign.amount is None:
        return _side(1 if "right" in sign.words else -1)
    return f"{_side(sign.amount)} {number(abs(sign.amount))}"


def _of_body(sign: Sign) -> list[str]:
    kind, part, amount = sign.kind, sign.part, sign.amount or 0.0
    if kind == "step":
        azimuth, level = sign.ways[0].azimuth, _LEVELS[sign.ways[0].level]
        where = (
            "stay" if "stay" in sign.words else "place" if azimuth is None else _azimuth(azimuth)
        )
        return [kind, str(part).removesuffix(" foot"), where, level]
    many = number(abs(amount)) * (abs(amount) != 360)
    return [
        kind,
        *{
            "hold": lambda: [_side(part.side)],
            "turn": lambda: [_sense(sign), f"on {_side(part.side)}" * bool(part.side)],
            "barre": lambda: sorted(sign.words & _SPOKEN),
            "curve": lambda: [_sense(sign)],
            "front": lambda: [number(amount)],
            "tempo": lambda: [number(amount)],
            "path": lambda: [_azimuth(sign.ways[0].azimuth or 0)],
            "somersault": lambda: ["forward" if amount > 0 else "back", many],
            "cartwheel": lambda: [_side(amount), many],
            **dict.fromkeys(("comment", "floor", "formation", *CALLS), lambda: [plain(sign.text)]),
        }.get(kind, list)(),
    ]


def _of_cue(sign: Sign) -> list[str]:
    if sign.other:
        return [sign.kind, "at", str(sign.other)]
    words = written_words(sign.kind, writable(sign.text), 1 if sign.amount is None else sign.amount)
    return [str(sign.part) if sign.kind == "forms" else sign.kind, words]


def _of_part(sign: Sign) -> list[str]:
    kind, amount, ways = sign.kind, sign.amount, " then ".join(map(_way, sign.ways))
    words = [str(sign.part), kind, ways]
    if kind in CONTACTS:
        words[2:] = [str(sign.other), f"at {ways}" * bool(ways)]
    elif kind in ("points", "bent"):
        words[1:] = [
            ways,
            "" if amount is None else _contraction(amount),
        ]
    elif kind in ("twists", "rotates"):
        words.append(_sense(sign))
    elif kind == "curls":
        words.append(number(amount or 0))
    elif kind == "circles":
        words[2:2] = [_sense(sign), "about"]
    elif kind == "swings":
        words[2:2] = [number(amount or 0), "toward"]
    elif amount is not None:
        words += ["by", number(amount)]
    return words
