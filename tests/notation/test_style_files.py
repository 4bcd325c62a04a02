"""Styles as files that users copy and change."""

import random
import shutil

import numpy as np
import pytest
from helpers.dancing import angle, axes, centres, flexion, score
from helpers.support import ROOT

from nudes_addon import api
from nudes_addon.choreography.styles import Style
from nudes_addon.notation.text.style_file import built_in_styles, read_style

BALLET = (ROOT / "presets/styles/ballet.style").read_text()
LABAN = "laban 1\n{}\nbar 1\n1 step right forward\n2 step left forward\n3 right arm side middle\n"
SCORES = {
    "a.laban": LABAN,
    "a.ben": score("", "step right", "step left", "position arms-second", header="{}"),
}


def danced(script, name, style, **options):
    return api.read_motion(script(SCORES[name].format(f"style {style}"), name), **options)


def test_what_a_file_leaves_out_is_neutral():
    assert read_style("style 1", "a.style") == built_in_styles()["neutral"] == Style()


def test_a_saved_style_opens():
    style = read_style((ROOT / "tests/saved/version-2/folk.style").read_text(), "folk.style")
    assert (style.turnout, style.rounding, style.rounds_signed_arms) == (20, (15, 25), True)


@pytest.mark.parametrize("name", SCORES)
def test_a_copy_dances_as_the_built_in_style_does(script, tmp_path, name):
    shutil.copy(ROOT / "presets/styles/ballet.style", tmp_path / "My Own.style")
    own, built_in = (danced(script, name, style) for style in ("My Own.style", "Ballet"))
    assert np.array_equal(own.centres, built_in.centres)


@pytest.mark.parametrize("name", SCORES)
def test_the_settings_show_in_the_dance(script, name):
    text = "style 1\nturnout 30\nstep-length 0.5\narm-curve 40 40\nsigned-arms curved\nliteral yes"
    script(text, "mine.style")
    own, plain = (danced(script, name, style) for style in ("mine.style", "plain"))
    travel, usual = (np.ptp(centres(each, "lfoot")[:, 2]) for each in (own, plain))
    assert travel / usual == pytest.approx(0.5, abs=0.1)
    assert flexion(own, "rarm")[-1] == pytest.approx(40, abs=1)
    assert angle(axes(own, "ltoes")[-1, :, 0], (1, 0, 0)) == pytest.approx(30, abs=2)
    replaced = danced(script, name, "mine.style", dance_style="plain")
    assert np.array_equal(replaced.centres, plain.centres)


@pytest.mark.parametrize("name", SCORES)
@pytest.mark.parametrize(
    ("style", "told"),
    [("balet", "ballet"), ("gone.style", "gone.style"), ("../far.style", "outside")],
)
def test_a_style_that_cannot_be_had_is_told_at_its_line(script, name, style, told):
    with pytest.raises(api.NudesError, match=rf"{name}:2: .*{told}"):
        danced(script, name, style)


def test_all_of_a_styles_errors_are_told_with_their_lines(script):
    script("style 1\nturnot 5\n\nbreath 9\narm-curve 10\ngaze 1\ngaze 2\nliteral maybe", "a.style")
    with pytest.raises(api.NudesError) as raised:
        danced(script, "a.laban", "a.style")
    errors = [raised.value, *raised.value.others]
    assert [each.line for each in errors] == [2, 4, 5, 7, 8]
    assert "turnout" in errors[0].message and "0 to 2" in errors[1].message


@pytest.mark.parametrize(("text", "told"), [("", "begins with"), ("style 2", "newer")])
def test_a_file_without_this_version_is_refused(text, told):
    with pytest.raises(api.NudesError, match=told):
        read_style(text, "a.style")


def test_it_may_be_typed_as_people_type(script):
    typed = BALLET.replace("epaulement", "épaulement").replace("0.6", "0,6").upper()
    script(
        ("\ufeff\n" + typed.replace("  ", "\t").replace("*", "#")).replace("\n", "\r\n"), "a.style"
    )
    own, built_in = (danced(script, "a.laban", style) for style in ("a.style", "ballet"))
    assert np.array_equal(own.centres, built_in.centres)


def test_a_damaged_file_is_read_or_refused():
    chance, refused = random.Random(0), 0
    for _ in range(500):
        letters = list(BALLET)
        for _ in range(3):
            letters[chance.randrange(len(letters))] = chance.choice("\n\0 -9.e*é")
        try:
            assert 0 <= read_style("".join(letters), "a.style").turnout <= 90
        except api.NudesError as error:
            refused += bool(error.line)
    assert 100 < refused < 500
