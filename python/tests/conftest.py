"""What the tests share."""

import subprocess
import sys
import textwrap
from collections.abc import Callable, Iterator
from pathlib import Path

import pytest

import farlife


@pytest.fixture(autouse=True)
def _isolated(tmp_path: Path, monkeypatch: pytest.MonkeyPatch) -> Iterator[None]:
    """Gives each test a folder of its own, and puts the settings back."""
    monkeypatch.chdir(tmp_path)
    settings = farlife.configure()
    yield
    farlife.configure(**vars(settings))


@pytest.fixture
def script() -> Callable[[str], str]:
    """Runs code in a new interpreter, where a crash or a hang fails only one test."""

    def run(code: str) -> str:
        command = [sys.executable, "-c", textwrap.dedent(code)]
        ended = subprocess.run(command, capture_output=True, text=True, timeout=120, check=False)
        assert ended.returncode == 0, ended.stderr
        return ended.stdout.strip()

    return run
