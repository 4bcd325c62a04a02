"""An edit of a Benesh score changes only what it names."""

import random
import re
from collections import Counter

import numpy as np
import pytest
from helpers.dancing import centres, score
from helpers.inputs.untidy_scores import (
    STUDY,
    benesh_scores,
    changes,
    keyword,
    remarks_in,
    untidied,
)

from nudes_addon import api
from nudes_addon.notation.benesh.edit import phrases
from nudes_addon.notation.benesh.edit.editor import ScoreText
from nudes_addon.notation.benesh.edit.excerpts import Excerpt, copied, with_pasted, with_recalled
from nudes_addon.notation.benesh.edit.frame_lines import AT_REST
from nudes_addon.notation.benesh.edit.origin import Origin
from nudes_addon.notation.benesh.model import LIMBS, Place
from nudes_addon.notation.benesh.write.writer import lines_of
from nudes_addon.problems import NudesError

SCORES = benesh_scores()
ROUNDS = 6
each_score = pytest.mark.parametrize("name", SCORES)
# An edit may leave a step with no foot to stand on, and is then refused.
CANNOT_STEP = "bears no weight|must end bearing|where it lands|this turn ends|a curve sets"


def read(text, stave=0):
    return ScoreText.of(text, "a.ben", stave)


def again(text, edited):
    return read(edited, text.score.number)


def cases(name):
    """Yields an untidy score, one of its written frames after the first, and a source of chance."""
    for seed in range(ROUNDS):
        chance = random.Random(seed)
        text = read(untidied(SCORES[name], seed), chance.randrange(3))
        frames = text.score.frames
        number = chance.choice([n for n in range(1, len(frames)) if not frames[n].is_repeated])
        yield text, number, chance


def said(frame):
    """All that a frame says, without the numbers of its lines."""
    return (
        lines_of(frame.position),
        frame.move and frame.move._replace(line=0),
        frame.turn,
        frame.location and frame.location[:-1],
        frame.vias,
        sorted(note[:6] for note in frame.notes),
    )


def dance_of(text):
    return [(frame.beat, frame.tempo, frame.comments, said(frame)) for frame in text.score.frames]


def check_only_the_frame_changed(text, number, edited):
    went, came = changes(text.text, edited)
    openers = [line for line in went if keyword(line) in ("frame", "hold", "bar", "repeat")]
    assert [keyword(line) for line in openers] in ([], ["hold"])
    if went:
        first = text.text.split("\n").index(went[0], text.score.frames[number].line - 1)
        between = text.text.split("\n")[text.score.frames[number].line : first]
        assert not {"frame", "hold"} & set(map(keyword, between))
    assert not remarks_in(text.text) - remarks_in(edited)
    return went, came


@each_score
def test_a_placed_sign_changes_its_own_limb_in_its_own_frame(name):
    for text, number, chance in cases(name):
        limb = chance.choice(list(LIMBS))
        part = chance.choice(LIMBS[limb])
        place = Place(chance.choice((0, 1)), round(chance.uniform(-1, 1), 1), 1.4)
        edited = text.with_sign(number, part, place)
        went, came = check_only_the_frame_changed(text, number, edited)
        assert not Counter(line for line in went if keyword(line) == "position") - Counter(came)
        try:
            found = again(text, edited).position(number)
        except NudesError as error:
            assert "leg" in limb and re.search(CANNOT_STEP, error.message)
            continue
        signs, was = found.limbs[limb], text.position(number)
        assert (signs.end if part == LIMBS[limb][0] else signs.joint) == place
        assert (found.trunk, found.facing) == (was.trunk, was.facing)
        for other in set(LIMBS) - {limb}:
            assert found.limbs[other].joint == was.limbs[other].joint
            assert found.limbs[other].end == was.limbs[other].end


def test_a_dragged_sign_keeps_its_spacing_its_case_and_its_remark():
    line = "\tRHAND  Level   1,50 3 PALM down   * soft # really"
    text = read(score("", f"{line}; relbow level 1.0 3"))
    edited = text.with_sign(1, "rhand", Place(1, 1.7, 3))
    assert changes(text.text, edited) == ([line], [line.replace("Level   1,50", "Front   1,7")])
    assert read(edited).with_sign(1, "rhand", Place(1, 1.7, 3)) == edited


def test_a_sign_that_is_taken_away_leaves_its_remark():
    text = read(score("", "  rhand level 2 3  * soft"))
    assert text.with_sign(1, "rhand", None) == score("", "  * soft")


def test_a_hold_is_parted_only_about_the_beat_that_gains_a_sign():
    text = read("benesh 1\nframe\nHOLD 6  * wait\nhold 2\n")
    assert text.with_sign(3, "rhand", Place(0, 2, 3)) == (
        "benesh 1\nframe\nHOLD 2  * wait\nFRAME\n  rhand level 2 3\nHOLD 3\nhold 2\n"
    )
    assert text.with_frames(3) == text.text.replace("HOLD 6", "HOLD 7")
    assert text.without_frame(1) == text.text.replace("HOLD 6", "HOLD 5")


def without_counting(text):
    """The lines that adding or deleting a frame has no reason to touch, in their order."""
    counting = ("bar", "hold", "frame")
    return [line for line in text.split("\n") if line.strip() and keyword(line) not in counting]


@each_score
def test_adding_frames_and_deleting_them_gives_the_text_back(name):
    for text, number, chance in cases(name):
        frames = text.score.frames
        if frames[number + 1 :] and frames[number + 1].rhythm != "pulse":
            continue
        count = chance.choice((1, 1, 2))
        added = again(text, text.with_frames(number, count=count))
        assert without_counting(added.text) == without_counting(text.text)
        assert remarks_in(added.text) == remarks_in(text.text)
        assert added.score.frames[number + count].beat == frames[number].beat // 1 + count
        openers = Counter(map(keyword, added.text.split("\n")))["frame"]
        assert openers - Counter(map(keyword, text.text.split("\n")))["frame"] in (0, count)
        for _ in range(count):
            added = again(text, added.without_frame(number + 1))
        assert added.text == text.text


@each_score
def test_deleting_a_frame_takes_only_its_own_lines(name):
    for text, number, _ in cases(name):
        lines = text.text.split("\n")
        own = []
        for line in lines[text.score.frames[number].line :]:
            if keyword(line) in ("frame", "hold", "bar", "repeat", "dancer"):
                break
            own += [line] * bool(keyword(line))
        try:
            edited = again(text, text.without_frame(number))
        except NudesError as error:
            assert "subbeats" in error.message or any(f.move for f in text.score.frames)
            continue
        gone = Counter(without_counting(text.text)) - Counter(without_counting(edited.text))
        assert {keyword(line) for line in gone - Counter(own)} <= {"legato", "repeat"}
        assert len(edited.written) == len(text.written) - 1


def test_a_heading_stays_with_its_phrase_while_the_bar_line_moves():
    start = "benesh 1\nbeats 2\nframe\nbar 1\nframe\nframe\n"
    text = read(f"{start}\n* Adage\nBar 2 * coda\nframe\n  head\n")
    assert text.with_frames(1) == f"{start}Bar 2 * coda\nframe\n\n* Adage\nframe\n  head\n"


def test_a_deleted_frame_passes_on_its_tempo_and_its_legato():
    text = read(score("", "legato; tempo 60", "", "", "legato end"))
    frames = read(text.without_frame(1)).score.frames
    assert [(frame.tempo, frame.legato) for frame in frames] == [
        (120, 0),
        (60, 0),
        (60, 1),
        (60, 1),
    ]


def other_side(name):
    return {"l": "r", "r": "l"}.get(name[0], name[0]) + name[1:]


ROLES = ("lhand", "rhand", "lfoot", "rfoot", "lleg", "rleg", "pelvis", "head")


def test_mirrored_frames_dance_as_the_mirror_image(script):
    text = read(untidied(STUDY, 1))
    edited = text.with_mirrored(0, len(text.score.frames))
    first, second = (api.read_motion(script(each, "a.ben")) for each in (text.text, edited))
    for role in ROLES:
        image = centres(first, role) * (-1, 1, 1)
        assert np.abs(centres(second, other_side(role)) - image).max() < 5, role
    assert [(cue.part, cue.word, cue.other) for cue in second.cues if cue.kind != "blink"] == [
        ("rhand", "fist", ""),
        ("head", "right", ""),
        ("head", "Left * right", ""),
        ("head", "joy", ""),
        ("head", "", "lhand"),
    ]
    assert read(edited).with_mirrored(0, len(text.score.frames)) == text.text


@pytest.mark.usefixtures("unaccompanied")
def test_one_mirrored_frame_takes_what_it_carries_over_to_the_other_side(script):
    text = read(score("", "position attitude; lfingers fist", "head turn 20"))
    edited = text.with_mirrored(2)
    first, second = (api.read_motion(script(each, "a.ben")) for each in (text.text, edited))
    for role in ROLES:
        image = (centres(first, role) - centres(first, "pelvis"))[-1] * (-1, 1, 1)
        found = (centres(second, other_side(role)) - centres(second, "pelvis"))[-1]
        assert found == pytest.approx(image, abs=5)
    assert {(cue.part, cue.word) for cue in second.cues[1:]} == {
        ("lhand", "relaxed"),
        ("rhand", "fist"),
    }


@each_score
def test_mirroring_a_frame_twice_gives_the_dance_back(name):
    done = 0
    for text, number, _ in cases(name):
        try:
            once = text.with_mirrored(number)
        except NudesError as error:
            assert "could not be danced" in error.message
            continue
        check_only_the_frame_changed(text, number, once)
        twice = again(text, again(text, once).with_mirrored(number))
        for found, frame in zip(twice.score.frames, text.score.frames, strict=True):
            assert said(found)[:-1] == said(frame)[:-1]
        for found, state in zip(twice.states, text.states, strict=True):
            assert AT_REST | found.lasting == AT_REST | state.lasting
        done += 1
    assert done >= ROUNDS // 3


def test_the_frame_after_a_repeat_is_mirrored_alone_or_with_it():
    text = read("benesh 1\nframe\nrepeat\nframe\nrhand level 2 3\nrepeat end\nframe\n")
    for edited in (text.with_mirrored(3), text.with_mirrored(1, 3)):
        assert read(edited).position(3).limbs["larm"].end == (0, -2, 3)
    assert text.with_mirrored(1, 3) == text.text.replace("rhand level 2", "lhand level -2")


def test_a_step_that_goes_by_an_earlier_travel_is_mirrored_too():
    text = read(score("travel right", "step right"))
    assert text.with_mirrored(1) == score("travel right", "step left left")


def test_a_step_that_cannot_change_sides_alone_is_refused_at_its_frame():
    text = read(score("", "position tendu-front", "step right"))
    with pytest.raises(NudesError, match="right foot bears no weight") as caught:
        text.with_mirrored(2)
    assert caught.value.line == text.score.frames[2].line
    assert read(text.with_mirrored(1, 2)).score.frames[2].move.side == "l"


TARGET = score(
    "position second; position arms-third; head tilt 9; rfingers point",
    "  lhand level -2 3  * mine; lhand via front 0 2; comment Mine; blink",
    header="dancer Solo",
)


@each_score
def test_a_pasted_frame_says_all_that_the_copied_one_did(name):
    for text, _, chance in cases(name):
        number = chance.randrange(1, len(text.score.frames))
        frame = text.score.frames[number]
        edited = with_pasted(read(TARGET), 1, copied(text, number))
        found = read(edited).score.frames[1]
        if frame.turn or frame.veer:  # the facing is then where this turn or curve leads
            assert said(found)[0][:-1] == said(frame)[0][:-1]
        else:
            assert said(found)[0] == said(frame)[0]
        assert said(found)[1:-1] == said(frame)[1:-1]
        assert set(said(frame)[-1]) <= set(said(found)[-1])
        assert AT_REST | read(edited).states[2].lasting == AT_REST | text.states[number + 1].lasting
        assert ("blink" in edited) == any(note.kind == "blink" for note in frame.notes)
        assert found.comments == ["Mine", *frame.comments] and "* mine" in edited
        assert with_pasted(read(edited), 1, copied(text, number)) == edited


def test_a_copy_carries_remarks_and_the_signs_of_a_position_of_its_own(script):
    script(score("rhand front 0.3 4"), "positions/salute.ben")
    source = str(script(score("", "position salute  * smartly; step right  # long"), "a.ben"))
    text = ScoreText.of(score("", "position salute  * smartly; step right  # long"), source)
    edited = with_pasted(read(score("", "")), 1, copied(text, 1))
    assert edited == score("", "* smartly; step right  # long; rhand front 0.3 4") + "\n"


def test_what_an_older_blend_file_holds_as_copied_is_pasted():
    edited = with_pasted(read(score("", "")), 1, "rhand level 2 3\nhead\nfacing 8")
    assert read(edited).position(1) == read(score("rhand level 2 3; facing 8")).position(0)


@each_score
def test_a_recalled_phrase_says_all_that_the_stored_one_did(name):
    for text, number, chance in cases(name):
        frames = text.score.frames[number:][: chance.randint(2, 9)]
        stored = Excerpt.of(text, number, len(frames)).text("Phrase")
        target = read(score("position second; position arms-third", "", header="dancer Solo"))
        edited = with_recalled(target, 1, Excerpt.read(stored, Origin("Phrase.ben")))
        found = read(edited).score.frames[-len(frames) :]
        assert edited.startswith(target.text.rstrip())
        for place, (new, old) in enumerate(zip(found, frames, strict=True)):
            assert said(new)[0][:-1] == said(old)[0][:-1]
            assert said(new)[1:-1] == said(old)[1:-1]
            assert set(said(old)[-1]) <= set(said(new)[-1])
            assert (new.rhythm, new.comments) == (old.rhythm, old.comments)
            assert bool(new.legato) == bool(old.legato and place)


@pytest.mark.parametrize("mirror", [False, True])
def test_a_recalled_phrase_dances_as_it_did(script, mirror):
    study = STUDY.replace("tempo 96", "").replace("tempo 80", "").replace("location -1 0", "")
    text = read(untidied(study, 2))
    excerpt = Excerpt.read(Excerpt.of(text, 1, 99).text("Study"), Origin("Study.ben"))
    start = read(score(f"position fifth{' mirror' * mirror}; position bras-bas"))
    edited = with_recalled(start, 0, excerpt.mirrored() if mirror else excerpt)
    first, second = (api.read_motion(script(each, "a.ben")) for each in (text.text, edited))
    for role in ROLES:
        wanted = centres(first, role) * (-1 if mirror else 1, 1, 1)
        assert np.abs(centres(second, other_side(role) if mirror else role) - wanted).max() < 5
    assert len(second.cues) == len(first.cues)
    typed = [line for line in text.text.split("\n")[text.score.frames[1].line :] if keyword(line)]
    assert not remarks_in("\n".join(e for e in typed if keyword(e) != "bar")) - remarks_in(edited)


def test_a_phrase_leaves_the_steps_after_it_going_their_own_way():
    phrase = Excerpt.of(read(score("", "travel back; step right", "step left")), 1, 2)
    text = read(score("travel left", "step left", "step right"))
    frames = read(with_recalled(text, 1, phrase)).score.frames
    assert [frame.move.direction for frame in frames[1:]] == [6, 4, 4, 6]


def test_recalling_named_positions_does_not_pile_up_lines():
    text = read(score("", "  position fifth  * feet; head turn 9"))
    names = ["arms-first", "demi-plie", "arms-fifth", "releve", "bras-bas", "demi-plie"] * 3
    for name in names:
        text = read(text.with_named_position(1, name, mirror=False))
    assert [line.strip() for line in text.text.split("\n")[5:-1]] == [
        "position fifth  * feet",
        "head turn 9",
        "position bras-bas",
        "position demi-plie",
    ]


@each_score
def test_a_repeat_a_legato_a_tempo_and_a_dancer_leave_the_other_lines(name):
    for text, number, _ in list(cases(name))[:4]:
        faster = text.with_tempo(2 * text.score.frames[0].tempo) if not text.score.number else ""
        went = Counter(text.text.split("\n")) - Counter((faster or text.text).split("\n"))
        assert {*map(keyword, went)} <= {"tempo"}
        joined = phrases.with_dancer(text, "Anna", "woman", (1, 2))
        assert not Counter(text.text.split("\n")) - Counter(joined.split("\n"))
        assert dance_of(again(text, joined))[1:] == dance_of(text)[1:]
        assert (
            len({stave.dancer for stave in read(joined).score.staves})
            == len(read(text.text).score.staves) + 1
        )
        frames = text.score.frames[number : number + 2]
        if len(frames) < 2 or any(f.is_repeated or f.legato or f.move or f.turn for f in frames):
            continue
        smooth = again(text, phrases.with_legato(text, number, number + 1))
        plain = phrases.with_legato(smooth, number, number)
        assert smooth.score.frames[number + 1].legato
        assert without_counting(plain) == without_counting(text.text)


def test_a_repeat_is_put_inside_one_that_ends_with_it_and_never_across_one():
    text = read("benesh 1\nframe\nrepeat\nhold 2\nrepeat end 3 * thrice\nframe\n")
    inner = phrases.with_repeat(text, 2, 2, 2, mirror=False)
    assert len(read(inner).score.frames) == 1 + 3 * 3 + 1
    assert phrases.without_repeat(read(inner), 2) == text.text
    with pytest.raises(NudesError, match="partly in another repeat"):
        phrases.with_repeat(text, 2, 7, 2, mirror=False)


def test_a_new_step_or_turn_keeps_the_stance_and_the_facing_line():
    text = read(score("", "Step Right  demi * up; turn right 1/4; facing 8 * to the wing"))
    assert "Step Left back  demi * up" in text.with_line(1, "move", "step left back")
    assert "facing 6 * to the wing" in text.with_line(1, "turn", "turn left 0.25")
