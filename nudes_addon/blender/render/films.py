"""Renders a motion to its output files.

Pictures are first made in a work folder beside the output, and then put together. A run that was
interrupted leaves that folder, and the next run of the same job goes on from there.
"""

import hashlib
import os
import shutil
from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from pathlib import Path

from ...files import check_series, protecting, replacing, writing_errors
from ...loading import IS_EXTENSION, need_blender
from ...motion.motion import FRAMES_PER_SECOND, Motion
from ...problems import Notice, UsageError, listed
from . import assemble, gif, workers
from .job import Job, Staging, times_of
from .options import LINE_STYLES, Film, Look
from .pictures import make_pictures

_MOVING = (".mp4", ".gif")
_STILL = (".png", ".svg")
_LEAST_VIDEO_SIDE = 16  # In pixels. Blender encodes nothing smaller.
_NAME_LETTERS = 40  # A work folder's name takes this much of the output's, to stay short enough.
_DIGEST_LETTERS = 16


def render_film(
    motion: Motion,
    target: Path,
    look: Look,
    film: Film,
    fps: float,
    progress: Callable[[float], None] | None,
    staging: Staging | None = None,
) -> list[Notice]:
    """Write a video, a GIF, a composite or numbered pictures, as the target's name says.

    `progress` is called with the share of the pictures that is done. A `staging` is always
    rendered in other processes, so that the user's scene is not touched.
    """
    suffix = _checked_suffix(target, look, film)
    times = times_of(motion, film, fps)
    is_one_file = suffix in _MOVING or film.sheet or film.exposure
    paths = [target] if is_one_file else assemble.picture_paths(target, times)
    motion_fps = motion.rate or (FRAMES_PER_SECOND if film.keep_duration else fps)
    job = Job.of(motion, look, ".svg" if suffix == ".svg" else ".png", motion_fps)
    job = replace(job, staging=staging)

    held_frames = round(film.hold * fps)
    times = times[:1] * held_frames + times + times[-1:] * held_frames
    needed_times = times
    if suffix == ".gif":  # A fast GIF skips some frames.
        needed_times = [times[index] for index in gif.gif_timing(len(times), fps)]

    with protecting(film.music, *job.images), writing_errors(target):
        check_series(target, paths)
        folder = _make_missing_pictures(job, sorted(set(needed_times)), film, target, progress)
        pictures = [folder / job.file_name(time) for time in times]
        if is_one_file:
            # The music begins at the motion's frame 1, which may be before the video does.
            music_start = 1 + held_frames - round((times[0] - 1) * fps / motion_fps)
            _write_one_file(pictures, target, look, film, fps, music_start)
        else:
            assemble.write_pictures(pictures, look.size, target, paths)
        shutil.rmtree(folder.parent)

    if film.music and not (suffix == ".mp4" and film.runs_straight_on):
        left_out = "the music is left out: it needs an MP4 that runs straight on at its own pace"
        return [*motion.notices, Notice(left_out)]
    return motion.notices


def _checked_suffix(target: Path, look: Look, film: Film) -> str:
    """Return the output's suffix. All that can be known to be wrong is raised before the work."""
    suffix = target.suffix.lower()
    if suffix not in _MOVING + _STILL:
        raise UsageError(f"the output's name must end in {listed(_MOVING + _STILL)}", str(target))
    if suffix == ".svg" and not look.is_lines:
        raise UsageError(f"an SVG needs the style {listed(LINE_STYLES)}", str(target))
    if suffix in _MOVING and (film.sheet or film.exposure):
        raise UsageError(f"a sheet or an exposure must end in {listed(_STILL)}", str(target))
    if suffix in _STILL and (film.hold or film.music):
        option = "--hold" if film.hold else "--music"
        raise UsageError(f"a picture has no use for {option}, which is for films", str(target))
    if suffix == ".mp4" and any(side % 2 or side < _LEAST_VIDEO_SIDE for side in look.size):
        raise UsageError(f"each side of a video must be even, and at least {_LEAST_VIDEO_SIDE}")
    if film.cluster and IS_EXTENSION:
        raise UsageError("the extension never uses the network; --cluster needs the pip package")
    if suffix == ".gif":
        gif.require_pillow()
    if suffix != ".svg":
        need_blender()
    if film.music:
        from .media import check_music

        check_music(Path(film.music))
    return suffix


def _make_missing_pictures(
    job: Job,
    times: list[float],
    film: Film,
    target: Path,
    progress: Callable[[float], None] | None,
) -> Path:
    """Make the pictures that an earlier run has not, and return their folder."""
    packed_job = job.packed()
    folder = _work_folder(target, packed_job)
    missing = [time for time in times if not (folder / job.file_name(time)).exists()]
    if not missing:
        return folder
    finished: Iterable[object]
    if film.cluster or film.jobs > 1 or job.staging:
        finished = _make_in_other_processes(packed_job, missing, film, folder)
    else:
        finished = make_pictures(job, missing, folder)
    for count, _ in enumerate(finished, start=1):
        if progress:
            progress(count / len(missing))
    return folder


def _work_folder(target: Path, packed_job: bytes) -> Path:
    """Return this job's folder, and delete what other jobs have left for the same output."""
    label = f"{target.name[:_NAME_LETTERS]}-{_digest(os.fsencode(target.name))}"
    parent = target.parent.resolve() / f".{label}.nudes-pictures"
    folder = parent / _digest(packed_job)
    for other in parent.glob("*"):
        if other != folder:
            shutil.rmtree(other, ignore_errors=True)
    return folder


def _digest(contents: bytes) -> str:
    return hashlib.sha256(contents).hexdigest()[:_DIGEST_LETTERS]


def _make_in_other_processes(
    packed_job: bytes, times: list[float], film: Film, folder: Path
) -> Iterator[str]:
    """Save each picture in the folder as it arrives, and yield its name."""
    if film.cluster:
        from .cluster import render_on_cluster

        chunks = render_on_cluster(packed_job, times, film.cluster)
    else:
        chunks = workers.render_locally(packed_job, times, film.jobs)
    for chunk in chunks:
        for name, contents in chunk.items():
            with replacing(folder / Path(name).name) as scratch:
                scratch.write_bytes(contents)
            yield name


def _write_one_file(
    pictures: list[Path], target: Path, look: Look, film: Film, fps: float, music_start: int
) -> None:
    """Write a composite, a GIF or a video. The music begins on the video's frame `music_start`."""
    suffix = target.suffix.lower()
    with replacing(target) as scratch:
        if suffix in _STILL:
            assemble.write_composite(pictures, look.size, film, scratch)
        elif suffix == ".gif":
            gif.write_gif(pictures, fps, scratch)
        else:
            from .media import write_video

            music = None
            if film.music and film.runs_straight_on:
                music = (Path(film.music).absolute(), music_start)
            write_video(pictures, look.size, fps, music, scratch)
