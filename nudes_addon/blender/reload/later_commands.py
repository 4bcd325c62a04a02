"""Commands that are given after generated motion, and that have to show over it.

They are kept in a text of their own, and keyed as a change (see `stack`). That is always worked out
against what Blender plays beneath it, so it is done again whenever the source is.
"""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any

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
from .rig_changes import allow_for, check_allowing

_TEXT_KEY = "nudes_commands"  # on the action that shows them

Keying = Callable[[], list[Notice]]  # keys what has been worked out, and gives its warnings


def appended(text: str, lines: str) -> str:
    return text + "\n" * bool(text and not text.endswith("\n")) + lines


def has_commands(action: Any) -> bool:
    return action.get(_TEXT_KEY) is not None


def commands_in(action: Any) -> str:
    return str(action[_TEXT_KEY].as_string())


def add_unperformed(rig: Rig, lines: str) -> None:
    """A new layer of commands, which `redo_commands` will key."""
    action = _new_action(rig, f"{rig.object.name} later commands")
    fill(action[_TEXT_KEY], lines)
    nla_stack.add_layer(rig.object, action, is_change=True)


@dataclass(frozen=True, eq=False)
class Cast:
    """The figures of one source, whose parts a command may name, with the layers of that source."""

    members: list[Source]
    layers: Layers
    edits: str  # whose variables and subroutines a command may use

    @property
    def figure(self) -> Figure:
        """All of them as one, each with the single word by which a line names it."""
        return with_one_word_titles(Figure.together([rest.figure for rest in self.layers.rests]))

    def rig(self, number: int) -> Rig:
        rig = Rig.of(self.members[number].armature)
        assert rig
        return rig

    def origin(self, number: int) -> Floats:
        return np.array(self.members[number].role.origin)

    def tracks(self, number: int, frames: Floats, hidden: list[nla_stack.Layer]) -> list[Track]:
        """Everyone's, as they play in these frames. The `hidden` layers are that one figure's."""
        found: list[Track] = []
        for place, member in enumerate(self.members):
            own = hidden if place == number else nla_stack.own_layers(member.armature)
            if place == number or nla_stack.layers_above(member.armature, member.action) != own:
                values = keyed_values(member.armature, frames, own)
                found += keyed_tracks(self.rig(place), frames, values, self.origin(place))
            else:
                found += self.layers.tracks[self.layers.of_figure(place)]
        return found


def prepare_commands(cast: Cast, number: int, lines: str, overwrite: bool) -> Keying:
    """Works out new lines for one figure. Any error comes now, before its keys have changed.

    They join the uppermost layer if that holds commands too, and otherwise begin a new one.
    """
    rig = cast.rig(number)
    nla_stack.check_free(rig.object)
    hidden = nla_stack.own_layers(rig.object)
    beneath = [layer for layer in nla_stack.layers_of(rig.object) if layer not in hidden]
    action = beneath[-1].action if beneath and has_commands(beneath[-1].action) else None
    name, earlier = f"{rig.object.name} later commands", ""
    if action:
        hidden = [beneath[-1], *hidden]
        name, earlier = action[_TEXT_KEY].name, action[_TEXT_KEY].as_string()
    text = appended(earlier, lines)
    curves, notices = _perform(cast, number, text, name, hidden, overwrite)
    rewrite = Rewrite.of(action, curves)
    if rewrite.in_the_way and not overwrite:
        names = listed(rewrite.in_the_way, "and")
        raise HandEditedError(f"this would replace the keys that were edited by hand on {names}")

    def key() -> list[Notice]:
        keyed = action or _new_action(rig, name)
        fill(_own_text(keyed), text)
        rewrite.carry_out(rig.object, keyed)
        if action:
            nla_stack.fit_strips(rig.object, action)
        else:
            nla_stack.add_layer(rig.object, keyed, is_change=True)
        return [each for each in notices if (each.line or 0) > len(earlier.splitlines())]

    return key


def redo_commands(
    members: list[Source], layers: Layers, overwrite: bool, renamed: Renaming | None = None
) -> list[Notice]:
    """Works out all their later commands again, from the bottom up, now that the source is new.

    A text that fails, and keys that were edited by hand, go on playing as they were.
    """
    cast, notices = Cast(members, layers, layers.edits_text), []
    for number, member in enumerate(members):
        stacked = nla_stack.layers_of(member.armature)
        for height, layer in enumerate(stacked):
            if not has_commands(layer.action):
                continue
            if renamed:
                text = _own_text(layer.action)
                lines, left_out = renamed(text.as_string())
                fill(text, lines)
                notices += [replace(each, source=text.name) for each in left_out]
            notices += _redo(cast, number, stacked[height:], overwrite)
    return notices


def _redo(cast: Cast, number: int, hidden: list[nla_stack.Layer], overwrite: bool) -> list[Notice]:
    """The commands of the lowest of the `hidden` layers."""
    action = hidden[0].action
    text = action[_TEXT_KEY]
    try:
        curves, notices = _perform(cast, number, text.as_string(), text.name, hidden, overwrite)
    except NudesError as error:
        return [Notice(f"not performed again: {error.message}", error.source, error.line)]
    rewrite = Rewrite.of(action, curves)
    if rewrite.in_the_way and not overwrite:
        names = listed(rewrite.in_the_way, "and")
        notices.append(Notice(f"the keys that were edited by hand on {names} are kept", text.name))
        rewrite = rewrite.sparing_edits()
    armature = cast.members[number].armature
    rewrite.carry_out(armature, action)
    nla_stack.fit_strips(armature, action)
    return notices


def _perform(
    cast: Cast, number: int, text: str, name: str, hidden: list[nla_stack.Layer], overwrite: bool
) -> tuple[list[Curve], list[Notice]]:
    """What the text changes in one figure, which plays all its layers but the `hidden` ones."""
    rig, layers, figure = cast.rig(number), cast.layers, cast.figure
    defined = definitions(cast.edits, layers.recipe.edits_path, figure)
    own = layers.of_figure(number)
    tree = figure.tree(*(layers.of_figure(n).start + r.root for n, r in enumerate(layers.rests)))
    shown = [layer for layer in nla_stack.layers_of(rig.object) if layer not in hidden]
    spans = np.array([nla_stack.span_of(layer) for layer in shown] or [(1, 1)])
    found = [
        each for each in passages(text, name, figure, defined) if Subject.BODY in each.subjects
    ]
    # Beyond its keys the figure is still, so there is nothing more to read.
    acted = np.clip([each.frames for each in found] or [(0, 0)], spans.min(), spans.max())
    first = np.floor(acted.min())

    before = cast.tracks(number, sampled_frames(first, np.ceil(acted.max()) + 1), hidden)
    edits = perform_edits(f"{text}\n{defined}", name, figure, tree, before, NO_VIEW)
    after = overlaid(tree, before, edits.history)
    root = own.start + rig.rest.root
    if after[root] is not before[root]:
        # A bent joint stays as much more bent, but a turned body changes all its later travel.
        before = cast.tracks(number, sampled_frames(first, spans.max() + 1), hidden)
        after = overlaid(tree, before, edits.history)

    old, new = before[own], after[own]
    changed = {part: track for part, track in enumerate(new) if track is not old[part]}
    check_allowing(rig, changed, overwrite)
    allow_for(rig, changed)
    curves = _finger_curves(rig, edits, hidden)
    for part, change in track_changes(rig, old, new, cast.origin(number)):
        curves += change_curves(new[part].frames, change)
    return curves, list(edits.notices)


def _finger_curves(rig: Rig, edits: Edits, hidden: list[nla_stack.Layer]) -> list[Curve]:
    curves = []
    for hand in fingered_hands(rig):
        name = rig.rest.figure.parts[hand.part]
        cues = [cue for cue in edits.cues if cue.kind == "shape" and cue.part == name]
        if cues:
            curves += finger_changes(rig, hand, list(map(FingerMove.of, cues)), hidden=hidden)
    return curves


def _new_action(rig: Rig, name: str) -> Any:
    action = compat.new_action(rig.object, name)
    action[_TEXT_KEY] = new_text(name, "")
    stored.save(action, stored.motion_notes(Motion.of_rest(rig.rest), set()))
    return action


def _own_text(action: Any) -> Any:
    """The action's text, which is copied first if a duplicate of the figure has it too."""
    text = action[_TEXT_KEY]
    if any(each != action and each.get(_TEXT_KEY) == text for each in bpy.data.actions):
        action[_TEXT_KEY] = text.copy()
    return action[_TEXT_KEY]
