"""The GitHub Action's script and the pre-commit hooks."""

import os
import shlex
import subprocess
import sys
from pathlib import Path

import pytest
from ruamel.yaml import YAML
from samples import ROOT, commit_all, read_text, requires_posix, run_git, write_adr

import agdr

pytestmark = requires_posix


def run_action(command):
    step = YAML(typ="safe").load(ROOT / ".github/actions/agdr/action.yml")["runs"]["steps"][-1]
    Path("temp/agdr").mkdir(parents=True, exist_ok=True)  # the script then skips the installation
    environment = {
        "PYTHON": sys.executable,
        "COMMAND": command,
        "RUNNER_TEMP": "temp",
        "GITHUB_BASE_REF": "main",
        "GITHUB_STEP_SUMMARY": "temp/summary.md",
    }
    return subprocess.run(
        ["bash", "-e", "-c", step["run"]], env=os.environ | environment, capture_output=True, text=True
    )


def test_the_action_prints_annotations_and_runs_no_input_as_code():
    write_adr(1, body="Run it on {the chosen option}.")
    process = run_action("validate ")
    assert (process.returncode, process.stdout.startswith("::error file=doc/adr/0001-record.md")) == (1, True)
    assert (run_action("validate $(touch file)").returncode, Path("file").exists()) == (2, False)


@pytest.mark.usefixtures("repository")
def test_the_action_writes_the_diff_against_the_base_branch_to_the_summary():
    write_adr(1)
    commit_all()
    run_git("update-ref", "refs/remotes/origin/main", "HEAD")
    write_adr(2)
    assert run_action("diff ").returncode == 0
    assert "- **Added:** ADR-0002 Record 2" in read_text("temp/summary.md")


def test_the_hooks_run_without_a_changed_file_and_find_a_removed_record(cli):
    hooks = {hook["id"]: hook for hook in YAML(typ="safe").load(ROOT / ".pre-commit-hooks.yaml")}
    assert all(hook["always_run"] and not hook["pass_filenames"] for hook in hooks.values())
    write_adr(1, "Superseded by ADR-2")
    successor = write_adr(2)
    agdr.index()
    successor.unlink()
    assert [
        cli(*shlex.split(hooks[name]["entry"])[1:]).status for name in ("agdr-validate", "agdr-index")
    ] == [1, 1]
