"""Writing figures for other programs: glTF, FBX and BVH."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple, TypeAlias

import numpy as np

from ...blender.io.export.options import ClipOptions
from ...files import check_output, remove_stale, replacing, write_series
from ...geometry.arrays import Floats
from ...loading import need_blender
from ...motion.cues import HAND_KINDS
from ...motion.motion import Motion, is_constant
from ...problems import Notice, UsageError, listed
from ..arguments import File, checked_ending
from ..inputs.read import unshown
from ..scene.import_file import import_file

if TYPE_CHECKING:
    import bpy

    from ...blender.io.export.clips import Clip

SKINNED = (".glb", ".fbx")
EXPORTED = (*SKINNED, ".bvh")
_WIDE_GAP = 0.15  # metres. A loop that must make up more is seen to cheat.


class Staged(NamedTuple):
    """What a motion has become in the current scene."""

    armatures: "list[bpy.types.Object]"
    dancers: "list[bpy.types.Object]"  # those of the armatures that are not a score's scenery
    notices: list[Notice]


# It builds a motion in the current scene, and fits the scene's range to it.
Stage: TypeAlias = Callable[[Motion], Staged]


def stage_figures(motion: Motion, target: Path, skin: str, **options: Any) -> Staged:
    """Builds the figures as the target can hold them. `options` are those of `import_file`."""
    from ...blender.sources.source import Source

    suffix = target.suffix.lower()
    notices = [Notice(loss, str(target)) for loss in _losses(motion, suffix, skin)]
    if suffix == ".bvh":
        notices = unshown(motion, hands=True, why="a BVH file has no face") + notices
        skin, options["face"] = "ELLIPSOID", False
        motion = replace(motion, cues=tuple(c for c in motion.cues if c.kind in HAND_KINDS))
    skin = skin.replace("METABALL", "SMOOTH")
    imported = import_file(motion, music=False, skin=skin, fit_scene=True, **options)
    dancers = [each for each in imported.armatures if Source.of(each)] if motion.dancers else []
    return Staged(imported.armatures, dancers or imported.armatures, imported.notices + notices)


def export_clips(
    motions: dict[str, Motion], stage: Stage, target: Path, fps: float, options: ClipOptions
) -> list[Notice]:
    """Writes one glTF or FBX file, with a clip of each name. Gives the warnings."""
    need_blender()
    from ...blender.io.export.figures import write_figures
    from ...blender.io.export.sampling import Piece, sample
    from ...blender.io.export.surfaces import belongings_of, surfaces_among
    from ...blender.io.export.takes import Take
    from ...blender.scenes import scratch_scene
    from ...blender.typed import current_scene

    told: dict[str, list[Notice]] = {name: [] for name in motions}

    def staged_take(name: str) -> tuple[Take, list[Piece]]:
        armatures, dancers, told[name] = stage(motions[name])
        objects = list(current_scene().objects)
        if len(motions) > 1 and len(dancers) < len(armatures):
            scenery = listed((each.name for each in armatures if each not in dancers), "and")
            message = f"scenery is left out of a file of several clips: {scenery}"
            told[name].append(Notice(message, motions[name].source))
            armatures, objects = dancers, belongings_of(dancers)
        return sample(name, armatures, surfaces_among(objects))

    # The first clip is staged last, as the file's meshes are copied from its scene.
    first_name, *later_names = motions
    later = []
    for name in later_names:
        with scratch_scene(name, fps):
            later.append(staged_take(name)[0])
    with scratch_scene(first_name, fps):
        first, pieces = staged_take(first_name)
        with replacing(target) as scratch:
            clips = write_figures([first, *later], pieces, options, scratch)
    notices = [notice for each in told.values() for notice in each] + _wide_gaps(clips, target)
    return list(dict.fromkeys(notices))


def export_figures(
    figures: "Sequence[bpy.types.Object]",
    target: File,
    *,
    travel: str = "root",
    loop: bool = False,
    clip_name: str | None = None,
) -> list[Notice]:
    """Writes armatures of the open scene as .glb or .fbx, as they play over the scene's range.

    All that they deform, carry or take hold of goes with them, and so does any mesh among
    `figures`. The clip has the file's name, unless it is given one. The scene is not changed.
    Gives the warnings.
    """
    target, options = Path(target), ClipOptions.checked(travel, loop)
    checked_ending(target, SKINNED)
    (name,) = checked_clip_names([target], None if clip_name is None else [clip_name])
    check_output(target)
    need_blender()
    from ...blender.context import transaction, view_layer
    from ...blender.io.export.figures import write_figures
    from ...blender.io.export.sampling import sample
    from ...blender.io.export.surfaces import armatures_of, belongings_of, surfaces_among

    with transaction(keep=False), replacing(target) as scratch:
        view_layer().update()  # What a script has just made or hidden is not known until this.
        armatures = armatures_of(figures)
        objects = dict.fromkeys([*belongings_of(armatures), *figures])
        take, pieces = sample(name, armatures, surfaces_among(objects))
        clips = write_figures([take], pieces, options, scratch)
    return _wide_gaps(clips, target)


def checked_clip_names(sources: list[Path], given: Sequence[str] | None) -> list[str]:
    """Gives a name for each source's clip, which is the file's own unless they are `given`."""
    if isinstance(given, str):
        given = [given]
    names = [source.stem for source in sources] if given is None else [n.strip() for n in given]
    if len(names) != len(sources):
        raise UsageError(f"give one clip name for each input: {len(sources)}, not {len(names)}")
    for name in names:
        if not (name and name.isprintable()) and given is not None:
            raise UsageError(f"{name!r} cannot be the name of a clip")
        if names.count(name) > 1:
            raise UsageError(f"two clips would be called {name!r}; name them with --clip-names")
    return names


def _wide_gaps(clips: "list[Clip]", target: Path) -> list[Notice]:
    return [
        Notice(
            f"{clip.name!r} ends with a joint {1000 * clip.gap:.0f} mm from where it begins, so "
            "the loop hurries back; end it nearer to its first position",
            str(target),
        )
        for clip in clips
        if clip.gap > _WIDE_GAP
    ]


def _losses(motion: Motion, suffix: str, skin: str) -> list[str]:
    def changes(array: Floats) -> bool:
        return not is_constant(array) and bool(np.ptp(array, axis=0).max() > 1e-3)

    if suffix == ".bvh":
        found = {
            "a BVH file has no skin": skin != "ELLIPSOID",
            "a BVH file has no sizes, so growth only moves the joints": changes(motion.semi_axes),
        }
    else:
        found = {
            "live metaballs cannot be exported, so the skin is SMOOTH": skin == "METABALL",
            "changes of colour, opacity and texture are not exported": changes(motion.colours)
            or changes(motion.opacities)
            or any(texture.frame > motion.frames[0] for texture in motion.textures),
        }
    return [loss for loss, applies in found.items() if applies]


def export_skeletons(
    motion: Motion, stage: Stage, target: Path, fps: float, options: ClipOptions
) -> list[Notice]:
    """A BVH file holds one skeleton, so the second goes in NAME.2.bvh, and so on."""
    need_blender()
    from ...blender.io.export.bvh import bvh_text
    from ...blender.io.export.clips import clip_of
    from ...blender.io.export.sampling import sample
    from ...blender.io.export.takes import varies
    from ...blender.scenes import scratch_scene

    name = Path(motion.source).stem
    with scratch_scene(name, fps):
        staged = stage(motion)
        take, _ = sample(name, staged.armatures, [], parts_only=True)
    clip = clip_of(take, take.skeletons, options)
    groups = motion.figure.groups
    by_size = sorted(range(len(groups)), key=lambda number: -len(groups[number]))
    chosen = (
        [groups.index(parts) for parts in motion.dancers]
        or [number for number in by_size if varies(take.poses[number])]
        or by_size[:1]
    )
    paths = [target, *(target.with_stem(f"{target.stem}.{n + 2}") for n in range(len(chosen) - 1))]
    texts = (bvh_text(take.skeletons[n], clip.channels[n], fps) for n in chosen)
    write_series(target, paths, (text.encode() for text in texts))
    remove_stale(target, paths)
    titles = [motion.figure.only(group)[0].title for group in groups]
    notices = [
        Notice(f"holds {titles[number]!r}, as a BVH file has one skeleton", str(path), None, False)
        for number, path in zip(chosen, paths, strict=True)
        if len(paths) > 1
    ]
    if still := [title for number, title in enumerate(titles) if number not in chosen]:
        notices.append(Notice(f"scenery is left out: {listed(still, 'and')}", str(target)))
    return staged.notices + _wide_gaps([clip], target) + notices
