"""Writing tables, Blender files, files for other programs and printed pages."""

import math
from collections.abc import Sequence
from functools import partial
from pathlib import Path
from typing import Any, Unpack

import numpy as np

from ...blender.io.export.options import ClipOptions
from ...blender.render.options import Look
from ...files import UsersFileError, check_name, check_output, protecting, read_text, replacing
from ...loading import need_blender
from ...motion.motion import FRAMES_PER_SECOND, Motion
from ...notation.ellipsoid_csv import write_table
from ...notation.recordings.perform import CAPTURES
from ...notation.stage.settings import ReadOptions, Settings
from ...problems import Notice, UsageError, listed
from ..arguments import File, checked_ending, checked_skin
from ..inputs.read import read_motion, unshown
from ..inputs.saved_options import is_duration_kept, settings_for_signs
from ..inputs.unused_options import unused_by, unused_in
from ..scene.characters import files_of
from ..scene.import_file import import_file
from ..scene.music import music_left_out
from .export import (
    EXPORTED,
    SKINNED,
    checked_clip_names,
    export_clips,
    export_skeletons,
    stage_figures,
)
from .pages import PRINTED, Layout, print_score
from .practice import PAGE, write_page
from .scores import DETAIL, DRAFTED, WRITTEN, transcribe

_BUILT = (".blend", ".glb", ".fbx", PAGE)  # these hold whole figures
_EVERY = (".csv", ".blend", PAGE, *EXPORTED, *PRINTED, *WRITTEN)
# For each option that not every output has a use for: the endings of those that do.
_USED_BY = {
    **dict.fromkeys(("skin", "hands", "face"), (*_BUILT, ".bvh")),  # BVH tells of the loss itself
    "floor_track": (".blend", *SKINNED, *PRINTED),
    "keep_duration": (".blend", *EXPORTED, *DRAFTED, ".json"),
    "fix_collisions": (*_BUILT, ".bvh", ".csv", *WRITTEN),
    "travel": EXPORTED,
    "loop": EXPORTED,
    "clip_names": SKINNED,
    "detail": DRAFTED,
    "paper": PRINTED,
    "draw_figure": PRINTED,
    "notation": PRINTED,
}
_FOR_FIGURES = ("skin", "hands")  # A character has its own.


def convert(
    source: File | Sequence[File],
    target: File,
    *,
    skin: str = "ELLIPSOID",
    hands: bool = False,
    face: bool = False,
    fps: float = FRAMES_PER_SECOND,
    keep_duration: bool = False,
    paper: str = "A4",
    draw_figure: bool = False,
    notation: str | None = None,
    floor_track: bool = False,
    fix_collisions: bool = False,
    detail: float | None = None,
    onto: File | Sequence[File] | None = None,
    travel: str = "root",
    loop: bool = False,
    clip_names: Sequence[str] | None = None,
    overwrite: bool = False,
    **options: Unpack[ReadOptions],
) -> list[Notice]:
    """Writes an ellipsoid table (.csv), a Blender file (.blend) or a score's pages (.svg, .pdf).

    Or it writes a page to practise from (.html),
    the figures for other programs (.glb, .fbx, .bvh), a score (.ben, .laban, .lbn), a
    script (.n) or a robot's gesture (.json). `detail`, from 0 to 1, is that of a score that is
    written from movement. `onto` is the file of a character for the first dancer, or one for each.
    `notation` is how a ballet exercise is printed: as `words`, `benesh` or `laban`.
    An export has its `travel` on the `root` bone, on the `hips`, or is `in-place`, and may be made
    to `loop`. Several sources go into one .glb or .fbx file as clips, with their own names or these
    `clip_names`.
    A score or a script that was written or changed by hand is replaced only with `overwrite`.
    Gives the warnings.
    """
    target = Path(target)
    characters = files_of(onto)
    suffix = checked_ending(target, _BUILT if characters else _EVERY)
    sources = _checked_sources(source, target)
    source = sources[0]
    names = checked_clip_names(sources, clip_names if suffix in SKINNED else None)
    clip_options, skin = ClipOptions.checked(travel, loop), checked_skin(skin)
    moving: dict[str, Any] = {"keep_duration": keep_duration, "fix_collisions": fix_collisions}
    building = {"hands": hands, "face": face, "floor_track": floor_track, **moving}
    is_given = {
        **building,
        "skin": skin != "ELLIPSOID",
        "travel": clip_options.travel != "root",
        "loop": loop,
        "clip_names": clip_names is not None,
        "detail": detail is not None,
        "paper": paper.upper() != "A4",
        "draw_figure": draw_figure,
        "notation": notation is not None,
    }
    given = [name for name in is_given if is_given[name]]
    settings = Settings(fps=fps, **options)
    unused = _unused_by_output(given, target, len(sources) > 1)
    building["floor_track"] &= len(sources) == 1
    building["characters"] = characters
    if suffix in (*WRITTEN, *PRINTED):  # For the others, the motion that is read tells of them.
        unused = unused_in(source, options, is_drafted=suffix in DRAFTED) + unused
    with protecting(*sources, *characters):
        check_output(target, overwrite)
        for each in sources:
            _check_not_a_take(each, target, overwrite)
        if suffix in WRITTEN:
            detail = DETAIL if detail is None else detail
            return unused + transcribe(source, target, settings, detail, overwrite, **moving)
        if suffix in PRINTED:
            layout = Layout(paper, draw_figure, floor_track, notation)
            return unused + _print(source, target, layout, settings)
        if suffix in (".csv", PAGE):  # The others fix collisions in their scene.
            motion = read_motion(source, fps=fps, fix_collisions=fix_collisions, **options)
            shown = {name: building[name] for name in ("hands", "face", "characters")}
            return unused + (
                write_page(motion, target, fps, skin, overwrite, **shown)
                if suffix == PAGE
                else _write_table(motion, target)
            )
        motions = {}
        for name, each in zip(names, sources, strict=True):
            check_name(each)
            motions[name] = read_motion(each, fps=fps, **options)
            unused += _music_left_out(motions[name], suffix)
        if all(0 < len(characters) >= len(each.cast) for each in motions.values()):
            unused += unused_by("a character", [n for n in given if n in _FOR_FIGURES], target)
        if suffix == ".blend":
            return unused + _write_blend(motions[names[0]], target, skin, fps, **building)
        stage = partial(stage_figures, target=target, skin=skin, **building)
        if suffix in SKINNED:
            return unused + export_clips(motions, stage, target, fps, clip_options)
        return unused + export_skeletons(motions[names[0]], stage, target, fps, clip_options)


def _checked_sources(source: File | Sequence[File], target: Path) -> list[Path]:
    sources = files_of(source)
    if not sources:
        raise UsageError("there is no input", str(target))
    if len(sources) > 1 and target.suffix.lower() not in SKINNED:
        raise UsageError(f"only a {listed(SKINNED)} file can hold several inputs", str(target))
    return sources


def _music_left_out(motion: Motion, suffix: str) -> list[Notice]:
    return music_left_out(motion, f"it is not put in a file that ends in {suffix!r}")


def _unused_by_output(given: list[str], target: Path, has_clips: bool) -> list[Notice]:
    suffix = target.suffix.lower()
    by_file = [name for name in given if suffix not in _USED_BY[name]]
    by_clips = [name for name in given if has_clips and name == "floor_track"]
    return [
        *unused_by("a file of several clips", by_clips, target),
        *unused_by(f"a file that ends in {suffix!r}", by_file, target),
    ]


def _check_not_a_take(source: Path, target: Path, overwrite: bool) -> None:
    """With the output forgotten, `convert take?.bvh` names a recording in its place."""
    suffix = target.suffix.lower()
    if suffix in CAPTURES and suffix == source.suffix.lower() and target.exists() and not overwrite:
        message = "this is a recording too, and the output would replace it"
        raise UsersFileError(message, str(target))


def _print(source: Path, target: Path, layout: Layout, settings: Settings) -> list[Notice]:
    if source.suffix.lower() in CAPTURES:
        raise UsageError("convert a recording to .ben or .laban, and print that", str(source))
    settings, left_out = settings_for_signs(source, settings)
    return left_out + print_score(read_text(source), source, target, layout, settings)


def _write_table(motion: Motion, target: Path) -> list[Notice]:
    with replacing(target) as scratch:
        write_table(motion, scratch)
    notices = _music_left_out(motion, ".csv") + motion.notices
    return notices + unshown(motion, why="a table holds only ellipsoids")


def _write_blend(
    motion: Motion, target: Path, skin: str, fps: float, **options: Any
) -> list[Notice]:
    """`options` are those of `import_file`."""
    need_blender()
    from ...blender.io.scene_file import save_scene
    from ...blender.render.scene_setup import set_look
    from ...blender.scenes import scratch_scene
    from ...blender.sources.source import Source, detach_paths

    with scratch_scene(Path(motion.source).stem, fps) as scene:
        imported = import_file(motion, skin=skin, fit_scene=True, music=False, **options)
        set_look(scene, motion, Look.size)
        if len(motion.frames) > 1 and not (options["keep_duration"] or is_duration_kept(motion)):
            scene.frame_step = math.ceil(np.diff(motion.frames).min())  # a negative SPEED skips
        detach_paths(imported.armatures, target)
        texts = [source.text for source in filter(None, map(Source.of, imported.armatures))]
        with replacing(target) as scratch:
            save_scene(scene, scratch, {text.name: text.filepath for text in texts})
    return imported.notices
