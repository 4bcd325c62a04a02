"""Makes a glTF file ready to be compressed, since its floats are finer than any screen."""

import json
import struct

import numpy as np

_HEADER = struct.Struct("<12xI4x")  # It gives the length of the JSON.
_CHUNK_HEADER_BYTES = 8
_FLOAT = 5126
# The bits of a float's 23 that are kept. A place of two metres is then within a quarter millimetre.
_KEPT_BITS = {"POSITION": 12, "NORMAL": 7, "WEIGHTS_0": 9, "rotation": 12}


def compressible(glb: bytes) -> bytes:
    """Rounds its floats, and returns every first byte of four, then every second, and so on."""
    (length,) = _HEADER.unpack_from(glb)
    gltf = json.loads(glb[_HEADER.size : _HEADER.size + length])
    words = np.frombuffer(glb, "<u4").copy()
    first = (_HEADER.size + length + _CHUNK_HEADER_BYTES) // 4
    uses = [
        use
        for mesh in gltf.get("meshes", ())
        for primitive in mesh["primitives"]
        for use in primitive["attributes"].items()
    ]
    for clip in gltf.get("animations", ()):
        uses += [
            (e["target"]["path"], clip["samplers"][e["sampler"]]["output"])
            for e in clip["channels"]
        ]
    for kind, number in set(uses):
        accessor = gltf["accessors"][number]
        if kind in _KEPT_BITS and accessor["componentType"] == _FLOAT and "bufferView" in accessor:
            view = gltf["bufferViews"][accessor["bufferView"]]
            own = words[first + view.get("byteOffset", 0) // 4 :][: view["byteLength"] // 4]
            dropped = 23 - _KEPT_BITS[kind]
            own[:] = (own + (1 << dropped - 1)) >> dropped << dropped
    return words.view(np.uint8).reshape(-1, 4).T.tobytes()
