"""Keeps each line of an edits text with its dancer, when a score's cast changes."""

import re
from collections.abc import Mapping, Sequence
from functools import partial

from ...body.figure import Figure
from ...motion.company import ending_of, number_in
from ...motion.motion import Billing
from ...problems import Notice, quoted
from ..casting import same_dancers

_NAME = re.compile(r"(?<!\S)[^\s\d.+-]\S*|(?<!\S)\d+[^\W\d]\S*")  # any word but a number
_CODE = re.compile(r'[^*"]*')  # A remark, or a sentence that is spoken, may hold any word.


def as_word(title: str) -> str:
    """The one word by which a line names the figure that has this title."""
    return "_".join(title.replace("*", " ").split()) or "figure"


def by_name(before: Sequence[Billing], now: Sequence[Billing]) -> dict[Billing, Billing | None]:
    """Who each of the earlier dancers is now, if they are still there."""
    matches = same_dancers([each.name for each in before], [each.name for each in now])
    found = {before[earlier]: now[place] for place, earlier in matches.items()}
    return {each: found.get(each) for each in before}


def for_cast(
    edits: str, source: str, successors: Mapping[Billing, Billing | None], figure: Figure
) -> tuple[str, list[Notice]]:
    """The edits with each dancer's present name and ending. `figure` is the whole present cast's.

    A line for a dancer who has left becomes a remark, so that it is not lost, and does not go to
    another dancer.
    """
    if all(
        now and (now.name, now.number) == (was.name, was.number) for was, now in successors.items()
    ):
        return edits, []
    titled = {as_word(each.name).lower(): each for each in successors}
    numbered = {each.number: each for each in successors}
    members = [*figure.parts, *(joint.name for joint in figure.joints)]
    stems = {_stem(name).lower() for name in members}

    def renamed(found: re.Match[str], leavers: list[Billing]) -> str:
        word = found[0]
        is_member = number_in(word) or word.lower() in stems
        owner = numbered.get(number_in(word)) if is_member else titled.get(word.lower())
        if owner is None:
            return word
        if (successor := successors[owner]) is None:
            leavers.append(owner)
            return word
        return _stem(word) + ending_of(successor.number) if is_member else as_word(successor.name)

    lines, notices = edits.split("\n"), []
    for index, line in enumerate(lines):
        leavers: list[Billing] = []
        code = _CODE.findall(line)[0]
        lines[index] = _NAME.sub(partial(renamed, leavers=leavers), code) + line[len(code) :]
        if leavers:
            lines[index] = f"* {line}"
            message = f"{quoted(leavers[0].name)} has left the score, so this line is now a remark"
            notices.append(Notice(message, source, index + 1))
    return "\n".join(lines), notices


def _stem(name: str) -> str:
    return name.removesuffix(ending_of(number_in(name)))
