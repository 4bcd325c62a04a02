"""Finds shader nodes and sockets in ways that hold under any interface language."""

from typing import Any


def node_of(tree: Any, node_type: str) -> Any:
    return next(node for node in tree.nodes if node.type == node_type)


def socket_of(sockets: Any, identifier: str) -> Any:
    return next(socket for socket in sockets if socket.identifier == identifier)
