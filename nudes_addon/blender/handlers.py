"""Adds and removes the handlers that are needed only for a time, and also with no add-on."""

from collections.abc import Callable
from typing import Any, TypeAlias

# Some of Blender's lists of handlers, each with the function of ours that belongs in it.
Handlers: TypeAlias = list[tuple[list[Any], Callable[..., None]]]


def are_added(handlers: Handlers) -> bool:
    return all(handler in listed for listed, handler in handlers)


def add_handlers(handlers: Handlers) -> None:
    for listed, handler in handlers:
        if handler not in listed:
            listed.append(handler)


def remove_handlers(handlers: Handlers) -> None:
    """Call this at exit too. A handler would keep the bpy module alive, and hang a script."""
    for listed, handler in handlers:
        if handler in listed:
            listed.remove(handler)
