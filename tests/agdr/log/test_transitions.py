import os
import re
from pathlib import Path

import pytest
from samples import (
    FIXTURES,
    collect_errors,
    format_adr,
    list_names,
    read_text,
    replace_once,
    set_key,
    snapshot_files,
    write_adr,
    write_file,
)

import agdr


def fill_placeholders(path):
    text = read_text(path).replace("{one of the ten types}", "API").replace('"{trigger}"', "hook")
    write_file(path, re.sub(r"\{[^{}]*\}", "batching of exports", text))


@pytest.fixture
def pair():
    """Two accepted records in a dialect that links both ways."""
    text = read_text(min((FIXTURES / "nygard").glob("*.md")))
    files = [
        write_file(f"docs/adr/000{n}-a.md", replace_once(text, "ADR-0001", f"ADR-000{n}")) for n in (1, 2)
    ]
    agdr.index()
    return files


def test_a_status_change_touches_only_the_status_line():
    text = (set_key("status: proposed  # ask ops") + "\n## Notes\n\nMine.\n").replace("\n", "\r\n")
    file = write_file("docs/agdr/AgDR-0001-a.md", text)
    agdr.set_status("AgDR-0001", "executed")
    assert read_text(file) == replace_once(text, "proposed", "executed")


@pytest.mark.parametrize("status", ["proposed", "accepted"])
def test_a_refused_transition_names_the_legal_ones(log, status):
    (finding,) = collect_errors(agdr.set_status, "1", status)
    assert finding.code == "illegal-move"
    assert finding.message.endswith("can become deprecated, superseded")


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [("9", "1", "no record"), ("2", "1", "already superseded"), ("3", "2", "loop"), ("1", "1", "loop")],
)
def test_supersede_refuses(log, old, new, cause):
    before = snapshot_files(log)
    assert cause in collect_errors(agdr.supersede, old, new)[0].message
    assert snapshot_files(log) == before


def test_a_failure_between_the_writes_leaves_both_records(pair, monkeypatch):
    before, replace, calls = snapshot_files("."), Path.replace, []

    def fail_second_call(*paths):
        calls.append(paths)
        if len(calls) == 2:
            raise OSError(os.strerror(28))
        return replace(*paths)

    monkeypatch.setattr(Path, "replace", fail_second_call)
    assert collect_errors(agdr.supersede, "1", "2")[0].code == "write-failed"
    assert snapshot_files(".") == before


def test_a_new_status_does_not_take_over_the_old_ones_remark():
    file = write_file("doc/adr/0001-a.md", "# 1. A\n\n## Status\n\nAccepted on 2024-02-03 by the board\n")
    agdr.set_status("1", "deprecated")
    assert read_text(file).endswith("\nDeprecated (was: Accepted on 2024-02-03 by the board)\n")


def test_a_record_stored_as_json_takes_its_dialects_word_and_the_approver():
    file = agdr.new("Batch", dialect="lifecycle").path
    fill_placeholders(file)
    agdr.set_status(1, "Proposed")
    write_file(file.with_suffix(".agdr.json"), agdr.convert(read_text(file), partial=True).text)
    file.unlink()
    agdr.set_status(1, "Accepted", approved_by="the board")
    text = agdr.convert(read_text(file.with_suffix(".agdr.json")), "lifecycle").text
    assert "**Status:** Accepted\n" in text
    assert "**Approved By:** the board\n" in text


@pytest.mark.parametrize("dialect", ["nygard", "owned"])
def test_rejecting_a_successor_restores_a_deprecated_record(dialect):
    path = agdr.new("Old", dialect=dialect).path
    agdr.set_status(1, "deprecated")
    text = read_text(path)
    agdr.new("New", supersedes=[1])
    agdr.set_status(2, "rejected")
    assert read_text(path) == text


def test_a_status_change_keeps_an_amendment():
    path = write_adr(1, "Accepted\n\nAmended by [2. Record 2](0002-record.md)")
    write_adr(2)
    agdr.set_status(1, "deprecated")
    assert "## Status\n\nDeprecated\n\nAmended by [2. Record 2](0002-record.md)\n" in read_text(path)


@pytest.mark.parametrize("names", [("a/index.md", "b/index.md"), ("2026-01-01-a.md", "2026-01-02-b.md")])
def test_records_without_a_number_in_their_names_can_supersede(names):
    for number, name in enumerate(names, 1):
        write_file(f"doc/adr/{name}", format_adr(number))
    agdr.supersede(1, 2)
    assert list_names(in_force=True) == ["ADR-0002"]
    assert agdr.validate().ok


def test_both_forms_of_a_superseded_record_say_the_same():
    path = write_adr(1)
    write_adr(2)
    list(agdr.convert_files(path.parent, path.parent, to="json", partial=True))
    agdr.supersede(1, 2)
    assert [finding for finding in agdr.check(path.parent).findings if finding.severity != "note"] == []


def test_a_project_can_have_its_own_word_for_superseded():
    write_file(
        "agdr.toml",
        'dialect = "acme"\n[vocabulary]\nstatuses = { superseded = ["trumped"] }\n'
        '[dialects.acme]\nextends = "adr-tools"\ntransitions = { accepted = ["trumped"] }\n',
    )
    write_adr(1)
    write_adr(2)
    agdr.supersede(1, 2)
    assert list_names(in_force=True) == ["ADR-0002"]
