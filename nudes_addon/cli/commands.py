"""What each command does and prints."""

import sys
from collections.abc import Iterable
from typing import Any

from .. import api
from ..problems import UsageError
from .console import quiet_blender


def check(files: list[str], skin: str = "", **options: Any) -> int:
    status = 0
    for file in files:
        try:
            motion = api.read_motion(file, **options)
        except UsageError:
            raise
        except api.NudesError as error:
            print(error, file=sys.stderr)
            status = 1
            continue
        _report(motion.notices)
        frames = sum(frame.is_integer() for frame in motion.frames.tolist())
        print(f"{file}: ok, {_count(len(motion.parts), 'ellipsoid')}, {_count(frames, 'frame')}")
    return status


def convert(source: str, target: str, **options: Any) -> int:
    with quiet_blender():
        notices = api.convert(source, target, **options)
    _report(notices)
    return 0


def render(source: str, target: str, style: str = "colour", **options: Any) -> int:
    with quiet_blender() as progress:
        notices = api.render(source, target, progress=progress, **options)
    _report(notices)
    return 0


def _report(notices: Iterable[api.Notice]) -> None:
    for notice in notices:
        print(notice, file=sys.stderr if notice.is_warning else sys.stdout)


def _count(number: int, thing: str) -> str:
    return f"{number} {thing}{'' if number == 1 else 's'}"
