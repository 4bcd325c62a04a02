"""A script's text as a stream of words."""

from ...files import is_garbled
from ...problems import NOT_UTF8
from ..cue_words import sentence_in
from ..limits import split_lines
from ..words import Reporter, Word, with_plain_minus


class Words:
    """Hands out words across lines. Lines are split only when reached: none after STOP is."""

    def __init__(self, text: str, reporter: Reporter) -> None:
        self._typed = split_lines(text, reporter)
        self._lines = enumerate(with_plain_minus(text).split("\n"), start=1)
        self._reporter = reporter
        self._ahead: list[Word] = []
        self.line = 0  # of the last word taken

    def peek(self, count: int) -> list[Word]:
        while len(self._ahead) < count and (entry := next(self._lines, None)):
            number, line = entry
            self._ahead += [Word(text, number) for text in line.partition("*")[0].split()]
        return self._ahead[:count]

    def take(self, count: int) -> list[Word]:
        """The next words; fewer at the end of the file."""
        taken = self.peek(count)
        del self._ahead[:count]
        for word in taken:
            self.line = word.line
            if is_garbled(word.text):
                self._reporter.fail(word.line, NOT_UTF8)
        return taken

    def take_sentence(self, opening: Word) -> Word:
        """As it was typed, given its first word, which has just been taken."""
        line = opening.line
        typed = self._typed[line - 1].partition("*")[0]
        sentence, after = sentence_in(opening, typed, self._reporter)
        self.take(sum(word.line == line for word in self._ahead))
        self._ahead[:0] = [Word(text, line) for text in after.split()]
        return Word(sentence, line)

    def rest_of_line(self) -> list[Word]:
        rest = [word for word in self._ahead if word.line == self.line]
        del self._ahead[: len(rest)]
        return rest
