"""Ballet exercises for tests, with `;` between their lines."""

import random

from nudes_addon.notation.ballet.read import read_exercise
from nudes_addon.notation.benesh.read.step_calls import stance_of
from nudes_addon.notation.formats import format_of
from nudes_addon.notation.stage.settings import Settings
from nudes_addon.notation.steps.data.library import built_in_steps
from nudes_addon.problems import NudesError

from .support import ROOT

NAME = "test.ballet"


def exercise(text):
    return read_exercise(text.replace("; ", "\n"), NAME)


def danced(text, **options):
    return format_of(ROOT / NAME).perform(text.replace("; ", "\n"), NAME, Settings(**options))


def signs(text):
    """All that the stave says of the dance, and when."""
    frames = exercise(text).score.frames
    return [(f.beat, f.position, f.move and f.move[:4], f.turn, f.tempo) for f in frames]


def endings(text):
    """For each call, its step, the count that it ends on and how the dancer then stands."""
    read = exercise(text)
    positions = {round(frame.beat * 12): frame.position for frame in read.score.frames}
    return [
        (
            each.step,
            (each.end - read.upbeat) / read.count_beats,
            stance_of(positions[round(each.end * 12)]),
        )
        for each in read.danced
    ]


def pairs(seed):
    """Yields, without end, two steps at a time of which the second can follow the first."""
    choose = random.Random(seed).choice
    names = [step.name for step in built_in_steps()]
    while True:
        text = f"tempo 96; {choose(names)}; {choose(names)}"
        try:
            exercise(text)
        except NudesError as error:
            assert "cannot follow" in error.message, text
        else:
            yield text
