import io
import sys
from pathlib import Path

import pytest
from samples import (
    collect_errors,
    format_adr,
    list_codes,
    list_names,
    read_text,
    snapshot_files,
    write_adr,
    write_file,
)

import agdr
from agdr.io import splitting

MULTIPLE_RECORDS = "# Decisions\n\n" + "\n".join(
    f"## ADR-{number}: Record {number}\n\n### Status\n\nAccepted\n\n### Decision\n\nChoice {number}.\n"
    for number in (1, 2)
)


@pytest.mark.parametrize(
    "name", ["0002-b.mdx", "0002-b/README.md", "team/0002-b.md", "ACME-ADR-0002-b.md", "adr_02.md"]
)
def test_every_command_finds_a_record_in_any_layout(name):
    write_adr(1)
    write_file(f"doc/adr/{name}", format_adr(2))
    assert (
        len(list_names())
        == len(agdr.validate().outcomes)
        == len(list(agdr.load_all("doc/adr", partial=True)))
        == 2
    )
    assert agdr.show(2) == format_adr(2)
    agdr.new("Third")
    assert "AgDR-0003" in [row["id"] for row in agdr.list_records()]


@pytest.mark.parametrize(
    "name", ["adr-short-template.md", "0000-vorlage.md", "ADR-模板.md", "index.md", "CONTRIBUTING.md"]
)
def test_templates_and_indexes_are_not_records(name):
    write_adr(1)
    write_file(f"doc/adr/{name}", format_adr(0))
    assert list_names() == ["ADR-0001"]
    list(agdr.convert_files("doc/adr", "out", to="madr"))
    assert len(snapshot_files("out")) == 1


def test_a_file_that_is_named_like_a_record_and_is_not_read_gets_a_warning():
    write_adr(1)
    write_file("doc/adr/0002-b.adoc", "= Title\n")
    assert list_codes(agdr.validate().findings) == ["unread-record"]


def test_an_ambiguous_id_names_its_candidates():
    for team in ("api", "web"):
        write_file(f"doc/adr/{team}/0001-a.md", format_adr(1))
    assert collect_errors(agdr.show, 1)[0].message.endswith("api/0001-a.md, web/0001-a.md")


def test_a_file_with_several_records_is_listed_shown_and_split():
    path = write_file("DECISIONS.md", MULTIPLE_RECORDS)
    assert list_names(dir=path) == ["ADR-0001", "ADR-0002"]
    assert "Choice 1" not in agdr.show(2, dir=path)
    assert agdr.Report.of(agdr.convert_files(path, "out", to="adr-tools", partial=True)).ok
    assert sorted(file.name for file in Path("out").iterdir()) == ["0001-record-1.md", "0002-record-2.md"]


def test_a_file_with_several_records_is_never_merged_or_changed():
    path = write_file("DECISIONS.md", MULTIPLE_RECORDS)
    for error in (
        collect_errors(agdr.load, path, partial=True)[0],
        collect_errors(agdr.set_status, 1, "deprecated", dir=path)[0],
    ):
        assert (error.code, "agdr convert" in error.hint) == ("multiple-records", True)
    assert read_text(path) == MULTIPLE_RECORDS


class EndlessStream(io.RawIOBase):
    def __init__(self, pattern):
        self.pattern = pattern

    def readable(self):
        return True

    def readinto(self, buffer):
        buffer[:] = (self.pattern * len(buffer))[: len(buffer)]
        return len(buffer)


@pytest.mark.parametrize("pattern", [b"a", b"a\n", b"{}\n"])
def test_endless_standard_input_is_refused(monkeypatch, pattern):
    monkeypatch.setattr(splitting, "_MAX_STDIN_BYTES", 1 << 20)
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BufferedReader(EndlessStream(pattern))))
    assert list_codes(collect_errors(agdr.convert_files, "-")) == ["limit-exceeded"]


def test_splitting_a_file_keeps_link_definitions_and_reports_other_text():
    record = "## ADR-{}: Use {}\n\n### Decision\n\nSee the [RFC][r].\n\n"
    text = f"# Log\n\n{record.format(1, 'A')}## Interlude\n\nWords.\n\n{record.format(2, 'B')}[r]: https://example.com/rfc\n"
    report = agdr.Report.of(agdr.convert_files(write_file("DECISIONS.md", text), "out", partial=True))
    warnings = [finding for finding in report.findings if finding.code == "multiple-records"]
    assert [(finding.severity, finding.line) for finding in warnings] == [("warning", 9)]
    decisions = [record.decision for record in agdr.load_all("out", partial=True)]
    assert decisions == ["See the [RFC](https://example.com/rfc)."] * 2


def test_a_record_that_answers_several_questions_is_not_split():
    question = "### Where to store {}\n\n**Context**: A need.\n\n**Decision**: Here.\n\n"
    text = (
        f"# Storage\n\n## How\n\n{question.format('logs')}{question.format('images')}## "
        "Alternatives\n\nNone.\n"
    )
    assert agdr.loads(text, partial=True).title == "Storage"
