import io
import json
import os
import shutil
import sys
from pathlib import Path
from typing import NamedTuple

import pytest
from hypothesis import HealthCheck, settings
from samples import FIXTURES, run_git

import agdr.cli.app

settings.register_profile(
    "seeded", derandomize=True, deadline=None, database=None, suppress_health_check=list(HealthCheck)
)
settings.load_profile("seeded")


class CliResult(NamedTuple):
    status: int
    out: str
    err: str

    @property
    def findings(self):
        """The findings of a command that was run with `--format json`."""
        return json.loads(self.err or self.out)

    @property
    def codes(self):
        return [finding["code"] for finding in self.findings if finding["severity"] != "note"]


@pytest.fixture(autouse=True)
def project(tmp_path, tmp_path_factory, monkeypatch):
    """Run each test in an empty project, with a cache of its own and without the user's git settings."""
    (tmp_path / ".git").mkdir()
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path_factory.mktemp("cache")))
    monkeypatch.setenv("GIT_CONFIG_GLOBAL", os.devnull)
    for role in ("AUTHOR", "COMMITTER"):
        monkeypatch.setenv(f"GIT_{role}_NAME", "test")
        monkeypatch.setenv(f"GIT_{role}_EMAIL", "test@example.com")
    return tmp_path


@pytest.fixture
def repository():
    """Make the project a git repository, on the branch `main`."""
    run_git("init", "--initial-branch", "main")


@pytest.fixture
def cli():
    def run_cli(*arguments, stdin=""):
        streams = [io.TextIOWrapper(io.BytesIO(data), "utf-8") for data in (stdin.encode(), b"", b"")]
        with pytest.MonkeyPatch.context() as patch, pytest.raises(SystemExit) as exit_info:
            patch.setattr(sys, "argv", ["agdr", *map(str, arguments)])
            for name, stream in zip(("stdin", "stdout", "stderr"), streams, strict=True):
                patch.setattr(sys, name, stream)
            agdr.cli.app.run_app()
        streams[2].flush()
        return CliResult(
            exit_info.value.code or 0, *(stream.buffer.getvalue().decode() for stream in streams[1:])
        )

    return run_cli


@pytest.fixture
def log():
    """A copy of the AgDR fixtures' Markdown, as the project's log."""
    return Path(shutil.copytree(FIXTURES / "agdr", "docs/agdr", ignore=shutil.ignore_patterns("*.json")))
