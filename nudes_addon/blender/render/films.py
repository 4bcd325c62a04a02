"""Renders a motion to its output files.

Pictures are first made in a work folder beside the output, and then put together. A run that was
interrupted leaves that folder, and the next run of the same job goes on from there.
"""

import hashlib
import math
import os
import shutil
from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from pathlib import Path

from ...files import check_series, protecting, replacing, writing_errors
from ...geometry.arrays import Floats
from ...loading import IS_EXTENSION, need_blender
from ...motion.motion import FRAMES_PER_SECOND, Motion
from ...problems import Notice, UsageError, listed
from . import assemble, gif, workers
from .job import Job, Staging, frames_per_picture, times_of
from .options import LINE_STYLES, Film, Look
from .pictures import make_pictures
from .soundtrack import Cut, count_in_seconds, soundtrack

NEEDS_VIDEO = "it needs an MP4 that runs straight on"
_ROUNDING = 1e-6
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
    is_apart: bool = False,
) -> list[Notice]:
    """Write a video, a GIF, a composite or numbered pictures, as the target's name says.

    `progress` is called with the share of the pictures that is done. A `staging` is rendered in
    other processes, so that the user's scene is not touched, unless this one `is_apart` already.
    """
    suffix = _checked_suffix(target, look, film)
    if film.exposure:  # Its pictures lie one over another, and are keyed against white.
        look = replace(look, floor=False, follow=bool(look.follow))
    if (film.click or film.count_in) and not motion.counts:
        raise UsageError("a click and a count-in need a score", motion.source)
    rate = film.rate or fps
    step = frames_per_picture(motion, film, fps, rate)
    times = times_of(motion, film, step)
    has_sound = film.has_sound and suffix == ".mp4" and film.runs_straight_on
    is_one_file = suffix in _MOVING or film.sheet or film.exposure
    paths = [target] if is_one_file else assemble.picture_paths(target, times)
    motion_fps = motion.rate or (FRAMES_PER_SECOND if film.keep_duration else fps)
    job = Job.of(motion, look, ".svg" if suffix == ".svg" else ".png", motion_fps)
    job = replace(job, staging=staging)

    opening = max(film.hold, count_in_seconds(motion, film, times[0], step * rate) * has_sound)
    opening_pictures = math.ceil(opening * rate - _ROUNDING)
    times = times[:1] * opening_pictures + times + times[-1:] * round(film.hold * rate)
    cut = Cut(times[0], opening_pictures / rate, step * rate, len(times) / rate)
    needed_times = times
    if suffix == ".gif":  # A fast GIF skips some frames.
        needed_times = [times[index] for index in gif.gif_timing(len(times), rate)]

    with protecting(film.music, *job.images), writing_errors(target):
        check_series(target, paths)
        needed_times = sorted(set(needed_times))
        folder = _make_missing_pictures(job, needed_times, film, target, progress, is_apart)
        pictures = [folder / job.file_name(time) for time in times]
        if is_one_file:
            sound = soundtrack(motion, film, cut) if has_sound else None
            _write_one_file(pictures, target, look, film, rate, sound)
        else:
            assemble.write_pictures(pictures, look.size, target, paths)
        shutil.rmtree(folder.parent)

    if film.has_sound and not has_sound:
        what = "music" if film.music else "click"
        return [*motion.notices, Notice(f"the {what} is left out: {NEEDS_VIDEO}")]
    return motion.notices + _late_start(motion, film, motion_fps)


def _late_start(motion: Motion, film: Film, fps: float) -> list[Notice]:
    """Warns if the music is over before the dance begins, as a slip in `count-one` makes it."""
    if not film.music:
        return []
    from ..io.sounds import read_sound

    start = (motion.frames[0] - film.music_frame) / fps
    if len(read_sound(Path(film.music), start, start + 1)):
        return []
    message = f"the music is over before the dance begins, {start:.0f} seconds into it"
    return [Notice(message, motion.source, motion.music.line if motion.music else None)]


def _checked_suffix(target: Path, look: Look, film: Film) -> str:
    """Return the output's suffix. All that can be known to be wrong is raised before the work."""
    suffix = target.suffix.lower()
    if suffix not in _MOVING + _STILL:
        raise UsageError(f"the output's name must end in {listed(_MOVING + _STILL)}", str(target))
    if suffix == ".svg" and not look.is_lines:
        raise UsageError(f"an SVG needs the style {listed(LINE_STYLES)}", str(target))
    if suffix in _MOVING and (film.sheet or film.exposure):
        raise UsageError(f"a sheet or an exposure must end in {listed(_STILL)}", str(target))
    if suffix in _STILL and (film.hold or film.has_sound):
        option = "--hold" if film.hold else "--music" if film.music else "a click"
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
        from ..io.sounds import read_sound

        read_sound(Path(film.music), 0, 1)
    return suffix


def _make_missing_pictures(
    job: Job,
    times: list[float],
    film: Film,
    target: Path,
    progress: Callable[[float], None] | None,
    is_apart: bool,
) -> Path:
    """Make the pictures that an earlier run has not, and return their folder."""
    packed_job = job.packed()
    folder = _work_folder(target, packed_job)
    missing = [time for time in times if not (folder / job.file_name(time)).exists()]
    if not missing:
        return folder
    finished: Iterable[object]
    if film.cluster or film.jobs > 1 or (job.staging and not is_apart):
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
    pictures: list[Path], target: Path, look: Look, film: Film, rate: float, sound: Floats | None
) -> None:
    """Write a composite, a GIF or a video."""
    suffix = target.suffix.lower()
    with replacing(target) as scratch:
        if suffix in _STILL:
            assemble.write_composite(pictures, look.size, film, scratch)
        elif suffix == ".gif":
            gif.write_gif(pictures, rate, scratch)
        else:
            from .media import write_video

            write_video(pictures, look.size, rate, sound, scratch)
