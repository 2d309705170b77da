import json

import pytest
from samples import PLAIN, create_json, set_key, write_file

import agdr
from agdr.cli.reporters import format_text_findings

HOSTILE = create_json(title="a\x1b[2J\r\n::error::forged 100% [/docs]")


@pytest.fixture
def check(cli):
    return lambda form: (
        cli("check", write_file("docs/a,b.md", PLAIN), write_file("b.json", HOSTILE), "--format", form).out
    )


def test_text_sends_no_escape_code_and_stays_on_its_line(check):
    assert "{+a\\x1b[2J\\r\\n::error::forged 100% [/docs]+}\n" in check("text")


def test_text_cannot_break_out_of_an_annotation(check):
    annotation, _ = check("github").splitlines()
    assert annotation.startswith("::error file=docs/a%2Cb.md,line=10,title=field-differs::")
    assert "%0D%0A::error::forged 100%25" in annotation


def test_json_is_one_array_of_findings(check):
    (finding,) = json.loads(check("json"))
    assert list(finding) == ["code", "severity", "message", "path", "line", "field", "hint"]


def test_sarif_has_rules_and_locations_relative_to_the_repository(cli, project, monkeypatch):
    write_file("docs/my log/AgDR-0001-a.md", set_key("status: superseded"))
    monkeypatch.chdir("docs")
    (run,) = json.loads(cli("validate", project / "docs", "--format", "sarif").out)["runs"]
    (result,) = run["results"]
    assert run["tool"]["driver"]["rules"][result["ruleIndex"]]["id"] == result["ruleId"] == "no-successor"
    assert result["locations"][0]["physicalLocation"] == {
        "artifactLocation": {"uri": "docs/my%20log/AgDR-0001-a.md", "uriBaseId": "%SRCROOT%"},
        "region": {"startLine": 7},
    }


def test_a_word_diff_is_coloured():
    finding = agdr.Finding("field-differs", "error", "[-old-]{+new+}", "a.md", 1)
    assert "\x1b[31m[-old-]\x1b[0m\x1b[32m{+new+}\x1b[0m" in format_text_findings([finding], uses_colour=True)


def test_version_and_help(cli):
    assert cli("--version").out == f"agdr {agdr.__version__}\n"
    assert "agdr convert docs/agdr --to jsonl --partial\n" in cli("convert", "--help").out


def test_braces_in_a_sarif_message_are_doubled(cli):
    write_file("docs/agdr/AgDR-0001-a.md", set_key('agent: "{agent}"'))
    (result,) = json.loads(cli("validate", "--format", "sarif").out)["runs"][0]["results"]
    assert '"{{agent}}"' in result["message"]["text"]
