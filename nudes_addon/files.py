"""Reading the user's files, and writing new ones without harm to the old."""

import json
import os
import secrets
import shutil
from collections.abc import Iterable, Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from contextvars import ContextVar
from pathlib import Path
from typing import Any

from .problems import NOT_UTF8, HandEditedError, Notice, NudesError, UsageError, quoted
from .stamps import can_be_stamped, is_unchanged, stamped

MAX_FILE_BYTES = 8_000_000
CHARACTERS = (".blend", ".glb", ".gltf", ".fbx", ".vrm")  # The endings of a character's file.
# Of the files that people write themselves: scores, scripts, steps and the presets of a face.
_SCORES = (".ben", ".laban", ".lbn", ".json", ".ewmn", ".ballet")
_TYPED = (*_SCORES, ".n", ".edits", ".layers", ".step", ".expression", ".mouth", ".html")
ANOTHER_OUTPUT = "another output of this command"
_ANY_WRITE_BIT = 0o222

# While `protecting` is on: by its device and inode, what each file is that may not be replaced.
_protected: ContextVar[dict[tuple[int, int], str] | None] = ContextVar("protected", default=None)


class UsersFileError(HandEditedError):
    """The output would replace a score or a script that a person wrote or changed."""

    def __str__(self) -> str:
        return f"{super().__str__()}; to write it anyway, give --force (in Python, overwrite=True)"


def read_text(path: Path, most_bytes: int = MAX_FILE_BYTES) -> str:
    """Bytes that are not UTF-8 become U+FFFD: harmless in comments, refused in words."""
    try:
        if path.exists() and not path.is_file():
            raise NudesError("this is not a file", str(path))
        if path.stat().st_size > most_bytes:
            raise NudesError(f"the file is over the limit of {most_bytes:,} bytes", str(path))
        protect(path)
        return path.read_text(encoding="utf-8-sig", errors="replace")
    except OSError as error:
        raise NudesError(f"cannot read the file: {error.strerror}", str(path)) from None
    except ValueError:
        raise NudesError(f"no file can have the name {quoted(str(path))}") from None


def is_garbled(text: str) -> bool:
    """Whether it was saved in another encoding than UTF-8."""
    return "\ufffd" in text or "\0" in text


def check_encoding(words: str, source: str, line: int) -> None:
    if is_garbled(words):
        raise NudesError(NOT_UTF8, source, line)


def check_name(path: Path) -> None:
    """Blender keeps a source's path, and takes only text that is UTF-8."""
    try:
        str(path.absolute()).encode()
    except UnicodeEncodeError:
        message = "Blender cannot take a path that is not UTF-8; rename the file or its folder"
        raise NudesError(message, str(path)) from None


def writable(text: str) -> str:
    """With `?` for each letter that was lost. A file's name or JSON can hold half of one."""
    return text.encode(errors="replace").decode().replace("\ufffd", "?").replace("\0", "?")


def parsed_json(text: str, source: str, **hooks: Any) -> Any:
    """All its numbers are floats, as Python refuses a very long integer."""
    try:
        return json.loads(text, parse_int=float, **hooks)
    except json.JSONDecodeError as error:
        check_encoding(text[error.pos : error.pos + 1], source, error.lineno)
        raise NudesError(f"this is not JSON: {_cause(error)}", source, error.lineno) from None
    except RecursionError:
        raise NudesError("its brackets are nested too deep", source, 1) from None


def _cause(error: json.JSONDecodeError) -> str:
    """The parser says only what it expected."""
    before, found = error.doc[: error.pos].rstrip(), error.doc[error.pos :].partition("\n")[0]
    if not found:
        return "it ends too soon" if before else "it is empty"
    if before.endswith(",") and found[0] in "]}":
        return f"a comma may not come before `{found[0]}`"
    return f"{error.msg.lower().removesuffix(' at')} at {quoted(found)}"


@contextmanager
def protecting(*inputs: str | os.PathLike[str] | None) -> Iterator[None]:
    """Meanwhile no output may replace these files, or any that `read_text` reads."""
    outer = _protected.get()
    token = _protected.set({} if outer is None else outer)
    try:
        for path in filter(None, inputs):
            protect(path)
        yield
    finally:
        _protected.reset(token)


def protect(path: str | os.PathLike[str], role: str = "an input") -> None:
    """Adds a file to those that `protecting` keeps."""
    if (protected := _protected.get()) is not None and (identity := _identity(path)):
        protected[identity] = role


def _identity(path: str | os.PathLike[str]) -> tuple[int, int] | None:
    """What `os.path.samefile` compares, which no link or change of letter case alters."""
    try:
        status = Path(path).stat()
    except (OSError, ValueError):
        return None
    return status.st_dev, status.st_ino


def check_output(path: Path, overwrite: bool = False) -> None:
    """Refuses a named output that may not be written. Call it before any long work."""
    with writing_errors(path):
        _check_writable(path)
        # A link may lead to a score from a name of another kind.
        suffixes = {path.suffix.lower(), _behind_links(path).suffix.lower()}
        if overwrite or suffixes.isdisjoint(_TYPED):
            return
        if not _is_replaceable(path):
            message = "this file was written or changed by hand, and the output would replace it"
            raise UsersFileError(message, str(path))
        if edits := edits_beside(path):
            message = f"the edits in {edits.name!r} were made for another version of this file"
            raise UsersFileError(message, str(path))


def write_score(path: Path, text: str, overwrite: bool = False) -> list[Notice]:
    """Writes a score or a script with a stamp, by which it may be replaced until it is changed."""
    check_output(path, overwrite)
    with replacing(path) as scratch:
        scratch.write_bytes(stamped(text.encode(errors="replace"), path.suffix.lower()))
    edits = edits_beside(path)
    kept = "these older edits are kept, and apply to the new file too"
    return [Notice(kept, str(edits))] if edits else []


def edits_beside(path: Path) -> Path | None:
    """The file of edits that a reading of this one would apply, if there are any."""
    edits = Path(f"{path}.edits")
    return edits if _identity(edits) and read_text(edits).strip() else None


def check_series(target: Path, paths: Iterable[Path]) -> None:
    """Refuses the files that one named output stands for, such as its pages, if any is another's.

    The user never named them, so not even `overwrite` lets them replace a file.
    """
    for path in paths:
        if path == target:
            check_output(path)
            continue
        with writing_errors(path):
            _check_writable(path)
            if not _is_replaceable(path, _place_in_series(target, path)):
                raise NudesError(
                    f"{target.name!r} needs this name too, and the file was not made for it or has "
                    "changed since; move it away, or give the output another name",
                    str(path),
                )


def write_series(target: Path, paths: Sequence[Path], contents: Iterable[bytes]) -> None:
    """Writes the files that one named output stands for. None is replaced until all are whole."""
    check_series(target, paths)
    with ExitStack() as stack:
        for path, own in zip(paths, contents, strict=True):
            if path != target:
                own = stamped(own, path.suffix.lower(), _place_in_series(target, path))
            stack.enter_context(replacing(path)).write_bytes(own)
    for path in paths:
        protect(path, ANOTHER_OUTPUT)


def remove_stale(target: Path, paths: Sequence[Path]) -> None:
    """Removes what a longer series of that output left. `paths` are its files of today."""
    present = set(map(_identity, paths))
    with writing_errors(target):
        for path in target.parent.iterdir():
            if path.name.startswith(target.stem) and _identity(path) not in present:
                with suppress(NudesError, OSError):  # a file that is kept from us is not ours
                    _check_writable(path)
                    if _has_stamp(path, _place_in_series(target, path)):
                        path.unlink()


def _place_in_series(target: Path, path: Path) -> str:
    return f"{path.name} of {target.name}"


def _is_replaceable(path: Path, purpose: str = "") -> bool:
    """Whether nothing of the user's would be lost with it."""
    return not path.exists() or not path.stat().st_size or _has_stamp(path, purpose)


def _has_stamp(path: Path, purpose: str) -> bool:
    suffix = path.suffix.lower()
    return can_be_stamped(suffix) and is_unchanged(path.read_bytes(), suffix, purpose)


def _check_writable(path: Path) -> None:
    if not path.exists():
        return
    protected, identity = _protected.get() or {}, _identity(path)
    if identity in protected:
        raise UsageError(f"the output would replace {protected[identity]}", str(path))
    if not path.is_file():
        raise NudesError("cannot write the file: a folder or a device has its name", str(path))
    # The bits are looked at too, as the system lets an administrator write anything.
    if not (os.access(path, os.W_OK) and path.stat().st_mode & _ANY_WRITE_BIT):
        raise NudesError("cannot write the file: it is read-only", str(path))


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """Gives a scratch path to write, which takes the place of `path` only once it is whole.

    The file keeps its links and its permissions. A read-only file is refused, as is an input.
    """
    with writing_errors(path):
        _check_writable(path)
        real = _behind_links(path)
        real.parent.mkdir(parents=True, exist_ok=True)
        # On Windows a file keeps the rights of the folder that it was made in. So only the
        # successor of an older file, whose rights it will take, is made in a private one.
        folder = real.with_name(f".nudes-{secrets.token_hex(8)}")
        folder.mkdir(mode=0o700 if real.exists() else 0o777)
        try:
            scratch = folder / f"output{path.suffix.lower()}"
            yield scratch
            _put_in_place(scratch, real)
        finally:
            shutil.rmtree(folder, ignore_errors=True)


def _put_in_place(scratch: Path, path: Path) -> None:
    if not path.exists():
        scratch.replace(path)
    elif _can_stand_in(scratch.stat(), path.stat()):
        shutil.copystat(path, scratch)
        scratch.touch()
        scratch.replace(path)
    else:
        with scratch.open("rb") as new, path.open("r+b") as old:
            shutil.copyfileobj(new, old)
            old.truncate()


def _can_stand_in(new: os.stat_result, old: os.stat_result) -> bool:
    """A renamed file would lose the old one's other names, its owner, and its rights on Windows."""
    has_same_owner = (new.st_uid, new.st_gid) == (old.st_uid, old.st_gid)
    return os.name == "posix" and old.st_nlink == 1 and has_same_owner


def _behind_links(path: Path) -> Path:
    with suppress(FileNotFoundError):
        path.stat()  # which refuses a loop of links, and a name that no file can have
    return path.resolve()


@contextmanager
def writing_errors(path: Path) -> Iterator[None]:
    """Turns the system's errors into ours, as failures to write this file."""
    if "\0" in str(path):
        raise NudesError(f"no file can have the name {quoted(str(path))}")
    try:
        yield
    except OSError as error:
        raise NudesError(f"cannot write the file: {error.strerror or error}", str(path)) from None
