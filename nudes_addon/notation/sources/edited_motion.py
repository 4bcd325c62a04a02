"""An animation's first two layers: a source, and edits over it. The last few are kept."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from ...body.figure import Figure
from ...body.rest import Rest, rests_of
from ...body.tree import Tree
from ...motion.company import number_of
from ...motion.cues import Cue
from ...motion.in_betweens import with_betweens
from ...motion.motion import Camera, Motion
from ...motion.overlay import overlaid
from ...motion.poses.refit import best_group, fitted, fitted_cues
from ...motion.tracks import Track, motion_of, tracks_after, tracks_of
from ...problems import Notice
from ..nudes.edit.edits import Edits, perform_edits
from ..text.folder import Folder
from .recipe import Recipe

_KEPT = 4
_MOST_KEPT_SAMPLES = 2_000_000  # of parts


@dataclass(frozen=True, eq=False)
class Layers:
    """Some figures' tracks, in turn."""

    recipe: Recipe
    rests: list[Rest]
    source: Motion  # for all that is not a pose
    unedited: list[Track]
    tracks: list[Track]
    edits_text: str = ""
    edits: Edits | None = None

    @classmethod
    def of(cls, recipe: Recipe, rests: list[Rest], source: Motion, tracks: list[Track]) -> "Layers":
        if recipe.colours:
            own = (recipe.colours.get(name) for rest in rests for name in rest.figure.parts)
            pairs = zip(tracks, own, strict=True)
            tracks = [
                t._replace(colours=np.broadcast_to([*rgb, 1.0], t.colours.shape)) if rgb else t
                for t, rgb in pairs
            ]
            source = replace(source, textures=())
        return cls(recipe, rests, source, tracks, tracks)

    @property
    def notices(self) -> list[Notice]:
        return self.source.notices + (self.edits.notices if self.edits else [])

    @cached_property
    def cues(self) -> tuple[Cue, ...]:
        """The source's, and then the edits'."""
        return fitted_cues(self.source, self.rests) + (self.edits.cues if self.edits else ())

    def cues_of(self, rest: Rest) -> list[Cue]:
        """In the order in which they begin."""
        own = (cue for cue in self.cues if cue.part in rest.figure.parts)
        return sorted(own, key=lambda cue: cue.first)

    def of_figure(self, number: int) -> slice:
        first = sum(len(rest.figure.parts) for rest in self.rests[:number])
        return slice(first, first + len(self.rests[number].figure.parts))

    def stave_of(self, rest: Rest) -> int:
        """The place in the score of the part that this figure dances."""
        numbers = [billing.number for billing in self.source.cast]
        staves = dict(zip(numbers, self.source.staves or range(len(numbers)), strict=True))
        return staves.get(number_of(rest.figure), 0)

    def edited(self, text: str, folder: Folder) -> "Layers":
        if text == self.edits_text:
            return self
        figure = Figure.together([rest.figure for rest in self.rests])
        tree = figure.tree(*(self.of_figure(n).start + r.root for n, r in enumerate(self.rests)))
        tracks, edits = _edited(self, figure, tree, text, folder)
        recipe = self.recipe if self.recipe.texts is None else self.recipe.holding(folder)
        return replace(self, recipe=recipe, tracks=tracks, edits_text=text, edits=edits)

    def view(self) -> Motion:
        """The source, with its camera and light as they are edited."""
        return _with_view(self.source, self.edits)


def _edited(
    layers: Layers, figure: Figure, tree: Tree, text: str, folder: Folder
) -> tuple[list[Track], Edits]:
    view, tracks = _view_track(layers.source), layers.unedited
    edits = perform_edits(
        text, layers.recipe.edits_path, figure, tree, tracks, view, layers.edits, folder
    )
    return overlaid(tree, tracks, edits.history), edits


def _view_track(motion: Motion) -> Track:
    shape = len(motion.frames), 3
    angles, place, _ = motion.camera or Camera(np.zeros(shape), np.zeros(shape))
    light = np.broadcast_to(255.0, shape) if motion.light is None else motion.light
    return Track(
        motion.frames, np.broadcast_to(np.eye(3), (*shape, 3)), angles, place, light, light
    )


def _with_view(motion: Motion, edits: Edits | None) -> Motion:
    if not (edits and any(np.abs(each).max() > 1e-7 for each in edits.views.values())):
        return motion
    knots = np.union1d(list(edits.views), np.subtract(list(edits.views), 1))
    shifts = np.array([np.zeros((3, 3)), *edits.views.values()])
    shifts = shifts[np.searchsorted(list(edits.views), knots, side="right")]
    frames = np.union1d(motion.frames, knots)
    turns, (angles, place, light) = np.tile(np.eye(3), (len(knots), 1, 1)), shifts.swapaxes(0, 1)
    added = Track(knots, turns, angles, place, light, light)
    pairs = zip(_view_track(motion).at(frames)[2:5], added.at(frames)[2:5], strict=True)
    angles, place, light = (first + second for first, second in pairs)
    nearest = np.searchsorted(motion.frames, frames).clip(max=len(motion.frames) - 1)
    camera = Camera(angles, place, *(motion.camera or ())[2:])
    held = motion.resampled(lambda array: array[nearest])
    return replace(
        held, frames=frames, camera=camera, light=None if (light == 255).all() else light
    )


def with_edits(motion: Motion, text: str, folder: Folder | None = None) -> Motion:
    """The whole of a motion, edited."""
    rests, tree = rests_of(motion.figure, motion.orientations)
    layers = Layers.of(Recipe(motion.source, "", 0), rests, motion, tracks_of(motion, tree))
    tracks, edits = _edited(layers, motion.figure, tree, text, folder or Folder.of(motion.source))
    textures = motion.textures + tuple(edits.scene.textures if edits.scene else ())
    edited = motion_of(tracks, tree, _with_view(motion, edits))
    notices, cues = motion.notices + edits.notices, motion.cues + edits.cues
    return replace(edited, notices=notices, textures=textures, cues=cues)


_kept: list[Layers] = []


def keep(layers: Layers) -> Layers:
    if len(layers.source.frames) * len(layers.tracks) <= _MOST_KEPT_SAMPLES:
        _kept[:] = [layers, *(each for each in _kept if each is not layers)][:_KEPT]
    return layers


def kept(recipe: Recipe, rests: list[Rest], edits: str) -> Layers | None:
    """The best start on these layers that is at hand."""
    same = [
        each
        for each in _kept
        if each.recipe == recipe
        and len(each.rests) == len(rests)
        and all(map(Rest.is_like, each.rests, rests))
    ]
    return max(same, key=lambda each: each.edits_text == edits, default=None)


def layers_for(recipe: Recipe, rests: list[Rest], edits: str) -> Layers:
    """As they were when this recipe was stored, whatever has happened to its files since."""
    layers = kept(recipe, rests, edits) or layers_of(recipe, rests, recipe.perform(rests))
    return keep(layers.edited(edits, recipe.folder(as_held=True)))


def layers_of(
    recipe: Recipe, rests: list[Rest], motion: Motion, earlier: Layers | None = None
) -> Layers:
    """With no edits. `motion` is the recipe's performance, which may be much like an `earlier`."""
    if len(motion.dancers) > 1:
        movements = [with_betweens(fitted(motion, rest), rest.tree) for rest in rests]
    else:
        motion = with_betweens(motion, rests_of(motion.figure, motion.orientations[:1])[1])
        movements = [fitted(motion, rest) for rest in rests]
    tracks = []
    for number, (movement, rest) in enumerate(zip(movements, rests, strict=True)):
        if earlier and (was := _danced_by(earlier, number, rest)):
            own = earlier.unedited[earlier.of_figure(number)]
            tracks += tracks_after(movement, rest.tree, was, own)
        else:
            tracks += tracks_of(movement, rest.tree)
    return Layers.of(recipe, rests, motion, tracks)


def _danced_by(layers: Layers, number: int, rest: Rest) -> Motion | None:
    """The movement that a figure's tracks were made from, if a score was danced on just that."""
    if (
        layers.source.rehearsal
        and number < len(layers.rests)
        and rest.is_like(layers.rests[number])
    ):
        movement = layers.source.only(best_group(layers.source, rest))
        return movement if movement.figure.is_like(rest.figure) else None
    return None
