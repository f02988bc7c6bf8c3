"""The disk cache of compiled programs, across processes."""

import json
import os
import signal
import subprocess
import time
from concurrent.futures import ThreadPoolExecutor

import pytest

CALL = ["compare", "sub", "random:float32:8", "random:float32:8"]


@pytest.fixture
def builds(cltensor, device, tmp_path):
    cltensor.environment["CLT_CACHE_DIR"] = str(tmp_path / "new" / "cache")

    def compiles_and_hits():
        stats = cltensor.json(*CALL, "--device", device)["stats"]
        return stats["compiles"], stats["cache_hits"]

    return compiles_and_hits


def test_an_entry_is_used_unless_it_is_damaged_or_open_to_others(builds, tmp_path):
    assert builds() == (1, 0)
    (entry,) = (tmp_path / "new" / "cache").iterdir()
    assert entry.stat().st_mode & 0o777 == 0o600
    assert entry.parent.stat().st_mode & 0o777 == 0o700
    assert builds() == (0, 1)

    whole = entry.read_bytes()
    middle = len(whole) // 2
    flipped = whole[:middle] + bytes([whole[middle] ^ 1]) + whole[middle + 1 :]
    for damaged in [b"", whole[:middle], flipped]:
        entry.write_bytes(damaged)
        assert builds() == (1, 0)
    entry.chmod(0o666)
    assert builds() == (1, 0)
    assert builds() == (0, 1)


def test_a_cache_that_cannot_be_written_only_misses(builds, tmp_path):
    (tmp_path / "new").write_text("a file where the folder should be")
    assert builds() == (1, 0)


def test_a_link_or_a_pipe_in_an_entrys_place_is_replaced(builds, tmp_path):
    builds()
    (entry,) = (tmp_path / "new" / "cache").iterdir()
    other = tmp_path / "other"
    other.write_text("precious")
    for plant in [lambda: entry.symlink_to(other), lambda: os.mkfifo(entry)]:
        entry.unlink()
        plant()
        assert builds() == (1, 0)
        assert builds() == (0, 1)
    assert other.read_text() == "precious"


@pytest.mark.parametrize("options", ["ro", "size=4k"])
def test_a_read_only_or_full_disk_only_misses(cltensor, build, device, tmp_path, options):
    (tmp_path / "disk").mkdir()
    script = f'mount -t tmpfs -o {options} none disk && "$@" && ls -A disk >left'
    words = [build / "cltensor", *CALL, "--device", device, "--json"]
    report = subprocess.check_output(
        ["unshare", "--map-root-user", "--mount", "sh", "-c", script, "sh", *words],
        env=cltensor.environment | {"CLT_CACHE_DIR": "disk"},
    )
    assert json.loads(report)["stats"]["compiles"] == 1
    assert (tmp_path / "left").read_text() == ""


def test_a_killed_writer_leaves_no_entry_and_its_litter_is_removed(builds, cltensor, build, device):
    usual = dict(cltensor.environment)
    cltensor.environment |= {"LD_PRELOAD": str(build / "tests/libspy.so"), "SPY_KILLS_WRITER": "1"}
    for _ in range(2):
        cltensor(*CALL, "--device", device, status=-signal.SIGKILL)
    cltensor.environment = usual
    old, recent = (cltensor.folder / "new" / "cache").iterdir()
    os.utime(old, (time.time() - 7200,) * 2)
    assert builds() == (1, 0)
    assert (old.exists(), recent.exists()) == (False, True)  # that one's writer may be alive
    assert builds() == (0, 1)


def test_eight_processes_fill_it_at_once(builds, tmp_path):
    with ThreadPoolExecutor(8) as pool:
        outcomes = list(pool.map(lambda _: builds(), range(8)))
    assert set(outcomes) <= {(1, 0), (0, 1)}
    assert len(list((tmp_path / "new" / "cache").iterdir())) == 1
    assert builds() == (0, 1)


def test_the_entries_used_longest_ago_go_when_it_is_full(builds, cltensor, tmp_path):
    builds()
    cache = tmp_path / "new" / "cache"
    (used,) = cache.iterdir()
    os.utime(used, (0, 0))
    assert builds() == (0, 1)

    names = [f"{number:032x}.bin" for number in range(6)] + ["weights.bin"]
    for age, name in enumerate(names):
        (cache / name).touch()
        os.truncate(cache / name, 60 << 20)
        os.utime(cache / name, (1000 - age, 1000 - age))
    cltensor.environment["CLT_PROFILE"] = "mobile"
    assert builds() == (1, 0)
    assert [name for name in names if (cache / name).exists()] == [*names[:4], "weights.bin"]
    assert used.exists()
