"""The score editor treats a Benesh stave and a Laban staff alike, from the press to the release."""

from typing import NamedTuple

import bpy
import pytest
from helpers.blender.evaluated import bone_point, go_to, text_named

from nudes_addon import api
from nudes_addon.ui.editors.drag import Drag
from nudes_addon.ui.editors.interface import Box
from nudes_addon.ui.editors.notations import view_of_score

pytestmark = pytest.mark.usefixtures("add_on")
ROOM = Box(60, 60, 1000, 800)
FRAME = 25  # two beats in, at tempo 120 and 24 frames a second


class Case(NamedTuple):
    """A right arm that is out to the side at FRAME, and a drag that leaves it low there."""

    suffix: str
    text: str
    held_at: tuple[float, float]
    dropped_at: tuple[float, float]
    blank_at: tuple[float, float]  # at FRAME
    sign: str
    moved_sign: str


# A point is a frame's spaces on the stave, and an offset from the centre and a beat on the staff.
CASES = [
    Case(
        ".ben",
        "benesh 1\ntempo 120\nframe\nframe\nframe\n  rhand level 2 3\nframe\n",
        *((2, 3), (0.7, 1.6), (-2, 6)),
        *("rhand level 2 3", "rhand level 0.7 1.6"),
    ),
    Case(
        ".laban",
        "laban 1\ntempo 120\nbar 1\n1 left arm left low\n2 right arm right middle\n",
        *((56, 1.4), (56, 3.4), (75, 2)),
        *("2 right arm right middle", "4 right arm right middle"),
    ),
]


class Editor:
    def __init__(self, case, path):
        self.case = case
        self.figure = api.import_file(path, skin="STICK").armatures[0]
        self.view = view_of_score(self.figure, ROOM, 1, 1)

    def pixel(self, point):
        x, y = point
        if self.case.suffix == ".ben":
            return self.view.to_pixel((self.view.strip.middle(2) + x, y))
        return self.view.to_pixel((self.view.staffs.layout.centres[0] + x, self.view.height_of(y)))

    def press(self, point, removes=False):
        return Drag.press(bpy.context, self.view, self.pixel(point), removes)

    def drag(self):
        drag = self.press(self.case.held_at)
        drag.move_to(self.pixel(self.case.dropped_at))
        drag.preview(bpy.context)
        return drag

    def text(self):
        return text_named(self.case.suffix).as_string()

    def hand_height(self):
        go_to(FRAME)
        return bone_point(self.figure, "hand.R")[1]


@pytest.fixture(params=CASES, ids=lambda case: case.suffix)
def editor(request, script):
    return Editor(request.param, script(request.param.text, f"a{request.param.suffix}"))


def test_the_dancer_follows_a_drag_and_its_release_changes_only_that_sign(editor):
    case, level = editor.case, editor.hand_height()
    drag = editor.drag()
    previewed = editor.hand_height()
    assert previewed < level - 300
    assert drag.outline().contains(editor.view.from_pixel(editor.pixel(case.dropped_at)))
    drag.release(bpy.context)
    assert editor.text() == case.text.replace(case.sign, case.moved_sign)
    assert editor.hand_height() == pytest.approx(previewed, abs=1)


def test_a_cancelled_drag_leaves_the_text_and_the_dance(editor):
    level = editor.hand_height()
    editor.drag().cancel(bpy.context)
    assert editor.text() == editor.case.text
    assert editor.hand_height() == pytest.approx(level, abs=1)


def test_a_drag_does_not_lose_what_was_typed_since_the_last_reload(editor):
    typed = editor.case.text + "* a remark\n"
    text_named(editor.case.suffix).from_string(typed)
    drag = editor.drag()
    assert editor.text() == typed
    drag.release(bpy.context)
    assert editor.text() == typed.replace(editor.case.sign, editor.case.moved_sign)


def test_a_click_that_slips_a_little_changes_nothing(editor):
    drag = editor.press(editor.case.held_at)
    x, y = editor.pixel(editor.case.held_at)
    drag.move_to((x + 2, y + 2))
    drag.release(bpy.context)
    assert editor.text() == editor.case.text


def test_a_ctrl_click_takes_the_sign_away(editor):
    editor.press(editor.case.held_at, removes=True).release(bpy.context)
    assert editor.case.sign not in editor.text()


def test_a_click_on_blank_paper_moves_the_playhead(editor):
    assert editor.press(editor.case.blank_at) is None
    assert bpy.context.scene.frame_current == FRAME
