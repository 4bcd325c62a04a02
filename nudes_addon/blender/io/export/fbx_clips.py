"""Fills an FBX file with clips, each modelled on the short take that Blender's exporter wrote."""

from collections import Counter
from collections.abc import Iterator
from itertools import count
from typing import TypeAlias

import numpy as np

from ....geometry.arrays import Floats
from ....geometry.eulers import continuous_eulers
from ....geometry.rotations import to_matrix
from .bind_scene import StandIns
from .clips import Clip, keyed_frames, moving_keys
from .fbx_file import Element, FbxScene, child, copy_of, rename
from .takes import STILL, Skeleton

_STACK, _LAYER = b"AnimationStack", b"AnimationLayer"
_NODE, _CURVE = b"AnimationCurveNode", b"AnimationCurve"
_ANIMATION = (_STACK, _LAYER, _NODE, _CURVE)
_SHAPE_VALUE = b"DeformPercent"

# By an object's id and one of its properties, the values in each frame, (frames, components).
_Tracks: TypeAlias = dict[tuple[int, bytes], Floats]


def add_clips(
    root: Element, stand_ins: StandIns, skeletons: list[Skeleton], clips: list[Clip]
) -> None:
    """The file's one take must have a key on every channel at frames 0 and 1. It is removed."""
    scene = FbxScene.of(root)
    objects, links, takes = (
        child(root, kind).elems for kind in (b"Objects", b"Connections", b"Takes")
    )
    model_take = takes.pop()
    model_ids = {each for each, element in scene.objects.items() if element.id in _ANIMATION}
    model_links = [link for link in links if link.props[1] in model_ids]
    objects[:] = [each for each in objects if each.props[0] not in model_ids]
    links[:] = [link for link in links if link.props[1] not in model_ids]

    frame_ticks = child(model_take, b"LocalTime").props[1]
    unused_ids = (each for each in count(1) if each not in scene.objects)
    shape_keys = moving_keys(clips)
    for clip in clips:
        tracks = _bone_tracks(scene, stand_ins, skeletons, clip)
        tracks |= _shape_tracks(scene, stand_ins, shape_keys, clip)
        copies = _keyed_copies(scene, tracks, frame_ticks)
        end = (clip.frame_count - 1) * frame_ticks
        copies |= _headings(scene, clip.name, end)
        for copy in copies.values():
            copy.props[0] = next(unused_ids)
        objects += copies.values()
        links += _relinked(model_links, copies)
        takes.append(_take(model_take, clip.name, end))
    _recount(root)


def _bone_tracks(
    scene: FbxScene, stand_ins: StandIns, skeletons: list[Skeleton], clip: Clip
) -> _Tracks:
    models = scene.family(0, b"Model")
    tracks = {}
    for armature, skeleton, channels in zip(
        stand_ins.armatures, skeletons, clip.channels, strict=True
    ):
        bones = scene.family(models[armature.name], b"Model")
        angles = _euler_degrees(channels.turns)
        for bone, name in enumerate(skeleton.bones):
            tracks[bones[name], b"Lcl Translation"] = channels.places[:, bone]
            tracks[bones[name], b"Lcl Rotation"] = angles[:, bone]
            tracks[bones[name], b"Lcl Scaling"] = channels.sizes[:, bone]
    return tracks


def _euler_degrees(turns: Floats) -> Floats:
    """Return the angles about x, y and z. FBX turns about x first, so its matrix comes last."""
    # In degrees, the noise of a bone that is still would count as movement.
    turns = np.where(np.ptp(turns, axis=0).max(axis=-1, keepdims=True) > STILL, turns, turns[0])
    angles: Floats = np.degrees(continuous_eulers(to_matrix(turns), (2, 1, 0)))
    return angles[..., ::-1]


def _shape_tracks(
    scene: FbxScene, stand_ins: StandIns, shape_keys: dict[int, set[str]], clip: Clip
) -> _Tracks:
    """A shape key is both a channel of a deformer and a property of the geometry."""
    models = scene.family(0, b"Model")
    tracks = {}
    for mesh, keys in shape_keys.items():
        (geometry,) = scene.under(models[stand_ins.meshes[mesh].name], b"Geometry")
        for deformer in scene.under(geometry, b"Deformer"):
            for key, channel in scene.family(deformer, b"Deformer").items():
                if key in keys and scene.objects[channel].props[2] == b"BlendShapeChannel":
                    percents = 100 * clip.weights[mesh][key][:, None]
                    tracks[channel, _SHAPE_VALUE] = tracks[geometry, key.encode()] = percents
    return tracks


def _keyed_copies(scene: FbxScene, tracks: _Tracks, frame_ticks: int) -> dict[int, Element]:
    """Return copies of the curve nodes and the curves of these tracks, by their models' ids."""
    copies = {}
    for (owner, property), values in tracks.items():
        for link in scene.links.get(owner, ()):
            node = link.props[1]
            if link.props[3:] != [property] or scene.objects[node].id != _NODE:
                continue
            copies[node] = copy_of(scene.objects[node])
            # The curves are connected as d|X, d|Y and d|Z.
            curves = sorted(scene.links[node], key=lambda each: each.props[3])
            for curve, column in zip(curves, values.T, strict=True):
                copies[curve.props[1]] = _curve(scene.objects[curve.props[1]], column, frame_ticks)
    return copies


def _curve(model: Element, values: Floats, frame_ticks: int) -> Element:
    curve = copy_of(model)
    frames = keyed_frames(values)
    child(curve, b"KeyTime").props[0] = np.array(frames, np.int64) * frame_ticks
    child(curve, b"KeyValueFloat").props[0] = values[frames].astype(np.float32)
    child(curve, b"KeyAttrRefCount").props[0] = np.array([len(frames)], np.int32)
    return curve


def _headings(scene: FbxScene, name: str, end: int) -> dict[int, Element]:
    """Return copies of the stack and its layer, which give a clip its name and its length."""
    copies = {n: copy_of(each) for n, each in scene.objects.items() if each.id in (_STACK, _LAYER)}
    for copy in copies.values():
        rename(copy, name)
        for setting in child(copy, b"Properties70").elems if copy.id == _STACK else ():
            if setting.props[0] in (b"LocalStop", b"ReferenceStop"):
                setting.props[-1] = end
    return copies


def _relinked(model_links: list[Element], copies: dict[int, Element]) -> Iterator[Element]:
    for link in model_links:
        kind, member, owner, *property = link.props
        if member in copies:
            owner = copies[owner].props[0] if owner in copies else owner
            yield link._replace(props=[kind, copies[member].props[0], owner, *property])


def _take(model: Element, name: str, end: int) -> Element:
    take = copy_of(model)
    take.props[0] = name.encode()
    child(take, b"FileName").props[0] = f"{name}.tak".encode()
    for kind in (b"LocalTime", b"ReferenceTime"):
        child(take, kind).props[1] = end
    return take


def _recount(root: Element) -> None:
    """The file states beforehand how many objects of each kind it has."""
    counts = Counter(each.id for each in child(root, b"Objects").elems)
    definitions = child(root, b"Definitions")
    for kind in definitions.elems:
        if kind.id == b"ObjectType" and kind.props[0] in _ANIMATION:
            stated = child(kind, b"Count").props
            child(definitions, b"Count").props[0] += counts[kind.props[0]] - stated[0]
            stated[0] = counts[kind.props[0]]
