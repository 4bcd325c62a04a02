"""Poses and phrases: the built-in ones and the user's own. The sidebar calls these."""

from dataclasses import replace
from pathlib import Path
from typing import Any

from ..bundled import presets
from ..files import read_text, replacing
from ..motion.dancer import Dancer
from ..notation.benesh.company import perform_score
from ..notation.benesh.editing import ScoreText
from ..notation.benesh.reader import read_score
from ..notation.benesh.score import UNWRITTEN, Frame, Position
from ..notation.benesh.writer import UNITS, changed_units, lines_of, mirrored
from ..notation.figures import Cast
from ..notation.nudes.posing_lines import bendto_lines
from ..problems import NudesError, UsageError, quoted, suggestion
from .arguments import rig_of

_POSE_UNITS = [unit for unit in UNITS if unit != "facing"]  # a pose can be made facing any way


def entries(folder: Path) -> dict[str, Path]:
    """By name: the user's, and then the built-in ones."""
    own = {path.stem: path for path in sorted(folder.glob("*.[bB][eE][nN]"))}
    return own | {n: path for n, path in presets("positions", ".ben").items() if n not in own}


def _found(name: str, folder: Path) -> Path:
    known = entries(folder)
    if name not in known:
        raise UsageError(f"unknown pose or phrase {quoted(name)}{suggestion(name, known)}")
    return known[name]


def store(frames: list[Frame], path: Path) -> None:
    """One frame is a pose, and more are a phrase."""
    lines = ["benesh 1", f"title {path.stem}", ""]
    first = replace(frames[0], rhythm="pulse")
    for frame in _written([first, *frames[1:]], mirror=False):
        lines += [frame[0], *(f"  {line}" for line in frame[1:])]
    with replacing(path) as scratch:
        scratch.write_text("\n".join(lines) + "\n", encoding="utf-8")


def _written(frames: list[Frame], mirror: bool) -> list[list[str]]:
    positions = [mirrored(frame.position) if mirror else frame.position for frame in frames]
    turns = len({position.facing for position in positions}) > 1
    units = [list(UNITS) if turns else _POSE_UNITS, *map(changed_units, positions[1:], positions)]
    return [
        [f"frame {frame.rhythm}".removesuffix(" pulse"), *lines_of(position, own)]
        for frame, position, own in zip(frames, positions, units, strict=True)
    ]


def recalled(text: ScoreText, number: int, name: str, mirror: bool, folder: Path) -> str:
    """The text with a pose in that frame, or a phrase after it."""
    path = _found(name, folder)
    if path.parent != folder:
        return text.with_lines(number, [f"position {name}{' mirror' * mirror}"])
    # The user's own are written out, so that the score can be sent to others.
    frames = _written(read_score(read_text(path), str(path)).frames, mirror)
    return (
        text.with_frames(number, frames) if frames[1:] else text.with_lines(number, frames[0][1:])
    )


def posing_lines(figure: Any, name: str, mirror: bool, folder: Path) -> list[str]:
    """For a figure with no score: the NUDES actions that move what the pose names."""
    rest, path = rig_of(figure).rest, _found(name, folder)
    score = read_score(read_text(path), str(path))
    if len(score.frames) > 1:
        raise NudesError("a phrase needs a figure that dances a Benesh score", str(path))
    position: Position = mirrored(score.frames[0].position) if mirror else score.frames[0].position
    score.frames[0].position = position
    orientations = perform_score(score, lambda _: Cast.of(rest), 1).orientations[0]
    dancer = Dancer.of(rest)
    written = {limb for limb, signs in position.limbs.items() if signs.line}
    legs = [
        p
        for leg, foot in zip(dancer.legs, dancer.feet, strict=True)
        for p in (*leg.parts[:2], *foot.parts)
    ]
    parts = [
        p
        for limb, arm in zip(("larm", "rarm"), dancer.arms, strict=True)
        if limb in written
        for p in arm.parts
    ]
    parts += dancer.trunk if position.trunk != UNWRITTEN.trunk else []
    if not written & {"lleg", "rleg"}:
        return bendto_lines(rest, orientations, parts)
    return [*bendto_lines(rest, orientations, parts + legs), f"ground {rest.figure.title}"]
