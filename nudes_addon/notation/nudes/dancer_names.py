"""Keeps each line of an edits text with its dancer, when a score's cast changes."""

import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace

from ...body.figure import Figure
from ...motion.company import ending_of, number_in
from ...motion.motion import Billing
from ...problems import Notice, quoted
from ..text.cast import same_dancers
from ..text.lines import folded

_NAME = re.compile(r"(?<!\S)[^\s\d.+-]\S*|(?<!\S)\d+[^\W\d]\S*")  # any word but a number
_CODE = re.compile(r'[^*"]*')  # A remark, or a sentence that is spoken, may hold any word.
_WAITING = re.compile(r"\* (.*)   \* waits for((?: [^\s*]+ [1-9][0-9]{0,3})+)\s*")
_AWAITED = re.compile(r" (\S+) (\S+)")

Renaming = Callable[[str], tuple[str, list[Notice]]]  # gives a text its dancers' present names


def as_word(title: str) -> str:
    """The one word by which a line names the figure that has this title."""
    return "_".join(title.replace("*", " ").split()) or "figure"


def with_one_word_titles(figure: Figure) -> Figure:
    return replace(figure, titles={part: as_word(each) for part, each in figure.titles.items()})


def by_name(before: Sequence[Billing], now: Sequence[Billing]) -> dict[Billing, Billing | None]:
    """Who each of the earlier dancers is now, if they are still there."""
    matches = same_dancers([each.name for each in before], [each.name for each in now])
    found = {before[earlier]: now[place] for place, earlier in matches.items()}
    return {each: found.get(each) for each in before}


def unchanged(text: str) -> tuple[str, list[Notice]]:
    """The Renaming of a script's lines, which has no cast."""
    return text, []


def for_cast(
    edits: str, source: str, successors: Mapping[Billing, Billing | None], figure: Figure
) -> tuple[str, list[Notice]]:
    """The edits with each dancer's present name and ending. `figure` is the whole present cast's.

    A line for a dancer who has left becomes a remark, so that it does not go to another dancer.
    It tells whom it waits for, and is a command again once they are all back.
    """
    present = {
        folded(as_word(title)): Billing(title, "", number_in(figure.parts[part]))
        for part, title in figure.titles.items()
    }
    present |= {folded(as_word(was.name)): now for was, now in successors.items() if now}
    members = [*figure.parts, *(joint.name for joint in figure.joints)]
    stems = {_stem(name).lower() for name in members}
    is_same = all(
        now and (now.name, now.number) == (was.name, was.number) for was, now in successors.items()
    )
    lines, notices = edits.split("\n"), []
    for index, line in enumerate(lines):
        if waiting := _WAITING.fullmatch(line):
            awaited = [Billing(name, "", int(n) - 1) for name, n in _AWAITED.findall(waiting[2])]
            back = {each: present.get(folded(each.name)) for each in awaited}
            if all(back.values()):
                lines[index] = _renamed(waiting[1], back, stems)[0]
        elif not is_same:
            lines[index], owners = _renamed(line, successors, stems)
            if leaver := next((each for each in owners if not successors[each]), None):
                names = " ".join(f"{as_word(each.name)} {each.number + 1}" for each in owners)
                lines[index] = f"* {line}   * waits for {names}"
                message = f"{quoted(leaver.name)} has left the score, so this line is now a remark"
                notices.append(Notice(message, source, index + 1))
    return "\n".join(lines), notices


def _renamed(
    line: str, successors: Mapping[Billing, Billing | None], stems: set[str]
) -> tuple[str, list[Billing]]:
    """Gives also the dancers whom it named. `stems` are the names of parts and joints."""
    titled = {as_word(each.name).lower(): each for each in successors}
    numbered = {each.number: each for each in successors}
    owners: dict[Billing, None] = {}

    def renamed(found: re.Match[str]) -> str:
        word = found[0]
        is_member = number_in(word) or word.lower() in stems
        owner = numbered.get(number_in(word)) if is_member else titled.get(word.lower())
        if owner is None:
            return word
        owners[owner] = None
        if (successor := successors[owner]) is None:
            return word
        return _stem(word) + ending_of(successor.number) if is_member else as_word(successor.name)

    code = _CODE.findall(line)[0]
    return _NAME.sub(renamed, code) + line[len(code) :], list(owners)


def _stem(name: str) -> str:
    return name.removesuffix(ending_of(number_in(name)))
