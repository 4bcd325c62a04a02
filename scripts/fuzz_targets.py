"""Each reader as a function of a text, and the files from which its fuzzing starts."""

import re
from collections.abc import Callable
from functools import cache, partial
from pathlib import Path
from typing import NamedTuple
from xml.etree import ElementTree

import numpy as np

from nudes_addon import api
from nudes_addon.body.skeletons.bone_map_file import bone_map_text, read_bone_map
from nudes_addon.bundled import presets
from nudes_addon.drawing.ballet import pages as ballet_pages
from nudes_addon.drawing.floor_plan import Plan, Track
from nudes_addon.drawing.laban import pages as laban_pages
from nudes_addon.drawing.output.svg import svg_of
from nudes_addon.engine.face.presets import read_preset
from nudes_addon.engine.face.speech import read_table, spoken
from nudes_addon.files import read_text
from nudes_addon.motion.motion import Motion
from nudes_addon.notation.ballet.perform import exercise_of
from nudes_addon.notation.ballet.read import read_exercise
from nudes_addon.notation.ballet.write import benesh_text
from nudes_addon.notation.benesh.read.reader import read_score
from nudes_addon.notation.formats import format_of, read_laban_score
from nudes_addon.notation.laban.write.writer import laban_text
from nudes_addon.notation.led.write.writer import lbn_text
from nudes_addon.notation.nudes import limits
from nudes_addon.notation.nudes.dancer_names import unchanged
from nudes_addon.notation.nudes.read.reader import read_script
from nudes_addon.notation.recordings import limits as recording_limits
from nudes_addon.notation.recordings.bvh import read_bvh
from nudes_addon.notation.recordings.gltf_clip import clip_alone
from nudes_addon.notation.sources.edited_motion import with_edits
from nudes_addon.notation.sources.edits_file import EditsFile, Timing, read_edits
from nudes_addon.notation.sources.recipe import Recipe
from nudes_addon.notation.sources.saved_layers import SavedLayers, with_layers, with_proportions
from nudes_addon.notation.stage import placement
from nudes_addon.notation.stage.figures import Cast, read_figure
from nudes_addon.notation.stage.settings import Settings
from nudes_addon.notation.steps.data.step_file import read_step
from nudes_addon.notation.text.folder import Folder
from nudes_addon.notation.text.style_file import read_style
from nudes_addon.notation.transcribe.draft import draft_of
from nudes_addon.problems import NudesError

ROOT = Path(__file__).resolve().parent.parent
_MOST_SEED_BYTES = 14_000
_EDITS = """nudes 2
timing 20 1
option figure "man"
option tempo 90
option first 2
option dance-style neutral
option written-keys
dancer 1 Ann
dancer 2 Fred Smith
stand-in 2 "duet.ben.dancer-2.n" for "man"
variables 2 t p
subroutine nod
quadratic 0 4 flex head spine t
end nod
repeat 0 1 set t 20
call 1 5 nod
linear 0 4 abduct luarm lshldr 40
linear 2 6 touch lhand head llarm luarm lelbow x
repeat 3 4 detach rhand rwrist prop
repeat 5 6 attach rhand grip lhand 0 0 0
linear 0 3 grofig woman pelvis 1.1
repeat 0 6 ground woman
linear 1 3 colour head 1 2 3
linear 1 3 observe 0 90 0
linear 1 5 shape lhand fist 0.5
linear 1 1 say head "Hello, 21st friend!"
linear 1 3 gaze head lhand
"""
_LAYERS = """layers 1
figure woman
proportions 0.7 1 1 1.1 1 0
segment lthigh 1.2 1
cover 2 6 walk
support lfoot 2 4
arms pelvis 2 0 0 0 6 0 10 300
turns pelvis 2 1 0 0 0 6 0.8 0 0.6 0
change 1 1 later commands
command linear 1 4 flex head throat 20
change 3 7 reach
turns luarm 3 1 0 0 0 5.5 0.6 0.8 0 0
sizes head 3 1 1 1 7 1.2 1.2 1.2
grips head 3 0 0 0 7 0 -9 0
fingers index1.L 3 0 0 0 7 0.5 0 0
"""
_GLTF = """{"asset": {"version": "2.0"}, "extensionsUsed": ["EXT_meshopt_compression"],
"nodes": [{"name": "Hips", "children": [1]}, {"translation": [0, 1, 0], "mesh": 0}],
"skins": [{"joints": [0, 1]}],
"animations": [{"name": "Wave", "samplers": [{"input": 0, "output": 1}],
"channels": [{"sampler": 0, "target": {"node": 1, "path": "rotation"}}]}],
"buffers": [{"byteLength": 4}, {"uri": "data:,"}, {"uri": "input.gltf"}]}
"""
_POSITIONS = presets("positions", ".ben")
_TABLE = "0.00\tX\n0.05\tD\n0.27\tC\n0.31\tB\n0.43\tX\n"
_SENTENCES = "Dr. Zoë's 21st dance, in 1984, cost $1,000.50!\nIt's -5° & 100% (BBC) -- moobaph?\n"

_Step = Callable[[Path], object]


class Target(NamedTuple):
    suffix: str
    read: _Step
    perform: _Step | None = None  # far slower than reading
    written: tuple[str, ...] = ()  # seeds of which there is no file


def shrink_limits() -> None:
    """So that whatever is performed is over soon."""
    limits.MAX_FRAMES, limits.MAX_FRAME_WORK, limits.MAX_FILM_WORK = 200, 100_000, 2_000_000
    placement.MAX_FILM_FRAMES = 2_000
    recording_limits.MAX_SECONDS = 20


def seeds(target: Target) -> list[bytes]:
    """Whole, and cut short at a line's end, as short inputs are quick."""
    folders = (ROOT / "presets", ROOT / "tests", ROOT.parent / "shared")
    files = [p for f in folders for p in sorted(f.rglob(f"*{target.suffix}")) if not target.written]
    texts = [path.read_bytes() for path in files] + [text.encode() for text in target.written]
    sizes = (400, 1500, _MOST_SEED_BYTES)
    cut = (t if len(t) <= n else t[:n].rpartition(b"\n")[0] for t in texts for n in sizes)
    return list(dict.fromkeys(cut))


def documented_words() -> list[bytes]:
    """All that the manual sets as code, which takes in every keyword."""
    pages = b"\n".join(path.read_bytes() for path in sorted((ROOT / "docs").glob("*.md")))
    return sorted({word for span in re.findall(rb"`([^`\n]+)`", pages) for word in span.split()})


@cache
def _woman() -> Cast:
    return read_figure("woman")


def _check(motion: Motion) -> None:
    for name in ("frames", "centres", "orientations", "semi_axes", "colours"):
        if not np.isfinite(getattr(motion, name)).all():
            raise ArithmeticError(f"the {name} are not finite")


def _perform(path: Path) -> None:
    _check(format_of(path).perform(read_text(path), str(path), Settings(dancers=(_woman(),))))


def _perform_and_write(path: Path) -> None:
    """A Laban score is also printed, and written in both forms, which must be read back."""
    _perform(path)
    score = read_laban_score(read_text(path), str(path), Settings())
    plan = Plan("", [Track("", np.zeros((2, 3)), (0, 0, 0))])
    for page in laban_pages.pages_of(score, "A4", [plan], []):
        ElementTree.fromstring(svg_of(page).encode())
    try:
        for suffix, text in ((".laban", laban_text(score)), (".lbn", lbn_text(score)[0])):
            read_laban_score(text.encode().decode(), f"written{suffix}", Settings())
    except NudesError as error:
        raise AssertionError(error) from None


def _perform_exercise(path: Path) -> None:
    """An exercise is also printed, and written in Benesh, which must be exact."""
    motion = format_of(path).perform(read_text(path), str(path), Settings(dancers=(_woman(),)))
    _check(motion)
    danced = exercise_of(motion)
    assert danced
    for page in ballet_pages.pages_of(motion, danced, "A4", []):
        ElementTree.fromstring(svg_of(page).encode())
    _, inexact = benesh_text(danced.exercise, Folder.of(path))
    assert not inexact, inexact


def _read(reader: Callable[[str, str], object], path: Path) -> None:
    reader(read_text(path), str(path))


def _timed(edits: str, source: str) -> str:
    return read_edits(edits, source).lines_for(Timing(24, 1))


def _read_edits(text: str, source: str) -> None:
    read_script(_timed(text, source), source, _woman().rest.figure)


def _perform_edits(path: Path) -> None:
    _check(with_edits(_woman().scene.held(np.arange(1.0, 9)), _timed(read_text(path), str(path))))


def _read_layers(text: str, source: str) -> SavedLayers:
    return SavedLayers.of(text, EditsFile(timing=Timing(24, 1)), Recipe(source, "", 20))


def _play_layers(path: Path) -> None:
    saved = _read_layers(read_text(path), str(path))
    motion = with_proportions(_woman().scene.held(np.arange(1.0, 9)), saved)
    _check(with_layers(motion, saved, "", unchanged))


def _play_recording(path: Path) -> None:
    """Any recording that can be played must give both drafts."""
    _check(motion := api.read_motion(path))
    try:
        for suffix in (".ben", ".laban"):
            draft_of(motion, suffix, 120, 0.5)
    except NudesError as error:
        raise AssertionError(error) from None


_read_laban = partial(_read, partial(read_laban_score, settings=Settings()))
TARGETS = {
    "nudes": Target(".n", partial(_read, read_script), _perform),
    "edits": Target(".edits", partial(_read, _read_edits), _perform_edits, (_EDITS,)),
    "layers": Target(".layers", partial(_read, _read_layers), _play_layers, (_LAYERS,)),
    "benesh": Target(".ben", partial(_read, read_score), _perform),
    "ballet": Target(".ballet", partial(_read, read_exercise), _perform_exercise),
    "step": Target(".step", partial(_read, partial(read_step, positions=_POSITIONS))),
    "laban": Target(".laban", _read_laban, _perform_and_write),
    "lbn": Target(".lbn", _read_laban, _perform_and_write),
    "gesture": Target(".json", _read_laban, _perform_and_write),
    "ewmn": Target(".ewmn", _read_laban, _perform_and_write),
    "bvh": Target(".bvh", read_bvh, _play_recording),
    "gltf": Target(".gltf", partial(clip_alone, clip="1"), written=(_GLTF,)),
    "bone-map": Target(".json", read_bone_map, written=(bone_map_text({"head": "Kopf"}),)),
    "style": Target(".style", partial(_read, read_style)),
    "face": Target(".expression", read_preset),
    "rhubarb": Target(".tsv", read_table, written=(_TABLE,)),
    "speech": Target(".txt", lambda path: spoken(read_text(path)), written=(_SENTENCES,)),
}
