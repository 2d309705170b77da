"""Which decisions hold, and what the log commands do to that."""

import json

import pytest
from samples import (
    PLAIN,
    convert_to_json,
    format_adr,
    list_changed_lines,
    list_codes,
    list_finding_codes,
    list_names,
    read_text,
    replace_once,
    write_adr,
    write_agdr,
    write_file,
)

import agdr


def test_a_partial_supersession_retires_nothing():
    write_agdr(1)
    write_agdr(2, "status: proposed", "supersedes: AgDR-0001 (one row only)")
    list(agdr.fix())
    agdr.set_status(2, "executed")
    assert list_names(in_force=True) == ["AgDR-0001", "AgDR-0002"]
    assert list_finding_codes() == []


def test_a_record_that_only_its_successor_calls_superseded_is_not_in_force():
    write_adr(1)
    write_adr(2, "Accepted. Supersedes 1")
    assert list_names(in_force=True) == ["ADR-0002"]


def test_a_status_that_is_not_understood_is_listed_with_a_warning(cli):
    write_adr(1, "Blessed")
    result = cli("list", "--in-force")
    assert "ADR-0001" in result.out
    assert "warning[unknown-status]" in result.err


@pytest.mark.parametrize(("outcome", "expected_name"), [("accepted", "ADR-0002"), ("rejected", "ADR-0001")])
def test_a_record_holds_until_its_successor_is_accepted(outcome, expected_name):
    path = write_adr(1)
    original_text = read_text(path)
    write_adr(2, "Proposed")
    agdr.supersede(1, 2)
    assert [row["remark"] for row in agdr.list_records(in_force=True)] == [
        "in force until ADR-0002 is accepted"
    ]
    codes = list_codes(agdr.set_status(2, outcome).findings)
    assert list_names(in_force=True) == [expected_name]
    assert (read_text(path) == original_text) == ("status-restored" in codes) == (outcome == "rejected")
    assert list_finding_codes() == []


def test_a_status_change_updates_both_forms_of_a_record():
    path = write_agdr(1)
    json_path = write_file(path.with_suffix(".agdr.json"), convert_to_json(PLAIN))
    agdr.set_status(1, "deprecated")
    list(agdr.convert_files("docs/agdr", "docs/agdr", to="agdr", update=True))
    assert agdr.load(path).status == json.loads(read_text(json_path))["status"] == "deprecated"


def test_a_record_with_bulleted_metadata_is_superseded_in_its_own_style():
    text = "# Old\n\n- Status: accepted\n- Date: 2026-01-05\n\n## Decision Outcome\n\nGo.\n"
    paths = [
        write_file(f"docs/adr/2026010{day}-{name}.md", text.replace("Old", name))
        for day, name in ((5, "old"), (6, "new"))
    ]
    agdr.supersede("20260105-old", "20260106-new")
    assert all(read_text(path).startswith("# ") for path in paths)
    assert "- Status: superseded by [20260106-new](20260106-new.md)\n" in read_text(paths[0])
    assert list_names(in_force=True) == ["20260106-new"]


def test_notes_in_the_index_survive_a_change():
    write_adr(1)
    index = agdr.index().path
    annotated = replace_once(
        replace_once(read_text(index), ".md)", ".md) (see the wiki)"), "Accepted", "Accepted, only for EU"
    )
    write_file(index, annotated)
    agdr.new("Second")
    assert [line[0] for line in list_changed_lines(annotated, read_text(index))] == ["+"]


def test_a_title_with_its_own_id_is_listed_with_it_once():
    path = write_file("docs/agdr/AgDR-0001-a.md", replace_once(PLAIN, "# Queue", "# AgDR-0001 — Queue"))
    assert agdr.list_records()[0]["title"] == "Queue exports in Postgres"
    assert "[Queue exports in Postgres]" in read_text(agdr.index().path)
    assert "# 1. Queue exports" in agdr.convert(read_text(path), "adr-tools").text
    assert agdr.load(path).title.startswith("AgDR-0001 — ")


def test_an_accepted_lifecycle_record_is_no_proposal():
    for number, status in enumerate(["Proposed", "Accepted"], 1):
        write_file(
            f"docs/adr/ADR-000{number}-a.md",
            f"# ADR-000{number}: A\n\n**Status:** {status}\n**Decision Type:** API\n**Parent Jira:** none\n",
        )
    assert list_names(status="proposed") == ["ADR-0001"]


@pytest.mark.parametrize(
    "line",
    [
        "Replaces 1 of our three queues",
        "Supersedes ADR-0001 for mobile clients",
        "Supersedes ADR-0001 (mostly)",
        "Supersedes ADR-0001 as far as logging is concerned",
        "Supersedes [ADR-0001](https://example.com/other/0001-other.md)",
    ],
)
def test_a_qualified_or_foreign_supersession_retires_nothing(line):
    write_adr(1)
    write_adr(2, f"Accepted\n\n{line}")
    assert list_names(in_force=True) == ["ADR-0001", "ADR-0002"]
    assert agdr.validate().ok


@pytest.mark.parametrize(
    "line",
    ["Supersedes ADR-0001 for reasons of cost", "Supersedes [ADR-0001](https://example.com/0001-record.md)"],
)
def test_a_reason_or_a_url_of_the_same_file_does_not_limit_a_supersession(line):
    write_adr(1)
    write_adr(2, f"Accepted\n\n{line}")
    assert list_names(in_force=True) == ["ADR-0002"]


def test_the_path_of_a_link_chooses_between_equal_numbers():
    write_file("doc/adr/api/0001-a.md", format_adr(1, title="Api"))
    write_file("doc/adr/web/0001-a.md", format_adr(1, title="Web"))
    write_file("doc/adr/api/0002-b.md", format_adr(2, "Accepted\n\nSupersedes [1. Web](../web/0001-a.md)"))
    assert [row["title"] for row in agdr.list_records(in_force=True)] == ["Api", "Record 2"]


def test_a_record_that_states_only_its_successor_is_superseded_in_every_command():
    path = write_file(
        "docs/agdr/AgDR-0001-a.md", "# A\n\n**Superseded by:** AgDR-0002\n\n## Decision\n\nGo.\n"
    )
    write_agdr(2)
    assert list_names(status="superseded") == ["AgDR-0001"]
    assert agdr.graph().count(":::retired") == 1
    list(agdr.fix(fill={"status": "executed"}))
    assert agdr.load(path, partial=True).status == "superseded"


@pytest.mark.parametrize("dialect", ["agdr", "madr", "nygard", "adr-tools"])
def test_a_chain_of_proposals_retires_nothing_until_the_last_is_accepted(dialect):
    agdr.new("A", dialect=dialect, status="executed")
    agdr.new("B", supersedes=[1])
    agdr.new("C", supersedes=[2])
    assert [row["title"] for row in agdr.list_records(in_force=True)] == ["A"]
    agdr.set_status(3, "executed" if dialect == "agdr" else "accepted")
    assert [row["title"] for row in agdr.list_records(in_force=True)] == ["C"]
