import shutil

import pytest
from samples import (
    ADR_DIALECTS,
    FIXTURES,
    PLAIN,
    add_section,
    create_json,
    list_finding_codes,
    read_text,
    replace_once,
    set_key,
    write_file,
)

import agdr

SECOND = replace_once(PLAIN, "AgDR-0001", "AgDR-0002")


@pytest.mark.parametrize("directory", sorted((FIXTURES / "invalid").iterdir()), ids=lambda path: path.name)
def test_each_invalid_fixture_breaks_only_the_rule_that_it_is_named_after(directory):
    findings = agdr.validate(directory).findings
    assert {finding.code for finding in findings} == {directory.name.partition(".")[0]}
    assert all(finding.line and finding.path.startswith(str(directory)) for finding in findings)


@pytest.mark.parametrize("dialect", ADR_DIALECTS)
def test_each_dialects_fixture_is_valid(dialect):
    assert list_finding_codes(*(FIXTURES / dialect).glob("*.md")) == []


def test_a_records_two_forms_are_no_duplicates():
    assert list_finding_codes(FIXTURES / "agdr") == []


def test_without_a_path_the_projects_log_is_found_from_anywhere(cli, log, monkeypatch):
    write_file("src/deep/a.py", "")
    monkeypatch.chdir("src/deep")
    assert cli("validate") == (0, "3 checked; 0 errors, 0 warnings\n", "")


def test_each_directory_is_a_log_unless_a_setting_joins_them():
    write_file("log/AgDR-0001-a.md", PLAIN)
    write_file("log/team/AgDR-0001-b.md", PLAIN)
    assert list_finding_codes("log") == []
    write_file("agdr.toml", "join-subfolders = true\n")
    assert list_finding_codes("log") == ["duplicate-id"] * 2


def test_a_single_file_is_checked_against_its_log_without_unrelated_findings():
    write_file("log/AgDR-0001-a.md", PLAIN)
    write_file("log/AgDR-0003-c.md", "# Broken\n")
    newer = write_file("log/AgDR-0002-b.md", set_key("supersedes: AgDR-0001", SECOND))
    (finding,) = agdr.validate(newer).findings
    assert (finding.code, finding.line) == ("still-in-force", 7)
    assert finding.path.endswith("AgDR-0001-a.md")


def test_a_proposal_leaves_the_old_record_in_force():
    write_file("log/AgDR-0001-a.md", PLAIN)
    write_file("log/AgDR-0002-b.md", set_key("status: proposed", set_key("supersedes: AgDR-0001", SECOND)))
    assert list_finding_codes("log") == []


def test_records_without_frontmatter_are_duplicates_by_their_names():
    write_file("log/AgDR-0005-a.md", "# A\n")
    write_file("log/AgDR-0005-b.md", "# B\n")
    assert list_finding_codes("log").count("duplicate-id") == 2


def test_dates_in_file_names_are_no_numbers():
    for name in ("20230531-a.md", "2023-05-23.b.md"):
        write_file(f"log/{name}", read_text(next((FIXTURES / "madr").glob("*.md"))))
    assert list_finding_codes("log") == []


def test_a_record_without_a_number_is_still_checked(cli):
    write_file("log/use-postgres.md", PLAIN)
    assert cli("validate", "log", "--format", "json").codes == ["file-name"]


def test_finding_no_records_is_an_error(cli):
    write_file("log/README.md", "# Decisions\n")
    assert cli("validate", "log", "--format", "json").codes == ["no-records"]


@pytest.mark.parametrize(
    "text",
    ["Route `/users/{id}`", "Returns List<String> or Map<K, V>", "See [1] and [x]", "Use `{situation}`"],
)
def test_brackets_in_prose_are_no_placeholders(text):
    assert list_finding_codes(write_file("AgDR-0001-a.md", add_section(f"## Context\n\n- {text}"))) == []


def test_json_is_checked_against_the_rules_of_the_text_too():
    file = write_file("AgDR-0001-a.agdr.json", create_json(decision="Postgres.", yStatement="Use Postgres."))
    assert set(list_finding_codes(file)) == {"missing-because", "y-statement-clause"}


def test_warnings_fail_only_when_strict_and_not_ignored(cli):
    shutil.copytree(FIXTURES / "invalid" / "no-successor", "log")
    assert cli("validate", "log").status == 0
    assert cli("validate", "log", "--strict").status == 1
    assert cli("validate", "log", "--strict", "--ignore", "no-successor").status == 0
    assert cli("validate", "log", "--ignore", "no-such-code").status == 2
