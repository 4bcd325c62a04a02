"""Finding collisions, against Blender's BVH trees and in a crowd."""

import time
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from typing import Any

import bpy
import numpy as np
from mathutils.bvhtree import BVHTree

from nudes_addon import api
from nudes_addon.analysis.collisions.detection import Finder, things_of
from nudes_addon.analysis.collisions.rules import Search
from nudes_addon.blender.generators.surroundings import triangles_of
from nudes_addon.blender.rig.rig import Rig
from nudes_addon.blender.skins.meshes.mesh_layers import carrying_bones
from nudes_addon.blender.typed import mesh_data
from nudes_addon.motion.company import together

from .measuring import ROOT, SHARED, Result, empty_scene, seconds

_APART = 2000.0  # units between the dancers of a crowd


def measure() -> Iterator[Result]:
    for name in ("beauty.n", "barn.n"):
        if (path := SHARED / "nudes/scripts" / name).exists():
            yield from _against_trees(path)
    solo = api.read_motion(ROOT / "presets/examples/port-de-bras.ben")
    few, many = (_crowd(solo, count) for count in (10, 100))
    times = seconds(lambda: api.collisions(many), lambda: api.collisions(few), rounds=3)
    yield Result("find the collisions of 100 dancers, against 10", times[0], times[1], 15)


def _against_trees(path: Path) -> Iterator[Result]:
    empty_scene()
    motion = api.read_motion(path)
    armatures = api.import_file(motion).armatures
    finder = Finder(things_of(motion), Search(touches=True))
    surfaces = [each for owner in armatures for each in _surfaces(owner, motion.parts)]
    start = time.perf_counter()
    overlaps = set(_overlaps(finder, surfaces))
    theirs = time.perf_counter() - start
    in_file, in_scene = seconds(
        lambda: api.collisions(motion), api.find_collisions, before=lambda: None, rounds=3
    )
    yield Result(f"find the collisions of {path.name}, against BVH trees", in_file, theirs, 0.05)
    yield Result("the same, read from the scene's bones", in_scene, theirs, 0.05)
    hits = finder.hits()
    ours = set(zip(hits.frames.tolist(), *np.sort(hits[1:3], axis=0).tolist(), strict=True))
    missed = len(overlaps - ours)
    yield Result("the trees' overlaps that are missed", missed, len(overlaps), 0, "pairs")


def _surfaces(armature: Any, names: tuple[str, ...]) -> Iterator[tuple[Any, int, Any, Any]]:
    """By part: its skin, its number, its vertices in that skin, and its triangles."""
    rig = Rig.of(armature)
    assert rig
    own = rig.rest.figure.parts
    parts = {bone.name: names.index(own[n % len(own)]) for n, bone in carrying_bones(rig).items()}
    for skin in rig.skin_objects():
        groups = [parts[group.name] for group in skin.vertex_groups]
        owners = np.array([groups[vertex.groups[0].group] for vertex in mesh_data(skin).vertices])
        triangles = triangles_of(skin)[1]
        for part in np.unique(owners).tolist():
            used, corners = np.unique(
                triangles[owners[triangles[:, 0]] == part], return_inverse=True
            )
            yield skin, part, used, corners.reshape(-1, 3).tolist()


def _overlaps(
    finder: Finder, surfaces: list[tuple[Any, int, Any, Any]]
) -> Iterator[tuple[float, int, int]]:
    """In each frame, a tree for each part, and a test of each pair that counts."""
    scene: Any = bpy.context.scene
    first, second = np.triu_indices(finder.things.floor, 1)
    counts = finder.hierarchy.counts(first, second)
    for frame in np.unique(finder.motion.frames.round()).tolist():
        scene.frame_set(int(frame))
        points = {skin: triangles_of(skin)[0] for skin in {each[0] for each in surfaces}}
        trees: dict[int, Any] = {
            part: BVHTree.FromPolygons(points[skin][used].tolist(), corners, all_triangles=True)
            for skin, part, used, corners in surfaces
        }
        kept = counts & (finder.gives(0 * first + frame, first, second) == 0)
        for one, other in zip(first[kept].tolist(), second[kept].tolist(), strict=True):
            if trees[one].overlap(trees[other]):
                yield frame, one, other


def _crowd(solo: api.Motion, count: int) -> api.Motion:
    places = _APART * np.array([(n % 10, 0, n // 10) for n in range(count)])
    dancers = [replace(solo, centres=solo.centres + place) for place in places]
    return together(dancers, [*solo.dancers] * count, [""] * count)
