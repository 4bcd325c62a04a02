"""A recording, played on a figure."""

import math
from dataclasses import replace

import numpy as np

from ..motion.capturing.observing import plant
from ..motion.capturing.take import Take, posture_of
from ..motion.motion import Motion
from ..problems import Notice
from .settings import Settings
from .staging import SAMPLES, dancers_for, in_scene, on_stage

CAPTURES = (".bvh", ".glb", ".gltf", ".fbx")


def perform_take(take: Take, source: str, settings: Settings) -> Motion:
    notices = []
    if count := take.posed_samples:
        take = take.after(count)
        notices.append(
            Notice("it opens with a resting pose, which is left out", source, None, False)
        )
    (cast,), (dancer,) = dancers_for([settings.cast_as(0, True, "", source, None)])
    split = math.ceil(SAMPLES / settings.fps)
    frames = 1 + np.arange(math.ceil(take.seconds[-1] * settings.fps - 1e-6) * split + 1) / split
    posture = posture_of(take.upright(), dancer).at(take.seconds, (frames - 1) / settings.fps)
    plant(dancer, posture, (frames - 1) / settings.fps)
    motion = in_scene(cast, dancer, frames)
    motion.centres[:, cast.group], motion.orientations[:, cast.group] = posture.ellipsoids()[:2]
    motion = replace(motion, source=source, rate=settings.fps, is_dense=True, notices=notices)
    return on_stage([motion], [cast], [""])
