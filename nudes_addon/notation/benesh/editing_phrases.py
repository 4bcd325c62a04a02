"""Changes to a score's text that span frames: legato, repeats and dancers."""

from ...problems import NudesError
from .editing import ScoreText, words_of


def _with_own_lines(text: ScoreText, numbers: list[int]) -> ScoreText:
    """With any `hold` that has one of these frames written out."""
    for number in numbers:
        if words_of(text.text.split("\n")[text.score.frames[number].line - 1])[0] == "hold":
            text = ScoreText.of(
                "\n".join(text.opened(number)[0]), text.score.source, text.score.number
            )
    return text


def with_legato(text: ScoreText, first: int, last: int) -> str:
    """From the one frame to the other, in place of any that it overlaps.

    If they are one frame, the legato that it is in or begins is taken away.
    """
    before = [frame.legato for frame in text.score.frames] + [0]
    taken = set(before[first + 1 : last + 1]) or {before[first + 1] or before[first]}
    after = [-1 if first < n <= last else own * (own not in taken) for n, own in enumerate(before)]

    def lines(phrases: list[int], number: int) -> list[str]:
        was, now = phrases[number : number + 2]
        return (["legato end"] * bool(was) + ["legato"] * bool(now)) * (was != now)

    numbers = [n for n in range(len(before) - 1) if lines(before, n) != lines(after, n)]
    numbers = [n for n in numbers if n in (first, last) or not text.score.frames[n].is_repeated]
    text = _with_own_lines(text, numbers)
    # From the end, so that the frames that are still to come stay on their lines.
    for number in reversed(numbers):
        text = ScoreText(text.with_only(number, ["legato"], lines(after, number)), text.score)
    return text.text


def with_repeat(text: ScoreText, first: int, last: int, times: int, mirror: bool) -> str:
    """Those frames are danced this many times in all."""
    if not first:
        raise NudesError("the starting position cannot be repeated", text.score.source)
    last = max(n for n in range(last + 1) if not text.score.frames[n].is_repeated)
    text = _with_own_lines(text, [first, last])
    lines, _, end = text.opened(last)
    for _ in text.score.frames[last].closes:  # it takes in the repeats that end with it
        end = next(row for row in range(end, len(lines)) if words_of(lines[row])[0] == "repeat") + 1
    lines.insert(end, f"repeat end {times}{' mirror' * mirror}")
    lines.insert(text.opened(first)[1], "repeat")
    return text.barred_again(lines)


def without_repeat(text: ScoreText, number: int) -> str:
    """The innermost that the frame is written in."""
    lines, starts = text.text.split("\n"), []
    for row, line in enumerate(lines):
        if words_of(line) == ["repeat"]:
            starts.append(row)
        elif words_of(line)[0] == "repeat":
            start = starts.pop()
            if start < text.score.frames[number].line <= row:
                return text.barred_again([e for n, e in enumerate(lines) if n not in (start, row)])
    raise NudesError("this frame is in no repeat", text.score.source)


def with_dancer(text: ScoreText, name: str, figure: str, location: tuple[float, float]) -> str:
    """On a new stave, standing for as long as this one dances."""
    lines, start = text.text.rstrip().split("\n"), text.score.frames[0]
    if not text.score.dancer:
        stays = ["  location 0 0"] * (start.location is None)
        lines[start.line - 1 : start.line] = ["dancer First", lines[start.line - 1], *stays]
    lines += [
        "",
        f"dancer {name}",
        f"figure {figure}",
        "frame",
        "  location {:g} {:g}".format(*location),
    ]
    beats = int(text.score.frames[-1].beat)
    return text.barred_again([*lines, *[f"hold {beats}"] * bool(beats), ""])
