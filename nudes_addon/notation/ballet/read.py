"""Reads a `.ballet` text as an Exercise."""

import math
import re
from collections.abc import Callable, Iterator

from ...files import is_garbled
from ...problems import NOT_UTF8, NudesError, quoted
from ..benesh.model import VERSION as BENESH_VERSION
from ..benesh.read.reader import StaveReader
from ..benesh.read.step_calls import WrittenStave
from ..steps.dancing.habits import Habits, Studio
from ..steps.dancing.performer import Performer
from ..steps.data.library import lexicon_for
from ..steps.spelling import words_in
from ..steps.vocabulary import RAD
from ..steps.words.calls import Call, Group, Item
from ..steps.words.reader import WordReader
from ..text.folder import Folder
from ..text.limits import MAX_NAME_LETTERS, split_lines
from ..text.lines import plain
from ..text.remarks import split_remark
from ..text.words import Reporter
from .counts import Counter
from .header import HeaderReader
from .model import Exercise, Header
from .passages import Passages, TypedLine
from .top import PHRASE, PREPARATION, START, Top

MAX_LINES = 10_000
MAX_LINE_LETTERS = 1000
_PHRASE_END = re.compile(r"\s*end(?: of)?(?: the)?(?: phrase)?\.?\s*", re.IGNORECASE)
_BULLET = re.compile(r"\s*[-\u2022\u2013\u00b7]\s+")
_MOST_SLOWING = 2.0
_LAST_SIDE = re.compile(
    r"[,.;]\s*(?=(?:(?:and|then|repeat|on|to|from|the)\s+)*(?:other|second|2nd) (?:side|leg)\W*$)",
    re.IGNORECASE,
)
_QUICKEST_WALTZ_COUNT = 100  # Beats a minute. In a quicker waltz, teachers count the bars.


def read_exercise(
    text: str,
    source: str,
    folder: Folder | None = None,
    pace: Callable[[float], float] = lambda first_tempo: 1.0,
) -> Exercise:
    """`folder` has the user's own steps and positions. It is the source's, unless one is given.

    `pace` is `Settings.pace`. It changes no step's counts, but may leave one too little time.
    """
    reporter = Reporter(source)
    with reporter.gathering():
        exercise = _ExerciseReader(reporter, folder or Folder.of(source)).read(text, pace)
    notices = sorted(reporter.notices.values(), key=lambda notice: notice.line or 0)
    exercise.score.notices = notices
    return exercise


def _typed_lines(text: str, reporter: Reporter) -> Iterator[TypedLine]:
    lines = split_lines(text, reporter)
    if len(lines) > MAX_LINES:
        reporter.stop(MAX_LINES + 1, f"over the limit of {MAX_LINES:,} lines")
    for number, whole in enumerate(lines, start=1):
        code = split_remark(whole)[0].rstrip()
        if len(code) > MAX_LINE_LETTERS:
            reporter.stop(number, f"over the limit of {MAX_LINE_LETTERS:,} letters in a line")
        if is_garbled(code):
            reporter.stop(number, NOT_UTF8)
        if any(letter.isalnum() or letter == "&" for letter in code):
            bullet = _BULLET.match(code)
            yield TypedLine(number, code).after(bullet.end() if bullet else 0)


class _ExerciseReader:
    def __init__(self, reporter: Reporter, folder: Folder) -> None:
        self.reporter = reporter
        self.words = WordReader(lexicon_for(folder), RAD, reporter)
        self.headers = HeaderReader(reporter, self.words.names_step)
        self.header = self.headers.header
        self.stave_reader = StaveReader(reporter, folder, [], [])
        self.stave = WrittenStave(self.stave_reader)

    def read(self, text: str, pace: Callable[[float], float]) -> Exercise:
        lines = list(_typed_lines(text, self.reporter))
        top = Top(self.headers, self.words)
        top.read(lines)
        start, body = top.start, top.body
        header = self.header
        self.words.school = header.school or RAD
        self.words.counts_per_bar = header.counts_per_bar or self._usual_counts_per_bar(body)
        count_beats = header.beats / self.words.counts_per_bar
        studio = Studio(
            self.stave,
            self.reporter,
            self.words.read,
            count_beats,
            self.words.school,
        )
        whole = self._read_body(body, studio)
        opening = self._opening(start)
        last_line = lines[-1].number if lines else 1
        if not (whole.items or start or self.reporter.errors):
            self.reporter.fail(last_line, "there are no steps here; write one, such as `2 pliés`")
        self.reporter.raise_errors()

        performer = Performer(studio, Habits(header.first_tempo))
        self._slow_down(performer, whole)
        performer.studio = studio._replace(pace=pace(header.first_tempo))
        lead_in = performer.lead_in(whole) if header.beats > 1 else ""
        self._begin_stave(start.number if start else whole.line, bool(lead_in))
        performer.begin(opening)
        if lead_in:
            performer.prepare(lead_in, whole.line)
        performer.dance(whole)
        performer.end(last_line)
        score = self.stave_reader.finish(last_line)
        score.title = header.title
        return Exercise(
            header,
            score,
            _stave_text(header, self.stave.lines),
            count_beats,
            performer.danced,
            upbeat=int(bool(lead_in)),
            start_words=" ".join(start.text.split()) if start else "",
            pace=performer.studio.pace,
        )

    def _slow_down(self, performer: Performer, whole: Group) -> None:
        """Takes a slower tempo if none is written, and the usual one would hurry the counts."""
        usual = self.header.first_tempo
        slower = math.floor(usual / min(performer.haste(whole), _MOST_SLOWING))
        if slower < usual and not self.header.tempo:
            self.header.tempo = performer.habits.tempo = slower
            self.reporter.tell(
                whole.line, f"to make room for the steps, the tempo is taken as {slower}"
            )

    def _usual_counts_per_bar(self, body: list[TypedLine]) -> float:
        header = self.header
        if header.beats != 3 or header.first_tempo <= _QUICKEST_WALTZ_COUNT:
            return header.beats
        numbers = [n for line in body if (c := line.counts) and not c.is_bare for n in c.numbers]
        if numbers and max(numbers) in (3, 6, 12, 24):
            return header.beats
        message = "in this waltz a count is taken as a bar; for beats, write `3 counts = 1 bar`"
        self.reporter.tell(body[0].number if body else 1, message)
        return 1

    def _read_body(self, lines: list[TypedLine], studio: Studio) -> Group:
        main, phrases = self._sorted(lines)
        if main and (found := _LAST_SIDE.search(main[-1].text)):
            # At the very end, `other side` is about the whole exercise and not its own line.
            last = main.pop()
            main += [last._replace(text=last.text[: found.start()]), last.after(found.end())]
        for heading, name, own in phrases:
            passages = self._passages(own, studio, is_phrase=True)
            if not passages.items and not self.reporter.errors:
                self.reporter.error(heading.number, f"the phrase {quoted(name)} has no steps")
            self.words.name_phrase(name, passages)
        whole = self._passages(main, studio, is_phrase=False)
        for heading, name, _ in phrases:
            if name not in self.words.called and not self.reporter.errors:
                message = f"the phrase {quoted(name)} is never danced; write its name on a line"
                self.reporter.warn(heading.number, message)
        return whole

    def _sorted(
        self, lines: list[TypedLine]
    ) -> tuple[list[TypedLine], list[tuple[TypedLine, str, list[TypedLine]]]]:
        """Parts the lines that are danced from those of named phrases."""
        main: list[TypedLine] = []
        phrases: list[tuple[TypedLine, str, list[TypedLine]]] = []
        into = main
        for line in lines:
            if found := PHRASE.match(line.text):
                name = found[1].lower()
                if len(name) > MAX_NAME_LETTERS or not 0 < len(words_in(name)) <= 8:
                    self.reporter.stop(line.number, "a phrase's name has from 1 to 8 words")
                rest = line.after(found.end())
                phrases.append((line, name, [rest] if rest.text.strip() else []))
                into = main if rest.text.strip() else phrases[-1][2]
            elif _PHRASE_END.fullmatch(line.text):
                into = main
            else:
                into.append(line)
        if into is not main:
            self.reporter.error(phrases[-1][0].number, "this phrase has no `end` line")
        return main, phrases

    def _passages(self, lines: list[TypedLine], studio: Studio, is_phrase: bool) -> Group:
        counter = Counter(
            self.reporter, self.words.counts_per_bar, bool(self.header.metre) and not is_phrase
        )
        passages = Passages(self.words, studio, counter, lines)
        passages.tempo = None if is_phrase else self.header.tempo
        for line in lines:
            try:
                self._line(line, passages)
            except NudesError as error:
                self.reporter.keep(error, line.number)
        return passages.finish()

    def _line(self, line: TypedLine, passages: Passages) -> None:
        text = line.text.strip()
        if tempo := self.headers.tempo_in(text, line.number):
            passages.tempo = tempo
        elif self.headers.is_header(text) or (START.match(text) and ":" in text[:20]):
            self.reporter.fail(line.number, "this belongs at the top, before the first step")
        elif found := PREPARATION.match(line.text):
            passages.add_preparation(line.after(found.end()))
        else:
            passages.add(line)

    def _opening(self, start: TypedLine | None) -> list[Item]:
        """Returns the starting position: fifth and bras bas, and then what is written."""
        number = start.number if start else 1
        written = None
        if start and start.text.strip():
            written = self.reporter.attempt(self.words.read, f"{start.text}, hold", number)
        calls = [item for item in written or [] if isinstance(item, Call)]
        return [*self.words.read("fifth right front, bras bas", number), *calls]

    def _begin_stave(self, line: int, has_upbeat: bool) -> None:
        header = self.header
        for number, text in header.stave_lines:
            self.stave.line_number = number
            self.stave.write(text)
        self.stave.line_number = line
        self.stave.write(f"beats {header.beats}")
        self.stave.write(f"tempo {header.first_tempo:g}")
        if has_upbeat:
            self.stave.write("upbeat 1")
        self.stave.open(0, line)


def _stave_text(header: Header, lines: list[str]) -> str:
    """Lays the stave's lines out as a person would type them."""
    text = [f"benesh {BENESH_VERSION}", *([f"title {plain(header.title)}"] * bool(header.title))]
    is_in_frame = False
    for line in lines:
        opens = line.startswith("frame")
        is_in_frame |= opens
        text.append(line if opens or not is_in_frame else f"  {line}")
    return "\n".join(text) + "\n"
