"""Samples a glTF clip's curves as the specification defines them.

Blender ignores the tangents of cubic keys, and goes along the chord between two linear turns. So it
is given straight keys, on the very frames at which it will be asked for a pose.
"""

import base64
from collections.abc import Callable
from typing import Any

import numpy as np

from ...geometry.arrays import Floats, dot, unit
from .limits import SAMPLE_RATE, check_seconds

_SLIGHT_TURN = np.cos(np.radians(5))  # of quaternions; the chord is then within 0.002 degrees


def straighten(gltf: dict[str, Any], numbers: Callable[[int], Floats], source: str) -> None:
    """Changes the file's one clip in place. `numbers` gives those of an accessor, by element."""
    (clip,) = gltf["animations"]
    times = [numbers(sampler["input"]).ravel() for sampler in clip["samplers"]]
    first, last = min(each[0] for each in times), max(each[-1] for each in times)
    if not all(np.isfinite(each).all() and (np.diff(each) >= 0).all() for each in times):
        raise ValueError("the times of its keys are out of order")
    check_seconds(last - first, source)
    frames = first + np.arange(np.ceil((last - first) * SAMPLE_RATE)) / SAMPLE_RATE
    for channel, sampler, own in zip(clip["channels"], clip["samplers"], times, strict=True):
        kind, values = sampler.get("interpolation", "LINEAR"), numbers(sampler["output"])
        if not np.isfinite(values).all():
            raise ValueError("the value of a key is not a number")
        is_turn = channel["target"]["path"] == "rotation"
        seconds = np.union1d(own[[0, -1]], frames[(frames > own[0]) & (frames < own[-1])])
        if kind == "CUBICSPLINE":
            values = _on_spline(own, values.reshape(len(own), 3, -1), seconds)
        elif kind == "LINEAR" and is_turn and _has_wide_turns(values):
            values = _on_arcs(own, values.reshape(len(own), 4), seconds)
        else:
            continue
        keys = _added(gltf, seconds[:, None]), _added(gltf, unit(values) if is_turn else values)
        clip["samplers"][channel["sampler"]] = {"input": keys[0], "output": keys[1]}


def _has_wide_turns(quaternions: Floats) -> bool:
    return bool((np.abs(dot(quaternions[:-1], quaternions[1:])) < _SLIGHT_TURN).any())


def _between(times: Floats, seconds: Floats) -> tuple[Any, Any, Floats, Floats]:
    """For each moment, the keys before and after it, their gap and the share of it that is gone."""
    before = np.searchsorted(times, seconds, side="right") - 1
    after = np.minimum(before + 1, len(times) - 1)
    gap = times[after] - times[before]
    share = (seconds - times[before]) / np.where(gap > 0, gap, 1)
    return before, after, gap[:, None], share[:, None]


def _on_spline(times: Floats, keys: Floats, seconds: Floats) -> Floats:
    """Each key is its tangent in, its value and its tangent out. Tangents are by the second."""
    before, after, gap, t = _between(times, seconds)
    start, end = keys[before, 1], keys[after, 1]
    tangents = (1 - t) * keys[before, 2] - t * keys[after, 0]
    values: Floats = start + t * t * (3 - 2 * t) * (end - start) + gap * t * (1 - t) * tangents
    return values


def _on_arcs(times: Floats, quaternions: Floats, seconds: Floats) -> Floats:
    """The shorter way round, at an even speed. The results are not of unit length."""
    before, after, _, t = _between(times, seconds)
    start, end = unit(quaternions[before]), unit(quaternions[after])
    cosine = dot(start, end)[:, None]
    arc = np.arccos(np.abs(cosine).clip(max=1)) + 1e-9
    values: Floats = np.sin((1 - t) * arc) * start + np.copysign(np.sin(t * arc), cosine) * end
    values /= arc
    return values


def _added(gltf: dict[str, Any], values: Floats) -> int:
    """The number of a new accessor, which holds them in a buffer of its own."""
    data, width = values.astype("<f4").tobytes(), values.shape[1]
    uri = f"data:application/octet-stream;base64,{base64.b64encode(data).decode()}"
    gltf["bufferViews"].append({"buffer": len(gltf["buffers"]), "byteLength": len(data)})
    gltf["buffers"].append({"uri": uri, "byteLength": len(data)})
    gltf["accessors"].append(
        {
            "bufferView": len(gltf["bufferViews"]) - 1,
            "componentType": 5126,  # a float of single precision
            "count": len(values),
            "type": "SCALAR" if width == 1 else f"VEC{width}",
        }
    )
    return len(gltf["accessors"]) - 1
