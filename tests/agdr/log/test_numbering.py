from datetime import date
from pathlib import Path

import pytest
from samples import (
    FIXTURES,
    collect_errors,
    commit_all,
    format_adr,
    list_names,
    read_text,
    run_git,
    write_adr,
    write_file,
)

import agdr


@pytest.fixture
def history(repository):
    write_adr(1)
    commit_all()


def add_record_on_branch(number):
    run_git("switch", "-c", "other")
    write_adr(number)
    commit_all()
    run_git("switch", "main")


@pytest.mark.usefixtures("history")
def test_a_number_on_another_branch_is_skipped():
    add_record_on_branch(2)
    assert agdr.new("Next").path.name == "0003-next.md"


@pytest.mark.usefixtures("history")
def test_a_number_on_a_remote_tracking_branch_of_a_shallow_clone_is_skipped(project):
    add_record_on_branch(5)
    run_git("clone", "--depth", "1", "--no-single-branch", project.as_uri(), "clone")
    assert agdr.new("Next", dir="clone/doc/adr").path.name == "0006-next.md"


@pytest.mark.usefixtures("history")
def test_an_uncommitted_number_in_a_worktree_is_skipped(tmp_path_factory):
    worktree = tmp_path_factory.mktemp("worktrees") / "other"
    run_git("worktree", "add", worktree)
    assert agdr.new("Other", dir=worktree / "doc/adr").path.name == "0002-other.md"
    assert agdr.new("Next").path.name == "0003-next.md"


@pytest.mark.usefixtures("history")
def test_the_number_of_a_deleted_record_is_not_reused():
    path = write_adr(2)
    commit_all()
    path.unlink()
    commit_all()
    assert agdr.new("Next").path.name == "0003-next.md"


@pytest.mark.usefixtures("history")
def test_renumber_gives_up_a_number_that_another_branch_has():
    add_record_on_branch(2)
    assert agdr.renumber(write_file("doc/adr/0002-local.md", format_adr(2))).path.name == "0003-local.md"


@pytest.mark.usefixtures("history")
def test_new_works_without_git(monkeypatch):
    monkeypatch.setenv("PATH", "")
    assert agdr.new("Next").path.name == "0002-next.md"


@pytest.mark.parametrize(
    ("existing_name", "expected_name"),
    [
        ("044-a.md", "045-next.md"),
        ("adr_07_a.md", "adr_08_next.md"),
        ("0007-a/README.md", "0008-next/README.md"),
        ("20260105-a.md", f"{date.today():%Y%m%d}-next.md"),
    ],
)
def test_a_new_record_is_named_like_the_others(existing_name, expected_name):
    write_file(f"doc/adr/{existing_name}", format_adr(1).replace("1. ", ""))
    assert agdr.new("Next").path == Path("doc/adr", expected_name)


def test_another_dialect_is_refused():
    write_file("docs/decisions/0001-a.md", read_text(next(FIXTURES.glob("madr/*.md"))))
    assert collect_errors(agdr.new, "Next", dialect="agdr")[0].code == "illegal-move"


def test_a_truncated_slug_does_not_end_in_a_stop_word():
    name = agdr.new("Keep sessions in signed cookies for the web shop", dialect="owned").path.name
    assert name == "adr-0001-keep-sessions-in-signed-cookies.md"


def test_a_deleted_number_is_not_reused_after_the_log_has_moved(repository):
    write_adr(1)
    path = write_adr(2)
    commit_all()
    path.unlink()
    Path("doc/adr").rename("decisions")
    commit_all()
    assert agdr.new("Next").path.name == "0003-next.md"


@pytest.mark.parametrize("title", ["Template", "ADR template", "xxxxxx"])
def test_a_new_record_is_never_named_like_a_template(title):
    write_adr(1)
    agdr.new(title)
    assert list_names() == ["ADR-0001", "ADR-0002"]
