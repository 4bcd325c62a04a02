"""The files that a source names: figures, positions, steps, styles and pictures.

Every such file is read through a Folder, which does two things. It refuses a file that lies outside
the source's own folder, so that a stranger's score cannot put the user's private files in an
output. And it keeps a copy of what it reads, so that a .blend can be reloaded without them.
"""

import hashlib
import os
import posixpath
from collections.abc import Iterable, Mapping
from contextlib import suppress
from dataclasses import dataclass, field, replace
from pathlib import Path

from ...files import protect, read_text
from ...problems import NudesError, quoted

POSITIONS = "positions"  # the folder, beside a score, of the user's own named positions
STEPS = "steps"  # and of their own ballet steps
_OWN_ENDINGS = {POSITIONS: ".ben", STEPS: ".step"}
ELSEWHERE = "held-figure"  # a folder that is not on disk, for a copy whose file's path is not kept
_NO_PICTURE = ""  # in place of a digest


class OutsideError(NudesError):
    """A source names a file that it may not read. The caller knows the line."""


@dataclass(frozen=True)
class Folder:
    """Files go by their paths from the source's folder, with forward slashes."""

    path: Path
    allowed: tuple[Path, ...] = ()  # other folders, which the user has named
    texts: dict[str, str] = field(default_factory=dict)
    pictures: dict[str, str] = field(default_factory=dict)  # a digest of each; Blender packs them
    is_sealed: bool = False  # It finds no position, step or picture that it has no copy of.
    here: str = ""  # the folder of the file that is doing the naming

    @classmethod
    def of(
        cls,
        source: str | os.PathLike[str],
        allowed: Iterable[str | os.PathLike[str]] = (),
        texts: Mapping[str, str] | None = None,
        pictures: Mapping[str, str] | None = None,
    ) -> "Folder":
        """Copies that are given go before the files themselves."""
        others = folders_in(allowed)
        return cls(Path(source).parent, others, dict(texts or {}), dict(pictures or {}))

    def beside(self, name: str) -> "Folder":
        """The same folder, for the names that are written in that file of it."""
        return replace(self, here=posixpath.dirname(self.key(name)))

    def allowing(self, folder: Path) -> "Folder":
        return replace(self, allowed=(*self.allowed, folder))

    def name_of(self, path: Path) -> str:
        """The name by which a file that the user has chosen goes here."""
        try:
            return Path(os.path.relpath(path, self.path)).as_posix()
        except ValueError:  # Windows has no path from one drive to another.
            return path.absolute().as_posix()

    def path_of(self, name: str) -> Path:
        return self.path / self.key(name)

    def text(self, name: str) -> str:
        key = self.key(name)
        if key not in self.texts:
            self._check_inside(name)
            self.texts[key] = read_text(self.path / key)
        return self.texts[key]

    def picture(self, name: str) -> str:
        """A digest of the picture, or nothing if there is no such file."""
        key = self.key(name)
        if not self.pictures.get(key):
            self._check_inside(name)
        if key not in self.pictures:
            self.pictures[key] = _NO_PICTURE if self.is_sealed else digest_of_file(self.path / key)
        return self.pictures[key]

    def unkept(self, name: str) -> Path:
        """Returns the path of a sound or a character, of which no copy is kept."""
        self._check_inside(name)
        path = self.path_of(name)
        if not _is_file(path):
            raise NudesError(f"there is no file {quoted(name)}")
        protect(path)
        return path.absolute()

    def own_presets(self, *kinds: str) -> list[str]:
        """The names of the files of the user's own POSITIONS or STEPS, or else of both."""
        names = set(self.texts)
        kinds = kinds or tuple(_OWN_ENDINGS)
        if not self.is_sealed:
            names |= {f"{kind}/{e.name}" for kind in kinds for e in (self.path / kind).glob("*")}
        own = filter(is_own_preset, names)
        return sorted(name for name in own if posixpath.dirname(name) in kinds)

    def refreshed(self) -> "Folder":
        """With each copy taken again from its file. A copy whose file has gone is kept.

        Only a position or a step is given up, when its folder is still there, as a built-in one may
        then be meant. For the same reason new ones are copied: one may now hide a built-in one.
        """
        texts = {}
        for name, copy in self.texts.items():
            path = self.path / name
            if _is_file(path):
                texts[name] = read_text(path)
            elif not (is_own_preset(name) and path.parent.is_dir()):
                texts[name] = copy
        pictures = {
            name: digest_of_file(self.path / name) or digest
            for name, digest in self.pictures.items()
        }
        fresh = replace(self, texts=texts, pictures=pictures)
        for name in fresh.own_presets():
            with suppress(NudesError):  # It is reported if the score calls it.
                fresh.text(name)
        return fresh

    def key(self, name: str) -> str:
        """The one spelling of a name, under which its copy is kept."""
        return posixpath.normpath(posixpath.join(self.here, name.replace("\\", "/")))

    def _check_inside(self, name: str) -> None:
        """Links are followed, as one inside the folder may lead out of it."""
        with suppress(ValueError):  # No file can have such a name, as reading it will say.
            real = Path(os.path.realpath(self.path_of(name)))
            folders = (os.path.realpath(each) for each in (self.path, *self.allowed))
            if not any(map(real.is_relative_to, folders)):
                raise OutsideError(
                    f"{quoted(name)} is outside this file's folder; copy it in, or allow its "
                    "folder with --allow (in Blender, Allow Folder)"
                )


def folders_in(allow: Iterable[str | os.PathLike[str]] | os.PathLike[str]) -> tuple[Path, ...]:
    """One path alone is one folder. Letter by letter, its first slash would allow every file."""
    paths = [allow] if isinstance(allow, str | os.PathLike) else allow
    return tuple(Path(each).absolute() for each in paths if os.fspath(each))


def is_own_preset(name: str) -> bool:
    """Whether a file of this name is one of the user's own positions or steps."""
    ending = _OWN_ENDINGS.get(posixpath.dirname(name))
    return ending is not None and name.lower().endswith(ending)


def is_inside(name: str) -> bool:
    """Whether a file of this name goes along when the source's folder is copied."""
    return not (name.startswith(("../", ELSEWHERE)) or Path(name).is_absolute())


def digest_of_file(path: Path) -> str:
    """It is empty if the file cannot be read."""
    if not _is_file(path):
        return _NO_PICTURE
    protect(path)
    try:
        with path.open("rb") as file:
            return hashlib.file_digest(file, "sha256").hexdigest()
    except OSError:
        return _NO_PICTURE


def _is_file(path: Path) -> bool:
    return os.path.isfile(path)  # noqa: PTH113 - unlike Path's, it never raises
