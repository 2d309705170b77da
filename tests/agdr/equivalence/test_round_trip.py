import json

import pytest
from samples import ADR_DIALECTS, DIALECT_FILLS, PLAIN, RICH, RICH_FILE, create_json, replace_once

import agdr
from agdr_md.reader import metadata_stage
from agdr_md.syntax.source import SourceText


def list_errors(report):
    return [(finding.code, finding.line) for finding in report.findings if finding.severity == "error"]


def test_the_verdict_says_what_only_an_extension_carries():
    report = agdr.roundtrip(RICH)
    assert (report.ok, report.verdict) == (True, "byte-exact")
    assert 'the section "## Rollout", the formatting' in report.findings[-1].message


def test_without_formatting_the_information_survives():
    assert agdr.roundtrip(RICH, keep="content").verdict == "information-preserving"


def test_json_goes_through_markdown():
    assert agdr.roundtrip(json.dumps(create_json())).verdict == "information-preserving"


def test_each_loss_is_located_and_exits_1(cli):
    report = agdr.roundtrip(RICH, keep="none")
    assert (report.verdict, [line for _, line in list_errors(report)]) == ("lossy", [10, 10, 21, 25, 43])
    assert cli("roundtrip", RICH_FILE, "--keep", "none").status == 1


@pytest.mark.parametrize("dialect", ADR_DIALECTS)
def test_nothing_is_lost_through_a_dialect(dialect):
    assert agdr.roundtrip(RICH, dialect, fill=DIALECT_FILLS).verdict == "information-preserving"


def test_a_line_that_the_reader_drops_is_reported(monkeypatch):
    monkeypatch.setattr(
        metadata_stage, "SourceText", lambda text: SourceText(text.replace("- Forgotten fact\n", ""))
    )
    report = agdr.roundtrip(PLAIN + "\n## Consequences\n\n- Forgotten fact\n- Kept\n")
    assert (report.verdict, list_errors(report)) == ("lossy", [("text-lost", 27)])


def test_a_block_that_the_parser_drops_still_round_trips(monkeypatch):
    parse = metadata_stage.parse_blocks

    def parse_with_loss(*arguments):
        body, targets = parse(*arguments)
        return [block for block in body if "Forgotten" not in block.text], targets

    monkeypatch.setattr(metadata_stage, "parse_blocks", parse_with_loss)
    assert agdr.roundtrip(PLAIN + "\nForgotten\n").verdict == "byte-exact"


def test_a_record_that_does_not_convert_fails_with_the_cause():
    report = agdr.roundtrip(replace_once(PLAIN, "agent: claude-code\n", ""))
    assert (report.verdict, list_errors(report)) == ("failed", [("missing-field", 1)])


@pytest.mark.parametrize(
    ("header", "verdict"), [("Field | Value", "information-preserving"), ("Project Phoenix | Facts", "lossy")]
)
def test_only_a_generic_header_of_a_metadata_table_is_syntax(header, verdict):
    text = f"# 1. Use Redis\n\n| {header} |\n|---|---|\n| Status | Accepted |\n\n## Decision\n\nUse Redis.\n"
    assert agdr.roundtrip(text, "madr", partial=True).verdict == verdict


@pytest.mark.parametrize(
    "metadata",
    [
        "- **Status:** Accepted\n- **Relates to:** ADR-2 (the schema)",
        "- **Status:** Aceito\n- **Substitui:** o modelo anterior",
        "| Field | Value |\n|-|-|\n| Status | Accepted |\n| Deciders | Platform team |",
    ],
)
def test_a_label_that_a_migration_rewords_is_not_lost_text(metadata):
    report = agdr.roundtrip(f"# 7. Title\n\n{metadata}\n\n## Decision\n\nGo.\n", "madr", partial=True)
    assert report.verdict == "information-preserving"
