"""Choosing among the clips of a file: its named animations, which FBX calls takes."""

from collections.abc import Collection, Sequence

from ...problems import NudesError, quoted, suggestion

_MOST_LISTED = 100


def chosen_clips(
    names: Sequence[str], moved: Sequence[Collection[object]], wanted: str | None, source: str
) -> list[int]:
    """The clips to play, from 0. `moved` are the skeletons that each clip moves.

    `wanted` is a clip's name, or its number from 1. It may be left out where no skeleton has more
    than one clip, for then they all play together.
    """
    if not names:
        raise NudesError("the file has no skeleton that moves", source)
    if wanted is not None:
        return [_number_of(str(wanted), names, source)]
    skeletons = [skeleton for own in moved for skeleton in own]
    if len(skeletons) == len(set(skeletons)):
        return list(range(len(names)))
    raise NudesError(
        f"the file has {len(names)} clips; choose one by name or number, with --clip "
        f"(`clip=` in Python): {_numbered(names)}",
        source,
    )


def _number_of(wanted: str, names: Sequence[str], source: str) -> int:
    """A name goes before a number, so that a clip called "2" can be chosen."""
    for spellings, word in (
        (list(names), wanted),
        ([name.casefold() for name in names], wanted.casefold()),
        ([name.rpartition("|")[2] for name in names], wanted),  # FBX has `Armature|Walk`
        ([str(number + 1) for number in range(len(names))], wanted),
    ):
        if spellings.count(word) == 1:
            return spellings.index(word)
    if wanted in names:
        cause = f"several clips are called {quoted(wanted)}, so choose by number."
    elif wanted.isdigit() or len(names) == 1:
        cause = f"there is no clip {quoted(wanted)}."
    else:
        cause = f"there is no clip {quoted(wanted)}{suggestion(wanted, names)}"
    raise NudesError(f"{cause} The file has {_numbered(names)}", source)


def _numbered(names: Sequence[str]) -> str:
    shown = [f"{number} {name[:100]!r}" for number, name in enumerate(names[:_MOST_LISTED], 1)]
    return ", ".join(shown) + (", and others" if len(names) > _MOST_LISTED else "")
