"""A Ray cluster of one node that listens on loopback and contacts nothing else.

Ray's API server asks the cloud's metadata service about the machine even when the dashboard and usage statistics are
off, and so does its search for TPUs. No setting stops that, so neither is started. If a release of Ray moves these
names, patching fails before anything runs.
"""

import os
import secrets
import subprocess
import sys
from contextlib import contextmanager
from tempfile import TemporaryDirectory
from unittest.mock import patch

ON_LOOPBACK = {"RAY_USAGE_STATS_ENABLED": "0", "RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER": "0"}


@contextmanager
def ray_cluster():
    """Yields its address. Meanwhile the environment holds its token, which Ray would otherwise save in the home."""
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
    # Not under pytest's folder, whose path is too long for Ray's sockets.
    with (
        TemporaryDirectory() as folder,
        patch.dict(os.environ, RAY_AUTH_MODE="token", RAY_AUTH_TOKEN=secrets.token_hex()),
        subprocess.Popen([sys.executable, __file__, folder], env=os.environ | ON_LOOPBACK, **pipes) as head,
    ):
        yield head.stdout.readline().strip()


def _serve_until_input_ends(folder):
    import ray

    with (
        patch("ray._private.node.Node.start_api_server"),
        patch("ray._private.node.Node.start_monitor"),
        patch("ray._private.accelerators.get_all_accelerator_resource_names", set),
    ):
        cluster = ray.init(
            "local",
            num_cpus=2,
            num_gpus=0,
            include_dashboard=False,
            log_to_driver=False,
            object_store_memory=80 << 20,
            _node_ip_address="127.0.0.1",
            _temp_dir=folder,
        )
    print(cluster.address_info["gcs_address"], flush=True)
    sys.stdin.read()
    ray.shutdown()


if __name__ == "__main__":
    _serve_until_input_ends(sys.argv[1])
