"""The words of lines for fingers and faces, which are the same in every notation."""

import re
from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

from ...body.hand_shapes import HAND_SHAPES
from ...engine.face.vocabulary import GAZES, expression_names, unknown_words
from ...problems import listed, quoted
from .hints import hint
from .lines import Line
from .remarks import QUOTES, split_remark
from .words import Reporter, Word

MAX_LETTERS = 2000  # in a sentence
_NOUNS = {"shape": "hand shape", "emote": "expression", "gaze": "direction"}
_SENTENCE = re.compile(f"[{QUOTES}](.*)[{QUOTES}](.*)", re.DOTALL)
_guessed = lru_cache(maxsize=1024)(unknown_words)  # a repeat reads its sentences each time


class Note(NamedTuple):
    """A cue as a score has it: in beats, and by humanoid roles."""

    kind: str
    role: str
    word: str = ""
    amount: float = 1.0
    beats: float = 0.0
    other: str = ""
    partner: int | None = None  # whose the other is, if not the dancer's own
    line: int = 0


def choices(kind: str) -> Sequence[str]:
    return expression_names() if kind == "emote" else HAND_SHAPES if kind == "shape" else GAZES


def known(kind: str, word: Word, reporter: Reporter) -> str:
    """The name of a hand shape, an expression or a way to look."""
    if (name := word.text.lower()) not in choices(kind):
        message = f"unknown {_NOUNS[kind]} {quoted(word.text)}{hint(name, choices(kind))}"
        reporter.fail(word.line, message)
    return name


def sentence_in(opening: Word, typed: str, reporter: Reporter) -> tuple[str, str]:
    """Between the first and the last quote of a line; and what comes after it."""
    if not opening.text.startswith(tuple(QUOTES)):
        reporter.fail(opening.line, '`say` needs a sentence in double quotes, such as "Hello"')
    if not (found := _SENTENCE.search(typed)):
        reporter.fail(opening.line, "the sentence has no closing quote before its line or remark")
    if not (sentence := " ".join(found[1].split())):
        reporter.fail(opening.line, "the sentence is empty")
    if len(sentence) > MAX_LETTERS:
        reporter.fail(opening.line, f"over the limit of {MAX_LETTERS:,} letters in a sentence")
    if guessed := _guessed(sentence):
        message = f"the sound of {listed(guessed, 'and')} is guessed from the spelling"
        reporter.warn(opening.line, message)
    return sentence, found[2]


def read_words(line: Line, kind: str) -> tuple[str, float]:
    """A cue's word and its amount, from a score's line. A gaze at a part is not read here."""
    if kind == "blink":
        return "", 1.0
    if kind == "say":
        sentence, rest = sentence_in(Word(line.peek(), line.number), line.typed, line.reporter)
        line.go_on_with(rest)
        return sentence, 1.0
    name = known(kind, Word(line.word(listed(choices(kind))), line.number), line.reporter)
    if kind == "gaze" or line.peek() in ("", "for"):
        return name, 1.0
    return name, round(line.fraction("an amount", 0, 1), 4)


def written_words(kind: str, word: str, amount: float) -> str:
    """What `read_words` reads."""
    if kind != "say":
        return word + f" {round(amount, 4):g}" * (amount != 1)
    if split_remark(f'say "{word}"')[1]:
        # A quote inside the sentence would be taken for its end, and what follows for a remark.
        word = re.sub(f"[{QUOTES}]", "'", word)
    return f'"{word}"'


def mirrored_word(kind: str, word: str) -> str:
    return {"left": "right", "right": "left"}.get(word, word) if kind == "gaze" else word
