"""Exported files, as three.js plays them and as Blender's importer brings them back."""

import json
import shutil
import subprocess

import bpy
import numpy as np
import pytest
from mathutils import kdtree

from helpers.support import ROOT

PLAYERS = ROOT / "tests/players"
needs_players = pytest.mark.skipif(
    not (shutil.which("node") and (PLAYERS / "node_modules/three").exists()),
    reason="run `npm install --no-package-lock` in tests/players",
)
TO_NUDES = 1000 * np.array([-1, 1, 1])  # from a file's metres


def import_from_frame_1(path):
    """Imports a glTF file, and moves its time 0 from frame 0 to where a direct import begins."""
    before = set(bpy.data.actions)
    bpy.ops.import_scene.gltf(filepath=str(path))
    for action in set(bpy.data.actions) - before:
        for bag in action.layers[0].strips[0].channelbags:
            for curve in bag.fcurves:
                for key in curve.keyframe_points:
                    key.co_ui.x += 1
                curve.update()


def farthest(points, others, stride=7):
    """How far any of the points is from all the others. A file may reorder and repeat vertices."""
    tree = kdtree.KDTree(len(others))
    for number, point in enumerate(others.tolist()):
        tree.insert(point, number)
    tree.balance()
    return max(tree.find(point)[2] for point in points[::stride].tolist())


class Played:
    """A file in three.js. A glTF file must pass the Khronos validator with no error or warning.

    Each of the first `clips` is played at these frames, which count from 0. Every `stride`th vertex
    is followed too. Names lose their dots in three.js, so `thigh.L` is `thighL`.
    """

    def __init__(self, path, frames, stride=0, clips=1, fps=20):
        times = [frame / fps for frame in frames]
        requests = [{"clip": clip, "times": times, "stride": stride} for clip in range(clips)]
        command = ["node", str(PLAYERS / "play.js"), str(path), json.dumps(requests)]
        done = subprocess.run(command, capture_output=True, text=True, check=False)
        assert done.returncode == 0, done.stderr
        result = json.loads(done.stdout)
        assert result["issues"] == []
        self.parents, self.clips, self.played = result["parents"], result["clips"], result["played"]
        self.tops = {name: np.reshape(matrix, (4, 4)).T for name, matrix in result["tops"]}

    def matrices(self, bone, clip=0):
        """By frame, in the world, in metres with y up."""
        columns = [frame["bones"][bone] for frame in self.played[clip]]
        return np.reshape(columns, (-1, 4, 4)).swapaxes(1, 2)

    def places(self, bone, clip=0):
        """By frame, in NUDES space."""
        return self.matrices(bone, clip)[:, :3, 3] * TO_NUDES

    def joints(self, clip=0):
        """By frame and bone, in NUDES space, without the root."""
        names = [name for name, parent in self.parents.items() if parent]
        return np.stack([self.places(name, clip) for name in names], axis=1)

    def vertices(self, clip=0):
        """By frame, in NUDES space."""
        return np.array([frame["vertices"] for frame in self.played[clip]]) * TO_NUDES
