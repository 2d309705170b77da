from pathlib import Path

from samples import (
    PLAIN,
    add_section,
    collect_errors,
    list_finding_codes,
    read_text,
    replace_once,
    requires_posix,
    set_key,
    write_file,
)

import agdr


def test_renumber_moves_a_duplicate_follows_links_and_lists_bare_mentions(log):
    duplicate = write_file(log / "AgDR-0001-twin.md", PLAIN)
    guide = write_file("docs/guide.md", "See [AgDR-0001](agdr/AgDR-0001-twin.md).\n\nAgDR-0001 says so.\n")
    write_file(
        log / "AgDR-0004-a.md",
        add_section("## Context\n\n- [It](AgDR-0001-twin.md)", set_key("id: AgDR-0004")),
    )
    change = agdr.renumber(duplicate)
    assert (change.path.name, duplicate.exists()) == ("AgDR-0005-twin.md", False)
    assert read_text(change.path) == replace_once(PLAIN, "AgDR-0001", "AgDR-0005")
    assert read_text(guide) == "See [AgDR-0005](agdr/AgDR-0005-twin.md).\n\nAgDR-0001 says so.\n"
    assert [(Path(finding.path), finding.line) for finding in change.findings] == [(guide, 3)]
    assert list_finding_codes() == []
    assert collect_errors(agdr.renumber, change.path)[0].code == "illegal-move"


def test_renumber_corrects_a_number_that_is_mistyped_inside():
    write_file("doc/adr/0003-a.md", text := "# 3. A\n\n## Status\n\nAccepted\n")
    file = write_file("doc/adr/0033-b.md", text)
    assert (agdr.renumber(file).path, read_text(file)) == (file, replace_once(text, "3", "33"))


@requires_posix
def test_renumber_keeps_the_mode_and_a_symbolic_link(log):
    private = write_file(log / "AgDR-0001-private.md", PLAIN)
    private.chmod(0o600)
    assert agdr.renumber(private).path.stat().st_mode & 0o777 == 0o600
    link = log / "AgDR-0001-link.md"
    link.symlink_to(write_file("elsewhere.md", PLAIN).resolve())
    assert (agdr.renumber(link).path.is_symlink(), agdr.load("elsewhere.md").id) == (True, "AgDR-0005")


def test_a_mention_without_a_link_is_reported(log):
    write_file("guide.md", "AgDR-0001 says so.\n")
    assert [
        finding.code for finding in agdr.renumber(write_file(log / "AgDR-0001-b.md", PLAIN)).findings
    ] == ["unattributed-mention"]
