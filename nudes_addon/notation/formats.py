"""The one table of notations, which drives the menus, drag and drop and the command line."""

from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

from ..motion.motion import Motion
from ..problems import Notice, NudesError, listed
from .ballet.model import Exercise
from .ballet.perform import with_words
from .ballet.read import read_exercise
from .benesh.model import Score as Stave
from .benesh.perform import perform_benesh, with_options
from .benesh.read.reader import read_score
from .eshkol_wachman.read import read_ewmn
from .laban.model import Score
from .laban.perform import perform_laban
from .laban.read.labanwriter import decline_labanwriter
from .laban.read.reader import read_laban
from .led.read.reader import read_lbn
from .nudes.perform.performer import perform
from .nudes.read.reader import read_script
from .recordings.perform import CAPTURES
from .robot.read import read_gesture
from .stage.settings import SCORE_OPTIONS, Settings


class Format(NamedTuple):
    name: str  # its operator is import_scene.<name>
    label: str
    suffixes: tuple[str, ...]
    perform: Callable[[str, str, Settings], Motion]  # of a text and the name of its source
    is_score: bool  # it has beats, and needs a figure to dance it


def _perform_script(text: str, source: str, settings: Settings) -> Motion:
    script = read_script(text, source)
    script.folder = settings.folder_of(source)
    motion = perform(script, settings.progress)
    if unused := [name for name in SCORE_OPTIONS if getattr(settings, name) is not None]:
        message = f"a script has its own figures and timing, and no use for {listed(unused)}"
        motion.notices.append(Notice(message, source))
    return motion


def _perform_benesh(text: str, source: str, settings: Settings) -> Motion:
    return _perform_stave(read_score(text, source, settings.folder_of(source)), settings)


def read_ballet(text: str, source: str, settings: Settings) -> Exercise:
    return read_exercise(text, source, settings.folder_of(source), settings.pace)


def _perform_ballet(text: str, source: str, settings: Settings) -> Motion:
    exercise = read_ballet(text, source, settings)
    return with_words(_perform_stave(exercise.score, settings), exercise, text)


def _perform_stave(score: Stave, settings: Settings) -> Motion:
    source = score.source
    pace = settings.pace(score.frames[0].tempo)
    motion = perform_benesh(with_options(score, settings), settings, pace)
    motion.notices.extend(settings.unused_figure((each.figure for each in score.staves), source))
    return motion


def read_laban_score(text: str, source: str, settings: Settings) -> Score:
    """From any of the files that read as Labanotation, by its name's ending."""
    suffix = Path(source).suffix.lower()
    if suffix == ".lbn":
        return read_lbn(text, source, bool(settings.strict_gaps))
    if suffix == ".json":
        return read_gesture(text, source)
    return (read_ewmn if suffix == ".ewmn" else read_laban)(
        text, source, settings.folder_of(source)
    )


def _perform_laban(text: str, source: str, settings: Settings) -> Motion:
    score = read_laban_score(text, source, settings)
    motion = perform_laban(score, settings)
    motion.notices.extend(settings.unused_figure((each.figure for each in score.staffs), source))
    return motion


LABAN = Format(
    "laban",
    "Laban or Eshkol-Wachman Score",
    (".laban", ".lbn", ".json", ".ewmn"),
    _perform_laban,
    is_score=True,
)
BALLET = Format("ballet", "Ballet Exercise", (".ballet",), _perform_ballet, is_score=True)
FORMATS = (
    Format("nudes", "NUDES Script", (".n",), _perform_script, is_score=False),
    Format("benesh", "Benesh Score", (".ben",), _perform_benesh, is_score=True),
    LABAN,
    BALLET,
)


def format_of(path: Path, text: str = "") -> Format:
    decline_labanwriter(text, str(path))
    for each in FORMATS:
        if path.suffix.lower() in each.suffixes:
            return each
    endings = listed(suffix for each in FORMATS for suffix in each.suffixes)
    endings += f"; or, for a recording, in {listed(CAPTURES)}"
    raise NudesError(f"cannot tell the notation: the name must end in {endings}", str(path))
