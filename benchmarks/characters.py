"""A score on a user's character, against the same on the built-in figure."""

import tempfile
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from typing import Any

from nudes_addon import api
from nudes_addon.api.inputs.character_files import loaded

from .measuring import ROOT, SHARED, Result, empty_scene, seconds

_MOST = 1.5
_CHANGE = ("arms-fifth", "arms-second")


def measure() -> Iterator[Result]:
    text = (ROOT / "presets/examples/adage.ben").read_text("utf-8")
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "adage.ben")
        built_in = _times(path, text, None)
        for file in sorted(SHARED.glob("characters/*.glb")):
            own = _times(path, text, file)
            for job, ours, against in zip(("import", "edit"), own, built_in, strict=True):
                name = f"{job} adage.ben on {file.name}, against the built-in figure"
                yield Result(name, ours, against, _MOST)


def _times(path: Path, text: str, file: Path | None) -> tuple[float, float]:
    """Returns the seconds to import the score onto a figure in the scene, and to reload an edit."""
    figures: list[Any] = []

    def prepare() -> None:
        empty_scene()
        path.write_text(text, "utf-8")
        figure = loaded(file).object if file else api.add_figure(skin="SMOOTH").armatures[0]
        figures[:] = [figure]

    (importing,) = seconds(lambda: api.import_file(path, onto=figures[0]), before=prepare, rounds=2)
    change = partial(path.write_text, text.replace(*_CHANGE, 1), "utf-8")
    (editing,) = seconds(partial(api.reload, figures[0]), before=change, rounds=1)
    empty_scene()
    return importing, editing
