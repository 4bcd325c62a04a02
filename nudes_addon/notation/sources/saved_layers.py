"""Gives each figure the layers that were saved for it, and plays them without Blender."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

from ...body.proportions import Proportions, instance_of
from ...body.rest import Rest, rests_of
from ...motion.company import unnumbered
from ...motion.motion import Billing, Motion, Touch
from ...motion.nla_layers import Layer, laid
from ...motion.overlay import overlaid
from ...motion.poses.refit import with_refitted
from ...motion.tracks import Track, motion_of, tracks_of
from ...problems import Notice, listed, quoted
from ..nudes.dancer_names import Renaming, with_one_word_titles
from ..nudes.edit.edits import NO_VIEW, perform_edits
from ..nudes.edit.passages import definitions
from ..text.cast import same_dancers
from .edits_file import EditsFile
from .layers_file import Stack, dance_digest, layers_path, read_layers
from .recipe import Recipe


class SavedLayers(NamedTuple):
    """A `.layers` file that has been read."""

    text: str
    path: str
    stacks: list[Stack]
    dancers: list[Billing]  # as its commands know them
    fixed_for: str = ""  # This is the digest of the dance that its collision fix was made for.
    needs_fix: bool = False  # Its fix has been left out, and has to be made again.

    @classmethod
    def of(cls, text: str, edits: EditsFile, recipe: Recipe) -> "SavedLayers":
        """In the recipe's frames."""
        path = str(layers_path(recipe.path))
        file = read_layers(text, path, edits.timing, recipe.timing)
        return cls(text, path, file.stacks, edits.dancers, file.fixed_for)

    @property
    def has_fix(self) -> bool:
        """Whether it holds an import's collision fix, even one that had nothing to move."""
        return bool(self.fixed_for)

    def without_fix(self) -> "SavedLayers":
        """Leave out any saved collision fix, because a new one is to be made."""
        stacks = [
            stack._replace(layers=[layer for layer in stack.layers if not layer.is_fix])
            for stack in self.stacks
        ]
        return self._replace(stacks=stacks, fixed_for="", needs_fix=True)

    def checked_against(self, source_text: str, edits_text: str) -> "SavedLayers":
        """Leave out a collision fix that was made for another version of the source or edits."""
        if self.has_fix and self.fixed_for != dance_digest(source_text, edits_text):
            return self.without_fix()
        return self

    def stacks_for(self, rests: Sequence[Rest]) -> list[Stack]:
        """By figure, in the order of their source. Each is known by name, as a dancer is."""
        titles = [each.figure.title for each in rests]
        matches = same_dancers([each.title for each in self.stacks], titles)
        return [
            self.stacks[matches[place]] if place in matches else Stack(title, [])
            for place, title in enumerate(titles)
        ]


def dealt(
    saved: SavedLayers, rests: Sequence[Rest], renamed: Renaming
) -> tuple[list[list[Layer]], list[Notice]]:
    """By figure, its own layers. The figures are in the order of their source."""
    stacks = saved.stacks_for(rests)
    told = [
        f"{quoted(each.title)} is not there, so that figure's layers are left out"
        for each in saved.stacks
        if each.layers and not any(each is own for own in stacks)
    ]
    found = []
    for rest, (_, layers, _) in zip(rests, stacks, strict=True):
        found.append([replace(each, commands=renamed(each.commands)[0]) for each in layers])
        named = {name for each in layers for kind, name in each.channels if kind != "fingers"}
        if lacked := sorted(named.difference(unnumbered(rest.figure).parts)):
            told.append(
                f"{quoted(rest.figure.title)} has no {listed(lacked)} for its layers to move"
            )
    return found, [Notice(message, saved.path) for message in told]


def supports_of(layer: Layer, rest: Rest, parts: Sequence[int]) -> tuple[Touch, ...]:
    """`parts` are the numbers that the figure's parts go by."""
    numbers = dict(zip(unnumbered(rest.figure).parts, parts, strict=True))
    return tuple(
        Touch(numbers[name], None, first, last, 0)
        for name, first, last in layer.supports
        if name in numbers
    )


def with_proportions(motion: Motion, saved: SavedLayers) -> Motion:
    """Of a script, whose figures move as a reload has them do at those proportions."""
    rests = rests_of(motion.figure, motion.orientations)[0]
    for rest, group, stack in zip(
        rests, motion.figure.groups, saved.stacks_for(rests), strict=True
    ):
        proportions = stack.proportions.of_parts(rest.figure.parts)
        if proportions != Proportions():
            motion = with_refitted(motion, group, instance_of(rest, proportions))
    return motion


def with_layers(motion: Motion, saved: SavedLayers, edits: str, renamed: Renaming) -> Motion:
    """The motion has its `edits` already. A command may use their variables and subroutines."""
    rests, tree = rests_of(motion.figure, motion.orientations)
    groups = list(motion.dancers) or motion.figure.groups
    rests = [rests[motion.figure.groups.index(group)] for group in groups]
    dealings, notices = dealt(saved, rests, renamed)
    figure = with_one_word_titles(motion.figure)
    defined = definitions(edits, f"{motion.source}.edits", figure)
    beneath, cues = tracks_of(motion, tree), list(motion.cues)
    tracks = list(beneath)

    def play(rest: Rest, group: list[int], layers: list[Layer]) -> None:
        own = [beneath[part] for part in group]
        for layer in layers:
            if layer.commands:
                text = "\n" * (layer.line - 1) + layer.commands + defined
                before = tracks_with(group, own)
                done = perform_edits(text, saved.path, figure, tree, before, NO_VIEW)
                after = overlaid(tree, before, done.history)
                own = [after[part] for part in group]
                notices.extend(done.notices)
                cues.extend(cue for cue in done.cues if cue.part in rest.figure.parts)
            else:
                own = laid(rest, own, layer)
        tracks[:] = tracks_with(group, own)

    def tracks_with(group: list[int], own: list[Track]) -> list[Track]:
        changed = dict(zip(group, own, strict=True))
        return [changed.get(part, track) for part, track in enumerate(tracks)]

    # A command may go by where another figure is, so everyone's keys are laid first.
    for rest, group, layers in zip(rests, groups, dealings, strict=True):
        play(rest, group, [each for each in layers if not each.commands])
    touches = list(motion.touches)
    for rest, group, layers in zip(rests, groups, dealings, strict=True):
        if any(each.commands for each in layers):
            play(rest, group, layers)
        for cover in (each for each in layers if each.is_cover):
            touches = [*_until(touches, group, cover.span[0]), *supports_of(cover, rest, group)]
    return replace(
        motion_of(tracks, tree, motion),
        notices=motion.notices + notices,
        cues=tuple(cues),
        touches=tuple(touches),
    )


def _until(touches: list[Touch], parts: list[int], frame: float) -> Iterator[Touch]:
    """With those of these parts ended by that frame."""
    for touch in touches:
        if {touch.part, touch.other}.isdisjoint(parts):
            yield touch
        elif touch.first < frame:
            yield touch._replace(last=min(touch.last, frame))
