"""The `.laban` text."""

from collections import Counter

import numpy as np
import pytest
from helpers.dancing import centres
from helpers.simulated import beats, danced, dancer, heading, landings
from helpers.support import EXAMPLES

from nudes_addon import api
from nudes_addon.notation.laban.read.reader import read_laban
from nudes_addon.notation.laban.write.writer import laban_text, words_of
from nudes_addon.notation.led.read.reader import read_lbn
from nudes_addon.notation.led.write.writer import lbn_text

EVERY_SIGN = """laban 1
title Every sign, in C# minor
beats 3
tempo 77
style ballet
repeat bars 1 to 2 times 3 alternating
dancer Anna
figure woman
at 1 -0.5
start
  front 30
  step both side low
  left hand grasps right hand of Bo held
bar 1
  1 step left right-forward high long on toe pin back
  1 hold right
  1+1/3 right arm 20 -10 bent 2 room-axes for 2/3
  2 turn left 100 on left
  3 jump for 0.5
  3.5 step both knees place high
bar 2
  1 path back for 2
  1 curve right 90
  1 left leg forward low on heel
  2 right forearm twists in 30 from-neutral
  2 chest rotates right
  3 left arm circles right 360 about forward
bar 3
  1 left hand draws up then right by 0.1
  1 right palm up
  1 head faces left
  2 right arm swings 180 toward up
  2 left shoulder moves forward
  2 somersault back 720
  3 effort strong bound for 2
  3 shape rising
  3 comment Take #2, à la_fin
bar 4
  1 left hand releases
  1 right arm fixed
  1 torso normal
  2 both legs parallel
  2 left arm very-stretched
  3 right hand nears chest at back of Bo passing
  3 step hips back
dancer Bo
bar 1
  1 step both stay high
"""


def signs(text):
    return [
        (s.beat, words_of(s))
        for s in read_laban(f"laban 1\n{text}", "a.laban").staffs[0].in_order()
    ]


def same(first, second):
    return all(
        (Counter(a.signs), a.name, a.figure, a.place)
        == (Counter(b.signs), b.name, b.figure, b.place)
        for a, b in zip(first.staffs, second.staffs, strict=True)
    ) and all(getattr(first, n) == getattr(second, n) for n in ("title", "beats", "tempo", "style"))


@pytest.mark.parametrize(
    "text", [EVERY_SIGN, *(p.read_text("utf-8") for p in EXAMPLES.glob("*.laban"))]
)
def test_both_writers_keep_every_sign(text):
    score = read_laban(text, "a.laban")
    for again in (read_laban(laban_text(score), "b.laban"), read_lbn(lbn_text(score)[0], "b.lbn")):
        assert same(score, again)
        assert [each[:4] for each in again.repeats] == [each[:4] for each in score.repeats]


def test_every_sign_dances():
    """They make no sense together. `test_random_scores.py` gives the solver such scores."""
    assert np.isfinite(danced(EVERY_SIGN, is_literal=True).centres).all()


def test_it_may_be_typed_as_people_type():
    clean = signs(
        "bar 1\n1 right upper-arm right-forward high for 1.5\n"
        "2.5 turn left 90\n3 left hand touches head"
    )
    typed = (
        "\r\n# a remark\r\nBAR\r\n\r\n1\tRight Upper Arm, forward right, HIGH for 1½ * so\r\n"
        "2,5 Turn left 90°\r\n3  left hand touch the head"
    )
    assert signs(typed) == clean


def test_a_macro_takes_parameters_and_is_repeated_and_mirrored():
    text = """bar 1
      2 do sway low 45 times 2 alternating
    macro sway level amount
      1 do one $level
      2 turn right $amount on right
    end
    macro one $level
      1 step right right-forward $level
    end"""
    assert signs(text) == [
        (1, "step right right-forward low"),
        (2, "turn right 45 on right"),
        (3, "step left left-forward low"),
        (4, "turn left 45 on left"),
    ]
    assert signs(text.replace("times 2 alternating", "mirrored times 2 every 3"))[2] == (
        4,
        "step left left-forward low",
    )


def test_a_mirrored_macro_gives_the_mirrored_dance():
    body = (
        "macro m\n1 step right right-forward low\n2 left leg back low\n2 turn right 135 on right\n"
        "1 right arm right high\n2 right forearm forward\n3 torso left high\n3 right palm up\n"
        "4 jump for 0.4\n4.4 step left forward\nend\nbar 1\n2 do m"
    )
    first, second = danced(body), danced(body + " mirrored")
    for own, twin in (("rhand", "lhand"), ("lfoot", "rfoot"), ("head", "head")):
        assert centres(first, own) * (-1, 1, 1) == pytest.approx(centres(second, twin), abs=3)


def test_repeats_and_fronts():
    motion = danced(
        "beats 2\nrepeat bar 1 times 3\n"
        "bar 1\n1 step right forward\n2 step left forward\nbar 2\n2 front 90"
    )
    assert "".join(side for _, side in landings(motion)) == "RLRLRL"
    assert heading(motion)[-1] == pytest.approx(90, abs=1)


def test_a_front_sign_gives_a_free_turn_its_amount():
    motion = danced("bar 1\n1 turn left on left\n2 front 90")
    assert heading(motion)[-1] == pytest.approx(-270, abs=1)


def test_beats_fall_on_their_frames_and_an_excerpt_is_a_piece():
    text = "bar 1\n1 right arm up\n3 step left forward\n4 left arm left"
    whole = danced(text, tempo=100, fps=25)
    piece = danced(text, tempo=100, fps=25, first=1, length=2)
    assert [count.frame for count in whole.counts] == [1, 16, 31, 46, 61]
    assert piece.frames[[0, -1]].tolist() == [1, 31]
    assert piece.centres[0] == pytest.approx(whole.centres[whole.frames == 16][0])


def test_dancers_stand_apart_with_their_own_figures():
    motion = danced("dancer A\nfigure man\nbar 1\n1 right arm up\ndancer B\nbar 1\n2 left arm up")
    assert [dancer(motion, n).figure.title for n in (0, 1)] == ["A", "B"]
    assert centres(motion, "head")[0, 1] > centres(motion, "head.2")[0, 1] + 60
    assert centres(motion, "head.2")[0, 0] - centres(motion, "head")[0, 0] > 1500
    assert beats(motion)[-1] > 2


@pytest.mark.parametrize(
    ("text", "line", "told"),
    [
        ("bar 1\n1 right arm forwrd", 3, "did you mean 'forward'"),
        ("bar 1\n1 right amr up", 3, "did you mean 'arm'"),
        ("bar 1\n1 stpe left forward", 3, "did you mean 'step'"),
        ("bar 1\n1 arm up", 3, "say which arm"),
        ("bar 1\n5 jump", 3, "no beat 5"),
        ("bar 1\njump", 3, "begins with its beat"),
        ("1 jump", 2, "needs a `bar`"),
        ("bar 1\n1 jump for 0", 3, "from 0.001"),
        ("bar 1\n1 effort light strong", 3, "cannot go together"),
        ("bar 1\n1 right hand touches right forearm", 3, "cannot reach"),
        ("dancer A\nbar 1\n1 right hand touches head of Z", 4, "unknown dancer"),
        ("bar 1\n1 do x", 3, "unknown macro"),
        ("macro m\n1 do m\nend\nbar 1\n1 do m", 3, "call themselves"),
        ("macro m a\n1 step left $b\nend\nbar 1\n1 do m up", 3, "unknown parameter"),
        ("macro m\n1 jump\nbar 1", 4, "needs an `end`"),
        (
            "macro m\n1 jump\nend\nmacro n\n1 do m times 900\nend\nbar 1\n1 do n times 900",
            9,
            "limit",
        ),
        ("bar 1\n1 jump for 90000", 3, "limit"),
        ("bar 1\n1 jump\ntempo 60", 4, "before any sign"),
        ("repeat 1-3\nrepeat 2-4\nbar 1\n1 jump", 3, "another repeat"),
        ("bar 1\n1 somersault forward 180", 3, "ends upright"),
        ("figure nobody\nbar 1\n1 jump", 2, "unknown figure"),
        ("title Nothing", None, "no signs"),
    ],
)
def test_a_mistake_is_told_with_its_line(text, line, told):
    with pytest.raises(api.NudesError, match=told) as caught:
        danced(f"laban 1\n{text}")
    assert (caught.value.source, caught.value.line) == ("test.laban", line)


def test_a_newer_version_is_refused():
    with pytest.raises(api.NudesError, match="`laban 5`, which needs a newer release"):
        danced("laban 5\nbar 1\n1 jump")


@pytest.mark.parametrize("name", ["dance.lw", "dance.lbn", "dance"])
def test_labanwriter_is_declined_by_name(name, tmp_path):
    (tmp_path / name).write_text("# saved\nLabanwriter;\n4000;\n12 3 4;")
    with pytest.raises(api.NudesError, match="LabanWriter"):
        api.read_motion(tmp_path / name)
