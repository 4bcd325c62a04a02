"""Adds clips to a .glb file that holds figures at rest."""

import struct
from pathlib import Path
from typing import Any

import numpy as np

from ....geometry.arrays import Floats
from ....notation.recordings.gltf_file import GltfFile, read_gltf
from .bind_scene import StandIns
from .clips import Clip, keyed_frames, moving_keys
from .takes import STILL, Skeleton

_CHUNK_HEADER = struct.Struct("<I4s")  # the length and the mark
_FLOAT = 5126  # glTF's number for the type
_TYPES = {1: "SCALAR", 3: "VEC3", 4: "VEC4"}


class _Accessors:
    """Appends arrays to the file's one buffer, and stores equal ones once."""

    def __init__(self, gltf: GltfFile) -> None:
        self.json = gltf.json
        self.data = bytearray(gltf.attached[_CHUNK_HEADER.size :])
        self.known: dict[tuple[bytes, int, bool], int] = {}

    def add(self, values: Floats, is_time: bool = False) -> int:
        rows = values.astype("<f4").reshape(len(values), -1)
        key = (rows.tobytes(), rows.shape[1], is_time)
        if key not in self.known:
            views = self.json.setdefault("bufferViews", [])
            views.append({"buffer": 0, "byteOffset": len(self.data), "byteLength": rows.nbytes})
            self.data += key[0]
            accessor = {
                "bufferView": len(views) - 1,
                "componentType": _FLOAT,
                "count": len(rows),
                "type": _TYPES[rows.shape[1]],
            }
            if is_time:
                accessor |= {"min": rows[0].tolist(), "max": rows[-1].tolist()}
            self.known[key] = len(self.json.setdefault("accessors", []))
            self.json["accessors"].append(accessor)
        return self.known[key]

    def as_glb(self) -> bytes:
        self.json["buffers"] = [{"byteLength": len(self.data)}]
        chunk = _CHUNK_HEADER.pack(len(self.data), b"BIN\0") + self.data
        return GltfFile(self.json, chunk).as_glb()


def add_clips(
    path: Path, stand_ins: StandIns, skeletons: list[Skeleton], clips: list[Clip]
) -> None:
    gltf = read_gltf(path)
    nodes = gltf.json["nodes"]
    accessors = _Accessors(gltf)
    numbers = {node["name"]: number for number, node in enumerate(nodes)}
    joints = [_nodes_under(nodes, numbers[armature.name]) for armature in stand_ins.armatures]
    animations = [_Animation(clip, accessors) for clip in clips]
    for number, (skeleton, node_of) in enumerate(zip(skeletons, joints, strict=True)):
        for bone, name in enumerate(skeleton.bones):
            _key_bone(animations, number, bone, node_of[name])
    for mesh, keys in moving_keys(clips).items():
        if keys:
            node = numbers[stand_ins.meshes[mesh].name]
            targets = gltf.json["meshes"][nodes[node]["mesh"]]["extras"]["targetNames"]
            for each in animations:
                each.key(
                    node, "weights", np.column_stack([each.clip.weights[mesh][t] for t in targets])
                )
    gltf.json["animations"] = [each.json for each in animations]
    _free_skins(gltf.json)
    for named in (*nodes, *gltf.json.get("meshes", ()), *gltf.json.get("skins", ())):
        named["name"] = stand_ins.names.get(named["name"], named["name"])
    path.write_bytes(accessors.as_glb())


class _Animation:
    def __init__(self, clip: Clip, accessors: _Accessors) -> None:
        self.clip = clip
        self.accessors = accessors
        self.json: dict[str, Any] = {"name": clip.name, "channels": [], "samplers": []}

    def key(self, node: int, path: str, values: Floats) -> None:
        frames = keyed_frames(values)
        outputs = values[frames].ravel() if path == "weights" else values[frames]
        times = self.accessors.add(np.array(frames) / self.clip.fps, is_time=True)
        target = {"node": node, "path": path}
        self.json["channels"].append({"sampler": len(self.json["samplers"]), "target": target})
        self.json["samplers"].append({"input": times, "output": self.accessors.add(outputs)})


def _key_bone(animations: list[_Animation], skeleton: int, bone: int, node: int) -> None:
    """Every clip keys the same channels, so that none leaves a bone as another had it."""
    all_channels = [each.clip.channels[skeleton] for each in animations]
    is_resized = any(np.abs(each.sizes[:, bone] - 1).max() > STILL for each in all_channels)
    for animation, (places, turns, sizes) in zip(animations, all_channels, strict=True):
        animation.key(node, "translation", places[:, bone])
        animation.key(node, "rotation", np.roll(turns[:, bone], -1, axis=1))  # glTF has w last.
        if is_resized:
            animation.key(node, "scale", sizes[:, bone])


def _nodes_under(nodes: list[dict[str, Any]], top: int) -> dict[str, int]:
    found: dict[str, int] = {}
    for child in nodes[top].get("children", ()):
        found |= {nodes[child]["name"]: child, **_nodes_under(nodes, child)}
    return found


def _free_skins(json: dict[str, Any]) -> None:
    """Make each skinned mesh a top node, as the validator asks: its parents could not move it."""
    nodes = json["nodes"]
    for node in nodes:
        skinned = [child for child in node.get("children", ()) if "skin" in nodes[child]]
        if skinned:
            node["children"] = [child for child in node["children"] if child not in skinned]
            json["scenes"][json["scene"]]["nodes"] += skinned
