"""Shows a score in the browser, and again each time that it is saved."""

import threading
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any, Unpack

from ...files import read_text, writable
from ...loading import IS_EXTENSION
from ...motion.motion import FRAMES_PER_SECOND, Motion
from ...notation.recordings.perform import CAPTURES
from ...notation.stage.settings import ReadOptions
from ...page import document
from ...problems import Notice, NudesError, UsageError, check_range
from ..arguments import File, checked_skin
from ..inputs.read import read_motion
from ..scene.characters import files_of
from .practice import model_of, music_of

_POLL = 0.02  # Seconds between two looks at the files.
_BESIDE = ("steps/*", "positions/*", "*.style", "*.n")  # What a score may name, by its folder.
_MOST_PROBLEMS = 20


def play(
    source: File,
    opened: Callable[[str], object],
    told: Callable[[Sequence[Notice | NudesError]], object] = lambda problems: None,
    stop: threading.Event | None = None,
    *,
    port: int = 0,
    fps: float = FRAMES_PER_SECOND,
    skin: str = "ELLIPSOID",
    hands: bool = False,
    face: bool = False,
    onto: File | Sequence[File] | None = None,
    **options: Unpack[ReadOptions],
) -> None:
    """Serves the page on this machine until `stop` is set. The options are those of `convert`.

    `opened` is given the page's address, and `told` the warnings or the error of each save.
    """
    if IS_EXTENSION:
        raise UsageError("the extension never uses the network; `play` needs the pip package")
    from ...page.server import Showing, serving

    path, stop, skin = Path(source), stop or threading.Event(), checked_skin(skin)
    check_range("the port", port, 0, 65535)
    if not path.is_file():
        raise NudesError("there is no such file", str(path))
    building = {"hands": hands, "face": face, "characters": files_of(onto)}
    with serving(document.document(writable(path.stem), None), port) as server:
        opened(server.url)
        showing, motion, seen = Showing(), None, None
        while not stop.wait(_POLL):
            if (state := _state_of(path, motion)) == seen:
                continue
            problems: list[Notice | NudesError]
            try:
                motion = read_motion(path, fps=fps, **options)
                model, notices = model_of(motion, fps, skin, **building)
                music, unheard = music_of(motion)
                number = showing.music_number + (music != showing.music)
                dance = document.packed_dance(motion, fps, model)
                showing = Showing(dance=dance, music=music, music_number=number)
                problems = [each for each in notices + unheard if each.is_warning]
            except UsageError:
                raise
            except NudesError as error:
                problems = [error]
            server.show(showing._replace(problems=tuple(_shown(problems, path))))
            told(problems)
            # A save that came during the dancing is still to be seen, but newly named music is not.
            seen = _state_of(path, motion) | state


def _state_of(path: Path, motion: Motion | None) -> dict[Path, tuple[int, int]]:
    """Returns the time and the size of each file that the dance may depend on."""
    paths = [path, Path(f"{path}.edits"), *(e for each in _BESIDE for e in path.parent.glob(each))]
    paths += [Path(motion.music.path)] if motion and motion.music and motion.music.path else []
    state = {}
    for each in paths:
        with suppress(OSError):  # An editor may save by removing a file and making it again.
            status = each.stat()
            state[each] = status.st_mtime_ns, status.st_size
    return state


def _shown(problems: Sequence[Notice | NudesError], path: Path) -> Iterable[dict[str, Any]]:
    """Each goes with the text of its line, if it is in the score itself."""
    lines: list[str] = []
    with suppress(NudesError):
        lines = [] if path.suffix.lower() in CAPTURES else read_text(path).split("\n")
    for problem in problems[:_MOST_PROBLEMS]:
        number = problem.line if problem.source == str(path) else None
        source = f"{number}  {lines[number - 1]}" if number and number <= len(lines) else ""
        message = str(problem).replace(str(path), path.name)
        yield {"message": message, "source": source, "isError": isinstance(problem, NudesError)}
