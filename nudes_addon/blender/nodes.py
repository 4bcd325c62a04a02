"""Finds shader nodes and sockets by type and identifier, since Blender translates their names."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from collections.abc import Iterable

    from bpy.types import Node, NodeSocket, NodeTree


def node_of(tree: NodeTree, node_type: str) -> Node:
    """Return the first node of a type such as "BSDF_PRINCIPLED". There must be one."""
    return next(node for node in tree.nodes if node.type == node_type)


def socket_of(sockets: Iterable[NodeSocket], identifier: str) -> Any:
    """Return the socket with this identifier. There must be one.

    The result is untyped because the stubs' NodeSocket has no `default_value`.
    """
    return next(socket for socket in sockets if socket.identifier == identifier)
