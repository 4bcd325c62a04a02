"""Reads a NUDES script as a figure, which can be posed by hand or can dance a score."""

import os
from dataclasses import replace
from functools import cache
from pathlib import Path
from typing import NamedTuple

import numpy as np

from ...body.figure import Figure
from ...body.humanoid import PART_ROLES, find_roles
from ...body.rest import Rest, rest_of
from ...bundled import presets
from ...files import CHARACTERS
from ...motion.motion import Billing, Motion
from ...problems import Notice, NudesError, UsageError, listed, quoted
from ..nudes.perform.performer import perform
from ..nudes.read.reader import read_script
from ..text.folder import Folder

DEFAULT_FIGURE = "woman"


class Cast(NamedTuple):
    """One member of a cast: a script's main figure, with whatever else that script has as scenery.

    Attributes:
        scene: One sample of the whole script, with the figure standing over the origin.
        group: The indices of the figure's own parts in that scene.
        rest: The rest pose of the figure alone.
        billing: Who the figure is in the score that it dances.
    """

    scene: Motion
    group: list[int]
    rest: Rest
    billing: Billing = Billing("", "", 0)

    @classmethod
    def of(cls, rest: Rest) -> "Cast":
        """Returns a figure in its rest pose, with no scenery."""
        all_parts = list(range(len(rest.figure.parts)))
        return cls(Motion.of_rest(rest), all_parts, rest)

    def alone(self) -> "Cast":
        """Returns the same figure without its scenery."""
        all_parts = list(range(len(self.group)))
        return self._replace(scene=self.scene.only(self.group), group=all_parts)

    def lack(self) -> str:
        """Returns a message that says why the figure cannot dance a score, or "" if it can."""
        missing = self.rest.roles.missing
        if not missing:
            return ""
        noun = "roles" if len(missing) > 1 else "role"
        roles = listed(missing, "and", len(PART_ROLES))
        title = quoted(self.rest.figure.title)
        return f"{title} cannot dance a score: it has no part for the {noun} {roles}"

    def role_notices(self) -> list[Notice]:
        """Returns a warning if this is the user's own figure, and it cannot dance a score."""
        reason = self.lack()
        if not reason or _is_built_in(Path(self.scene.source)):
            return []
        return [Notice(reason, self.scene.source)]


def built_in_figures() -> dict[str, Path]:
    """Returns the path of each bundled figure's script, by the figure's name."""
    return presets("figures", ".n")


def is_character_file(figure: str) -> bool:
    return Path(figure).suffix.lower() in CHARACTERS


def figure_path(figure: str) -> Path:
    """Returns the path of a figure's script, given a built-in figure's name or a script's path."""
    built_in = built_in_figures()
    if figure.lower() in built_in:
        return built_in[figure.lower()]
    path = Path(figure)
    if not path.suffix:
        raise UsageError(
            f"unknown figure {quoted(figure)}; choose {listed(built_in)}, or give a script's path"
        )
    if path.suffix.lower() != ".n":
        raise NudesError("a figure is a NUDES script, whose name ends in '.n'", figure)
    return path


def read_figure(figure: str | os.PathLike[str]) -> Cast:
    """Reads a figure that the user has chosen: a built-in one by name, or a script by its path."""
    path = figure_path(os.fspath(figure))
    return _read_built_in(path) if _is_built_in(path) else _read_path(path)


def read_figure_in(folder: Folder, name: str) -> Cast:
    """Reads a script in this folder as a figure.

    The script is performed, and is taken as it stands at its `write` line, or else at its start.
    """
    script = read_script(folder.text(name), str(folder.path_of(name)))
    script.folder = folder.beside(name)
    motion = perform(script, None)
    sample = int(np.abs(motion.frames - (motion.figure_frame or 0)).argmin())
    scene = motion.at_sample(sample)

    group = _main_group(scene.figure)
    figure = scene.figure.only(group)[0]
    rest = rest_of(figure, scene.orientations[:, group])
    x, _, z = scene.centres[0, group[rest.root]]
    floor = scene.ellipsoids().lowest()[0, group].min()
    centred = replace(scene, centres=scene.centres - (x, floor, z))
    return Cast(centred, group, rest)


def _main_group(whole: Figure) -> list[int]:
    """Returns the connected parts with the most humanoid roles. The larger group wins a tie."""

    def rank(parts: list[int]) -> tuple[int, int]:
        return len(find_roles(whole, parts).parts), len(parts)

    return max(whole.groups, key=rank)


def _is_built_in(path: Path) -> bool:
    return path in built_in_figures().values()


def _read_path(path: Path) -> Cast:
    folder = Folder.of(path).allowing(path.resolve().parent)
    return read_figure_in(folder, path.name)


# The built-in figures never change, and most dances are for one of them.
_read_built_in = cache(_read_path)
