import os

import cltensor as clt
import pytest
from compilers import set_dialect
from workload import CALLS, CHOSEN

REPORT = pytest.StashKey[list]()

# A rejected kernel must fail a test, which would otherwise compare the host with itself.
os.environ.setdefault("CLT_STRICT", "1")


@pytest.fixture(scope="session")
def sources(tmp_path_factory):
    """The programs that each call built."""
    found = {}
    calls = {"core": lambda: clt.empty(1)} | {name: CALLS[name] for name in CHOSEN}
    for name, call in calls.items():
        folder = tmp_path_factory.mktemp("sources")
        os.environ["SPY_SOURCES"] = str(folder)
        call()
        found[name] = list(folder.iterdir())
        assert found[name], f"{name} built no program"
        for source in found[name]:  # as a GPU's driver gets it, rather than PoCL
            source.write_text(set_dialect(source.read_text(), CLT_CLANG_ON_CPU=0))
    return found


@pytest.fixture(scope="session")
def report(pytestconfig):
    """Lines to print at the end of the run."""
    return pytestconfig.stash.setdefault(REPORT, [])


def pytest_terminal_summary(terminalreporter, config):
    for line in config.stash.get(REPORT, []):
        terminalreporter.write_line(line)
