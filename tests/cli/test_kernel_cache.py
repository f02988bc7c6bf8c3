"""The disk cache of compiled programs, across processes."""

import pytest


@pytest.fixture
def builds(cltensor, device, tmp_path):
    cltensor.environment["CLT_CACHE_DIR"] = str(tmp_path / "new" / "cache")

    def compiles_and_hits():
        words = ["compare", "sub", "random:float32:8", "random:float32:8", "--device", device]
        stats = cltensor.json(*words)["stats"]
        return stats["compiles"], stats["cache_hits"]

    return compiles_and_hits


def test_an_entry_is_used_unless_it_is_damaged_or_open_to_others(builds, tmp_path):
    assert builds() == (1, 0)
    (entry,) = (tmp_path / "new" / "cache").iterdir()
    assert entry.stat().st_mode & 0o777 == 0o600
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
