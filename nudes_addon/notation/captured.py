"""A recording, played on a figure."""

import math
from dataclasses import replace

import numpy as np

from ..motion.capturing.observing import plant
from ..motion.capturing.take import Take, posture_of
from ..motion.motion import Motion
from ..problems import Notice
from .settings import Settings
from .staging import dancers_for, in_scene, on_stage, pressing

CAPTURES = (".bvh", ".glb", ".gltf", ".fbx")
_SAMPLES = 40  # a second, at the least


def perform_take(take: Take, source: str, settings: Settings) -> Motion:
    notices = []
    if count := take.posed_samples:
        take = take.after(count)
        notices.append(
            Notice("it opens with a resting pose, which is left out", source, None, False)
        )
    (cast,), (dancer,) = dancers_for([settings.cast_as(0, True, "", source, None)])
    split = math.ceil(_SAMPLES / settings.fps)
    frames = 1 + np.arange(math.ceil(take.seconds[-1] * settings.fps - 1e-6) * split + 1) / split
    posture = posture_of(take.upright(), dancer).at(take.seconds, (frames - 1) / settings.fps)
    plant(dancer, posture, (frames - 1) / settings.fps)
    motion = in_scene(cast, frames)
    motion.centres[:, cast.group], motion.orientations[:, cast.group] = posture.ellipsoids()[:2]
    rules = cast.scene.collision_rules + pressing(dancer, cast.group)
    motion = replace(
        motion,
        source=source,
        rate=settings.fps,
        is_dense=True,
        notices=notices,
        collision_rules=rules,
    )
    return on_stage([motion], [cast], [""])
