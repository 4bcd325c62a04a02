import pytest
from helpers.dancing import score
from helpers.support import ROOT

from nudes_addon import api


@pytest.fixture
def script(tmp_path):
    """Writes a text as a file, and gives its path."""

    def write(text, name="test.n"):
        path = tmp_path / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(text if isinstance(text, bytes) else text.encode())
        return path

    return write


@pytest.fixture
def perform(script):
    return lambda text: api.read_motion(script(text))


def pytest_collection_modifyitems(items):
    for item in items:
        if item.path.resolve().relative_to(ROOT / "tests").parts[0] in ("blender", "ui"):
            item.add_marker(pytest.mark.blender)


@pytest.fixture
def dance(script):
    """Dances frames as `dancing.score` takes them. By default, beat b is frame 1 + 10 b."""

    def perform(*frames, header="", **options):
        return api.read_motion(script(score(*frames, header=header), "test.ben"), **options)

    return perform


@pytest.fixture
def unaccompanied(monkeypatch):
    """For tests of what a sign itself does: nothing breathes, trails or answers it.

    `tests/engine/test_accompaniment.py` tests that signs are still met with all that.
    """
    monkeypatch.setattr("nudes_addon.choreography.styles.Style.is_accompanied", False)
    monkeypatch.setattr("nudes_addon.notation.sources.edited_motion._kept", [])
