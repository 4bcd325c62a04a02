"""A page to practise from: written as a file, or served while its score is being typed."""

import tempfile
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

from ...blender.io.export.options import ClipOptions
from ...files import check_output, write_score
from ...motion.motion import Motion, Music
from ...page import document
from ...page.document import Model
from ...problems import Notice, NudesError, UsageError
from ..arguments import File, checked_ending
from ..inputs.read import unshown
from ..scene.characters import characters_in
from .export import Staged, export_clips, export_figures, stage_figures

if TYPE_CHECKING:
    import bpy

PAGE = ".html"


def write_page(
    motion: Motion, target: Path, fps: float, skin: str, overwrite: bool, **building: Any
) -> list[Notice]:
    """`building` has options of `import_file`."""
    document.check_player()
    model, notices = model_of(motion, fps, skin, **building)
    return notices + _write(motion, target, fps, model, overwrite)


def model_of(
    motion: Motion, fps: float, skin: str, **building: Any
) -> tuple[Model | None, list[Notice]]:
    """Returns the warnings too. Figures that are only ellipsoids need no model, nor Blender."""
    is_built = skin != "ELLIPSOID" or building.get("hands") or building.get("face")
    if not (is_built or characters_in(motion, building.get("characters", []))):
        return None, motion.notices + unshown(motion)
    names: list[str] = []
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "figures.glb")

        def stage(own: Motion) -> Staged:
            staged = stage_figures(own, path, skin, **building)
            names.extend(each.name for each in staged.dancers)
            return staged

        notices = export_clips(
            {"dance": motion}, stage, path, fps, ClipOptions.checked("root", False)
        )
        return Model(path.read_bytes(), names), notices


def export_page(
    figure: "bpy.types.Object", target: File, *, overwrite: bool = False
) -> list[Notice]:
    """Writes a page of the dance that a figure of the open scene is in, as it plays there.

    A character that follows a figure may be given, and is then shown in place of that figure.
    """
    from ...blender.characters.link import leader_of
    from ...blender.io import music as strips
    from ...blender.reload.update import present_layers
    from ...blender.scenes import frame_rate
    from ...blender.sources.source import Source
    from ...blender.typed import current_scene

    target = Path(target)
    checked_ending(target, (PAGE,))
    check_output(target, overwrite)
    document.check_player()
    leader = leader_of(figure) or figure
    source = Source.of(leader)
    if source is None:
        raise UsageError(f"{figure.name!r} dances no score or script")
    motion, fps = present_layers(source).source, frame_rate()
    if (strip := strips.music_of(current_scene())) and strip.sound:
        music = Music(strip.name, str(strips.file_of(strip)), strips.start_of(strip), line=0)
        motion = replace(motion, music=music)
    dancers = [figure if e.armature == leader else e.armature for e in source.company()]
    with tempfile.TemporaryDirectory() as folder:
        notices = export_figures(dancers, path := Path(folder, "figures.glb"))
        start = (float(motion.frames[0]) - current_scene().frame_start) / fps
        model = Model(path.read_bytes(), [each.name for each in dancers], start)
    return notices + _write(motion, target, fps, model, overwrite)


def _write(
    motion: Motion, target: Path, fps: float, model: Model | None, overwrite: bool
) -> list[Notice]:
    music, notices = music_of(motion)
    page = document.document(
        document.title_of(motion), document.packed_dance(motion, fps, model), music
    )
    notices += write_score(target, page, overwrite)
    size = len(page) - (4 * len(music[1]) // 3 if music else 0)
    if size > document.MOST_BYTES:
        cure = "a shorter part of the dance" + ", or plainer figures," * bool(model)
        message = (
            f"this page has {size / 1e6:.1f} MB without its music; {cure} would make it smaller"
        )
        notices.append(Notice(message, str(target)))
    return notices


def music_of(motion: Motion) -> tuple[tuple[str, bytes] | None, list[Notice]]:
    if not (motion.music and motion.music.path):
        return None, []
    try:
        return document.music_file(Path(motion.music.path)), []
    except NudesError as error:
        message = f"the music is left out: {error.message}"
        return None, [Notice(message, motion.source, motion.music.line or None)]
