"""Turns the words of a line into tokens, each with one meaning."""

import re
import unicodedata
from fractions import Fraction
from typing import NamedTuple

from ....problems import did_you_mean, nearest, quoted, without_accents
from ...text.words import Reporter
from ..data.library import AtBarre, Meaning, PhraseName
from ..data.model import ORDINALS, Step
from ..everyday import Paraphrase, Undanced
from ..spelling import Lexicon, Match, words_in
from ..vocabulary import GRAMMAR, TIMES, Term

STEP, PHRASE, NUMBER = "step", "phrase", "number"
_NUMBER = re.compile(r"[0-9]{1,6}(?:\.[0-9]{1,4})?|[0-9]{1,3}/[1-9][0-9]?")
_COUNTS = re.compile("([0-9]{1,3})[-\u2013]([0-9]{1,3})")
_LONGEST_GUESS = 4  # Words.


class Token(NamedTuple):
    """A term of the vocabulary, a step, a phrase or a number.

    Attributes:
        kind: The kind of a modifier, or STEP, PHRASE or NUMBER.
        name: The modifier's or the phrase's name.
        typed: Its words as they were typed, in lower case.
        is_plural: Whether it is a step whose name was typed in the plural.
    """

    kind: str
    name: str
    typed: str
    start: int
    end: int
    steps: tuple[Step, ...] = ()
    barre_steps: tuple[Step, ...] = ()
    is_plural: bool = False
    number: float = 0.0

    def says(self, *names: str) -> bool:
        """Whether it is one of these words of grammar."""
        return self.kind == GRAMMAR and self.name in names

    @property
    def term(self) -> Term:
        return Term(self.kind, self.name)

    @property
    def ordinal(self) -> str:
        """Its name, if it is `first` to `fifth`, which may be of the feet or of the arms."""
        return self.steps[0].name if self.steps and self.steps[0].name in ORDINALS else ""


def tokens_in(text: str, line: int, lexicon: Lexicon[Meaning], reporter: Reporter) -> list[Token]:
    """Fails at the first word that is not known, and names the nearest terms."""
    matches = [_as_verb(match, lexicon) for match in lexicon.matches(words_in(text))]
    tokens: list[Token] = []
    for index, match in enumerate(matches):
        meaning = next((each for _, each in _ranked(match)), None)
        is_adverb = meaning is None and match.typed.endswith("ly") and match.typed.isascii()
        if isinstance(meaning, Paraphrase):
            tokens += _paraphrased(match, meaning, lexicon)
        elif isinstance(meaning, Undanced) and meaning.is_movement:
            reporter.warn(line, f"{quoted(match.typed)} is not danced")
        elif isinstance(meaning, Undanced) or is_adverb:
            reporter.tell(line, f"{quoted(match.typed)} is taken as a remark")
        elif (counts := _COUNTS.fullmatch(match.typed)) and int(counts[2]) >= int(counts[1]):
            lasting = Paraphrase(f"for {int(counts[2]) - int(counts[1]) + 1} counts")
            tokens += _paraphrased(match, lasting, lexicon)
        elif token := _token(match):
            tokens.append(token)
        else:
            reporter.fail(line, _unknown(matches, index, lexicon))
    return _without_alternatives(tokens, line, reporter)


def _as_verb(match: Match[Meaning], lexicon: Lexicon[Meaning]) -> Match[Meaning]:
    """Reads an unknown word such as `stepping` as its verb."""
    if match.meanings or not match.typed.endswith("ing"):
        return match
    stem = match.typed.removesuffix("ing")
    for verb in (stem, f"{stem}e", stem[:-1]):
        found = next(lexicon.matches(words_in(verb)), None)
        if found and found.meanings:
            return match._replace(meanings=found.meanings)
    return match


def _paraphrased(
    match: Match[Meaning], meant: Paraphrase, lexicon: Lexicon[Meaning]
) -> list[Token]:
    """Returns the tokens that some words stand for, in the columns of those words."""
    start, end = match.words[0].start, match.words[-1].end
    is_plural = any(match.is_plural_of(spelling) for spelling, _ in match.meanings[:1])
    words = words_in(meant.words)
    terms = lexicon.matches(words, lambda meaning: not isinstance(meaning, Paraphrase | Undanced))
    tokens = filter(None, map(_token, terms))
    return [each._replace(start=start, end=end, is_plural=is_plural) for each in tokens]


def _without_alternatives(tokens: list[Token], line: int, reporter: Reporter) -> list[Token]:
    """Leaves out each `or`, and the rest of its clause."""
    kept = []
    is_alternative = False
    for token in tokens:
        if token.says("or"):
            reporter.tell(line, "of two that have `or` between them, the first is danced")
        is_alternative = token.says("or") or (is_alternative and not token.says("then", "and"))
        if not is_alternative:
            kept.append(token)
    return kept


def _ranked(match: Match[Meaning]) -> list[tuple[str, Meaning]]:
    """A phrase goes first, and then what is spelt just so, which tells point from pointe."""
    return sorted(
        match.meanings,
        key=lambda each: (not isinstance(each[1], PhraseName), -_exactness(each[0], match.typed)),
    )


def _token(match: Match[Meaning]) -> Token | None:
    where = (match.typed, match.words[0].start, match.words[-1].end)
    meanings = [meaning for _, meaning in match.meanings]
    if phrases := [each for each in meanings if isinstance(each, PhraseName)]:
        return Token(PHRASE, phrases[0].name, *where)
    ranked = _ranked(match)
    meanings = [meaning for _, meaning in ranked]
    if meanings and not isinstance(meanings[0], Term):
        steps = tuple(dict.fromkeys(each for each in meanings if isinstance(each, Step)))
        at_barre = tuple(each.step for each in meanings if isinstance(each, AtBarre))
        return Token(STEP, "", *where, steps, at_barre, match.is_plural_of(ranked[0][0]))
    if terms := [each for each in meanings if isinstance(each, Term)]:
        if terms[0].kind == TIMES:
            return Token(NUMBER, "", *where, number=int(terms[0].name))
        return Token(terms[0].kind, terms[0].name, *where)
    plain = unicodedata.normalize("NFKC", match.typed).replace("\u2044", "/")
    return (
        Token(NUMBER, "", *where, number=float(Fraction(plain)))
        if _NUMBER.fullmatch(plain)
        else None
    )


def _exactness(spelling: str, typed: str) -> int:
    """An accent counts only where it is typed, so that `balancé` is never a balance."""
    is_alike = without_accents(spelling) == without_accents(typed)
    return is_alike + (spelling == typed and not typed.isascii())


def _unknown(matches: list[Match[Meaning]], index: int, lexicon: Lexicon[Meaning]) -> str:
    """Returns the message for an unknown word, which may be one of a term of several."""
    typed = matches[index].typed
    spellings = [each for each in lexicon.spellings() if len(each) > 2]
    for size in range(_LONGEST_GUESS, 0, -1):
        alike = [each for each in spellings if len(words_in(each)) == size]
        for first in range(max(index - size + 1, 0), index + 1):
            run = " ".join(match.typed for match in matches[first : first + size])
            is_whole = len(words_in(run)) == size and not re.search(r"[,;:.\d]", run)
            if is_whole and (near := _close_to(run, alike, typed)):
                return f"unknown term {quoted(run)}{did_you_mean(near)}"
    hint = did_you_mean(nearest(typed, spellings))
    return f"unknown word {quoted(typed)}{hint or '; if it is a remark, put `*` before it'}"


def _close_to(run: str, spellings: list[str], unknown: str) -> list[str]:
    """Returns the terms near to some words, but only those that explain the unknown one."""
    near = nearest(run, spellings)
    return [each for each in near if nearest(unknown, [word.text for word in words_in(each)])]
