import json
from pathlib import Path

import pytest
from samples import (
    PLAIN,
    commit_all,
    convert_to_json,
    convert_to_markdown,
    get_extension,
    read_text,
    replace_once,
    run_git,
    set_key,
    write_file,
)

UNDATED = replace_once(PLAIN, "timestamp: 2026-03-02T09:30:00Z\n", "")


@pytest.fixture
def history():
    run_git("init")
    write_file("log/AgDR-0001-old-name.md", UNDATED)
    run_git("add", ".")
    run_git("commit", "-m", "Add")
    run_git("mv", "log/AgDR-0001-old-name.md", "log/AgDR-0001-é.md")
    run_git("commit", "-m", "Rename", date="2026-06-01T00:00:00Z")


def test_a_fill_never_replaces_a_value_that_reading_resolves():
    text = set_key("timestamp: 2026-03-01", set_key("status: draft"))
    value = convert_to_json(text, fill={"status": "executed", "timestamp": "2020-01-01", "agent": "other"})
    assert (value["status"], value["timestamp"][:10], value["agent"]) == (
        "proposed",
        "2026-03-01",
        "claude-code",
    )


def test_a_fill_replaces_an_invalid_value_whose_text_is_preserved():
    value = convert_to_json(set_key("trigger: ticket 12"), fill={"trigger": "hook"})
    assert (value["trigger"], get_extension(value)["frontmatter"]) == ("hook", {"trigger": "ticket 12"})
    assert "\ntrigger: hook\noriginal-trigger: ticket 12\n" in convert_to_markdown(value)


def test_an_unknown_status_is_replaced_only_when_the_file_and_the_value_are_named(cli):
    file = write_file("log/AgDR-0001-a.md", set_key("status: on hold"))
    fill = ["--fill", "status=proposed", "--to", "jsonl", "--format", "json"]
    assert "fill-refused" in cli("convert", "log", *fill).codes
    assert json.loads(cli("convert", file, *fill).out)["status"] == "proposed"
    write_file("agdr.toml", '[fill]\nstatus = "proposed"\n')
    assert cli("convert", file).status == 1


@pytest.mark.usefixtures("history")
def test_git_gives_the_time_that_the_file_was_added_through_renames(cli):
    run = cli("convert", "log", "--to", "jsonl", "--fill", "timestamp=git")
    assert json.loads(run.out)["timestamp"] == "2026-01-02T03:04:05+01:00"


@pytest.mark.usefixtures("history")
def test_an_untracked_file_and_a_shallow_clone_have_no_history(cli):
    run_git("clone", "--depth", "1", Path.cwd().as_uri(), "shallow")
    for path, cause in (("shallow/log", "shallow"), (write_file("new.md", UNDATED), "untracked")):
        run = cli("convert", path, "--to", "jsonl", "--fill", "timestamp=git", "--format", "json")
        assert (run.status, run.codes[0]) == (1, "no-history")
        assert cause in run.findings[0]["message"]


@pytest.mark.usefixtures("history")
def test_a_file_that_is_renamed_in_a_merge_commit_keeps_its_time(cli):
    run_git("switch", "-c", "other")
    write_file("other.txt", "")
    commit_all()
    run_git("switch", "-")
    run_git("merge", "--no-ff", "--no-commit", "other")
    run_git("mv", "log/AgDR-0001-é.md", "log/AgDR-0001-merged.md")
    commit_all(date="2026-07-01T00:00:00Z")
    result = cli("convert", "log", "--to", "jsonl", "--fill", "timestamp=git")
    assert json.loads(result.out)["timestamp"] == "2026-01-02T03:04:05+01:00"


@pytest.mark.usefixtures("history")
def test_a_new_file_does_not_take_the_time_of_a_similar_deleted_one(cli):
    Path("log/AgDR-0001-é.md").unlink()
    write_file("log/AgDR-0002-other.md", replace_once(UNDATED, "AgDR-0001", "AgDR-0002"))
    commit_all(date="2026-07-01T00:00:00+02:00")
    result = cli("convert", "log", "--to", "jsonl", "--fill", "timestamp=git")
    assert json.loads(result.out)["timestamp"] == "2026-07-01T00:00:00+02:00"


def test_a_fill_in_the_settings_does_not_replace_a_stated_value(cli):
    path = write_file("docs/agdr/AgDR-0001-a.md", set_key("trigger: ticket 12"))
    write_file("agdr.toml", '[fill]\ntrigger = "hook"\n')
    assert "fill-refused" in cli("fix", "--format", "json").codes
    assert "trigger: ticket 12\n" in read_text(path)
