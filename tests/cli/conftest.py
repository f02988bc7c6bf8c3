import json
import os
import subprocess
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]
BUILD = ROOT / os.environ.get("CLT_TEST_BUILD", "build")

# A rejected kernel must fail a test, which would otherwise compare the host with itself.
os.environ.setdefault("CLT_STRICT", "1")


class Command:
    """Runs cltensor in a scratch folder, and checks its exit status."""

    def __init__(self, folder):
        self.folder = folder
        self.environment = dict(os.environ)

    def __call__(self, *words, status=0, **options):
        done = subprocess.run(
            [BUILD / "cltensor", *map(str, words)],
            cwd=self.folder,
            env=self.environment,
            capture_output=True,
            timeout=300,
            **options,
        )
        assert done.returncode == status, done.stderr
        return done

    def json(self, *words, status=0):
        return json.loads(self(*words, "--json", status=status).stdout)

    def error(self, *words, **options):
        return self(*words, status=2, **options).stderr.decode()


@pytest.fixture
def cltensor(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    command = Command(tmp_path)
    command.environment["CLT_DEVICE"] = "host"
    return command


@pytest.fixture
def device():
    return os.environ.get("CLT_TEST_DEVICE", "opencl")


@pytest.fixture
def runs_all():
    return os.environ.get("CLT_TEST_ALL") == "1"


@pytest.fixture
def root():
    return ROOT


@pytest.fixture
def build():
    return BUILD
