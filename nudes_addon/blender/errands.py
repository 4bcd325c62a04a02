"""Long work that another Blender does on a copy of the scene, so that this one's window lives."""

import pickle
import shutil
import tempfile
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any, Generic, TypeVar

import bpy

from ..files import replacing
from ..problems import NudesError
from ..processes import Process
from ..progress import Progress

_Result = TypeVar("_Result")


class Errand(Generic[_Result]):
    """`work` is a module's function, or a `partial` of one. It is called with a Progress."""

    def __init__(self, work: Callable[[Progress], _Result], job: str) -> None:
        self._folder = folder = Path(tempfile.mkdtemp(prefix="nudes-"))
        try:
            bpy.ops.wm.save_as_mainfile(
                filepath=str(folder / "scene.blend"), copy=True, compress=False
            )
            (folder / "work").write_bytes(pickle.dumps(work))
            program = (
                f"import importlib; importlib.import_module({__name__!a}).run({str(folder)!a})"
            )
            self._process = Process(program, job, needs_package=True)
        except BaseException:
            shutil.rmtree(folder, ignore_errors=True)
            raise

    @property
    def share(self) -> float:
        with suppress(OSError, ValueError):
            return float((self._folder / "share").read_text("ascii"))
        return 0.0

    @property
    def is_over(self) -> bool:
        return self._process.is_over

    def result(self) -> _Result:
        """Waits for it, and raises any NudesError that the work did."""
        try:
            self._process.wait()
            outcome: _Result | NudesError = pickle.loads((self._folder / "outcome").read_bytes())
        finally:
            self.stop()
        if isinstance(outcome, NudesError):
            raise outcome
        return outcome

    def stop(self) -> None:
        self._process.stop()
        shutil.rmtree(self._folder, ignore_errors=True)


def run(name: str) -> None:
    """The other Blender calls this, with the errand's folder."""
    folder = Path(name)
    # Its own scratch files then go with that folder, even if it is stopped.
    tempfile.tempdir = name

    def progress(share: float) -> None:
        with suppress(NudesError), replacing(folder / "share") as scratch:
            scratch.write_text(str(share), "ascii")

    bpy.ops.wm.open_mainfile(filepath=str(folder / "scene.blend"))
    outcome: Any
    try:
        outcome = pickle.loads((folder / "work").read_bytes())(progress)
    except NudesError as error:
        outcome = error
    (folder / "outcome").write_bytes(pickle.dumps(outcome))
