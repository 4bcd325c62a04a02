"""What shows of a face from the front."""

import bpy
import numpy as np
from mathutils.bvhtree import BVHTree

from helpers.blender.evaluated import go_to, vertices
from nudes_addon import api
from nudes_addon.blender.face.face_meshes import face_of, meshes_of
from nudes_addon.skin.face.patches import Look

IRIS, EYE = {"iris"}, {"eye white"}
MOUTH = {"mouth", "tongue", "teeth"}


def figure(name="woman", skin="ELLIPSOID"):
    rig = api.add_figure(name, skin=skin, face=True).armatures[0]
    api.set_blinking(rig, False)
    return rig


def weights(owner, frame):
    go_to(frame)
    keys = meshes_of(owner)[0].evaluated_get(bpy.context.evaluated_depsgraph_get()).data.shape_keys
    return {key.name: round(key.value, 3) for key in keys.key_blocks[1:]}


class Portrait:
    """Of an upright figure, in the present frame and in NUDES coordinates."""

    def __init__(self, rig):
        face = face_of(rig)
        points, polygons = vertices(face), face.data.polygons
        quads = np.empty((len(polygons), 4), dtype="i")
        polygons.foreach_get("vertices", quads.ravel())
        self.tree = BVHTree.FromPolygons(points.tolist(), quads.tolist())
        looks = np.empty(len(quads), dtype="i")
        polygons.foreach_get("material_index", looks)
        # The dark line along each lip's edge is part of that lip.
        edges = np.isin(quads, quads[looks == Look.LIPS]).any(axis=1) & (looks == Look.MOUTH)
        self.looks = np.where(edges, Look.LIPS, looks)
        self.lips, irises = (points[quads[looks == n].ravel()] for n in (Look.LIPS, Look.IRIS))
        self.eye_level, self.between = irises[:, 1].mean(), irises[:, 1].mean() - 30

    def seen(self, x, y):
        look = Look(self.looks[self.tree.ray_cast((x, y, 1000), (0, 0, -1))[2]]).name.lower()
        return look if look != "white" else "eye white" if y > self.between else "teeth"

    def where(self, looks):
        """The x and y of the rays that show any of these, of a grid over the eyes or the lips."""
        if looks <= MOUTH:
            low, high = self.lips.min(axis=0), self.lips.max(axis=0)
            xs, ys = np.linspace(low[0], high[0], 15)[2:-2], np.arange(low[1], high[1], 0.25)
        else:
            xs, ys = np.arange(-48.0, 49, 1.5), self.eye_level + np.arange(-16, 12, 0.5)
        return np.array([(x, y) for x in xs for y in ys if self.seen(x, y) in looks])

    def parting(self):
        """The widest gap between the lips."""
        found = self.where(MOUTH)
        return 0.25 * np.unique(found[:, 0], return_counts=True)[1].max() if len(found) else 0
