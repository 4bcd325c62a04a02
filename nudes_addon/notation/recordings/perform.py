"""A recording, played on a figure."""

import math
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from ...analysis.capture.fit import posture_of
from ...analysis.capture.stances import plant
from ...analysis.capture.take import Take, middle
from ...analysis.capture.up_axis import upright
from ...engine.correction.pressing import pressing
from ...engine.sample_frames import SAMPLES
from ...motion.motion import Motion
from ...motion.poses.balance import LEVEL
from ...problems import Notice, NudesError
from ..stage.placement import dancers_for, in_scene, most_frames, on_stage, with_camera
from ..stage.settings import Settings
from ..text.cast import Call

CAPTURES = (".bvh", ".glb", ".gltf", ".fbx")


def perform_take(
    take: Take, source: str, settings: Settings, partners: Sequence[Take] = ()
) -> Motion:
    """`partners` are the takes of any other performers, which have the same samples."""
    takes, notices = [take, *partners], []
    if count := min(each.posed_samples for each in takes):
        takes = [each.standing_at_zero().only(slice(count, None)) for each in takes]
        message = "it opens with a resting pose, which is left out"
        notices.append(Notice(message, source, is_warning=False))
    takes = upright(takes)
    casts, dancers = dancers_for(settings.casts([Call("", "", None)] * len(takes), source))
    split = math.ceil(SAMPLES / settings.fps)
    last_frame = math.ceil(takes[0].seconds[-1] * settings.fps - 1e-6)
    if last_frame > most_frames(casts):
        message = f"the movement is over the limit of {most_frames(casts):,} frames"
        raise NudesError(f"{message}; choose a lower frame rate", source)
    frames = 1 + np.arange(last_frame * split + 1) / split
    seconds = (frames - 1) / settings.fps
    starts = [middle(each.joints, "thigh")[0] * LEVEL for each in takes]
    scale = dancers[0].leg_length / takes[0].leg_length
    motions = []
    for own, start, cast, dancer in zip(takes, starts, casts, dancers, strict=True):
        posture = posture_of(own, dancer).at(own.seconds, seconds)
        posture.origins += scale * (start - starts[0])
        plant(dancer, posture, seconds)
        motion = in_scene(cast, frames)
        motion = replace(
            motion, collision_rules=(*motion.collision_rules, *pressing(dancer, cast.group))
        )
        motion.centres[:, cast.group], motion.orientations[:, cast.group] = posture.ellipsoids()[:2]
        motions.append(
            replace(motion, source=source, rate=settings.fps, is_dense=True, notices=notices)
        )
    return with_camera(on_stage(motions, casts, [""] * len(casts)))
