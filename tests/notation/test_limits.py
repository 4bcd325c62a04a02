"""Input past a limit is refused by that limit's name. `scripts/benchmark readers` times it."""

import json
import os
import subprocess
import sys

import numpy as np
import pytest
from helpers.inputs import past_limits
from helpers.support import ARM

from nudes_addon.notation.nudes.perform import schedule


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux enforces the cap on memory")
def test_each_limit_refuses_within_two_gigabytes():
    done = subprocess.run(
        [sys.executable, past_limits.__file__],
        capture_output=True,
        text=True,
        env=os.environ | {"OPENBLAS_NUM_THREADS": "1"},  # each thread reserves memory
    )
    assert done.returncode == 0, done.stderr
    told = {name: message for name, _, message in map(json.loads, done.stdout.splitlines())}
    wrong = {
        name: told[name]
        for name, (says, _) in past_limits.CASES.items()
        if says not in told[name] or not told[name].startswith(f"{name}:")
    }
    assert not wrong


def test_a_schedule_that_forgets_gives_the_same_dance(perform, monkeypatch):
    lines = "".join(f"linear {n} {n + 7} flex fore elbow {n}\n" for n in range(12))
    text = f"{ARM}subroutine s\n{lines}end\ncall 0 19 s\ncall 5 24 s\n{lines}"
    remembered = perform(text)
    monkeypatch.setattr(schedule, "_MOST_KEPT", 3)
    assert np.array_equal(perform(text).centres, remembered.centres)
