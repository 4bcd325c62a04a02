"""Cuts a glTF file down to its skeletons and one clip, for Blender's importer to read.

The importer has no way to choose a clip, and it would build every mesh and clip of the whole file.
"""

from pathlib import Path
from typing import Any
from urllib.parse import quote, unquote

from ...problems import NudesError, quoted
from .clips import chosen_clips
from .gltf_file import GltfFile, read_gltf, refusing_damage
from .limits import check_joints, reading

_Json = dict[str, Any]
_MOVES = ("translation", "rotation", "scale")
_OF_A_NODE = ("name", "children", "matrix", *_MOVES)
_OF_THE_FILE = ("asset", "accessors", "bufferViews")


def clip_alone(path: Path, clip: str | None) -> bytes:
    """As a .glb file that can be read from any folder."""
    with refusing_damage(path):
        whole, attached = read_gltf(path)
        nodes = [_only(node, _OF_A_NODE) for node in whole.get("nodes", ())]
        trees = _trees(nodes)
        # Blender makes bones only of a skin's joints, and libraries of animation often have none.
        skins = whole.get("skins") or [{"joints": tree} for tree in trees if len(tree) > 1]
        for skin in skins:
            check_joints(len(skin["joints"]), str(path))
        # Under a node of its own, each tree becomes an armature of its own.
        holders = [{"children": tree[:1]} for tree in trees]
        cut = _only(whole, _OF_THE_FILE) | {
            "nodes": nodes + holders,
            "scenes": [{"nodes": list(range(len(nodes), len(nodes) + len(holders)))}],
            "scene": 0,
            "skins": skins,
            "animations": [_joined(_chosen(whole.get("animations", []), skins, clip, str(path)))],
            "buffers": [_found(buffer, path) for buffer in whole["buffers"]],
        }
        # Of all extensions, only this kind of compression bears on a clip.
        for kind in ("extensionsUsed", "extensionsRequired"):
            cut[kind] = [name for name in whole.get(kind, ()) if "meshopt" in name]
        return GltfFile(cut, attached).as_glb()


def _only(holder: _Json, keys: tuple[str, ...]) -> _Json:
    return {key: value for key, value in holder.items() if key in keys}


def _trees(nodes: list[_Json]) -> list[list[int]]:
    """The numbers of each root and of all that hangs from it, with the root first."""
    children = [child for node in nodes for child in node.get("children", ())]
    if len(children) != len(set(children)):
        raise ValueError("a node has two parents")
    if not set(children) <= set(range(len(nodes))):
        raise ValueError("a node's child is missing")
    trees = [[root] for root in sorted(set(range(len(nodes))) - set(children))]
    for tree in trees:
        for node in tree:
            tree += nodes[node].get("children", ())
    if sum(map(len, trees)) < len(nodes):
        raise ValueError("a node hangs from itself")
    return trees


def _channels(animation: _Json) -> list[_Json]:
    """Those that move a node, and not a shape key or a material."""
    return [
        channel
        for channel in animation["channels"]
        if "node" in channel["target"] and channel["target"]["path"] in _MOVES
    ]


def _chosen(
    animations: list[_Json], skins: list[_Json], clip: str | None, source: str
) -> list[_Json]:
    """Only those that move a skeleton count as clips."""
    clips, moved = [], []
    for animation in animations:
        nodes = {channel["target"]["node"] for channel in _channels(animation)}
        if own := [n for n, skin in enumerate(skins) if not nodes.isdisjoint(skin["joints"])]:
            clips.append(animation)
            moved.append(own)
    names = [str(each.get("name", "")) for each in clips]
    return [clips[number] for number in chosen_clips(names, moved, clip, source)]


def _joined(animations: list[_Json]) -> _Json:
    """One that plays them all together."""
    channels: list[_Json] = []
    samplers = []
    for animation in animations:
        for channel in _channels(animation):
            samplers.append(animation["samplers"][channel["sampler"]])
            channels.append({"target": channel["target"], "sampler": len(channels)})
    return {"channels": channels, "samplers": samplers}


def _found(buffer: _Json, path: Path) -> _Json:
    """With the whole path of its file, if it has one."""
    uri = buffer.get("uri")
    if uri is None or uri.startswith("data:"):
        return buffer
    beside = path.absolute().parent / unquote(uri)
    with reading(path):
        if not beside.is_file():
            raise NudesError(f"its numbers are in {quoted(uri)}, which is missing", str(path))
    return buffer | {"uri": quote(beside.as_posix())}
