"""Renders a motion to its files, going on from whatever an interrupted run had finished."""

import hashlib
import os
import shutil
from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from pathlib import Path

from ..files import replacing
from ..loading import need_blender
from ..motion.motion import FRAMES_PER_SECOND, Motion
from ..problems import Notice, NudesError, UsageError, listed
from . import assembling, workers
from .job import Job, Staging, times_of
from .options import LINE_STYLES, Film, Look
from .pictures import make_pictures

_MOVING, _STILL = (".mp4", ".gif"), (".png", ".svg")


def render_film(
    motion: Motion,
    target: Path,
    look: Look,
    film: Film,
    fps: float,
    inputs: Iterable[str | os.PathLike[str]],
    progress: Callable[[float], None] | None,
    staging: Staging | None = None,
) -> list[Notice]:
    """It writes over none of the `inputs`. A `staging` is shot in other processes."""
    suffix, times = _checked_suffix(target, look, film), times_of(motion, film, fps)
    is_one_file = suffix in _MOVING or film.sheet or film.exposure
    paths = [target] if is_one_file else assembling.picture_paths(target, times)
    kept = {
        os.path.realpath(e)
        for e in (*inputs, film.music or "", *(t.image for t in motion.textures))
    }
    if clash := next((path for path in paths if os.path.realpath(path) in kept), None):
        raise UsageError("the output would replace an input", str(clash))
    rate = motion.rate or (FRAMES_PER_SECOND if film.keep_duration else fps)
    job = replace(
        Job.of(motion, look, ".svg" if suffix == ".svg" else ".png", rate), staging=staging
    )
    packed = job.packed()
    folder = _work_folder(target, hashlib.sha256(packed).hexdigest()[:20])
    wanted = sorted(set(times))
    missing = [time for time in wanted if not (folder / job.name(time)).exists()]
    if film.cluster or film.jobs > 1 or staging:
        made: Iterable[object] = _fetched(packed, missing, film, folder)
    else:
        made = make_pictures(job, missing, folder)
    for count, _ in enumerate(made if missing else (), start=1):
        if progress:
            progress(count / len(missing))
    pictures, notices = [folder / job.name(time) for time in times], []
    if not is_one_file:
        assembling.write_pictures(pictures, look.size, paths)
    else:
        with replacing(target) as scratch:
            if suffix in _STILL:
                assembling.write_together(pictures, look.size, film, scratch)
            else:
                start = (times[0] - 1) * fps / rate
                notices = _write_moving(pictures, look, film, fps, start, scratch)
    shutil.rmtree(folder.parent)
    return motion.notices + notices


def _checked_suffix(target: Path, look: Look, film: Film) -> str:
    """All that can be known to be wrong is told before the long work."""
    suffix = target.suffix.lower()
    if suffix not in _MOVING + _STILL:
        raise UsageError(f"the output's name must end in {listed(_MOVING + _STILL)}", str(target))
    if suffix == ".svg" and not look.is_lines:
        raise UsageError(f"an SVG needs the style {listed(LINE_STYLES)}", str(target))
    if suffix in _MOVING and (film.sheet or film.exposure):
        raise UsageError(f"a sheet or an exposure must end in {listed(_STILL)}", str(target))
    if suffix == ".mp4" and any(side % 2 for side in look.size):
        raise UsageError("each side of a video's size must be even")
    if film.music and not Path(film.music).is_file():
        raise NudesError("there is no such file", os.fspath(film.music))
    if suffix == ".gif":
        assembling.need_gif()
    if suffix != ".svg":
        need_blender()
    return suffix


def _work_folder(target: Path, digest: str) -> Path:
    """Beside the output. Pictures of any other input or settings are thrown away."""
    home = target.absolute().with_name(f".{target.name}.nudes-pictures")
    for stale in (each for each in home.glob("*") if each.name != digest):
        shutil.rmtree(stale, ignore_errors=True)
    return home / digest


def _fetched(job: bytes, times: list[float], film: Film, folder: Path) -> Iterator[str]:
    chunks = (
        workers.on_cluster(job, times, film.cluster)
        if film.cluster
        else workers.locally(job, times, film.jobs)
    )
    for chunk in chunks:
        for name, contents in chunk.items():
            with replacing(folder / Path(name).name) as scratch:
                scratch.write_bytes(contents)
            yield name


def _write_moving(
    pictures: list[Path], look: Look, film: Film, fps: float, start: float, path: Path
) -> list[Notice]:
    """`start` is how many of its own frames into the music the film begins."""
    held = round(film.hold * fps)
    pictures = pictures[:1] * held + pictures + pictures[-1:] * held
    in_time = film.slow == 1 and len(film.ranges()) < 2 and not any(r[2] for r in film.ranges())
    is_heard = path.suffix == ".mp4" and in_time
    if path.suffix == ".gif":
        assembling.write_gif(pictures, fps, path)
    else:
        from ..blender.media import write_video

        music = (
            (Path(film.music).absolute(), 1 + held - round(start))
            if film.music and is_heard
            else None
        )
        write_video(pictures, look.size, fps, music, path)
    if film.music and not is_heard:
        return [
            Notice("the music is left out: it needs an MP4 that runs straight on at its own pace")
        ]
    return []
