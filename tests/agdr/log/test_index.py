import re
import shutil
from pathlib import Path

import pytest
from samples import (
    format_adr,
    list_codes,
    read_text,
    replace_once,
    set_key,
    snapshot_files,
    write_adr,
    write_file,
)

import agdr


def test_a_record_that_the_index_lacks_is_drift(cli, log):
    agdr.index()
    assert cli("index", "--check").status == 0
    write_file(log / "AgDR-0004-a.md", set_key("id: AgDR-0004"))
    before = snapshot_files(log)
    assert cli("index", "--check", "--format", "json").codes == ["index-drift"]
    assert snapshot_files(log) == before


def test_text_around_the_table_survives(log):
    index = agdr.index().path
    write_file(index, f"Read this first.\n\n{read_text(index)}\n## How to add one\n\nAsk.\n")
    agdr.new("Fourth")
    assert re.fullmatch(
        r"(?s)Read this first\..*\[Fourth\].*\|\n\n## How to add one\n\nAsk\.\n", read_text(index)
    )


def test_an_index_in_another_shape_is_left_alone(log):
    index = write_file(log / "README.md", "# Ours\n\n* a tree\n")
    assert [finding.code for finding in agdr.new("Fourth").findings] == ["index-left-alone"]
    assert read_text(index) == "# Ours\n\n* a tree\n"


def test_markers_that_a_docs_build_fills_are_left_alone():
    index = write_file("docs/decisions/index.md", "<!-- rfc-index -->\n\n<!-- adr-index -->\n")
    write_file("build_docs.py", 'MARKER = "adr-index"\n')
    assert index not in agdr.new("First").changed
    assert "ADR-0001" not in read_text(index)


def test_a_row_that_people_added_to_the_index_stays(log):
    index, row = agdr.index().path, "| — | [Hosting](https://wiki.example/hosting) | agreed | |\n"
    write_file(index, read_text(index) + row)
    agdr.new("Fourth").path.unlink()
    agdr.index()
    assert read_text(index).endswith(row)
    assert "Fourth" not in read_text(index)


def test_the_settings_can_silence_a_log_commands_warning(log):
    write_file(log / "README.md", "* a tree\n")
    write_file("agdr.toml", 'ignore = ["index-left-alone"]\n')
    assert agdr.new("Fourth").findings == []


def test_a_custom_index_must_link_each_record_that_has_a_directory():
    for number in (1, 2):
        write_file(f"doc/adr/000{number}-a/README.md", format_adr(number))
    write_file("doc/adr/README.md", "- [One](0001-a/README.md)\n")
    assert any("0002-a" in finding.message for finding in agdr.index(check=True).findings)


@pytest.mark.parametrize(
    ("old", "note", "expected"),
    [
        ("Accepted", "**Accepted**, only for EU", "**Deprecated**, only for EU"),
        ("Accepted", "EU only: Accepted", "EU only: Deprecated"),
        ("Accepted", "never accepted in EU", "Deprecated (was: never accepted in EU)"),
        ("[Record 1]", "NOTE [Record 1]", "NOTE [Record 1]"),
    ],
)
def test_a_note_before_or_around_the_generated_text_stays(old, note, expected):
    write_adr(1)
    path = agdr.index().path
    write_file(path, replace_once(read_text(path), old, note))
    agdr.set_status(1, "deprecated")
    assert expected in read_text(path)


def test_a_note_follows_its_row_to_another_table():
    agdr.new("Use Redis", dialect="quickref", status="accepted", fill={"impact": "low"})
    path = agdr.index().path
    text = re.sub(r"(?m)^(\| \[0001.*) \|$", r"\1 only EU |", read_text(path))
    write_file(path, replace_once(text, "): Use Redis", "): Use Redis, see the wiki"))
    agdr.set_status(1, "deprecated")
    assert "Use Redis (only EU)" in read_text(path)
    assert "see the wiki" in read_text(path)
    assert agdr.index().changed == []


def test_an_index_that_links_outside_the_project_is_not_written(tmp_path_factory):
    write_adr(1)
    path = agdr.index().path
    outside = Path(shutil.move(path, tmp_path_factory.mktemp("outside")))
    path.symlink_to(outside)
    text = read_text(outside)
    assert list_codes(agdr.set_status(1, "deprecated").findings) == ["index-left-alone"]
    assert read_text(outside) == text
