"""Bundles the player's scripts with three.js, which comes from npm.

The wheel's build runs this file before the package is installed, so it imports nothing of ours.
"""

import hashlib
import shutil
import subprocess
import tempfile
from pathlib import Path

SOURCES = Path(__file__).with_name("player")
BUNDLE = SOURCES / "bundle.js"
_LONGEST_STEP = 300  # Seconds.


class BundleError(Exception):
    """It says why the player could not be built."""


def is_built() -> bool:
    """Whether there is a bundle, and it was made from the sources as they are."""
    return BUNDLE.is_file() and BUNDLE.read_bytes().startswith(_stamp())


def build() -> None:
    """The work is done in a scratch folder, so that the package gains nothing but the bundle."""
    npm = shutil.which("npm")
    if npm is None:
        raise BundleError("the player is built with Node.js, and its `npm` is not installed")
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(shutil.copytree(SOURCES, Path(scratch, "player")))
        quiet = ["--no-package-lock", "--no-audit", "--no-fund", "--loglevel=error"]
        for step in (["install", *quiet], ["run", "bundle"]):
            _run([npm, *step], folder)
        try:
            BUNDLE.write_bytes(_stamp() + (folder / BUNDLE.name).read_bytes())
        except OSError as error:
            raise BundleError(f"{BUNDLE} cannot be written: {error.strerror}") from None


def _run(command: list[str], folder: Path) -> None:
    try:
        subprocess.run(command, cwd=folder, capture_output=True, check=True, timeout=_LONGEST_STEP)
    except subprocess.SubprocessError as error:
        said = (getattr(error, "stderr", None) or b"").decode(errors="replace").strip()
        raise BundleError(f"`npm {command[1]}` failed: {said or error}") from None


def _stamp() -> bytes:
    files = [SOURCES / "package.json", *sorted((SOURCES / "src").glob("*.js"))]
    digest = hashlib.sha256(b"".join(each.read_bytes() for each in files)).hexdigest()
    return f"// {digest}\n".encode()


if __name__ == "__main__" and not is_built():
    build()
