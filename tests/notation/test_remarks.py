"""`*` and `#` open a remark in every typed score, and neither cuts a word short."""

import random

import pytest

from nudes_addon.notation.benesh.read.reader import read_score
from nudes_addon.notation.eshkol_wachman.read import read_ewmn
from nudes_addon.notation.laban.read.reader import read_laban
from nudes_addon.notation.nudes.read.reader import read_script
from nudes_addon.notation.stage.figures import read_figure
from nudes_addon.notation.text.cue_words import written_words
from nudes_addon.notation.text.lines import plain
from nudes_addon.notation.text.remarks import split_remark

SCORES = {
    read_score: "benesh 1{0}\n{0}\ntitle {1}{0}\ntempo 72{0}\nframe{0}\n  rhand level 2 3{0}\n",
    read_laban: "laban 1{0}\n{0}\ntitle {1}{0}\ntempo 72{0}\nbar 1{0}\n  1 both arms up{0}\n",
    read_ewmn: "ewmn 1{0}\n{0}\ntitle {1}{0}\ntempo 72{0}\nleft arm | 0 | 2/0{0}\n",
}
WORDS = ["Repeat 2*4 counts", "Study in C# minor", "Take #2", "Waltz # 2", "A* search", "#9 dream"]


@pytest.mark.parametrize(
    ("code", "remark"),
    [
        ("frame", ""),
        ("frame", "*note"),
        ("  rhand level 2 3", "*up"),
        ("  hold 2", "   # 2 beats * of rest"),
        ("", "  #2 is the next phrase"),
        ("", "* comment this out"),
        ("", '# say "this"'),
        ("title", "* none yet"),
        ("figure take#2.n", "*tall"),
        ("  1½ COMMENT 2*4 in C#", " # or 3*4"),
        ('  say "2 * 4 is # eight" for 2', ' * he said "no"'),
        ('  2 say "He said "a * b" twice"', "*aside"),
        ('  say "unclosed', " * remark"),
        ("  gaze at Swan #2", ""),
    ],
)
def test_a_line_is_its_code_and_its_remark(code, remark):
    assert split_remark(code + remark) == (code, remark)


@pytest.mark.parametrize("remark", ["", " * tempo 9", " # tempo 9", "\t#tempo 9"])
@pytest.mark.parametrize("read", SCORES)
def test_a_title_is_whole_with_either_remark(read, remark):
    for title in WORDS:
        score = read(SCORES[read].format(remark, title), "score")
        assert (score.title, score.notices) == (title, [])


@pytest.mark.parametrize("words", WORDS)
def test_a_comment_is_whole(words):
    benesh = read_score(f"benesh 1\nframe\ncomment {words} * aside\n", "a.ben")
    laban = read_laban(f"laban 1\nbar 1\n1 comment {words} # aside\n", "a.laban")
    assert benesh.frames[0].comments == [laban.staffs[0].signs[0].text] == [words]


def test_a_sentence_may_hold_both_marks():
    benesh = read_score('benesh 1\nframe\nsay "two * four # eight" * aside\n', "a.ben")
    laban = read_laban('laban 1\nbar 1\n1 say "two * four # eight" # aside\n', "a.laban")
    assert benesh.frames[0].notes[0].word == laban.staffs[0].signs[0].text == "two * four # eight"


def test_a_dancer_is_found_without_the_number_after_the_name():
    text = "laban 1\ndancer Anna # 1\nbar\n1 jump\ndancer Bo # 2\nbar\n1 gaze at Anna\n"
    assert read_laban(text, "a.laban").staffs[1].signs[0].partner == 0


def test_written_text_is_never_taken_for_a_remark():
    rng = random.Random(1)
    for _ in range(3000):
        text = "".join(rng.choices('ab2 *#"', k=rng.randrange(12)))
        assert not split_remark(f"title {plain(text)}")[1], text
        assert not split_remark(f"say {written_words('say', text, 1)} for 2")[1], text
        assert plain(f"x{text}").replace(" ", "") == f"x{text}".replace(" ", "")
    assert [plain(words) for words in WORDS] == WORDS


def test_a_script_s_sentence_may_hold_a_star():
    text = 'linear 0 1 say head "two * four" * a "remark"'
    (line,) = read_script(text, "a.n.edits", read_figure("woman").rest.figure).main
    assert line.operands[1] == "two * four"


@pytest.mark.parametrize("read", SCORES)
def test_an_accent_is_the_same_however_it_is_stored(read):
    assert read(SCORES[read].format("", "Releve\u0301"), "score").title == "Relev\u00e9"
