"""What each command does and prints."""

import sys
import threading
import webbrowser
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any

from .. import api
from ..analysis.describe.words import counted
from ..api.inputs.music import tempo_words
from ..api.inputs.read import read_as_written
from ..api.outputs.compare import compared
from ..api.outputs.export import SKINNED
from ..files import ANOTHER_OUTPUT, check_output, protect, protecting
from ..motion.motion import FRAMES_PER_SECOND
from ..page import bundle
from ..problems import UsageError
from .console import quiet_blender
from .reports import as_json, as_table
from .wildcards import expanded, only_file

_SEARCH = ("depth", "exclude", "include", "sensors", "touches")


def check(files: list[str], skin: str = "", **options: Any) -> int:
    _warn_of_skin(skin)
    status = 0
    for file in expanded(files):
        try:
            motion = _read(file, options)
        except UsageError:
            raise
        except api.NudesError as error:
            print(error, file=sys.stderr)
            status = 1
            continue
        _report(motion.notices)
        frames = sum(frame.is_integer() for frame in motion.frames.tolist())
        warnings = sum(notice.is_warning for notice in motion.notices)
        verdict = counted(warnings, "warning") if warnings else "ok"
        ellipsoids = counted(len(motion.parts), "ellipsoid")
        print(f"{file}: {verdict}, {ellipsoids}, {counted(frames, 'frame')}")
    return status


def convert(sources: list[str], target: str, **options: Any) -> int:
    def job(source: str | list[str], own: str) -> list[api.Notice]:
        with quiet_blender():
            return api.convert(source, own, **options)

    sources = expanded(sources)
    if len(sources) > 1 and "{name}" not in target and Path(target).suffix.lower() in SKINNED:
        with protecting(options.get("figure")):
            _report(job(sources, target))
        return 0
    return _for_each(sources, target, job, options)


def render(sources: list[str], target: str, **options: Any) -> int:
    def job(source: str, own: str) -> list[api.Notice]:
        with quiet_blender(source) as progress:
            return api.render(source, own, progress=progress, **options)

    return _for_each(expanded(sources), target, job, options)


def _for_each(
    sources: list[str],
    target: str,
    job: Callable[[str, str], list[api.Notice]],
    options: dict[str, Any],
) -> int:
    """An output that may not be written stops all before they start. A bad input stops no other."""
    targets = [target.replace("{name}", Path(source).stem) for source in sources]
    if len(set(targets)) < len(targets):
        raise UsageError("each input needs an output of its own: put {name} in the output's name")
    status = 0
    with protecting(*sources, *options.get("onto", ()), *map(options.get, ("figure", "music"))):
        for own in targets:
            check_output(Path(own), options.get("overwrite", False))
        for source, own in zip(sources, targets, strict=True):
            try:
                _report(job(source, own))
                protect(own, ANOTHER_OUTPUT)  # on macOS, names that differ in case are one file
            except api.NudesError as error:
                if len(sources) == 1:
                    raise
                print(error, file=sys.stderr)
                status = 1
    return status


def collisions(
    source: str, json: bool = False, fail: bool = False, skin: str = "", **options: Any
) -> int:
    _warn_of_skin(skin)
    source = only_file(source)
    search = {name: options.pop(name) for name in _SEARCH if name in options}
    motion = _read(source, options)
    events = api.collisions(motion, **search)
    for notice in motion.notices:
        print(notice, file=sys.stderr)
    if json:
        print(as_json(events, motion))
    else:
        print(as_table(events, motion) if events else f"{source}: no collisions")
    return int(fail and not all(event.is_touch for event in events))


def describe(source: str, skin: str = "", **options: Any) -> int:
    _warn_of_skin(skin)
    with quiet_blender():  # which a recording needs
        motion = read_as_written(only_file(source), **options)
    for notice in motion.notices:
        print(notice, file=sys.stderr)
    print(api.describe(motion, fps=options.get("fps", FRAMES_PER_SECOND)), end="")
    return 0


def compare(first_file: str, second_file: str, skin: str = "", **options: Any) -> int:
    _warn_of_skin(skin)
    with quiet_blender():  # which a recording needs
        report, notices = compared(only_file(first_file), only_file(second_file), **options)
    for notice in notices:
        print(notice, file=sys.stderr)
    print(report, end="")
    return 0


def play(source: str, no_browser: bool = False, **options: Any) -> int:
    def opened(url: str) -> None:
        print(f"{url}\nEach save of {source} shows there. Press Ctrl+C to stop.", flush=True)
        if not no_browser:
            # A browser that runs in the terminal would keep this call waiting.
            threading.Thread(target=webbrowser.open, args=[url], daemon=True).start()

    def told(problems: Sequence[object]) -> None:
        print(*problems or [f"{source}: ok"], sep="\n", flush=True)

    with suppress(KeyboardInterrupt):
        api.play(only_file(source), opened, told, **options)
    return 0


def tempo(music: str, **options: Any) -> int:
    with quiet_blender():
        found = api.find_tempo(music, **options)
    print(tempo_words(found))
    return 0


def build_player() -> int:
    try:
        bundle.build()
    except bundle.BundleError as error:
        raise api.NudesError(str(error)) from None
    return 0


def _warn_of_skin(skin: str) -> None:
    if skin not in ("", "ELLIPSOID"):
        _report([api.Notice("this command looks only at ellipsoids, and has no use for --skin")])


def _read(source: str, options: dict[str, Any]) -> api.Motion:
    with quiet_blender():  # which a recording needs
        return api.read_motion(source, **options)


def _report(notices: Iterable[api.Notice]) -> None:
    for notice in notices:
        print(notice, file=sys.stderr if notice.is_warning else sys.stdout)
