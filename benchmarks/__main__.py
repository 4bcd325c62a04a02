"""Prints a Markdown table of the benchmarks named, or of all. Exits 1 if a target is missed."""

import argparse
import os
import platform
import sys

import bpy

from nudes_addon.cli.console import quiet_blender

from . import (
    ballet,
    characters,
    collisions,
    dancing,
    drafts,
    editing,
    features,
    floor,
    laban,
    movement,
    practice,
    readers,
    rendering,
    retargeting,
    scores,
    scripts,
    skins,
    travelling,
)

BENCHMARKS = {
    "rendering": rendering.measure,  # first, as it measures the whole process's memory
    "scripts": scripts.measure,
    "skins": skins.measure,
    "features": features.measure,
    "scores": scores.measure,
    "dancing": dancing.imports,
    "reloading": dancing.edits,
    "lengths": dancing.lengths,
    "longest": dancing.longest,
    "travelling": travelling.measure,
    "laban": laban.measure,
    "ballet": ballet.speed,
    "pairs": ballet.pairs,
    "floor": floor.ways,
    "tumbles": floor.tumbles,
    "readers": readers.measure,
    "collisions": collisions.measure,
    "editing": editing.measure,
    "practice": practice.measure,
    "retargeting": retargeting.measure,
    "characters": characters.measure,
    "tells": movement.tells,
    "trunks": movement.trunks,
    "drafts": drafts.accuracy,
    "draft-lengths": drafts.lengths,
    "conversions": drafts.conversions,
}


def main(names: list[str]) -> int:
    if unknown := set(names) - set(BENCHMARKS):
        sys.exit(f"no benchmark {', '.join(unknown)}; choose from {', '.join(BENCHMARKS)}")
    machine = f"{os.cpu_count()} cores, {platform.machine()}"
    print(f"Blender {bpy.app.version_string}, Python {platform.python_version()}, {machine}\n")
    print("| measure | ours | against | ratio | target |\n| --- | --- | --- | --- | --- |")
    missed = False
    for name in names or BENCHMARKS:
        with quiet_blender():
            results = list(BENCHMARKS[name]())
        print(*results, sep="\n")
        missed |= any(result.missed for result in results)
    return int(missed)


parser = argparse.ArgumentParser(prog="scripts/benchmark", description=__doc__)
parser.add_argument("names", nargs="*", help=f"any of {', '.join(BENCHMARKS)}; by default all")
sys.exit(main(parser.parse_args().names))
