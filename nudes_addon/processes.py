"""Runs Python in a fresh process, for work that needs a Blender to itself."""

import os
import subprocess
import sys
from pathlib import Path

from .loading import IS_EXTENSION
from .problems import NudesError


def run_python(program: str, job: str, needs_package: bool = False) -> None:
    """It runs in the Blender application if this is that, and else in this Python.

    `job` says what the process is for, in case it fails. Only with `needs_package` may the
    program import this package.
    """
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
    try:
        done = subprocess.run(
            command,
            env=environment,
            stdin=subprocess.DEVNULL,
            capture_output=True,
            text=True,
            errors="replace",
        )
    except OSError as error:
        raise NudesError(f"a process for {job} cannot start: {error.strerror}") from None
    if done.returncode:
        raise NudesError(f"a process for {job} failed: {_cause(done)}")


def _application() -> str:
    """The path of the Blender that is running. Its Python module has none."""
    bpy = sys.modules.get("bpy")
    return str(bpy.app.binary_path) if bpy else ""


def _cause(done: subprocess.CompletedProcess[str]) -> str:
    """The last error that Python told of. Blender may add lines of its own after it."""
    errors = [line for line in done.stderr.splitlines() if "Error: " in line]
    ours = [line for line in errors if not line.startswith("Error: script failed")]
    return ours[-1].partition("Error: ")[2] if ours else f"exit status {done.returncode}"
