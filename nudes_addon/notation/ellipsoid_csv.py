"""The ellipsoid table: a CSV row for each frame and part."""

import csv
import re
from pathlib import Path

import numpy as np

from ..motion.motion import Motion

_HEADER = "frame,part,cx,cy,cz,ax,ay,az,r11,r12,r13,r21,r22,r23,r31,r32,r33,red,green,blue"
# Spreadsheets in much of Europe begin a cell at a semicolon, and in Asia take wide signs too.
_FORMULA = re.compile('(?:^|(?<=;))(?="*[-=+@\uff0d\uff1d\uff0b\uff20])')


def write_table(motion: Motion, path: Path) -> None:
    # An apostrophe keeps a spreadsheet from running a name as a formula.
    names = [_FORMULA.sub("'", name) for name in motion.parts]
    with path.open("w", encoding="utf-8", newline="") as file:
        writer = csv.writer(file, lineterminator="\n")
        writer.writerow(_HEADER.split(","))
        for sample, frame in enumerate(motion.frames.tolist()):
            if not frame.is_integer():
                continue
            lengths = np.hstack([motion.centres[sample], motion.semi_axes[sample]]).round(4)
            turns = motion.orientations[sample].reshape(-1, 9).round(6)
            numbers = np.hstack([lengths, turns]) + 0.0  # adding zero turns -0.0 into 0.0
            colours = motion.colours[sample].round().astype(int)
            rows = zip(names, numbers.tolist(), colours.tolist(), strict=True)
            writer.writerows([int(frame), name, *row, *colour] for name, row, colour in rows)
