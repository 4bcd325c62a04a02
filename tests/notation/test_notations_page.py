"""The tables in `docs/notations.md` tell the truth."""

import re

import pytest
from helpers.inputs import past_limits
from helpers.support import ROOT

from nudes_addon import api
from nudes_addon.notation.formats import FORMATS

PAGE = (ROOT / "docs/notations.md").read_text("utf-8")
_ROWS = [
    [cell.strip(" `") for cell in line.split("|")[1:-1]]
    for line in PAGE.partition("\n## Files")[0].splitlines()
    if line.startswith("|")
]
ENDINGS = _ROWS[2][1:]
TABLE = {name: dict(zip(ENDINGS, cells, strict=True)) for name, *cells in _ROWS}
SHORT = {
    ".n": "ellipsoid ball 1 1 1",
    ".ben": "benesh 1\nframe",
    ".laban": "laban 1\nbar\n1 left arm up",
    ".lbn": past_limits.LED + "Dirn 1 134 97 4 10 23 M",
    ".json": '[{"time": 0, "head": {"dur": 1, "dir": "left", "lvl": "low"}}]',
    ".ewmn": "ewmn 1\nleft arm | 0 | 2/0",
    ".ballet": "rise",
}


def succeeds(source, target):
    try:
        api.convert(source, target, fps=2)
    except api.NudesError:
        return False
    return target.exists()


def test_every_notation_has_a_column():
    assert [suffix for each in FORMATS for suffix in each.suffixes] == ENDINGS


@pytest.mark.parametrize("ending", ENDINGS)
def test_what_is_written_and_printed(script, tmp_path, ending):
    is_written = succeeds(script(SHORT[".laban"], "a.laban"), tmp_path / f"b{ending}")
    is_printed = succeeds(script(SHORT[ending], f"c{ending}"), tmp_path / "c.svg")
    assert is_written == (TABLE["written by `nudes convert"][ending] != "no")
    assert is_printed == (TABLE["printed"][ending] != "no")


@pytest.mark.parametrize(
    ("row", "sign", "cell"),
    [
        ("arms", "left arm up", "yes"),
        ("legs, trunk", "left leg forward low", "yes"),
        ("legs, trunk", "torso left high for 2", "yes"),
        ("head", "head left high", "yes"),
        ("turns", "turn right 90 on left", "yes"),
        ("steps, jumps", "step left forward", "yes"),
        ("curved paths", "curve right 90 for 2", "yes"),
        ("kneeling, sitting", "step left knee place high", "yes"),
        ("somersaults, cartwheels", "cartwheel left", "yes"),
        ("touching oneself", "left hand touches right shoulder", "limbs;"),
        ("touching oneself", "left hand touches head", "others in labels"),
        ("holding a partner, lifts", "left hand grasps right hand of 2 held", "holds;"),
        ("holding a partner, lifts", "left hand bears waist of 2", "lifts in labels"),
        ("qualities", "effort strong for 2", "others in labels"),
        ("fingers", "left hand point", "others in labels"),
        ("face, speech, gaze", "emote joy", "in labels"),
    ],
)
def test_what_laban_says_and_led_draws(script, tmp_path, row, sign, cell):
    text = f"laban 1\ndancer\nbar\n2 {sign}\ndancer\nbar\n1 left arm up\n"
    told = api.convert(script(text, "a.laban"), tmp_path / "a.lbn")
    assert TABLE[row][".laban"] != "no" and cell in TABLE[row][".lbn"]
    assert any("labels" in notice.message for notice in told) == ("labels" in cell)


def test_every_limit_that_refuses_is_stated():
    def numbers(text):
        return set(re.findall(r"\d+(?:,\d{3})*", text))

    stated = numbers(PAGE.partition("\n## Limits")[2])
    told = (says for says, _ in past_limits.CASES.values() if says != "1e+12")
    refused = numbers(" ".join(re.sub(r"\d+ to ", "", says) for says in told))
    assert refused <= stated
    # These are steps and shares, or are refused in other words.
    assert stated - refused == {"60", "2,000,000", "10,000,000", "14,400,000"}
