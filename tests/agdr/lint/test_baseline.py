"""`init`, the baseline, and the other ways to ignore a finding."""

import json
import shutil
from pathlib import Path

import pytest
from samples import (
    FIXTURES,
    LOOSE,
    PLAIN,
    collect_errors,
    commit_all,
    format_adr,
    list_codes,
    list_finding_codes,
    list_names,
    read_text,
    replace_once,
    run_git,
    run_shell,
    snapshot_files,
    write_adr,
    write_file,
)

import agdr

BASELINE = Path("agdr-baseline.json")


@pytest.fixture
def adopted_record():
    path = write_file("notes/choices/AgDR-0007-sign-webhooks.md", LOOSE)
    agdr.init()
    return path


@pytest.mark.usefixtures("adopted_record")
def test_init_finds_the_log_and_validate_then_passes(cli):
    assert 'dir = "notes/choices"' in read_text("agdr.toml")
    result = cli("validate")
    assert (result.status, len(result.out.splitlines())) == (0, 1)
    assert "known in the baseline" in result.out
    assert cli("validate", "--no-baseline").status == 1


@pytest.mark.usefixtures("adopted_record")
def test_a_second_init_changes_nothing():
    before = snapshot_files(".")
    assert (agdr.init().changed, snapshot_files(".")) == ([], before)


@pytest.mark.parametrize("dialect", [None, "madr", "nygard", "owned"])
def test_init_starts_a_log_in_an_empty_project(dialect):
    agdr.init(dialect=dialect)
    assert agdr.validate().ok
    agdr.new("First")
    assert agdr.list_records()[0]["dialect"] == (dialect or "agdr")


@pytest.mark.parametrize("text", ["", LOOSE.replace("0007", "0008")])
def test_a_new_faulty_record_fails(adopted_record, text):
    write_file(adopted_record.with_name("AgDR-0008-other.md"), text)
    assert not agdr.validate().ok


def test_a_new_fault_in_an_old_record_fails_and_an_unrelated_edit_does_not(adopted_record):
    write_file(adopted_record, replace_once(LOOSE, "## Context\n", "## Context\n\nOne more paragraph.\n"))
    assert agdr.validate().ok
    write_file(adopted_record, replace_once(LOOSE, "because", "as"))
    assert list_finding_codes() == ["missing-because"]


@pytest.mark.usefixtures("adopted_record")
def test_pruning_removes_only_what_was_fixed():
    list(agdr.fix(fill={"agent": "unknown"}))
    agdr.validate(prune_baseline=True)
    assert json.loads(read_text(BASELINE)) == {
        "version": 1,
        "files": {
            "notes/choices/AgDR-0007-sign-webhooks.md": {
                "missing-field /model": 1,
                "missing-field /trigger": 1,
            }
        },
    }


@pytest.mark.parametrize("text", ["{", '{"version": 2, "files": {}}', '{"version": 1, "files": {"a": 1}}'])
@pytest.mark.usefixtures("adopted_record")
def test_an_invalid_or_newer_baseline_is_an_error(cli, text):
    write_file(BASELINE, text)
    result = cli("validate", "--format", "json")
    assert (result.status, result.codes) == (2, ["invalid-baseline"])


@pytest.mark.usefixtures("repository")
def test_baselines_pruned_on_two_branches_merge():
    for number in range(1, 5):
        write_adr(number, body="{the decision}")
    agdr.init()
    commit_all()
    for branch, number in (("first", 1), ("second", 3)):
        run_git("switch", "-c", branch, "main")
        write_adr(number)
        agdr.validate(prune_baseline=True)
        commit_all()
    run_git("merge", "first")
    assert list(json.loads(read_text(BASELINE))["files"]) == [
        "doc/adr/0002-record.md",
        "doc/adr/0004-record.md",
    ]


def test_a_comment_or_a_setting_ignores_a_code_in_one_file():
    link = "See [it](0009-absent.md)."
    write_adr(1, body=f"<!-- agdr: ignore broken-link -->\n\n{link}")
    write_adr(2, body=link)
    write_adr(3, body=f"`<!-- agdr: ignore broken-link -->` {link}")
    write_file("agdr.toml", '[per-file-ignores]\n"doc/adr/0002-*" = ["broken-link"]\n')
    assert [Path(finding.path).name for finding in agdr.validate().findings] == ["0003-record.md"]


def test_statistics_count_by_code_and_mark_what_is_fixable(cli):
    write_file("docs/agdr/AgDR-0007-sign-webhooks.md", LOOSE)
    rows = {row["code"]: row for row in cli("validate", "--statistics", "--format", "json").findings}
    assert (rows["missing-field"]["count"], rows["missing-field"]["fixable"]) == (6, 3)
    assert "[*] 1 fixable" in cli("validate", "--statistics").out


def test_text_output_has_a_hint_once_and_ends_with_the_next_step(cli):
    for number in (1, 2):
        write_file(f"doc/adr/000{number}-a.md", format_adr(number, body="Run it on {the chosen option}."))
    output = cli("validate").out
    assert output.count("hint: replace it") == 1
    assert output.splitlines()[-1].startswith("Next: `agdr explain placeholder`")


def test_explain_gives_the_reason_an_example_and_the_remedy(cli):
    assert [line.partition(":")[0] for line in cli("explain", "duplicate-id").out.splitlines()] == [
        "duplicate-id",
        "",
        "Example",
        "Remedy",
    ]
    assert "did you mean duplicate-id" in cli("explain", "duplicate-ids").err


def test_the_commands_of_the_skill_run():
    shutil.copytree(FIXTURES / "agdr", "docs/agdr", ignore=shutil.ignore_patterns("*.json"))
    agdr.init(skill=True)
    scripts = read_text(".agents/skills/agdr/SKILL.md").split("```")[1::2]
    output = run_shell("set -e\n" + "".join(script.removeprefix("sh") for script in scripts))
    assert "[exit" not in output
    assert agdr.list_records()[-1]["title"] == "Queue jobs in Postgres"


def test_a_code_that_one_run_ignores_is_not_pruned():
    write_file("docs/agdr/AgDR-0001-queue.md", PLAIN.replace("because", "and"))
    agdr.init()
    agdr.validate(prune_baseline=True, ignore=["missing-because"])
    assert agdr.validate().ok


@pytest.mark.parametrize("options", [{"dir": "other"}, {"dialect": "madr"}])
def test_init_refuses_options_that_contradict_the_project(log, options):
    agdr.init()
    files = snapshot_files(".")
    assert list_codes(collect_errors(agdr.init, **options)) == ["wrong-call"]
    assert snapshot_files(".") == files


def test_drafts_without_a_number_are_records_and_templates_are_not():
    for name in ("xxxx-use-redis", "NNNN-title-with-dashes"):
        write_file(f"docs/adr/{name}.md", "# Use Redis\n\n## Status\n\nDraft\n\n## Decision\n\nGo.\n")
    agdr.init()
    assert agdr.validate().ok
    assert list_names() == ["xxxx-use-redis"]
