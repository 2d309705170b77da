"""A project's own vocabulary and dialect."""

from pathlib import Path

import pytest
from samples import (
    collect_errors,
    convert_to_json,
    convert_to_markdown,
    list_finding_codes,
    read_text,
    write_file,
)

import agdr

SETTINGS = """
dialect = "acme"

[vocabulary]
headings = { decision = ["Verdict"], options = ["Roads not taken"] }
statuses = { executed = ["blessed"] }

[dialects.acme]
extends = "madr"
file-name = "ACME-ADR-{digits}-{slug}.md"
required-keys = ["team"]
transitions = { proposed = ["blessed"], blessed = ["superseded"] }
"""
RECORD = (
    "---\nstatus: blessed\nteam: core\n---\n\n# Queue\n\n## Roads not taken\n\n* Redis\n* NATS\n\n## "
    "Verdict\n\nGo.\n"
)


@pytest.fixture(autouse=True)
def settings_file():
    return write_file("agdr.toml", SETTINGS)


def test_the_words_are_read_and_the_json_converts_back_without_them(settings_file):
    value = convert_to_json(RECORD, partial=True, source="acme")
    assert (value["status"], value["decision"], len(value["optionsConsidered"])) == ("executed", "Go.", 2)
    settings_file.unlink()
    assert convert_to_markdown(value, "acme", partial=True) == RECORD


def test_the_dialect_gives_file_names_required_keys_and_transitions():
    write_file("docs/decisions/ACME-ADR-0001-queue.md", RECORD)
    assert list_finding_codes() == []
    path = agdr.new("Cache").path
    assert path == Path("docs/decisions/ACME-ADR-0002-cache.md")
    agdr.set_status(2, "blessed")
    assert "status: blessed\n" in read_text(path)
    write_file("docs/decisions/ACME-ADR-0001-queue.md", RECORD.replace("team: core\n", ""))
    assert "team is missing" in [finding.message for finding in agdr.validate().findings]


@pytest.mark.parametrize(
    ("old", "new", "key"),
    [
        ("decision = [", "ruling = [", "vocabulary.headings.ruling"),
        ('["blessed"] }\n\n', '"blessed" }\n\n', "vocabulary.statuses.executed"),
        ('"madr"', '"rst"', "dialects.acme.extends"),
        ("{slug}.md", "x", "dialects.acme.file-name"),
    ],
)
def test_an_invalid_setting_is_named(cli, old, new, key):
    write_file("agdr.toml", SETTINGS.replace(old, new, 1))
    result = cli("list")
    assert result.status == 2
    assert f"error[invalid-setting] {key} " in result.err


@pytest.mark.parametrize(
    "setting",
    ['headings = { decision = ["Context"] }', 'statuses = { executed = ["x"], deprecated = ["X"] }'],
)
def test_a_word_with_two_meanings_is_refused(setting):
    write_file("agdr.toml", f"[vocabulary]\n{setting}\n")
    (finding,) = collect_errors(agdr.Settings.find)
    assert (finding.code, finding.line) == ("invalid-setting", 2)
