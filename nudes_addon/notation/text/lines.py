"""A score's text as lines of words."""

import re
import unicodedata
from collections.abc import Collection, Iterable, Iterator, Mapping
from pathlib import Path
from typing import NoReturn

from ...bundled import presets
from ...files import is_garbled, writable
from ...problems import NOT_UTF8, check_version, did_you_mean, listed, quoted, suggestion
from .hints import NOTATIONS, meant
from .limits import MAX_DANCERS, MAX_NAME_LETTERS, split_lines
from .remarks import split_remark, warn_of_product, without_remark
from .words import Reporter, Word, with_plain_minus

_GLYPH = re.compile("[\u00bc-\u00be\u215b-\u215e]")
_FRACTION = re.compile(r"(?:([0-9]{1,4})? )?([0-9]{1,4})[/\u2044]([1-9][0-9]{0,3})")
_WIDEST_STAGE = 50  # metres from the centre; a start beyond it is likelier in another unit
_SEPARATING_COMMA = re.compile(r",(?!\d)")


def folded(text: str) -> str:
    """For comparing. macOS keeps an accent in a file's name apart from its letter."""
    return unicodedata.normalize("NFC", text.lower())


def _words_in(text: str) -> list[str]:
    return _SEPARATING_COMMA.sub(" ", folded(with_plain_minus(text))).split()


def plain(text: str) -> str:
    """A title or a name, with nothing that would begin a remark or a line, or be refused."""
    return without_remark(writable(text))


class Line:
    """Hands out its words, in lower case."""

    is_repeated = is_mirrored = False

    def __init__(self, number: int, text: str, reporter: Reporter) -> None:
        self.number, self.reporter = number, reporter
        words = _words_in(text) or [text]
        self.keyword, self._words = words[0], words[:0:-1]
        # A file's name must stay as it is on the disk.
        if self.keyword not in ("figure", "style", "music"):
            text = unicodedata.normalize("NFC", text)
        self.typed = text.strip()
        self.text = " ".join(text.split()[1:])  # all after the keyword, as typed

    def again(self, is_repeated: bool = False, is_mirrored: bool = False) -> "Line":
        """A copy, which hands out the same words."""
        line = object.__new__(Line)  # `copy` takes four times as long
        line.__dict__.update(self.__dict__)
        line._words, line.is_repeated, line.is_mirrored = self._words[:], is_repeated, is_mirrored
        return line

    def whole_again(self) -> "Line":
        """A copy, which hands out its keyword too."""
        line = self.again()
        line._words.append(self.keyword)
        return line

    def translate(self, synonyms: Mapping[str, str]) -> None:
        self._words = [synonyms.get(word, word) for word in self._words]

    def split(self, pattern: str) -> None:
        """Parts its words wherever this is found too."""
        self._words = [part for word in self._words for part in re.split(pattern, word)[::-1]]

    def rest(self) -> str:
        """All the words that are left, as typed."""
        handed = len(_words_in(self.typed)) - len(self._words)
        self._words = []
        return " ".join(self.typed.split()[handed:])

    def remaining(self) -> str:
        """All the words that are left, as they would be handed out."""
        return " ".join(reversed(self._words))

    def go_on_with(self, text: str) -> None:
        """Hands out these words, in place of those that are left."""
        self._words = _words_in(text)[::-1]

    def lasting(self, most: float) -> float:
        """Takes a `for` and its number of beats off the end. It is 0 if they are not there."""
        if self._words[1:2] != ["for"]:
            return 0.0
        ending = self.again()
        ending._words, self._words = self._words[:1], self._words[2:]
        return ending.fraction("a number of beats", 0.01, most)

    def fail(self, message: str) -> NoReturn:
        self.reporter.fail(self.number, message)

    def stop(self, message: str) -> NoReturn:
        self.reporter.stop(self.number, message)

    def error(self, message: str, relies_on: Iterable[str] = ()) -> None:
        self.reporter.error(self.number, message, relies_on)

    def warn(self, message: str) -> None:
        self.reporter.warn(self.number, message)

    def peek(self) -> str:
        return self._words[-1] if self._words else ""

    def word(self, what: str) -> str:
        if not self._words:
            self.fail(f"`{self.keyword}` needs {what}")
        return self._words.pop()

    def optional(self, choices: Collection[str]) -> str:
        return self._words.pop() if self.peek() in choices else ""

    def choice(self, choices: Collection[str], also: Collection[str] = ()) -> str:
        if (word := self.word(listed(choices))) not in choices and word not in also:
            hint = did_you_mean(meant(word, choices))
            self.fail(f"`{self.keyword}` needs {listed(choices)} where it has {quoted(word)}{hint}")
        return word

    def value(self, what: str, least: float, most: float) -> float:
        word = self.word(what)
        text = word.removesuffix("\u00b0").replace(",", ".")
        if (value := self.reporter.number(Word(text, self.number))) is None:
            self.fail(f"`{self.keyword}` needs {what} where it has {quoted(word)}")
        if not least <= value <= most:
            self.fail(f"`{self.keyword}` needs {what} from {least:g} to {most:g}, not {value:g}")
        return value

    def fraction(self, what: str, least: float, most: float) -> float:
        """A number, which may be written as 3/4, as ¾ or as 1+3/4."""
        plain = unicodedata.normalize("NFKC", _GLYPH.sub(r" \g<0>", self.peek())).replace("+", " ")
        if found := _FRACTION.fullmatch(plain):
            self._words[-1] = str(int(found[1] or 0) + int(found[2]) / int(found[3]))
        return self.value(what, least, most)

    def whole(self, what: str, least: int, most: int) -> int:
        if not (value := self.value(what, least, most)).is_integer():
            self.fail(f"`{self.keyword}` needs a whole number, not {value:g}")
        return int(value)

    def end(self, *expected: str) -> None:
        """`expected` are the words that might have come next."""
        if (word := self.peek()) in expected:
            self.fail(f"in `{self.keyword}`, {quoted(word)} is said twice, or must come earlier")
        if word:
            self.fail(f"`{self.keyword}` has no use for {quoted(word)}{_end_hint(word, expected)}")


def _end_hint(word: str, expected: Collection[str]) -> str:
    if word.startswith("#"):
        return "; to begin a remark with a number, put a space after the `#`"
    if near := meant(word, expected):
        return did_you_mean(near)
    return f"; it may go on with {listed(dict.fromkeys(expected))}" if expected else ""


def warn_if_replacing(line: Line, said: dict[str, Line], doubt: str = "") -> None:
    """For a line that holds a single value. `said` has the earlier ones, and gains this one."""
    earlier = said.get(line.keyword, line)
    if earlier.text != line.text and line.keyword != "taps":  # Those go on from line to line.
        line.warn(f"this replaces the `{line.keyword}` on line {earlier.number}{doubt}")
    said[line.keyword] = line


def warn_if_off_stage(line: Line, *metres: float) -> None:
    """For the place where a dancer starts."""
    if (farthest := max(map(abs, metres))) > _WIDEST_STAGE:
        line.warn(
            f"this is {farthest:g} metres from the centre; "
            f"if {farthest:g} centimetres are meant, write {farthest / 100:g}"
        )


def figure_named(line: Line) -> str:
    """Of a `figure` line: a built-in one's name, or the path of a script or a character."""
    name = line.rest() or line.word("a figure's name or path")
    built_in = presets("figures", ".n")
    if not Path(name).suffix and name.lower() not in built_in:
        choices = f"; choose {listed(built_in)}, or give a script's path"
        line.fail(f"unknown figure {quoted(name)}{did_you_mean(meant(name, built_in)) or choices}")
    return name


def dancer_names(lines: Iterable[Line]) -> list[str]:
    """Of the `dancer` lines among these."""
    names = list[str]()
    for line in (line for line in lines if line.keyword == "dancer"):
        if len(names) >= MAX_DANCERS:
            line.stop(f"over the limit of {MAX_DANCERS} dancers")
        if len(line.text) > MAX_NAME_LETTERS:
            line.stop(f"over the limit of {MAX_NAME_LETTERS} letters in a dancer's name")
        names.append(line.text)
    return names


def other_dancer(line: Line, names: list[str], own: int, also: Collection[str] = ()) -> int:
    """By name, by number or as `partner`. `also` are other words that might have been meant."""
    # In the line that calls it, a name such as "Anna # 1" is cut short like any other code.
    lowered = [folded(split_remark(name)[0] or name) for name in names]
    if len(names) == 2 and line.optional(("partner",)):
        return 1 - own
    name = line.word("a dancer's name or number")
    while name not in lowered and any(each.startswith(f"{name} {line.peek()}") for each in lowered):
        name += f" {line.word('the rest of the name')}"
    numbers = [str(number + 1) for number in range(len(names))]
    if name not in lowered and name not in numbers:
        hint = suggestion(name, filter(None, (*names, *also)))
        line.fail(f"unknown dancer{' or part' * bool(also)} {quoted(name)}{hint}")
    if lowered.count(name) > 1 and len(set(names)) == len(names):
        line.fail(f"several dancers' names begin with {quoted(name)}; give this one's number")
    if (number := (lowered if name in lowered else numbers).index(name)) == own:
        line.fail("that is this dancer" + "; leave out `of`" * (not also))
    return number


def lines_of(text: str, reporter: Reporter) -> Iterator[Line]:
    for number, whole in enumerate(split_lines(text, reporter), start=1):
        code, remark = split_remark(whole)
        if remark:
            warn_of_product(code, remark, number, reporter)
        if code.strip():
            yield legible(Line(number, code, reporter))


def legible(line: Line) -> Line:
    if line.keyword in ("title", "comment"):
        line.reporter.check_title(line.number, line.typed)
    elif is_garbled(line.typed):
        line.stop(NOT_UTF8)
    return line


def lines_after_version(text: str, name: str, known: int, reporter: Reporter) -> Iterator[Line]:
    return version_and_lines(text, name, known, reporter)[1]


def version_and_lines(
    text: str, name: str, known: int, reporter: Reporter
) -> tuple[int, Iterator[Line]]:
    """The first line, such as `benesh 1`, is checked at once. The others are read on demand."""
    lines = lines_of(text, reporter)
    first = next(lines, None)
    if first is None or first.keyword != name:
        is_score = name in NOTATIONS
        message = f"a {'score' if is_score else name} begins with `{name} 1`"
        if is_score and first and first.keyword in NOTATIONS:
            message = (
                f"this is {NOTATIONS[first.keyword]}, but its name's ending is that of "
                f"{NOTATIONS[name]}; rename the file"
            )
        reporter.stop(first.number if first else 1, message)
    return read_version(first, known), lines


def read_version(line: Line, known: int) -> int:
    """Of a line whose keyword names the format."""
    version = line.whole("the format's version", 1, 10**6)
    check_version(line.keyword, version, known, line.reporter.source, line.number)
    line.end()
    return version
