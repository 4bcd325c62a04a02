"""Fits the model of how a trunk answers the limbs to a folder of BVH files.

Each take is learned twice: with its own limbs, and with those that are danced from a Laban draft of
it. Every fourth take, in the order of their names, is held out of the fit. The table that is
printed gives the model's correlations on those, from their own limbs.
"""

import argparse
import tempfile
from pathlib import Path

from nudes_addon import api
from nudes_addon.analysis.capture.observation import humanoids
from nudes_addon.engine.coordination.fit import Example, correlations, fit
from nudes_addon.motion.motion import Motion
from nudes_addon.notation.formats import LABAN
from nudes_addon.notation.stage.settings import Settings

HELD_OUT = slice(3, None, 4)
DRAFTED = 30.0  # Seconds from the start of each take. Drafting is the slow part.
JOINTS = ("pelvis", "spine", "neck")


def example_of(motion: Motion) -> Example:
    return Example.of(*humanoids(motion)[0], motion.seconds)


def upright_takes(paths: list[Path]) -> list[tuple[Motion, Example]]:
    """Reads the takes, and leaves out those in which nobody is upright for long."""
    takes = [(take, example_of(take)) for take in map(api.read_motion, paths)]
    return [(take, example) for take, example in takes if example.is_usable]


def drafted(take: Motion) -> Example:
    """Writes a take as Laban, and dances that with no help from the present model."""
    opening = take.resampled(lambda array: array[take.seconds <= DRAFTED])
    with tempfile.TemporaryDirectory() as folder:
        score = Path(folder, "draft.laban")
        api.notate(opening, score)
        text = score.read_text("utf-8")
    return example_of(LABAN.perform(text, score.name, Settings(is_accompanied=False)))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, help="of BVH files")
    parser.add_argument("model", type=Path, help="the .npz file to write")
    arguments = parser.parse_args()
    paths = sorted(path for path in arguments.folder.glob("*") if path.suffix.lower() == ".bvh")
    try:
        held_out = upright_takes(paths[HELD_OUT])
        fitted = upright_takes([path for path in paths if path not in paths[HELD_OUT]])
    except api.NudesError as error:
        parser.error(str(error))
    if not (fitted and held_out):
        parser.error(f"{arguments.folder} needs at least four BVH takes of someone upright")

    drafts = [example.with_limbs_of(drafted(take)) for take, example in fitted]
    model = fit([example for _, example in fitted] + [each for each in drafts if each.is_usable])
    model.save(arguments.model)
    found = correlations(model, [example for _, example in held_out])
    print(f"Fitted to {len(fitted)} takes. Correlations on {len(held_out)} others:")
    print(f"{'':8}{'forward':>9}{'twist':>9}{'side':>9}")
    for joint, row in zip(JOINTS, found, strict=True):
        print(f"{joint:8}" + "".join(f"{value:9.2f}" for value in row))


if __name__ == "__main__":
    main()
