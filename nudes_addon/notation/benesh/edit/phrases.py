"""Changes to a score's text that span frames: legato, repeats and dancers."""

from ....problems import NudesError, UsageError, quoted
from ...text.lines import folded, plain
from ...text.typed_lines import indent_of, is_remark
from .bar_lines import with_bars_right
from .editor import ScoreText
from .typed_staves import text_of

_NEW_LEGATO = -1  # a number that no legato of the score has
_FIRST_DANCER = "First"


def with_legato(text: ScoreText, first: int, last: int) -> str:
    """From the one frame to the other, in place of any that it overlaps.

    If they are one frame, the legato that it is in or begins is taken away.
    """
    staves, stave = text.typed()
    for number in range(first + 1, last + 1):
        if text.score.frames[number].call:
            text.refuse_call(number)
    if first < text.end_of_call(first):
        text.refuse_call(first)
    first, last = text.place(first), text.place(last)
    before = [frame.legato for frame in text.written] + [0]
    taken = set(before[first + 1 : last + 1]) or {before[first + 1] or before[first]}
    after = [0 if number in taken else number for number in before]
    after[first + 1 : last + 1] = [_NEW_LEGATO] * (last - first)
    for index, frame in enumerate(stave.frames):
        if before[index : index + 2] != after[index : index + 2]:
            frame.set_legato(after[index], after[index + 1])
    return text_of(staves)


def with_repeat(text: ScoreText, first: int, last: int, times: int, mirror: bool) -> str:
    """Those frames are danced this many times in all. It takes in the whole of any `do`."""
    if not first:
        raise NudesError("the starting position cannot be repeated", text.score.source)
    staves, stave = text.typed()
    last = max(number for number in range(last + 1) if not text.score.frames[number].is_repeated)
    first, last = text.place(first), text.place(last)
    row = 0
    for other in stave.repeats():
        if other.first < first <= other.last < last or first < other.first <= last < other.last:
            message = "these frames are partly in another repeat; take in all of it, or none"
            raise NudesError(message, text.score.source, text.written[other.first].line)
        if other.last == last and other.first >= first:  # the new one takes it in
            row = other.closing_row + 1
    indent, side = indent_of(stave[first].opener), " mirror" if mirror else ""
    stave[last + 1].above.insert(row, f"{indent}repeat end {times}{side}")
    stave[first].above.append(f"{indent}repeat")
    return with_bars_right(staves, text.score, text.origin)


def without_repeat(text: ScoreText, number: int) -> str:
    """Takes away the innermost that the frame is written in."""
    staves, stave = text.typed()
    index, _ = text.order[number]
    for repeat in stave.repeats():
        if repeat.first <= index <= repeat.last:
            stave.remove_repeat(repeat)
            return with_bars_right(staves, text.score, text.origin)
    raise NudesError("this frame is in no repeat", text.score.source)


def _unused_name(text: ScoreText, name: str) -> str:
    """Returns the name, with a number after it if a dancer has it already."""
    staves = text.origin.read(text.text).staves
    taken = {folded(stave.dancer or _FIRST_DANCER) for stave in staves}
    names = [name, *(f"{name} {number}" for number in range(2, len(taken) + 2))]
    return next(each for each in names if folded(each) not in taken)


def with_dancer(text: ScoreText, name: str, figure: str, location: tuple[float, float]) -> str:
    """On a new stave, standing for as long as this one dances."""
    if not plain(name):
        raise UsageError(f"{quoted(name)} cannot be a dancer's name")
    staves, stave = text.typed()
    start = stave[0]
    if not text.score.dancer:
        row = len(start.above)
        while is_remark(start.above[row - 1]):  # a heading stays with its frame
            row -= 1
        start.above.insert(row, f"dancer {_FIRST_DANCER}")
        if not start.find("location"):
            start.append("location 0 0")
    lines = ["", f"dancer {_unused_name(text, plain(name))}", f"figure {figure}", "frame"]
    lines.append(start.indent + "location {:g} {:g}".format(*location))
    if beats := int(text.score.frames[-1].beat):
        lines.append(f"hold {beats}")
    ending = staves[-1].end.above
    row = len(ending)
    while row and not ending[row - 1].strip():
        row -= 1
    ending[row:row] = lines
    return text_of(staves)
