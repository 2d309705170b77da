"""The codes of findings that other tests match only by message or exit status."""

import pytest
from samples import LOOSE, PLAIN, add_section, collect_errors, list_codes, replace_once, write_adr, write_file

import agdr


@pytest.mark.parametrize(
    ("text", "code"),
    [
        (replace_once(PLAIN, "executed\n---\n", "executed\n"), "unclosed-frontmatter"),
        (replace_once(PLAIN, "## Decision", "##Decision"), "not-a-heading"),
        (add_section("## Context\n\nA paragraph."), "prose-section"),
        (LOOSE, "loose-options"),
        (LOOSE, "filled-value"),
    ],
)
def test_reading_reports_the_code(text, code):
    assert code in list_codes(agdr.convert(text, partial=True, fill={"agent": "unknown"}).findings)


def test_a_round_trip_reports_its_verdict_and_a_changed_field(monkeypatch):
    assert list_codes(agdr.roundtrip(PLAIN).findings) == ["round-trip"]
    monkeypatch.setattr(
        "agdr.conversion.text.write_json",
        lambda record, **_: record.model_dump_json().replace("Queue", "Send"),
    )
    assert "field-changed" in list_codes(agdr.roundtrip(PLAIN).findings)


def test_a_usage_error_and_an_unknown_record_have_their_codes():
    write_adr(1)
    assert list_codes(collect_errors(agdr.show, 9)) == ["unknown-record"]
    assert list_codes(collect_errors(agdr.new)) == ["wrong-call"]


def test_the_settings_may_ignore_a_code_that_is_no_longer_reported():
    write_adr(1)
    write_file("agdr.toml", 'ignore = ["stale-twin"]\n')
    assert agdr.validate().ok
