"""A script's text as a stream of words."""

from ....files import is_garbled
from ....problems import NOT_UTF8
from ...text.cue_words import sentence_in
from ...text.limits import split_lines
from ...text.remarks import split_remark, warn_of_product
from ...text.words import Reporter, Word, with_plain_minus


class Words:
    """Hands out words across lines. Lines are split only when reached: none after STOP is."""

    def __init__(self, text: str, reporter: Reporter) -> None:
        self._typed = split_lines(text, reporter)
        self._lines = with_plain_minus(text).split("\n")
        self._lines_split = 0
        self._reporter = reporter
        self._ahead: list[Word] = []
        self.line = 0  # of the last word taken

    def peek(self, count: int) -> list[Word]:
        while len(self._ahead) < count and self._lines_split < len(self._lines):
            number = self._lines_split = self._lines_split + 1
            code, star, remark = self._lines[number - 1].partition("*")
            if star and '"' not in code:
                warn_of_product(code, star + remark, number, self._reporter)
            self._ahead += [Word(text, number) for text in code.split()]
        return self._ahead[:count]

    def go_on_after(self, line: int) -> list[str]:
        """Goes on from the next line, whatever has been taken, and returns this one's words."""
        self._ahead, self._lines_split = [], line
        return self._lines[line - 1].partition("*")[0].split()

    def take(self, count: int) -> list[Word]:
        """The next words; fewer at the end of the file."""
        taken = self.peek(count)
        del self._ahead[:count]
        for word in taken:
            self.line = word.line
            if is_garbled(word.text):
                self._reporter.stop(word.line, NOT_UTF8)
        return taken

    def take_sentence(self, opening: Word) -> Word:
        """As it was typed, given its first word, which has just been taken."""
        line = opening.line
        typed = self._typed[line - 1]
        # As in a score, a star between the quotes begins no remark.
        typed, _ = split_remark(f"say {typed[typed.find(opening.text[0]) :]}")
        sentence, after = sentence_in(opening, typed, self._reporter)
        self.take(sum(word.line == line for word in self._ahead))
        self._ahead[:0] = [Word(text, line) for text in after.split()]
        return Word(sentence, line)

    def rest_of_line(self) -> list[Word]:
        rest = [word for word in self._ahead if word.line == self.line]
        del self._ahead[: len(rest)]
        return rest
