"""Building a file or a motion in the scene."""

from collections.abc import Sequence
from contextlib import AbstractContextManager, nullcontext
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Any, Unpack

import numpy as np

from ...files import check_name
from ...loading import need_blender
from ...motion.camera_framing import dancers_of
from ...motion.motion import FRAMES_PER_SECOND, Motion
from ...motion.poses.refit import fitted_cues
from ...notation.formats import format_of
from ...notation.nudes.write.transcription import script_text
from ...notation.sources.edits_file import EditsFile, read_edits
from ...notation.sources.recipe import Recipe
from ...notation.sources.saved_layers import SavedLayers
from ...notation.stage.figures import Cast
from ...notation.stage.settings import ReadOptions, Settings
from ...problems import Notice, NudesError, UsageError
from ...progress import Progress
from ..arguments import File, check_scale, checked_skin, dancer_of, rig_of
from ..inputs.character_files import loaded
from ..inputs.read import Reading, performed
from ..inputs.unused_options import unused_in
from .characters import cast_in, characters_in, danced_by, is_danced, unshown_with
from .music import play_named_music

if TYPE_CHECKING:
    import bpy

    from ...blender.figures.scene_builder import Imported
    from ...blender.sources.source import Source

_LAST_BLENDER_FRAME = 1_048_574


def read_for_scene(
    path: File,
    onto: "bpy.types.Object | None" = None,
    progress: Progress | None = None,
    **options: Unpack[ReadOptions],
) -> Motion:
    """At the scene's frame rate, and danced by the figure that it is to go `onto`."""
    need_blender()
    from ...blender.scenes import frame_rate

    fps = min(max(frame_rate(), 1), 1000)
    settings = Settings(progress, fps, _cast(onto), **options)
    return performed(path, settings, unused_in(path, options))


def trying_on(onto: "bpy.types.Object | None") -> AbstractContextManager[None]:
    """A character has to be measured to read a file for it. A bad file leaves it unmarked."""
    if onto is None:
        return nullcontext()
    need_blender()
    from ...blender.characters.adoption import on_trial
    from ...blender.rig.skeletons import armature_behind

    return on_trial(armature_behind(onto))


def _cast(onto: "bpy.types.Object | None") -> tuple[Cast, ...]:
    return () if onto is None else (Cast.of(dancer_of(onto).rest),)


def import_file(
    source: File | Motion,
    *,
    global_scale: float = 0.001,
    skin: str = "ELLIPSOID",
    hands: bool = False,
    face: bool = False,
    frame_start: int = 1,
    keep_duration: bool = False,
    location: Sequence[float] = (0.0, 0.0, 0.0),
    onto: "bpy.types.Object | None" = None,
    fit_scene: bool = False,
    written_keys: bool = False,
    floor_track: bool = False,
    fix_collisions: bool = False,
    music: bool = True,
    overwrite: bool = False,
    characters: Sequence[File] = (),
    **options: Unpack[ReadOptions],
) -> "Imported":
    """Builds a file in the current scene, or puts it `onto` a figure's object as a new action.

    It refuses to replace the user's work on that figure's skin, unless told to `overwrite` it.
    With `music`, the scene plays the sound file that a score names, if it has none yet.
    `characters` are files, whose characters take the places of the first dancers.
    On failure the scene is left as it was.
    """
    check_scale(global_scale)
    skin = checked_skin(skin)
    with trying_on(onto):
        motion = source if isinstance(source, Motion) else read_for_scene(source, onto, **options)
    check_name(Path(motion.source))
    need_blender()
    from ...blender import context, scenes
    from ...blender.figures import scene_builder
    from ...blender.figures.alterations import change_features, check_features
    from ...blender.io.import_onto import build_onto

    motion, files = _with_characters(motion, characters, onto)
    recipe, edits_text, unedited, is_fixed, layers_text = motion.reading or _as_script(motion)
    edits = read_edits(edits_text, recipe.edits_path)
    keep_duration = keep_duration or "keep_duration" in edits.options
    written_keys = written_keys or "written_keys" in edits.options
    rate = motion.rate or (FRAMES_PER_SECOND if keep_duration else scenes.frame_rate())
    timing = {"start": frame_start, "stretch": scenes.frame_rate() / rate}
    is_sparse = written_keys and recipe.is_score
    recipe = replace(recipe, written_keys=is_sparse, **timing)
    written, motion = motion, recipe.timed(unedited or motion)
    if np.abs(motion.frames).max() > _LAST_BLENDER_FRAME:
        raise NudesError(f"Blender's frames end at {_LAST_BLENDER_FRAME:,}", motion.source)
    rig = None if onto is None else dancer_of(onto)
    is_built = rig is not None and not rig.is_character
    features = scene_builder.features_for(rig.rest, hands, face) if rig and is_built else {}
    if rig and is_built:
        check_features(rig, overwrite, **features)
    with context.transaction():
        # A script or a recording was made for another body, and is fitted to its character.
        rig = loaded(files[0]) if files and not recipe.is_score else rig
        cast = [] if rig else cast_in(motion, files)
        if rig:
            imported = build_onto(motion, rig, recipe, overwrite)
        else:
            origin = np.array(location, dtype=float)
            imported = scene_builder.build(
                motion, global_scale, origin, skin, recipe, hands, face, cast
            )
        scenes.replace_markers((), motion.markers)
        # A score keeps clear of the body as it is danced, but a script was made for another.
        needs_fix = fix_collisions or is_fixed or bool(rig and not (is_built or recipe.is_score))
        if edits_text:
            _import_edits(imported, edits, edits_text)
            _import_layers(imported, edits, layers_text, needs_fix, overwrite)
        if needs_fix:
            _fix_collisions(imported, motion.source)
        if floor_track:
            _add_tracks(imported, motion)
        # Last, as a failure would not take them off again.
        if rig and features:
            change_features(rig, overwrite, **features)
    if rig:
        written = replace(written, cues=fitted_cues(written, [rig.rest]))
        cast = [rig] if rig.is_character else []
        hands, face = (hands, face) if cast else (rig.setting("hands"), rig.setting("face"))
    imported.notices += unshown_with(written, cast, hands, face)
    imported.notices += _add_music(imported, motion) if music else []
    if fit_scene:
        scene_builder.fit_scene([imported])
    return imported


def _with_characters(
    motion: Motion, given: Sequence[File], onto: "bpy.types.Object | None"
) -> tuple[Motion, dict[int, Path]]:
    """Returns the motion as its characters dance it, and the file of each by its place."""
    if onto is not None:
        if given:
            raise UsageError("give a figure to import `onto`, or `characters`, but not both")
        return motion, {}
    files = characters_in(motion, given)
    return danced_by(motion, files) if given and is_danced(motion) else motion, files


def _as_script(motion: Motion) -> Reading:
    """A recording has no text, so the scene keeps a script of it to edit."""
    name = Path(motion.source).with_suffix(".n").name
    return Reading(Recipe(name, script_text(motion), FRAMES_PER_SECOND))


def import_text(
    text: str, name: str, onto: "bpy.types.Object | None", **options: Any
) -> "Imported":
    """A source that is in no file yet."""
    from ...blender.scenes import frame_rate

    motion = format_of(Path(name)).perform(text, name, Settings(None, frame_rate(), _cast(onto)))
    reading = Reading(Recipe(name, text, motion.rate or FRAMES_PER_SECOND))
    return import_file(replace(motion, reading=reading), onto=onto, **options)


def _add_tracks(imported: "Imported", motion: Motion) -> None:
    from ...blender.figures.imported_tracks import link_track
    from ...blender.figures.travelled_track import track_figure

    rigs = [rig_of(each) for each in imported.armatures]
    parts = [part for own in motion.dancers for part in own] or dancers_of(motion)
    moving = {motion.parts[part] for part in parts}
    for rig in rigs:
        if len(rigs) == 1 or rig.rest.figure.parts[0] in moving:
            link_track(rig.object, track_figure(rig, imported.frames))


def _add_music(imported: "Imported", motion: Motion) -> list[Notice]:
    return play_named_music(motion, _source_of(imported)) if motion.music else []


def _source_of(imported: "Imported") -> "Source":
    """Return the source of the first figure that has one, as scenery has none."""
    from ...blender.sources.source import Source

    return next(filter(None, map(Source.of, imported.armatures)))


def _fix_collisions(imported: "Imported", path: str) -> None:
    from ...blender.collisions.import_fix import make_fix

    imported.notices += make_fix(_source_of(imported).company(), path)


def _import_edits(imported: "Imported", edits: EditsFile, text: str) -> None:
    """`text` is that of the file."""
    from ...blender.reload.update import present_layers, update
    from ...blender.sources.source import digest

    source = _source_of(imported)
    recipe = source.state.recipe
    if lines := edits.lines_for(recipe.timing):
        imported.notices += update(source, recipe, lines, tell_unshown=False, named=edits.dancers)
    source.note_disk(edits_file=text, edits=digest(source.edits.as_string()))
    ends = [track.frames[[0, -1]] for track in present_layers(source).tracks]
    imported.frames = float(np.min(ends)), float(np.max(ends))


def _import_layers(
    imported: "Imported", edits: EditsFile, text: str, needs_fix: bool, overwrite: bool
) -> None:
    """`text` is that of the file. Its collision fix is left out if the import makes a new one."""
    from ...blender.animation.playback import keyed_range
    from ...blender.reload.layer_import import restore_layers

    if not text:
        return
    source = _source_of(imported)
    layers = SavedLayers.of(text, edits, source.state.recipe)
    if needs_fix:
        layers = layers.without_fix()
    imported.notices += restore_layers(source, layers, overwrite)
    ends = [*imported.frames, *(keyed_range(*imported.armatures) or ())]
    imported.frames = min(ends), max(ends)
