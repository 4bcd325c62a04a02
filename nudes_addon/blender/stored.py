"""What is kept in a .blend besides ordinary Blender data: versioned JSON in custom properties."""

import json
from pathlib import Path
from typing import Any

import numpy as np

from ..body.figure import Figure, Joint, Metaball, Muscle
from ..body.humanoid import Roles
from ..body.rest import Rest
from ..motion.cues import Cue
from ..motion.motion import Motion
from ..problems import NudesError

_KEY = "nudes"
_NEWEST_VERSION = 2  # Each kind of note is saved as the oldest version that can hold it.


def save(owner: Any, data: dict[str, Any], key: str = _KEY, version: int = 1) -> None:
    owner[key] = json.dumps({"version": version, **data})


def forget(owner: Any) -> None:
    owner.pop(_KEY, None)


def is_ours(owner: Any) -> bool:
    return owner is not None and _KEY in owner


def load(owner: Any, key: str = _KEY) -> dict[str, Any]:
    data: dict[str, Any] = json.loads(owner[key])
    if data["version"] > _NEWEST_VERSION:
        raise NudesError(f"{owner.name!r} was saved by a newer NUDES Movement Notation; upgrade it")
    return data


def save_cues(action: Any, cues: list[Cue]) -> None:
    """Beside its other notes."""
    save(action, load(action) | {"cues": [cue._asdict() for cue in cues]})


def rest_data(rest: Rest) -> dict[str, Any]:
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
        "metaballs": [(each.part, each.numbers()) for each in figure.metaballs],
        "roles": rest.roles.parts,
        "root": rest.root,
        "orientations": rest.orientations.tolist(),
    }


def rest_from(data: dict[str, Any]) -> Rest:
    joints = tuple(
        Joint(name, tuple(parts), limits and tuple(limits))
        for name, parts, limits in data["joints"]
    )
    figure = Figure(
        tuple(data["parts"]),
        np.array(data["semi_axes"]),
        joints,
        np.array(data["offsets"]).reshape(-1, 2, 3),
        {0: data["title"]},
        dict(data["densities"]),
        tuple(Muscle(part, tuple(size), tuple(place)) for part, size, place in data["muscles"]),
        frozenset(data["rights"]),
        dict(data.get("builds", ())),
        tuple(Metaball.of(*each) for each in data.get("metaballs", ())),
    )
    return Rest(
        figure, Roles(data["roles"]), figure.tree(data["root"]), np.array(data["orientations"])
    )


def motion_notes(motion: Motion, parts: set[str]) -> dict[str, Any]:
    """What a motion says about these parts that is not a pose. A null part is the floor, or all."""

    def name(part: int | None) -> str | None:
        return None if part is None else motion.parts[part]

    return {
        "source": Path(motion.source).name,
        "frames": [motion.frames[0], motion.frames[-1]],
        "counts": motion.counts,
        "markers": motion.markers,
        "cues": [],  # see save_cues, as they also come from edits
        "touches": [
            {**touch._asdict(), "part": name(touch.part), "other": name(touch.other)}
            for touch in motion.touches
            if {name(touch.part), name(touch.other)} & parts
        ],
        "collision_rules": [
            {**rule._asdict(), "part": name(rule.part), "other": name(rule.other)}
            for rule in motion.collision_rules
            if {name(rule.part), name(rule.other)} & {None, *parts}
        ],
    }
