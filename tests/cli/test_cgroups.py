"""The limits of the process's cgroups, laid out by the test in a mount namespace of its own."""

import json
import os
import subprocess
import sys

import pytest


@pytest.fixture
def in_cgroup(cltensor, tmp_path):
    def run(memberships, files, *command):
        (tmp_path / "memberships").write_text(memberships)
        for name, text in files.items():
            (tmp_path / "tree" / name).parent.mkdir(parents=True, exist_ok=True)
            (tmp_path / "tree" / name).write_text(text + "\n")
        script = """mount --bind tree /sys/fs/cgroup &&
            mount --bind memberships /proc/$$/cgroup && exec "$@" """
        words = ["unshare", "--map-root-user", "--mount", "sh", "-c", script, "sh", *command]
        return subprocess.check_output(words, env=cltensor.environment, text=True)

    return run


NESTED = "0::/jobs/build\n"
OLD = "5:memory:/\n4:cpu,cpuacct:/jobs/build\n3:cpuset:/other\n0::/\n"
OLD_QUOTA = {"cpu.cfs_quota_us": "50000", "cpu.cfs_period_us": "100000"}
ONE_CPU = {
    "on its own cgroup": (NESTED, {"jobs/build/cpu.max": "100000 100000"}),
    "on a parent": (NESTED, {"jobs/cpu.max": "50000 100000", "jobs/build/cpu.max": "max 100000"}),
    "in a container that sees only its own": (NESTED, {"cpu.max": "100000 100000"}),
    "of version 1": (OLD, {f"cpu/jobs/{name}": text for name, text in OLD_QUOTA.items()}),
}


def threads(report):
    return json.loads(report)["devices"][0]["compute_units"]


@pytest.mark.parametrize("quota", ONE_CPU)
def test_a_cpu_quota_limits_the_threads(in_cgroup, build, quota):
    assert threads(in_cgroup(*ONE_CPU[quota], build / "cltensor", "devices", "--json")) == 1


def test_another_cgroups_quota_does_not(in_cgroup, build):
    files = {"jobs/builder/cpu.max": "100000 100000", "jobs/build/cpu.max": "max 100000"}
    report = in_cgroup(NESTED, files, build / "cltensor", "devices", "--json")
    assert threads(report) == len(os.sched_getaffinity(0))


@pytest.mark.parametrize(("limit", "pooled"), [(str(80 << 20), 0), ("max", 16 << 20)])
def test_a_memory_limit_bounds_the_pool(in_cgroup, limit, pooled):
    code = "import cltensor as clt; clt.empty(4 << 20); print(clt.stats()['bytes_pooled'])"
    assert int(in_cgroup(NESTED, {"jobs/memory.max": limit}, sys.executable, "-c", code)) == pooled
