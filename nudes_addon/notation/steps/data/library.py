"""All the steps that a score may call: the built-in ones, and those in its folder `steps`."""

from collections.abc import Sequence
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import NamedTuple, TypeAlias

from ....bundled import presets
from ....files import read_text
from ....problems import NudesError
from ...text.folder import POSITIONS, STEPS, Folder
from ...text.lines import folded
from ..everyday import Paraphrase, Undanced, everyday_words
from ..spelling import Lexicon, words_in
from ..vocabulary import Term, modifiers
from .model import Step
from .step_file import read_step


class AtBarre(NamedTuple):
    """The meaning that a word has first at the barre, as `jeté` has that of battement jeté."""

    step: Step


class PhraseName(NamedTuple):
    name: str


Meaning: TypeAlias = Term | Step | AtBarre | PhraseName | Paraphrase | Undanced


@cache
def built_in_steps() -> tuple[Step, ...]:
    positions = presets("positions", ".ben")
    paths = presets("steps", ".step").values()
    return tuple(read_step(read_text(path), str(path), positions) for path in paths)


def own_steps(folder: Folder) -> list[Step]:
    # A step that is not danced names positions too, so a .blend that has it needs copies of those.
    for name in folder.own_presets(POSITIONS):
        with suppress(NudesError):
            folder.text(name)
    own_positions = (folded(Path(name).stem) for name in folder.own_presets(POSITIONS))
    positions = [*presets("positions", ".ben"), *own_positions]
    return [
        read_step(folder.text(name), str(folder.path_of(name)), positions)
        for name in folder.own_presets(STEPS)
    ]


def lexicon_for(folder: Folder) -> Lexicon[Meaning]:
    """Returns every term. A step of the user's own replaces a built-in one of the same name."""
    if not folder.own_presets(STEPS):
        return _built_in_lexicon().copy()
    own = own_steps(folder)
    replaced = {_keys(step.name) for step in own}
    kept = [step for step in built_in_steps() if _keys(step.name) not in replaced]
    return _lexicon_of([*own, *kept])


@cache
def _built_in_lexicon() -> Lexicon[Meaning]:
    return _lexicon_of(built_in_steps())


def _lexicon_of(steps: Sequence[Step]) -> Lexicon[Meaning]:
    # A word means first the step that it is the name of, and then any that it is also used for.
    lexicon = Lexicon[Meaning]((step.name, step) for step in steps)
    for step in steps:
        for spelling in step.also:
            lexicon.add(spelling, step)
        for spelling in step.barre_names:
            lexicon.add(spelling, AtBarre(step))
    for spelling, term in modifiers():
        lexicon.add(spelling, term)
    for spelling, meaning in everyday_words():
        lexicon.add(spelling, meaning)
    return lexicon


def _keys(name: str) -> tuple[str, ...]:
    return tuple(word.key for word in words_in(name))
