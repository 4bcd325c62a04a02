"""From an empty stave to printed pages, by the sidebar's operators alone."""

import re

import bpy
import numpy as np
import pytest
from pypdf import PdfReader

import nudes_addon
from nudes_addon import api
from nudes_addon.cli import main

nudes = bpy.ops.nudes
BARS, BEATS = 16, 4
PHRASE = ("demi-plie", "first", "arms-second", "releve", "first", "arms-fifth", "bras-bas", "first")


@pytest.fixture
def sidebar(monkeypatch, tmp_path):
    monkeypatch.setattr(bpy.utils, "user_resource", lambda *_, path: tmp_path / "profile")
    bpy.ops.wm.read_homefile(use_empty=True)
    nudes_addon.register()
    yield
    nudes_addon.unregister()


def recall(name, beat):
    bpy.context.scene.frame_set(1 + 12 * beat)  # at tempo 120 and 24 frames a second
    nudes.recall_pose(name=name)


def write_two_staves():
    nudes.new_score()
    nudes.add_frame(number=BEATS, count=(BARS - 1) * BEATS)
    for beat, name in enumerate(PHRASE, start=1):
        recall(name, 2 * beat)
    nudes.add_dancer(dancer="Jörg", figure="MAN", location=(2, 0))
    for number, foot in enumerate(("RIGHT", "LEFT"), start=33):
        nudes.set_move(number=number, kind="STEP", foot=foot, direction="FORWARD")
    recall("first", 35)
    nudes.set_turn(number=40, eighths=8)
    recall("arms-second", 64)


@pytest.mark.timeout(400)
def test_a_notator_writes_checks_corrects_and_prints(sidebar, tmp_path, capsys):
    write_two_staves()
    assert bpy.context.scene.frame_end == 1 + 12 * BARS * BEATS
    score, pages = tmp_path / "pas de deux.ben", tmp_path / "pas de deux.pdf"

    def check():
        nudes.save_source(filepath=str(score))
        capsys.readouterr()
        assert main(["check", str(score)]) == 0
        return capsys.readouterr().err

    nudes.place_sign(number=50, sign="RHAND", x=7, y=3)  # much further than an arm is long
    told = re.fullmatch(r".*\.ben:(\d+): warning: bar 13, beat 2: the right hand (.*)\n", check())
    assert "cannot reach" in told[2]
    assert "rhand level 7 3" in score.read_text("utf-8").splitlines()[int(told[1]) - 1]
    nudes.place_sign(number=50, sign="RHAND", x=2, y=3)
    assert not check()

    motion = api.read_motion(score)
    assert motion.seconds[-1] == pytest.approx(BARS * BEATS / 2, abs=0.1)
    ways = [motion.centres[[0, -1], motion.parts.index(part)] for part in ("pelvis", "pelvis.2")]
    stayed, stepped = (np.linalg.norm(end - start) for start, end in ways)
    assert stayed < 100 and stepped > 500

    assert nudes.print_score(filepath=str(pages)) == {"FINISHED"}
    words = " ".join(page.extract_text() for page in PdfReader(pages).pages)
    assert "New score" in words and "Jörg" in words and str(BARS) in words.split()
