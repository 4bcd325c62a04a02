"""A NUDES script used as a figure: to be posed by hand, or to dance a score."""

import os
from dataclasses import replace
from functools import cache
from pathlib import Path
from typing import NamedTuple

import numpy as np

from ...body.humanoid import PART_ROLES, find_roles
from ...body.rest import Rest, rest_of
from ...bundled import presets
from ...motion.motion import Billing, Motion
from ...problems import Notice, NudesError, UsageError, listed, quoted
from ..nudes.perform.performer import perform
from ..nudes.read.reader import read_script
from ..text.folder import Folder

DEFAULT_FIGURE = "woman"


class Cast(NamedTuple):
    """A script's main figure, standing over the origin among whatever else the script has."""

    scene: Motion  # one sample
    group: list[int]  # the figure's parts in the scene
    rest: Rest  # of the figure alone
    billing: Billing = Billing("", "", 0)  # in the score that it dances

    @classmethod
    def of(cls, rest: Rest) -> "Cast":
        return cls(Motion.of_rest(rest), list(range(len(rest.figure.parts))), rest)

    def alone(self) -> "Cast":
        """Without its scenery."""
        return self._replace(scene=self.scene.only(self.group), group=list(range(len(self.group))))

    def lack(self) -> str:
        """Why it cannot dance a score, if it cannot."""
        if not (missing := self.rest.roles.missing):
            return ""
        roles = f"role{'s' * (len(missing) > 1)} {listed(missing, 'and', len(PART_ROLES))}"
        title = quoted(self.rest.figure.title)
        return f"{title} cannot dance a score: it has no part for the {roles}"

    def role_notices(self) -> list[Notice]:
        is_built_in = Path(self.scene.source) in built_in_figures().values()
        return [Notice(self.lack(), self.scene.source)] if self.lack() and not is_built_in else []


def built_in_figures() -> dict[str, Path]:
    return presets("figures", ".n")


def read_figure(figure: str | os.PathLike[str]) -> Cast:
    """One that the user has chosen: a built-in one by its name, or a script by its path."""
    path = figure_path(os.fspath(figure))
    return _built_in(path) if path in built_in_figures().values() else _read(path)


def _read(path: Path) -> Cast:
    return read_figure_in(Folder.of(path).allowing(path.resolve().parent), path.name)


_built_in = cache(_read)  # These never change, and most dances are for one of them.


def read_figure_in(folder: Folder, name: str) -> Cast:
    """A script as it is at its `write`, or else at its start."""
    script = read_script(folder.text(name), str(folder.path_of(name)))
    script.folder = folder.beside(name)
    motion = perform(script, None)
    sample = int(np.abs(motion.frames - (motion.figure_frame or 0)).argmin())
    scene = motion.at_sample(sample)
    whole = scene.figure
    group = max(whole.groups, key=lambda parts: (len(find_roles(whole, parts).parts), len(parts)))
    rest = rest_of(whole.only(group)[0], scene.orientations[:, group])
    x, _, z = scene.centres[0, group[rest.root]]
    floor = scene.ellipsoids().lowest()[0, group].min()
    return Cast(replace(scene, centres=scene.centres - (x, floor, z)), group, rest)


def figure_path(figure: str) -> Path:
    """Of a built-in figure's script. Any other figure must be a script's path already."""
    built_in, path = built_in_figures(), Path(figure)
    if figure.lower() in built_in:
        return built_in[figure.lower()]
    if not path.suffix:
        raise UsageError(
            f"unknown figure {quoted(figure)}; choose {listed(built_in)}, or give a script's path"
        )
    if path.suffix.lower() != ".n":
        raise NudesError("a figure is a NUDES script, whose name ends in '.n'", figure)
    return path
