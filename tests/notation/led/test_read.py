"""Drawings made here, glyph by glyph, as LED would save them."""

import pytest

from nudes_addon import api
from nudes_addon.choreography.parts import Part
from nudes_addon.notation.laban.model import Sign, Way
from nudes_addon.notation.laban.read.reader import read_laban
from nudes_addon.notation.laban.write.writer import words_of
from nudes_addon.notation.laban_edit import edited
from nudes_addon.notation.led.read.reader import read_lbn

FRAME = """Stav 0 196 48 1 1 800 B # 1
Stav 1 233 48 1 1 800 L # 2
Stav 2 270 48 1 1 800 B # 3
Bars 0 30 48 1 300 3 B # 4 # bar 0
Bars 1 30 96 1 300 3 L # 5 # bar 1
Bars 2 30 193 1 300 3 B # 6 # bar 2
"""


def glyph(menu, item, offset, beat, level="B", w=12, h=12):
    return f"{menu} {item} {233 + offset - w // 2} {round(97 + 24.25 * beat)} 1 {w} {h} {level}"


def long(menu, item, offset, beat, level="M", beats=1):
    return glyph(menu, item, offset, beat, level, 10, round(24 * beats) - 1)


def pin(item, offset, beat, level="L"):
    return glyph("Pins", item, offset, beat, level, 18, 18)


def signs(*glyphs, frame=FRAME, is_strict=False):
    score = read_lbn(frame + "\n".join(glyphs), "a.lbn", is_strict)
    assert not [each for each in score.notices if each.is_warning]
    return [f"{sign.beat:g} {words_of(sign)}" for sign in score.staffs[0].in_order()]


@pytest.mark.parametrize(
    ("glyphs", "expected"),
    [
        ([long("Dirn", 3, -6, 0, "L", 2)], ["0 step left right low for 2"]),
        ([long("Dirn", 7, 31, 1.08, "H")], ["1 right leg left-back high"]),
        ([long("Dirn", 11, -60, 0, "H")], ["0 left arm place high"]),
        ([long("Rotn", 1, 6, 0), pin(7, 6, 0.1)], ["0 turn left 90 on right"]),
        ([long("Rotn", 1, 6, 0), long("Rotn", 1, -6, 0)], ["0 turn left"]),
        (
            [long("Rotn", 2, 58, 0), pin(2, 58, 0.1, "H")],
            ["0 right arm twists right 45 from-neutral"],
        ),
        (
            [long("Rotn", 4, 6, 0), long("Rotn", 5, -6, 1)],
            ["0 somersault back", "1 cartwheel left"],
        ),
        ([long("Rotn", 7, -31, 0)], ["0 left leg parallel"]),
        (
            [glyph("Volm", 3, 58, 0), long("Dirn", 1, 58, 0.5, beats=1.5)],
            ["0 right arm forward middle bent 4 for 2"],
        ),
        ([glyph("Volm", 1, 58, 0), glyph("Keys", 16, 58, 0.3)], ["0 right arm bent 2"]),
        (
            [glyph("Volm", 2, 6, 0), long("Dirn", 1, 6, 0.5, beats=0.5)],
            ["0 step right forward middle long"],
        ),
        (
            [long("Dirn", 1, 31, 0, "L"), glyph("Misc", 7, 21, 0.3)],
            ["0 right leg forward low on heel"],
        ),
        (
            [glyph("Limb", 17, 6, 0, h=24), long("Dirn", 11, 6, 0.5, "H", 0.5)],
            ["0 step right knee place high"],
        ),
        (
            [glyph("Limb", 21, 70, 0, h=24), long("Dirn", 11, 70, 0.5, "H", 0.5)],
            ["0 right palm faces place high"],
        ),
        (
            [glyph("Limb", 22, 70, 0, h=24), long("Dirn", 11, 70, 0.5, "H", 0.5)],
            ["0 right palm faces place low"],
        ),
        (
            [
                glyph("Keys", 8, 43, 0),
                long("Dirn", 3, 43, 0.5, "H", 0.5),
                long("Dirn", 1, 43, 1, "H"),
            ],
            ["0 head right high", "1 head forward high"],
        ),
        (
            [
                glyph("Area", 9, -43, 0, w=15, h=15),
                glyph("Volm", 7, -43, 0.05, "L"),
                long("Dirn", 1, -43, 0.5, "H", 0.5),
            ],
            ["0 pelvis forward high"],
        ),
        (
            [glyph("Volm", 5, 58, 1), glyph("Volm", 7, -58, 2, "M")],
            ["1 right arm fixed", "2 left arm normal"],
        ),
        (
            [glyph("Volm", 6, -90, 0.2, "B"), long("Dirn", 1, 58, 0)],
            ["0 right arm forward middle body-axes"],
        ),
        ([glyph("Misc", 1, 0, 1, "H", 116, 24)], ["2 left hand nears right hand"]),
        (
            [
                glyph("Misc", 1, 0, 1, "B", 116, 24),
                glyph("Volm", 1, 0, 1.2),
                glyph("Misc", 2, 0, 3),
                glyph("Misc", 3, 3, 3.2),
            ],
            ["2 left hand grasps right hand", "3 left hand releases"],
        ),
        (
            [
                glyph("Ways", 1, 90, 0, h=24),
                long("Rotn", 2, 90, 1),
                pin(5, 90, 1.1),
                glyph("Ways", 2, 90, 2, h=48),
            ],
            ["0 curve right 180 for 4"],
        ),
        ([glyph("Face", 3, -74, 2, w=18, h=18)], ["2 front 90"]),
    ],
)
def test_what_a_drawing_means(glyphs, expected):
    assert signs(*glyphs) == expected


@pytest.mark.parametrize(
    ("beat", "more", "is_strict", "jumps"),
    [
        (2, [], False, 1),
        (2, [glyph("Volm", 7, 6, 1)], True, 0),
        (4, [], False, 0),
        (4, [], True, 1),
    ],
)
def test_when_a_gap_is_a_jump(beat, more, is_strict, jumps):
    found = signs(long("Dirn", 1, 6, 0), long("Dirn", 1, -6, beat), *more, is_strict=is_strict)
    assert sum("jump" in each for each in found) == jumps


def test_a_lone_repeat_fills_its_blank_and_a_doubled_one_changes_side():
    marks = [glyph("Keys", item, -90, 5 + up) for item, up in ((16, 0), (17, 0.2), (16, 0.45))]
    arm = long("Dirn", 3, 58, 0, beats=4)
    assert signs(arm, *marks)[1] == "4 right arm right middle for 4"
    assert signs(arm, *marks, glyph("Keys", 17, -90, 5.3))[1] == "4 left arm left middle for 4"


def test_older_and_untidier_files_read_the_same():
    glyphs = [long("Dirn", 1, 6, 0), glyph("Volm", 7, 6, 1), long("Dirn", 1, -6, 2)]
    old = FRAME.replace("Stav", "275").replace("Bars", "21")
    numbered = [each.replace("Dirn", "25").replace("Volm 7", "50 9") for each in glyphs]
    untidy = [f"\t{each.lower()}  \r\n" for each in reversed(glyphs)]
    assert signs(*numbered, frame=old) == signs(*untidy) == signs(*glyphs)


@pytest.mark.parametrize(
    ("text", "line", "told"),
    [
        (FRAME + "Dirn 1 234 97 4 10", 7, "six whole numbers"),
        (FRAME + "Dirn 1 234 97 4 10 23 Q", 7, "the level must be"),
        (FRAME + "Dirn 1 234 99999999 4 10 23 M", 7, "limit"),
        (FRAME.replace("Stav 2", "# "), 1, "three lines"),
        (FRAME.replace("Bars 2", "# "), 1, "first two bar lines"),
    ],
)
def test_a_broken_file_is_told_with_its_line(text, line, told):
    with pytest.raises(api.NudesError, match=told) as caught:
        read_lbn(text, "a.lbn")
    assert caught.value.line == line


TYPED = "laban 1\nbar 1\n  1 both arms up  * a remark\nbar 3\n  1 step left forward\n"
DRAWN = FRAME + "\n".join(
    [long("Dirn", 11, -58, 0, "H"), long("Dirn", 11, 58, 0, "H"), long("Dirn", 1, -6, 8)]
)


@pytest.mark.parametrize(
    ("text", "read", "name"), [(TYPED, read_laban, "a.laban"), (DRAWN, read_lbn, "a.lbn")]
)
def test_an_edit_changes_one_sign_and_keeps_the_other_lines(text, read, name):
    def after(change):
        score = read(text, name)
        made = edited(text, score, 0, *change(score.staffs[0].in_order()[1]))
        assert text.splitlines()[-1] in made and ("a remark" in made) == ("a remark" in text)
        return sorted(f"{s.beat:g} {words_of(s)}" for s in read(made, name).staffs[0].signs)

    others = ["0 left arm place high", "8 step left forward middle"]
    head = Sign("points", Part("head"), ways=(Way.of(90.0, 1),)).at(5, 2)
    assert after(lambda arm: (arm, None)) == others
    assert after(lambda arm: (arm, arm.at(4.25))) == sorted([*others, "4.25 right arm place high"])
    assert after(lambda arm: (arm, arm.at(0, 3))) == sorted(
        [*others, "0 right arm place high for 3"]
    )
    assert "5 head right high for 2" in after(lambda arm: (None, head))
    assert "-1 head right high" in after(lambda arm: (None, head.at(-1)))
