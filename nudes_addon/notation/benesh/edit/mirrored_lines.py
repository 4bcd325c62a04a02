"""A frame's typed line on the other side, with all else about it as it was typed."""

from ....body.humanoid import PART_ROLES
from ...text.typed_lines import number_in, reworded, words_in
from ..model import FACINGS, LIMBS, TRUNK, twin
from .origin import Origin

_PARTS = [part for parts in LIMBS.values() for part in parts]
_WITH_SIDE_WORDS = (
    *("feet", "step", "slide", "jump", "travel", "turn", "close"),
    *("barre", "floor", "contact"),
)
_HELD = ("hand", "shoulder")
_OTHER_SIDE = {"left": "right", "right": "left"}


def mirrored_line(line: str, origin: Origin) -> str:
    """`origin` is the score's, as a named position may be one of its own."""
    words = words_in(line)
    return reworded(line, _mirrored(words, origin)) if words else line


def _mirrored(words: list[str], origin: Origin) -> list[str]:
    keyword, *rest = words
    if words[-2:-1] == ["for"] and keyword != "comment":
        return [*_mirrored(words[:-2], origin), *words[-2:]]
    if keyword in (*_PARTS, "lfingers", "rfingers", "lplie", "rplie"):
        return [twin(keyword), *(_with_x_negated(rest) if keyword in _PARTS else rest)]
    if keyword in _WITH_SIDE_WORDS:
        return list(map(_other_side, words))
    if keyword in TRUNK:
        pairs = zip(words, rest, strict=False)
        return [keyword, *(_negated(w) if move in ("turn", "tilt") else w for move, w in pairs)]
    if keyword == "location":
        return [keyword, *_with_x_negated(rest)]
    if keyword == "facing":
        return [keyword, str(FACINGS[-FACINGS.index(int(number_in(rest[0]) or 0))])]
    if keyword in ("grasp", "release"):
        return [
            keyword,
            *(twin(word) if word[1:] in _HELD else word for word in rest[:2]),
            *rest[2:],
        ]
    if keyword == "gaze":
        return [keyword, *_mirrored_gaze(rest)]
    if keyword == "position" and _has_a_side(rest[0], origin):
        return words[:2] if rest[1:] else [*words, "mirror"]
    return words


def _other_side(word: str) -> str:
    return "-".join(_OTHER_SIDE.get(part, part) for part in word.split("-"))


def _negated(word: str) -> str:
    if not number_in(word):
        return word
    return word[1:] if word.startswith("-") else f"-{word.removeprefix('+')}"


def _with_x_negated(words: list[str]) -> list[str]:
    """The first number is x. A foot that stays has none."""
    for place, word in enumerate(words):
        if number_in(word) is not None:
            return [*words[:place], _negated(word), *words[place + 1 :]]
    return words


def _mirrored_gaze(words: list[str]) -> list[str]:
    if words[0] != "at":
        return [_other_side(words[0])]
    return ["at", twin(words[1]), *words[2:]] if words[1] in PART_ROLES else words


def _has_a_side(name: str, origin: Origin) -> bool:
    as_written, mirrored = (origin.last_frame(f"position {name} {side}") for side in ("", "mirror"))
    return as_written.position != mirrored.position
