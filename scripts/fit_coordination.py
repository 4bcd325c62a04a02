"""Fits the model of how a trunk answers the limbs to a folder of BVH files.

Every fourth take, in the order of their names, is held out of the fit. The table that is printed
gives the model's correlations on those.
"""

import argparse
from pathlib import Path

from nudes_addon import api
from nudes_addon.analysis.capture.observation import humanoids
from nudes_addon.engine.coordination.fit import Example, correlations, fit

HELD_OUT = slice(3, None, 4)
JOINTS = ("pelvis", "spine", "neck")


def examples_of(paths: list[Path]) -> list[Example]:
    """Takes in which nobody is upright for long are left out."""
    examples = []
    for path in paths:
        motion = api.read_motion(path)
        dancer, posture = humanoids(motion)[0]
        examples.append(Example.of(dancer, posture, motion.seconds))
    return [example for example in examples if example.is_usable]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, help="of BVH files")
    parser.add_argument("model", type=Path, help="the .npz file to write")
    arguments = parser.parse_args()
    paths = sorted(path for path in arguments.folder.glob("*") if path.suffix.lower() == ".bvh")
    try:
        held_out = examples_of(paths[HELD_OUT])
        fitted = examples_of([path for path in paths if path not in paths[HELD_OUT]])
    except api.NudesError as error:
        parser.error(str(error))
    if not (fitted and held_out):
        parser.error(f"{arguments.folder} needs at least four BVH takes of someone upright")

    model = fit(fitted)
    model.save(arguments.model)
    print(f"Fitted to {len(fitted)} takes. Correlations on {len(held_out)} others:")
    print(f"{'':8}{'forward':>9}{'twist':>9}{'side':>9}")
    for joint, row in zip(JOINTS, correlations(model, held_out), strict=True):
        print(f"{joint:8}" + "".join(f"{value:9.2f}" for value in row))


if __name__ == "__main__":
    main()
