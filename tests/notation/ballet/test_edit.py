"""Finding steps, and putting one into a text."""

import pytest
from helpers.support import ROOT

from nudes_addon import api
from nudes_addon.notation.ballet.edit import (
    known_steps,
    steps_like,
    with_last_step,
    with_step_after,
)
from nudes_addon.notation.ballet.read import read_exercise
from nudes_addon.notation.text.folder import Folder


@pytest.mark.parametrize(
    ("typed", "name"),
    [
        ("PLIE", "plié"),
        ("échap", "échappé"),
        ("asemble", "assemblé"),
        ("pirouete", "pirouette"),
        ("pirouatte", "pirouette"),
        ("glide", "glissade"),
        ("de chat pas", "pas de chat"),
        ("hello", "salutation"),
    ],
)
def test_a_step_is_found_by_any_of_its_names(typed, name):
    steps = known_steps(Folder(ROOT / "tests/saved"))
    assert steps_like(typed, steps)[0].name == name


@pytest.mark.parametrize(
    ("line", "expected"),
    [
        ("  PLIE  * slowly", "  PLIE  * slowly\n  rise"),
        ("plié,   tendu # here", "plié, rise,   tendu # here"),
        ("1-4\tplié, arms second", "1-4\tplié, arms second, rise"),
        ("- plié", "- plié, rise"),
    ],
)
def test_all_that_was_typed_stays(line, expected):
    text = f"4/4\n{line}\n* the end"
    first = read_exercise(text, "a.ballet").danced[0]
    inserted = with_step_after(text, first, "rise")
    assert inserted.text == f"4/4\n{expected}\n* the end"
    assert inserted.text.split("\n")[inserted.line - 1][inserted.column :].startswith("rise")
    assert with_last_step(text, "rise").text == f"{text}\nrise\n"


@pytest.mark.parametrize("words", ["", "rise * which would hide the rest of the line"])
def test_only_words_are_inserted(words):
    with pytest.raises(api.NudesError, match="give the words of a step"):
        with_last_step("plié", words)
