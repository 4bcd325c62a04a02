"""Runs Python in a fresh process, for work that needs a Blender to itself."""

import os
import subprocess
import sys
import tempfile
from pathlib import Path

from .loading import IS_EXTENSION
from .problems import NudesError


def run_python(program: str, job: str, needs_package: bool = False) -> None:
    process = Process(program, job, needs_package)
    try:
        process.wait()
    finally:
        process.stop()


class Process:
    """It runs in the Blender application if this is that, and else in this Python."""

    def __init__(self, program: str, job: str, needs_package: bool = False) -> None:
        """`job` says what it is for, in case it fails.

        Only with `needs_package` may the program import this package.
        """
        self._job = job
        command, environment = _command(program, needs_package)
        # A pipe that nobody reads would fill, and then hold the process up.
        self._errors = tempfile.TemporaryFile("w+", errors="replace")  # noqa: SIM115
        try:
            self._process = subprocess.Popen(
                command,
                env=environment,
                stdin=subprocess.DEVNULL,
                stdout=subprocess.DEVNULL,
                stderr=self._errors,
            )
        except OSError as error:
            self._errors.close()
            raise NudesError(f"a process for {job} cannot start: {error.strerror}") from None

    @property
    def is_over(self) -> bool:
        return self._process.poll() is not None

    def wait(self) -> None:
        if status := self._process.wait():
            self._errors.seek(0)
            cause = _cause(self._errors.read()) or f"exit status {status}"
            raise NudesError(f"a process for {self._job} failed: {cause}")

    def stop(self) -> None:
        self._process.kill()
        self._process.wait()
        self._errors.close()


def _command(program: str, needs_package: bool) -> tuple[list[str], dict[str, str]]:
    environment = dict(os.environ)
    if needs_package and IS_EXTENSION:
        # Blender finds an extension as it starts, from the user's preferences.
        program, options = f"import bpy; {program}", []
    elif needs_package:
        # It may be run from a clone, where nothing is installed.
        folders = str(Path(__file__).parents[1]), environment.get("PYTHONPATH")
        environment["PYTHONPATH"] = os.pathsep.join(filter(None, folders))
        options = ["--factory-startup", "--python-use-system-env"]
    else:
        options = ["--factory-startup"]
    if blender := _application():
        command = [blender, "-b", *options, "--python-exit-code", "1", "--python-expr", program]
    else:
        command = [sys.executable, "-P", "-c", program]
    return command, environment


def _application() -> str:
    """The path of the Blender that is running. Its Python module has none."""
    bpy = sys.modules.get("bpy")
    return str(bpy.app.binary_path) if bpy else ""


def _cause(said: str) -> str:
    """The last error that Python told of. Blender may add lines of its own after it."""
    errors = [line for line in said.splitlines() if "Error: " in line]
    ours = [line for line in errors if not line.startswith("Error: script failed")]
    return ours[-1].partition("Error: ")[2] if ours else ""
