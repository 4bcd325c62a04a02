"""What a .blend keeps besides ordinary Blender data: versioned JSON in custom properties."""

from __future__ import annotations

import json
from base64 import b64decode, b64encode
from pathlib import Path
from typing import TYPE_CHECKING, Any, cast

import numpy as np

from ..body.figure import Figure, Joint, Metaball, Muscle
from ..body.humanoid import Roles
from ..body.rest import Rest
from ..motion.cues import Cue
from ..motion.motion import Motion
from ..problems import NudesError

if TYPE_CHECKING:
    from collections.abc import Container

    from bpy.types import ID, Action

_MAIN_KEY = "nudes"  # This property also marks a data-block as the add-on's own.
_NEWEST_VERSION = 2  # Each kind of note is saved as the oldest version that can hold it.
_SKIN_TYPE = "<i2"  # Whole NUDES units.


def save(owner: ID, data: dict[str, Any], key: str = _MAIN_KEY, version: int = 1) -> None:
    """Store JSON data, with its version, in a custom property."""
    owner[key] = json.dumps({"version": version, **data})


def load(owner: ID, key: str = _MAIN_KEY) -> dict[str, Any]:
    """Read what `save` stored, and refuse it if a newer release wrote it."""
    data: dict[str, Any] = json.loads(owner[key])
    if data["version"] > _NEWEST_VERSION:
        raise NudesError(f"{owner.name!r} was saved by a newer NUDES Movement Notation; upgrade it")
    return data


def is_ours(owner: ID | None) -> bool:
    """Return whether the add-on made this data-block."""
    return owner is not None and _MAIN_KEY in cast("Container[str]", owner)


def forget(owner: ID) -> None:
    """Remove the add-on's main notes, so that the data-block counts as the user's."""
    owner.pop(_MAIN_KEY, None)


def save_cues(action: Action, cues: list[Cue]) -> None:
    """Replace the cues in an action's notes, and keep the rest."""
    save(action, load(action) | {"cues": [cue._asdict() for cue in cues]})


def rest_data(rest: Rest) -> dict[str, Any]:
    """Return a figure and its rest pose as JSON data."""
    figure = rest.figure
    return {
        "title": figure.title,
        "parts": figure.parts,
        "semi_axes": figure.semi_axes.tolist(),
        "joints": figure.joints,
        "offsets": figure.offsets.tolist(),
        "densities": list(figure.densities.items()),
        "muscles": figure.muscles,
        "rights": sorted(figure.rights),
        "builds": list(figure.builds.items()),
        "metaballs": [(ball.part, ball.numbers()) for ball in figure.metaballs],
        "roles": rest.roles.parts,
        "root": rest.root,
        "orientations": rest.orientations.tolist(),
        # These are many, and as one string they do not slow the reading of the rest.
        "skin": [
            (part, b64encode(points.astype(_SKIN_TYPE).tobytes()).decode())
            for part, points in rest.skin.items()
        ],
    }


def rest_from(data: dict[str, Any]) -> Rest:
    """Rebuild a figure and its rest pose from what `rest_data` returned."""
    joints = tuple(
        Joint(name, tuple(parts), limits and tuple(limits))
        for name, parts, limits in data["joints"]
    )
    muscles = tuple(
        Muscle(part, tuple(size), tuple(place)) for part, size, place in data["muscles"]
    )
    metaballs = tuple(Metaball.of(*ball) for ball in data.get("metaballs", ()))
    figure = Figure(
        tuple(data["parts"]),
        np.array(data["semi_axes"]),
        joints,
        np.array(data["offsets"]).reshape(-1, 2, 3),
        {0: data["title"]},
        dict(data["densities"]),
        muscles,
        frozenset(data["rights"]),
        dict(data.get("builds", ())),
        metaballs,
    )
    tree = figure.tree(data["root"])
    skin = {
        part: np.frombuffer(b64decode(text), _SKIN_TYPE).reshape(-1, 3).astype(float)
        for part, text in data.get("skin", ())
    }
    return Rest(figure, Roles(data["roles"]), tree, np.array(data["orientations"]), skin)


def motion_notes(motion: Motion, parts: set[str]) -> dict[str, Any]:
    """Return, as JSON data, all that a motion says about the named parts other than their poses.

    Parts are stored by name. A null name means the floor in a touch, and every part in a rule.
    """

    def name_of(part: int | None) -> str | None:
        return None if part is None else motion.parts[part]

    touches = [
        {**touch._asdict(), "part": name_of(touch.part), "other": name_of(touch.other)}
        for touch in motion.touches
        if {name_of(touch.part), name_of(touch.other)} & parts
    ]
    rules = [
        {**rule._asdict(), "part": name_of(rule.part), "other": name_of(rule.other)}
        for rule in motion.collision_rules
        if {name_of(rule.part), name_of(rule.other)} & {None, *parts}
    ]
    return {
        "source": Path(motion.source).name,
        "frames": [motion.frames[0], motion.frames[-1]],
        "counts": motion.counts,
        "markers": motion.markers,
        "cues": [],  # `save_cues` fills these in, as they come from the edits too.
        "touches": touches,
        "collision_rules": rules,
    }
