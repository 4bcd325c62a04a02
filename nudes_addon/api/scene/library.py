"""Poses and phrases: the built-in ones and the user's own. The sidebar calls these."""

from pathlib import Path
from typing import TYPE_CHECKING

from ...bundled import presets
from ...files import read_text, write_score
from ...motion.poses.dancer import Dancer
from ...notation.benesh.edit.editor import ScoreText
from ...notation.benesh.edit.excerpts import Excerpt, with_recalled
from ...notation.benesh.edit.origin import Origin
from ...notation.benesh.model import UNWRITTEN, VERSION
from ...notation.benesh.perform import perform_benesh
from ...notation.benesh.read.reader import read_score
from ...notation.benesh.write.writer import mirrored
from ...notation.nudes.write.pose_lines import bendto_lines
from ...notation.stage.figures import Cast
from ...notation.stage.settings import Settings
from ...problems import HandEditedError, NudesError, UsageError, quoted, suggestion
from ..arguments import rig_of

if TYPE_CHECKING:
    import bpy


def own_entries(folder: Path) -> dict[str, Path]:
    return {path.stem: path for path in sorted(folder.glob("*.[bB][eE][nN]"))}


def entries(folder: Path) -> dict[str, Path]:
    """By name: the user's, and then the built-in ones."""
    own = own_entries(folder)
    return own | {n: path for n, path in presets("positions", ".ben").items() if n not in own}


def _found(name: str, folder: Path) -> Path:
    known = entries(folder)
    if name not in known:
        raise UsageError(f"unknown pose or phrase {quoted(name)}{suggestion(name, known)}")
    return known[name]


def store(excerpt: Excerpt, path: Path, overwrite: bool = False) -> None:
    """One frame is a pose, and more are a phrase."""
    path = own_entries(path.parent).get(path.stem, path)  # whose ending may be in capitals
    if path.exists() and not overwrite:
        raise HandEditedError(
            f"you have stored {quoted(path.stem)} already; give another name, or tick Replace "
            "(in Python, overwrite=True)"
        )
    write_score(path, excerpt.text(path.stem, has_lead_in=not excerpt.is_position), overwrite=True)


def recalled(text: ScoreText, number: int, name: str, mirror: bool, folder: Path) -> str:
    """The text with a pose in that frame, or a phrase after it."""
    path = _found(name, folder)
    if path.parent != folder:
        return text.with_named_position(number, name, mirror)
    # The user's own are written out, so that the score can be sent to others.
    excerpt = Excerpt.read(read_text(path), Origin(str(path)))
    return with_recalled(text, number, excerpt.mirrored() if mirror else excerpt)


def posing_lines(figure: "bpy.types.Object", name: str, mirror: bool, folder: Path) -> list[str]:
    """For a figure with no score: the NUDES actions that move what the pose names."""
    rest, path = rig_of(figure).rest, _found(name, folder)
    state, *later = Excerpt.read(read_text(path), Origin(str(path))).states
    if later:
        raise NudesError("a phrase needs a figure that dances a Benesh score", str(path))
    position = mirrored(state.position) if mirror else state.position
    score = read_score(f"benesh {VERSION}\nframe", str(path))
    score.frames[0].position = position
    orientations = perform_benesh(score, Settings(dancers=(Cast.of(rest),)), 1.0).orientations[0]
    dancer = Dancer.of(rest)
    # A pose of the user's own is of the whole body.
    is_whole = path.parent == folder
    written = {limb for limb, signs in position.limbs.items() if signs.line or is_whole}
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
    if position.trunk != UNWRITTEN.trunk:
        parts += dancer.trunk
    else:  # The pelvis is left upright, so the legs must not go with its give.
        orientations[dancer.trunk[0]] = dancer.standing.turns[dancer.trunk[0]][0]
    if not written & {"lleg", "rleg"}:
        return bendto_lines(rest, orientations, parts)
    return [*bendto_lines(rest, orientations, parts + legs), f"ground {rest.figure.title}"]
