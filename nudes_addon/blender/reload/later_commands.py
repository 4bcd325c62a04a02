"""Later commands: those that are given after generated motion, and that have to show over it.

They are kept in a text of their own, and keyed as a Combine layer (see `nla_stack`). Such a layer
is worked out against what Blender plays beneath it, so it is keyed again whenever the source is.
An import's collision fix does not count as beneath, because it is made again over the commands.
"""

from collections.abc import Callable
from dataclasses import dataclass, replace

import bpy
import numpy as np

from ...body.figure import Figure
from ...geometry.arrays import Floats
from ...motion.motion import Motion
from ...motion.overlay import overlaid
from ...motion.tracks import Track
from ...notation.nudes.dancer_names import Renaming, with_one_word_titles
from ...notation.nudes.edit.edits import NO_VIEW, Edits, perform_edits
from ...notation.nudes.edit.passages import Subject, definitions, passages
from ...notation.sources.edited_motion import Layers
from ...problems import HandEditedError, Notice, NudesError, listed
from .. import compat, stored
from ..animation import nla_stack
from ..animation.combine_keys import (
    change_curves,
    keyed_tracks,
    keyed_values,
    sampled_frames,
    track_changes,
)
from ..animation.fcurves import Curve
from ..animation.written_keys import Rewrite
from ..hands.finger_changes import FingerMove, finger_changes
from ..rig.finger_bones import fingered_hands
from ..rig.rig import Rig
from ..sources.source import Source, fill, new_text
from .company import member_rig
from .fix_layers import fix_layers, ignored_layers
from .rig_changes import allow_for, check_allowing

_TEXT_KEY = "nudes_commands"  # On the action that shows the commands, this points to their text.

Keying = Callable[[], list[Notice]]  # It keys what has been worked out, and returns the warnings.


def appended(text: str, lines: str) -> str:
    """Return the text with the lines added, beginning on a line of their own."""
    if text and not text.endswith("\n"):
        text += "\n"
    return text + lines


def has_commands(action: bpy.types.Action) -> bool:
    return action.get(_TEXT_KEY) is not None


def commands_in(action: bpy.types.Action) -> str:
    return _text_of(action).as_string()


def add_unperformed(rig: Rig, lines: str) -> None:
    """Add a layer of commands with no keyframes yet, which `redo_commands` will key."""
    action = _new_action(rig, f"{rig.object.name} later commands")
    fill(_text_of(action), lines)
    nla_stack.add_layer(rig.object, action, is_change=True)


@dataclass(frozen=True, eq=False)
class Cast:
    """The figures of one source, whose parts a command may name. Each goes by its index.

    A command may also use the variables and the subroutines in the source's `edits`.
    """

    members: list[Source]
    layers: Layers
    edits: str

    @property
    def figure(self) -> Figure:
        """All the figures as one, each with the single word by which a line names it."""
        return with_one_word_titles(Figure.together([rest.figure for rest in self.layers.rests]))

    def rig(self, number: int) -> Rig:
        return member_rig(self.members[number])

    def origin(self, number: int) -> Floats:
        """Return where that figure's object stands, in the source's space."""
        return np.array(self.members[number].role.origin)

    def root(self, number: int) -> int:
        """Return the index of that figure's root among the parts of all the figures."""
        first_part: int = self.layers.of_figure(number).start
        return first_part + self.layers.rests[number].root

    def tracks(self, number: int, frames: Floats, hidden: list[nla_stack.Layer]) -> list[Track]:
        """Return the tracks of all the figures' parts, as Blender plays them in these frames.

        Figure `number` plays without its `hidden` layers, and the others without the user's own.
        """
        tracks: list[Track] = []
        for place, member in enumerate(self.members):
            armature = member.armature
            if place == number:
                left_out = [*hidden, *fix_layers(armature)]
            else:
                left_out = ignored_layers(armature)
            above = nla_stack.layers_above(armature, member.action)
            if place != number and all(layer in left_out for layer in above):
                tracks += self.layers.tracks[self.layers.of_figure(place)]
            else:
                values = keyed_values(armature, frames, left_out)
                tracks += keyed_tracks(self.rig(place), frames, values, self.origin(place))
        return tracks


def prepare_commands(cast: Cast, number: int, lines: str, overwrite: bool) -> Keying:
    """Work out new lines for one figure. Any error comes now, before its keys have changed.

    They join the uppermost layer if that holds commands too, and otherwise begin a new one.
    """
    rig = cast.rig(number)
    nla_stack.check_can_add_layer(rig.object)
    hidden = ignored_layers(rig.object)
    beneath = [layer for layer in nla_stack.layers_of(rig.object) if layer not in hidden]
    joined = None
    name = f"{rig.object.name} later commands"
    earlier = ""
    if beneath and has_commands(beneath[-1].action):
        joined = beneath[-1].action
        hidden = [beneath[-1], *hidden]
        name = _text_of(joined).name
        earlier = commands_in(joined)

    text = appended(earlier, lines)
    curves, notices = _perform(cast, number, text, name, hidden, overwrite)
    rewrite = Rewrite.of(joined, curves)
    if rewrite.edits_lost_to_paint and not overwrite:
        names = listed(rewrite.edits_lost_to_paint, "and")
        raise HandEditedError(f"this would replace the keys that were edited by hand on {names}")

    def key() -> list[Notice]:
        action = joined or _new_action(rig, name)
        fill(_unshared_text(action), text)
        rewrite.carry_out(rig.object, action)
        if joined:
            nla_stack.fit_strips(rig.object, action)
        else:
            nla_stack.add_layer(rig.object, action, is_change=True)
        earlier_lines = len(earlier.splitlines())
        return [notice for notice in notices if (notice.line or 0) > earlier_lines]

    return key


def redo_commands(
    members: list[Source], layers: Layers, overwrite: bool, renamed: Renaming | None = None
) -> list[Notice]:
    """Work out all the members' later commands again, from the bottom up, over a new source.

    A text that fails, and keys that were edited by hand, go on playing as they were.
    """
    cast = Cast(members, layers, layers.edits_text)
    notices: list[Notice] = []
    for number, member in enumerate(members):
        stack = nla_stack.layers_of(member.armature)
        for height, layer in enumerate(stack):
            action = layer.action
            if not has_commands(action):
                continue
            if renamed:
                notices += _rename_dancers(action, renamed)
            notices += _redo_layer(cast, number, action, stack[height:], overwrite)
    return notices


def _rename_dancers(action: bpy.types.Action, renamed: Renaming) -> list[Notice]:
    text = _unshared_text(action)
    lines, left_out = renamed(text.as_string())
    fill(text, lines)
    return [replace(notice, source=text.name) for notice in left_out]


def _redo_layer(
    cast: Cast,
    number: int,
    action: bpy.types.Action,
    hidden: list[nla_stack.Layer],
    overwrite: bool,
) -> list[Notice]:
    """Key an action's commands again. The `hidden` layers are its own and all those above it."""
    text = _text_of(action)
    try:
        curves, notices = _perform(cast, number, text.as_string(), text.name, hidden, overwrite)
    except NudesError as error:
        return [Notice(f"not performed again: {error.message}", error.source, error.line)]
    rewrite = Rewrite.of(action, curves)
    if rewrite.edits_lost_to_paint and not overwrite:
        names = listed(rewrite.edits_lost_to_paint, "and")
        notices.append(Notice(f"the keys that were edited by hand on {names} are kept", text.name))
        rewrite = rewrite.sparing_edits()
    armature = cast.members[number].armature
    rewrite.carry_out(armature, action)
    nla_stack.fit_strips(armature, action)
    return notices


def _perform(
    cast: Cast, number: int, text: str, name: str, hidden: list[nla_stack.Layer], overwrite: bool
) -> tuple[list[Curve], list[Notice]]:
    """Return the curves of what a text changes in one figure, and the text's warnings.

    The figure plays all its layers but the `hidden` ones. `name` is the text's, for messages.
    """
    rig = cast.rig(number)
    figure = cast.figure
    tree = figure.tree(*map(cast.root, range(len(cast.layers.rests))))
    defined = definitions(cast.edits, cast.layers.recipe.edits_path, figure)
    commanded_spans = [
        passage.frames
        for passage in passages(text, name, figure, defined)
        if Subject.BODY in passage.subjects
    ]
    # Beyond its keys the figure is still, so there is nothing more to read.
    first_key, last_key = _keyed_range(rig, hidden)
    commanded_frames = np.clip(commanded_spans or [(0, 0)], first_key, last_key)
    first = np.floor(commanded_frames.min())
    last = np.ceil(commanded_frames.max())

    before = cast.tracks(number, sampled_frames(first, last + 1), hidden)
    edits = perform_edits(f"{text}\n{defined}", name, figure, tree, before, NO_VIEW)
    after = overlaid(tree, before, edits.history)
    root = cast.root(number)
    if after[root] is not before[root]:
        # A bent joint stays as much more bent, but a turned body changes all its later travel.
        before = cast.tracks(number, sampled_frames(first, last_key + 1), hidden)
        after = overlaid(tree, before, edits.history)

    own_parts = cast.layers.of_figure(number)
    old, new = before[own_parts], after[own_parts]
    changed = {part: track for part, track in enumerate(new) if track is not old[part]}
    check_allowing(rig, changed, overwrite)
    allow_for(rig, changed)
    curves = _finger_curves(rig, edits, hidden)
    for part, change in track_changes(rig, old, new, cast.origin(number)):
        curves += change_curves(new[part].frames, change)
    return curves, list(edits.notices)


def _keyed_range(rig: Rig, hidden: list[nla_stack.Layer]) -> tuple[float, float]:
    """Return the first and the last frame of the rig's layers, leaving out the `hidden` ones."""
    shown = [layer for layer in nla_stack.layers_of(rig.object) if layer not in hidden]
    spans = np.array([nla_stack.span_of(layer) for layer in shown] or [(1, 1)])
    return spans.min(), spans.max()


def _finger_curves(rig: Rig, edits: Edits, hidden: list[nla_stack.Layer]) -> list[Curve]:
    """Return the curves for the hand shapes that the commands ask for."""
    curves = []
    for hand in fingered_hands(rig):
        name = rig.rest.figure.parts[hand.part]
        cues = [cue for cue in edits.cues if cue.kind == "shape" and cue.part == name]
        if cues:
            moves = [FingerMove.of(cue) for cue in cues]
            curves += finger_changes(rig, hand, moves, hidden=hidden)
    return curves


def _new_action(rig: Rig, name: str) -> bpy.types.Action:
    action = compat.new_action(rig.object, name)
    action[_TEXT_KEY] = new_text(name, "")
    stored.save(action, stored.motion_notes(Motion.of_rest(rig.rest), set()))
    return action


def _text_of(action: bpy.types.Action) -> bpy.types.Text:
    text: bpy.types.Text = action[_TEXT_KEY]
    return text


def _unshared_text(action: bpy.types.Action) -> bpy.types.Text:
    """Return the action's text, which is copied first if a duplicate of the figure has it too."""
    text = _text_of(action)
    if any(other != action and other.get(_TEXT_KEY) == text for other in bpy.data.actions):
        action[_TEXT_KEY] = text.copy()
    return _text_of(action)
