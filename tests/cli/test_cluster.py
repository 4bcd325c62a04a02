"""A cluster that cannot do the work says so. Its scheduler runs in this process."""

import pytest
from helpers.support import BALLS

from nudes_addon import api
from nudes_addon.blender.render import cluster, films

distributed = pytest.importorskip("distributed")


def test_a_cluster_with_no_workers_is_given_up(script, tmp_path, monkeypatch):
    monkeypatch.setattr(cluster, "_SECONDS_WITHOUT_WORKERS", 0.3)
    options = {"host": "127.0.0.1", "dashboard_address": "127.0.0.1:0", "scheduler_port": 0}
    with (
        distributed.LocalCluster(n_workers=0, **options) as own,
        pytest.raises(api.NudesError, match="has no workers"),
    ):
        api.render(script(BALLS), tmp_path / "#.svg", style="stick", cluster=own.scheduler_address)
    assert [path.name for path in tmp_path.iterdir()] == ["test.n"]


def test_the_extension_never_uses_the_network(script, tmp_path, monkeypatch):
    monkeypatch.setattr(films, "IS_EXTENSION", True)
    with pytest.raises(api.NudesError, match="never uses the network"):
        api.render(script(BALLS), tmp_path / "#.svg", style="stick", cluster="127.0.0.1:1")
