"""Changes one sign of a `.laban` text, and only those words of its line that must change."""

from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from itertools import chain

from ...problems import NudesError
from ..text.remarks import QUOTES, split_remark
from ..text.typed_lines import indent_of, keyword_of, remark_alone, reworded, typed_words, words_in
from .model import CHANGING_VERSION, VERSION, Score, Sign, Staff
from .read.reader import read_laban
from .vocabulary import PLURALS
from .write.writer import line_of, number, words_of


def with_typed_sign(
    lines: list[str], score: Score, staff: int, old: Sign | None, new: Sign | None
) -> list[str]:
    own, written = score.staffs[staff], [[line] for line in lines]
    if old:
        line = lines[old.line - 1]
        # A line for both sides is parted in two, and its remark stays with the side that is left.
        twins = [sign for sign in own.signs if sign.line == old.line and sign != old]
        written[old.line - 1] = [_retyped(line, twin, twin, score, staff, lines) for twin in twins]
        if not (twins or new):
            written[old.line - 1] = remark_alone(line)
        if new:
            line = _retyped(split_remark(line)[0] if twins else line, old, new, score, staff, lines)
            if _bar(score, new) == _bar(score, old):
                written[old.line - 1].append(line)
                new = None
    elif new:
        line = _new_line(new, score, own, lines)
    if new:
        after, header = _place_for(new, score, own, lines)
        written[after - 1] += [*header, line]
    return _with_time_kept(written, score)


def _with_time_kept(written: list[list[str]], score: Score) -> list[str]:
    """`written` is what each line has become.

    In version 1, the first sign ends the header, so an edit of it may change what `beats` means.
    """
    first = min((sign.line for staff in score.staffs for sign in staff.signs), default=0)
    timing = [line for staff in score.staffs for _, _, line in staff.timing_lines]
    is_top_intact = all(len(lines) == 1 for lines in written[:first])
    if not timing or (first and is_top_intact and keyword_of(written[first - 1][0])):
        return [*chain(*written)]
    version = next(row for row, lines in enumerate(written) if lines and words_in(lines[0]))
    newer, hoisted = ([lines[:] for lines in written] for _ in range(2))
    if words_in(newer[version][0]) == ["laban", "1"]:
        newer[version][0] = reworded(newer[version][0], ["laban", str(CHANGING_VERSION)])
    for line in sorted(timing, reverse=True):
        if line < first and keyword_of(written[line - 1][0]).isalpha():
            hoisted[version].insert(1, hoisted[line - 1].pop(0))
    for trial in (written, newer, hoisted):
        with suppress(NudesError):
            if read_laban("\n".join(chain(*trial)), score.source, score.folder).time == score.time:
                return [*chain(*trial)]
    # This tells the text's own error, if it has one.
    read_laban("\n".join(chain(*written)), score.source, score.folder)
    raise NudesError("that would change the metre; edit the text", score.source)


def _bar(score: Score, sign: Sign) -> int:
    return 0 if sign.is_start else score.bar_of(sign.beat)[0]


def _place_for(sign: Sign, score: Score, staff: Staff, lines: list[str]) -> tuple[int, list[str]]:
    """Returns the number of the line that a sign is to follow, and any `bar` line that it needs."""
    bar = _bar(score, sign)
    earlier = [
        each.line
        for each in staff.signs
        if not each.is_copy and _bar(score, each) == bar and each.beat <= sign.beat
    ]
    earlier += [line for own, beat, line in staff.timing_lines if own == bar and beat <= sign.beat]
    if earlier or bar in staff.bar_lines:
        return max(earlier, default=staff.bar_lines.get(bar, 0)), []
    header = f"bar {bar}" if bar else "start"
    later = [line for other, line in staff.bar_lines.items() if other > bar]
    if not later:
        ends = [staff.line or 1, *staff.bar_lines.values(), *(each.line for each in staff.signs)]
        return max([*ends, *(line for _, _, line in staff.timing_lines)]), [header]
    after = min(later) - 1
    while not words_in(lines[after - 1]):  # the later bar keeps its heading and its blank lines
        after -= 1
    return after, [header]


def _new_line(sign: Sign, score: Score, staff: Staff, lines: list[str]) -> str:
    """Returns a sign's line, indented like the staff's others."""
    code = line_of(sign, score)
    if not staff.signs:
        return code
    indent = indent_of(lines[staff.signs[-1].line - 1])
    column = _usual_column(staff, lines)
    line = indent + code.lstrip()
    return line if sign.is_start or not column else _with_words_at(column, line)


def _usual_column(staff: Staff, lines: list[str]) -> int:
    """Returns where the words begin after the beat in most of a staff's lines, or 0."""
    columns = Counter(_column(lines[sign.line - 1]) for sign in staff.signs if not sign.is_start)
    return max(columns, key=columns.__getitem__, default=0)


def _column(line: str) -> int:
    return len(line) - len(_beat_and_rest(line)[1])


def _beat_and_rest(line: str) -> tuple[str, str]:
    beat, rest = line.split(maxsplit=1)
    return beat, rest


def _with_words_at(column: int, line: str) -> str:
    beat, rest = _beat_and_rest(line)
    return f"{indent_of(line)}{beat} ".ljust(column) + rest


def _retyped(line: str, old: Sign, new: Sign, score: Score, staff: int, lines: list[str]) -> str:
    """Returns the line of one sign as that of another, with as few words changed as will do."""
    indent, rest = indent_of(line), line.lstrip() if old.is_start else _beat_and_rest(line)[1]
    for words in _wordings(rest, old, new, score):
        phrase = reworded(rest, words)
        if _reads_as(phrase, new, score, staff):
            break
    if new.is_start:
        return indent + phrase
    beat = number(score.bar_of(new.beat)[1])
    usual = _usual_column(score.staffs[staff], lines)
    if old.is_start:
        return _with_words_at(usual, f"{indent}{beat} {phrase}")
    if score.bar_of(new.beat)[1] == score.bar_of(old.beat)[1]:
        return line[: _column(line)] + phrase
    changed = reworded(line[: _column(line)], [beat]) + phrase
    is_in_column = _with_words_at(usual, line) == line
    return _with_words_at(usual, changed) if is_in_column else changed


def _wordings(line: str, old: Sign, new: Sign, score: Score) -> Iterator[list[str]]:
    """Yields the typed words with only the length and the part changed, and then all afresh."""
    names = [staff.name for staff in score.staffs]
    afresh = typed_words(words_of(new, names))
    typed = typed_words(line)
    if old.length != new.length:
        typed = _with_length(typed, afresh[-2:] if afresh[-2:-1] == ["for"] else [])
    yield typed
    side = "right" if new.part.side > 0 else "left"
    sided = _with_first_replaced(typed, ("both", "left", "right"), side)
    if sided == typed and typed[0].lower() in PLURALS:
        sided = [side, *typed]
    sided = [PLURALS.get(word.lower(), word) for word in sided]
    yield sided
    yield _with_first_replaced(sided, (old.part.name,), new.part.name)
    yield afresh


def _with_length(words: list[str], length: list[str]) -> list[str]:
    for place in reversed(range(len(words) - 1)):
        is_in_sentence = any(mark in word for word in words[place:] for mark in QUOTES)
        if words[place].lower() == "for" and not is_in_sentence:
            return [*words[:place], *length, *words[place + 2 :]]
    return [*words, *length]


def _with_first_replaced(words: list[str], olds: tuple[str, ...], new: str) -> list[str]:
    for place, word in enumerate(words):
        if word.lower() in olds:
            return [*words[:place], new, *words[place + 1 :]]
    return words


def _reads_as(phrase: str, sign: Sign, score: Score, staff: int) -> bool:
    """Whether a line's words, without its beat, give that sign and no other."""
    lines = [f"laban {VERSION}"]
    for place, each in enumerate(score.staffs):
        lines.append(f"dancer {each.name}")
        lines += ["bar 1", f"1 {phrase}"] if place == staff else []
    try:
        found = read_laban("\n".join(lines), score.source, score.folder).staffs[staff].signs
    except NudesError:
        return False
    return [each.at(sign.beat) for each in found] == [sign]
