"""Renders a motion to its files, going on from whatever an interrupted run had finished."""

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

_MOVING, _STILL = (".mp4", ".gif"), (".png", ".svg")
_LEAST_VIDEO_SIDE = 16  # pixels; Blender encodes nothing smaller
_LETTERS_OF_NAME = 40  # of the output's, in its work folder's, which must not be too long


def render_film(
    motion: Motion,
    target: Path,
    look: Look,
    film: Film,
    fps: float,
    progress: Callable[[float], None] | None,
    staging: Staging | None = None,
) -> list[Notice]:
    """A `staging` is shot in other processes."""
    suffix, times = _checked_suffix(target, look, film), times_of(motion, film, fps)
    is_one_file = suffix in _MOVING or film.sheet or film.exposure
    paths = [target] if is_one_file else assemble.picture_paths(target, times)
    rate = motion.rate or (FRAMES_PER_SECOND if film.keep_duration else fps)
    job = Job.of(motion, look, ".svg" if suffix == ".svg" else ".png", rate)
    job = replace(job, staging=staging)
    held = round(film.hold * fps)
    times = times[:1] * held + times + times[-1:] * held
    shown = [times[n] for n in gif.gif_timing(len(times), fps)] if suffix == ".gif" else times
    with protecting(film.music, *job.images), writing_errors(target):
        check_series(target, paths)
        folder = _make_pictures(job, sorted(set(shown)), film, target, progress)
        pictures = [folder / job.name(time) for time in times]
        if not is_one_file:
            assemble.write_pictures(pictures, look.size, target, paths)
        else:
            with replacing(target) as scratch:
                if suffix in _STILL:
                    assemble.write_together(pictures, look.size, film, scratch)
                elif suffix == ".gif":
                    gif.write_gif(pictures, fps, scratch)
                else:
                    music_start = 1 + held - round((times[0] - 1) * fps / rate)
                    _write_video(pictures, look, film, fps, music_start, scratch)
        shutil.rmtree(folder.parent)
    if film.music and not (suffix == ".mp4" and film.runs_straight_on):
        left_out = "the music is left out: it needs an MP4 that runs straight on at its own pace"
        return [*motion.notices, Notice(left_out)]
    return motion.notices


def _checked_suffix(target: Path, look: Look, film: Film) -> str:
    """All that can be known to be wrong is told before the long work."""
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
        gif.need_gif()
    if suffix != ".svg":
        need_blender()
    if film.music:
        from .media import check_music

        check_music(Path(film.music))
    return suffix


def _make_pictures(
    job: Job,
    times: list[float],
    film: Film,
    target: Path,
    progress: Callable[[float], None] | None,
) -> Path:
    """Makes those that an earlier run has not, and gives their folder."""
    packed = job.packed()
    folder = _work_folder(target, packed)
    missing = [time for time in times if not (folder / job.name(time)).exists()]
    if film.cluster or film.jobs > 1 or job.staging:
        made: Iterable[object] = _fetched(packed, missing, film, folder)
    else:
        made = make_pictures(job, missing, folder)
    for count, _ in enumerate(made if missing else (), start=1):
        if progress:
            progress(count / len(missing))
    return folder


def _work_folder(target: Path, job: bytes) -> Path:
    """Beside the output. Pictures of any other input or settings are thrown away."""
    label = f"{target.name[:_LETTERS_OF_NAME]}-{_digest(os.fsencode(target.name))}"
    folder = target.parent.resolve() / f".{label}.nudes-pictures" / _digest(job)
    for stale in (each for each in folder.parent.glob("*") if each != folder):
        shutil.rmtree(stale, ignore_errors=True)
    return folder


def _digest(contents: bytes) -> str:
    return hashlib.sha256(contents).hexdigest()[:16]


def _fetched(job: bytes, times: list[float], film: Film, folder: Path) -> Iterator[str]:
    if film.cluster:
        from .cluster import on_cluster

        chunks = on_cluster(job, times, film.cluster)
    else:
        chunks = workers.locally(job, times, film.jobs)
    for chunk in chunks:
        for name, contents in chunk.items():
            with replacing(folder / Path(name).name) as scratch:
                scratch.write_bytes(contents)
            yield name


def _write_video(
    pictures: list[Path], look: Look, film: Film, fps: float, music_start: int, path: Path
) -> None:
    """`music_start` is the frame of the video on which the music begins. It may be negative."""
    from .media import write_video

    is_heard = film.music and film.runs_straight_on
    music = (Path(film.music or "").absolute(), music_start) if is_heard else None
    write_video(pictures, look.size, fps, music, path)
