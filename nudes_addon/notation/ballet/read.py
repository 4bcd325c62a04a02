"""Reads a `.ballet` text as an Exercise."""

import math
import re
from collections.abc import Callable

from ...problems import NudesError, quoted
from ..benesh.model import VERSION as BENESH_VERSION
from ..benesh.model import tempo_of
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
from ..text.limits import MAX_NAME_LETTERS
from ..text.lines import plain
from ..text.music_lines import with_taps
from ..text.words import Reporter
from .counts import Counter
from .header import HeaderReader
from .lines import TypedLine, parted_at_counts, parted_at_repeats, typed_lines
from .model import Exercise, Header
from .numbering import counts_of_preparation
from .passages import Passages
from .top import PHRASE, PREPARATION, START, Top

_PHRASE_END = re.compile(r"\s*end(?: of)?(?: the)?(?: phrase)?\.?\s*", re.IGNORECASE)
_MOST_SLOWING = 2.0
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
    _count_from_after_preparation(exercise, text)
    return exercise


def _count_from_after_preparation(exercise: Exercise, text: str) -> None:
    """A teacher marks the count 1 of the steps, but the stave's bar 1 has any preparation."""
    score = exercise.score
    music = score.margins.music
    beats = exercise.count_beats * counts_of_preparation(exercise, text) if music.taps else 0
    if beats:
        score.margins = score.margins._replace(music=music._replace(origin=music.origin + beats))
        taps = score.margins.counted_from(music.origin, tempo_of(score.frames)).music.taps
        exercise.stave_text = with_taps(exercise.stave_text, taps, has_version=True)


class _ExerciseReader:
    def __init__(self, reporter: Reporter, folder: Folder) -> None:
        self.reporter = reporter
        self.words = WordReader(lexicon_for(folder), RAD, reporter)
        self.headers = HeaderReader(reporter, self.words.names_step)
        self.header = self.headers.header
        self.stave_reader = StaveReader(reporter, folder, [], [])
        self.stave = WrittenStave(self.stave_reader)

    def read(self, text: str, pace: Callable[[float], float]) -> Exercise:
        lines = list(typed_lines(text, self.reporter))
        top = Top(self.headers, self.words)
        top.read(lines)
        starts = top.starts
        body = parted_at_counts(top.body, self.words.opens_with_plural)
        header = self.header
        self.words.school = header.school or RAD
        self.words.take_topic(header.title)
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
        opening = self._opening(starts)
        last_line = lines[-1].number if lines else 1
        if not (whole.items or starts or self.reporter.errors):
            self.reporter.fail(last_line, "there are no steps here; write one, such as `2 pliés`")
        self.reporter.raise_errors()

        performer = Performer(studio, Habits(header.first_tempo))
        self._slow_down(performer, whole)
        performer.studio = studio._replace(pace=pace(header.first_tempo))
        lead_in = performer.lead_in(whole) if header.beats > 1 else ""
        self._begin_stave(starts[0].number if starts else whole.line, bool(lead_in))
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
            start_words=", ".join(" ".join(line.text.strip(" ,;.").split()) for line in starts),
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
        main = parted_at_repeats(main)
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

    def _opening(self, starts: list[TypedLine]) -> list[Item]:
        """Returns the starting position: fifth and bras bas, and then what is written."""
        items = self.words.read("fifth right front, bras bas", starts[0].number if starts else 1)
        for line in starts:
            written = self.reporter.attempt(self.words.read, f"{line.text}, hold", line.number)
            items += [item for item in written or [] if isinstance(item, Call)]
        return items

    def _begin_stave(self, line: int, has_upbeat: bool) -> None:
        header = self.header
        for number, text in header.stave_lines:
            self.stave.line_number = number
            self.stave.write(text)
        self.stave.line_number = line
        self.stave.write(f"beats {header.metre or header.beats}")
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
