"""Benesh scores that call steps, and the stave editor on them."""

import pytest

from nudes_addon.drawing.benesh.staves import systems_of
from nudes_addon.drawing.marks import Text
from nudes_addon.notation.benesh.edit import phrases
from nudes_addon.notation.benesh.edit.editor import ScoreText
from nudes_addon.notation.benesh.edit.excerpts import Excerpt, copied, with_pasted, with_recalled
from nudes_addon.notation.benesh.model import Place
from nudes_addon.notation.benesh.read.reader import read_score
from nudes_addon.notation.benesh.read.step_calls import stance_of
from nudes_addon.problems import NudesError

MIXED = """benesh 1
tempo 80
frame
  position fifth
  barre left   * by the window
bar 1
do tendu devant for 2 counts   * slowly
  head turn 20
frame
  legato arms
frame 1/6
  through
frame
  position arms-fifth
  legato end

bar 2
repeat
  do Glissade, assemblé for 2 counts
  hold 1
repeat end
frame
  barre none
frame
"""


def read(lines, start="position fifth"):
    return read_score(f"benesh 1; tempo 80; frame; {start}; {lines}".replace("; ", "\n"), "x.ben")


def errors(lines):
    with pytest.raises(NudesError) as caught:
        read(lines)
    return [(each.line, each.message) for each in (caught.value, *caught.value.others)]


def free_legs(score):
    return [side for frame in score.frames if (side := stance_of(frame.position).free)]


def test_a_repeat_dances_its_steps_from_where_they_left_off():
    score = read("repeat; do changement; repeat end 3")
    landings = [frame for frame in score.frames if frame.move]
    assert [stance_of(frame.position).front for frame in landings] == ["left", "right", "left"]
    assert [frame.is_repeated for frame in landings] == [False, True, True]


def test_a_mirrored_repeat_works_the_other_leg_or_says_why_not():
    score = read("repeat; do tendu devant; repeat end 3 mirror", start="position first")
    assert (free_legs(score), score.notices) == (["right", "left", "right"], [])
    (warning,) = read("repeat; do tendu devant; repeat end mirror").notices
    assert (warning.line, "right leg works again" in warning.message) == (6, True)


def test_steps_know_of_a_barre_and_of_the_feet_that_were_written():
    score = read("do tendu devant", start="position first; barre right")
    assert free_legs(score) == ["left"]
    assert stance_of(score.frames[-1].position).feet == "first"


def test_a_bar_line_is_checked_on_the_first_whole_beat_of_the_steps():
    assert read("bar 1; do 4 changements for 4 counts; bar 2; do sauté").frames[-1].bar == 2
    ((line, message),) = errors("bar 1; do 3 changements for 3 counts; bar 2; do sauté")
    assert (line, "only 3 of its 4 beats" in message) == (7, True)


def test_a_faulty_step_is_told_once_on_its_own_line():
    found = errors("bar 1; repeat; do glisade xyzzy; repeat end; bar 3; do; hold 1")
    assert [line for line, _ in found] == [7, 10]


def test_repeats_of_steps_that_are_too_many_are_refused_at_once():
    ((line, message),) = errors("repeat; repeat; do 4 sautés; repeat end 50; repeat end 1000")
    assert (line, "100,000 frames" in message) == (9, True)


def test_each_dancer_has_their_own_steps():
    stave = "frame\nposition fifth {}\ndo tendu devant\n"
    text = f"benesh 1\ndancer A\n{stave.format('')}dancer B\n{stave.format('mirror')}"
    assert [free_legs(each) for each in read_score(text, "x.ben").staves] == [["right"], ["left"]]


def test_an_excerpt_keeps_the_barre():
    opening = read_score(MIXED, "x.ben").part(3, 2).frames[0]
    assert (opening.barre_way, opening.is_at_barre) == (6, True)


def test_the_new_lines_are_printed():
    staves = [stave for system in systems_of(read_score(MIXED, "x.ben"), 90) for stave in system]
    words = {mark.text for stave in staves for mark in stave.marks if isinstance(mark, Text)}
    assert {"barre left", "barre none", "through", "arms", "1/6"} <= words


EDITS = {
    "sign": lambda text, n: text.with_sign(n, "rhand", Place(1, 1, 3)),
    "add": lambda text, n: text.with_frames(n, count=4),
    "delete": lambda text, n: text.without_frame(n),
    "mirror": lambda text, n: text.with_mirrored(n),
    "paste": lambda text, n: with_pasted(text, n, copied(text, 1)),
    "repeat": lambda text, n: phrases.with_repeat(text, n, n, 5, False),
    "legato": lambda text, n: phrases.with_legato(text, n - 1, n),
    "recall": lambda text, n: with_recalled(text, n, Excerpt.of(text, 1, 2)),
}


@pytest.mark.parametrize("name", EDITS)
def test_no_edit_of_any_frame_loses_a_line_that_it_was_not_meant_for(name):
    text = ScoreText.of(MIXED, "x.ben")
    lasting = ("do ", "barre none", "by the window", "legato arms", "head turn")
    kept = [line for line in MIXED.split("\n") if any(each in line for each in lasting)]
    made = 0
    for number in range(1, len(text.score.frames)):
        try:
            edited = EDITS[name](text, number)
        except NudesError:
            continue
        made += 1
        own = kept if name != "legato" else [line for line in kept if "legato" not in line]
        assert all(line in edited.split("\n") for line in own), edited
        text.origin.read(edited)
    assert made


def test_a_frame_of_a_step_cannot_be_changed_but_can_be_copied():
    text = ScoreText.of(MIXED, "x.ben")
    with pytest.raises(NudesError, match="change their words") as caught:
        text.with_sign(1, "rhand", Place(1, 1, 3))
    assert caught.value.line == 7
    first = next(n for n, frame in enumerate(text.score.frames) if frame.line == 19)
    called = text.score.frames[first : text.end_of_call(first) + 1]
    stored = read_score(Excerpt.of(text, first, len(called)).text("Allegro"), "y.ben").frames[1:]
    for copy, frame in zip(stored, called, strict=True):
        assert (copy.position, copy.rhythm) == (frame.position, frame.rhythm)
        assert (copy.move and copy.move[:4]) == (frame.move and frame.move[:4])


def test_an_edit_that_would_put_a_bar_line_inside_a_step_is_refused():
    text = ScoreText.of("benesh 1\nframe\nbar 1\ndo plié for 4 counts\nbar 2\nframe\n", "x.ben")
    with pytest.raises(NudesError, match="middle of a `do`"):
        text.with_frames(0)
