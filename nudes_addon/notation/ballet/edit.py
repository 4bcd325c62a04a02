"""Finds steps by their names, and adds one to an exercise's text. No typed letter is changed."""

from collections.abc import Iterable
from typing import NamedTuple

from ...problems import UsageError, nearest, without_accents
from ..steps.dancing.performer import Danced
from ..steps.data.library import built_in_steps, own_steps
from ..steps.data.model import Step
from ..steps.spelling import Word, words_in
from ..text.folder import Folder
from ..text.remarks import split_remark

# It has no counts, so that a step can be put in anywhere.
NEW_EXERCISE = """Petit allegro
2/4, tempo 104
Start: fifth, right foot back, bras bas

glissade derrière
assemblé dessus
2 changements
échappé changé
2 soubresauts
"""


class Insertion(NamedTuple):
    """A text with new words in it, and the line and the column at which they begin."""

    text: str
    line: int
    column: int


def with_last_step(text: str, words: str) -> Insertion:
    """Puts the words on a line of their own, after all the others."""
    if text and not text.endswith("\n"):
        text += "\n"
    return Insertion(f"{text}{_one_line(words)}\n", text.count("\n") + 1, 0)


def with_step_after(text: str, call: Danced, words: str) -> Insertion:
    """Puts the words after a call: on the next line if it has its own, and otherwise beside it.

    So in a line that has counts, the new step shares those, and no later count moves.
    """
    words = _one_line(words)
    lines = text.split("\n")
    line = lines[call.line - 1]
    start, end = call.columns
    before = line[:start]
    after = split_remark(line)[0][end:]
    if before.strip() or after.strip(" \t,;."):
        lines[call.line - 1] = f"{line[:end]}, {words}{line[end:]}"
        return Insertion("\n".join(lines), call.line, end + len(", "))
    lines.insert(call.line, before + words)
    return Insertion("\n".join(lines), call.line + 1, len(before))


def _one_line(words: str) -> str:
    code, remark = split_remark(" ".join(words.split()))
    if remark or not code:
        raise UsageError("give the words of a step, such as `glissade`, with no remark")
    return code


def known_steps(folder: Folder) -> list[Step]:
    """Returns the user's own steps, and then the built-in ones that those do not replace."""
    by_name: dict[tuple[str, ...], Step] = {}
    for step in (*own_steps(folder), *built_in_steps()):
        by_name.setdefault(tuple(word.key for word in words_in(step.name)), step)
    return list(by_name.values())


def steps_like(typed: str, steps: Iterable[Step]) -> list[Step]:
    """Returns the steps that the typed words may be the start of, the likeliest first.

    Any of a step's names finds it, with or without accents, and so does its kind. If nothing is
    found so, the words are taken to be misspelt.
    """
    wanted = words_in(typed)
    steps = list(steps)
    ranks = {step: rank for step in steps if (rank := _rank(wanted, step)) is not None}
    if ranks:
        return sorted(ranks, key=ranks.__getitem__)
    by_name = {name: step for step in reversed(steps) for name in _names(step)}
    return list(dict.fromkeys(by_name[name] for name in nearest(typed, by_name)))


def _names(step: Step) -> tuple[str, ...]:
    return step.name, *step.also, *step.barre_names


def _rank(wanted: list[Word], step: Step) -> tuple[bool, bool, int] | None:
    """A whole name goes before a part of one, then a step's own name, and then a shorter name."""
    ranks = []
    for name in (*_names(step), step.kind):
        words = words_in(name)
        if all(any(_begins(word, start) for word in words) for start in wanted):
            is_whole = [word.key for word in words] == [word.key for word in wanted]
            ranks.append((not is_whole or name == step.kind, name != step.name, len(name)))
    return min(ranks, default=None)


def _begins(word: Word, start: Word) -> bool:
    return word.key == start.key or without_accents(word.text).startswith(
        without_accents(start.text)
    )
