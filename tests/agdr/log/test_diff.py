import json
from pathlib import Path

import cmarkgfm
import pytest
from samples import commit_all, create_json, format_adr, list_codes, run_git, write_adr, write_file

import agdr


@pytest.fixture(autouse=True)
def branch(repository):
    write_adr(1, "Superseded by ADR-2")
    write_adr(2, body="Queue the jobs of `src/jobs/` in **Postgres**.")
    write_adr(3)
    commit_all()
    run_git("switch", "-c", "feature")


def list_changes():
    return [(change.kind, change.name) for change in agdr.diff("main").changes]


def test_added_removed_and_renamed_records_are_named():
    write_file("doc/adr/0004-other.md", format_adr(4))
    Path("doc/adr/0001-record.md").unlink()
    run_git("mv", "doc/adr/0003-record.md", "doc/adr/0003-renamed.md")
    assert sorted(list_changes()) == [("added", "ADR-0004"), ("removed", "ADR-0001"), ("renamed", "ADR-0003")]


def test_a_changed_status_and_field_have_a_word_diff(cli):
    write_adr(2, "Deprecated", "Queue the jobs of `src/jobs/` in Redis.")
    assert cli("diff", "main") == (
        0,
        "Changed: ADR-0002 Record 2\n  status: Accepted → Deprecated\n"
        "  decision: Queue the jobs of src/jobs/ in [-Postgres.-]{+Redis.+}\n",
        "",
    )


def test_a_change_of_formatting_alone_is_called_that():
    write_adr(2, body="Queue the jobs of\n`src/jobs/` in _Postgres_.")
    assert list_changes() == [("reformatted", "ADR-0002")]


def test_only_a_number_that_is_taken_on_the_ref_exits_1(cli):
    run_git("switch", "main")
    write_adr(4)
    commit_all()
    run_git("switch", "feature")
    assert list_changes() == []
    write_file("doc/adr/0004-local.md", format_adr(4))
    result = cli("diff", "main", "--format", "json")
    assert (result.status, json.loads(result.out)["findings"][0]["code"]) == (1, "number-taken")


def test_decisions_that_bear_on_changed_files_and_stale_citations_are_named():
    write_file("src/jobs/queue.py", "# See ADR-0001\n# See ADR-0003\n# See ADR-0099\n")
    result = agdr.diff("main")
    assert [decision.name for decision in result.related] == ["ADR-0002", "ADR-0003"]
    assert list_codes(result.findings) == ["stale-citation"] * 2
    assert ([finding.line for finding in result.findings], result.ok) == ([1, 3], True)


def test_a_title_stays_text_in_the_markdown_summary(cli):
    write_adr(4, title=r"\<img src=x> \[a](https://example.com) @team")
    html = cmarkgfm.github_flavored_markdown_to_html(cli("diff", "main", "--format", "markdown").out)
    assert "&lt;img src=x&gt;" in html
    assert "<a " not in html
    assert "@team" not in html


@pytest.mark.parametrize("ref", ["absent", "--output=file", "-p"])
def test_a_ref_that_is_no_commit_is_an_error(cli, ref):
    result = cli("diff", "--", ref)
    assert (result.status, "error[git-failed]" in result.err, Path("file").exists()) == (2, True, False)


def test_a_shallow_clone_without_the_merge_base_names_the_remedy(cli, project):
    write_adr(4)
    commit_all()
    run_git("clone", "--depth", "1", "--no-single-branch", project.as_uri(), "clone")
    assert "fetch-depth: 0" in cli("diff", "origin/main", "--dir", "clone/doc/adr").err


def test_a_number_is_taken_by_another_record_with_the_same_file_name():
    run_git("switch", "--create", "other")
    write_adr(4, title="Theirs")
    commit_all()
    run_git("switch", "main")
    write_adr(4, title="Theirs")
    assert agdr.diff("other").ok
    write_adr(4, title="Ours")
    assert not agdr.diff("other").ok


def test_the_records_of_a_moved_log_are_renamed():
    run_git("mv", "doc/adr", "decisions")
    result = agdr.diff("HEAD", dir="decisions")
    assert ([change.kind for change in result.changes], result.related) == (["renamed"] * 3, [])


def test_a_committed_json_record_is_not_added():
    path = write_file("doc/adr/0004-queue.json", create_json(id="AgDR-0004"))
    commit_all()
    write_file(path, create_json(id="AgDR-0004", decision="Chosen: Redis, because it is fast."))
    assert [change.kind for change in agdr.diff("HEAD").changes] == ["changed"]
