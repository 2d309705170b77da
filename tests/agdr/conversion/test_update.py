import json
from pathlib import Path

import pytest
from samples import (
    FIXTURES,
    PLAIN,
    RICH,
    convert_to_json,
    create_json,
    list_changed_lines,
    read_text,
    remove_extension,
    write_file,
)

import agdr

LINK = {"rel": "ticket", "type": "issue", "id": "12"}


@pytest.fixture
def update(cli):
    """Update the rich record from its plain JSON, and give the lines that changed."""

    def update_record_file(change):
        change(value := remove_extension(convert_to_json(RICH)))
        assert (
            cli("convert", write_file("a.json", value), "-o", write_file("a.md", RICH), "--update").status
            == 0
        )
        assert remove_extension(convert_to_json(read_text("a.md"))) == value
        return list_changed_lines(RICH, read_text("a.md"))

    return update_record_file


def test_a_metadata_field(update):
    assert update(lambda value: value.update(status="deprecated")) == [
        "- status: executed",
        "+ status: deprecated",
    ]


def test_a_field_that_the_source_lacks_is_removed(update):
    assert update(lambda value: value.pop("session")) == ['- session: "0042"']


def test_a_new_item(update):
    assert update(lambda value: value["context"].insert(1, "New")) == ["+ - New"]


def test_an_edited_item_keeps_its_comment(update):
    lines = update(lambda value: value["context"].__setitem__(2, "Few complaints"))
    assert "+ - Few complaints <!-- counted from the help desk -->" in lines


def test_one_cell(update):
    (_, new) = update(lambda value: value["optionsConsidered"][0]["cons"].append("Costs money"))
    assert "`SETEX`     | One more server to run; Costs money " in new


def test_a_new_option_is_a_row(update):
    option = {"name": "CDN", "pros": ["Near"], "cons": ["Stale"]}
    assert update(lambda value: value["optionsConsidered"].append(option)) == [
        "+ | **CDN** | Near | Stale |  |"
    ]


def test_no_change_changes_nothing(update):
    assert update(lambda value: None) == []


def test_a_json_target_keeps_its_links_and_third_party_extensions(cli):
    target = write_file(
        "a.json", create_json(title="Old", context=["Gone"], related=[LINK], extensions={"x.y": 1})
    )
    assert cli("convert", write_file("a.md", PLAIN), "-o", target, "--update").status == 0
    assert json.loads(read_text(target)) == create_json(related=[LINK], extensions={"x.y": 1})


def test_json_lines_are_updated_by_id(cli):
    old = [create_json(id="AgDR-0009"), create_json(title="Old", related=[LINK])]
    target = write_file("all.jsonl", "".join(json.dumps(item) + "\n" for item in old))
    assert cli("convert", write_file("a.md", PLAIN), "-o", target, "--update").status == 0
    assert list(map(json.loads, read_text(target).splitlines())) == [old[0], create_json(related=[LINK])]


def test_a_markdown_target_stays_in_its_dialect(cli):
    before = read_text(next((FIXTURES / "madr").glob("*.md")))
    value = remove_extension(convert_to_json(before, partial=True))
    value["optionsConsidered"][0]["pros"].append("it is free")
    cli("convert", write_file("a.json", value), "-o", write_file("a.md", before), "--update", "--partial")
    assert list_changed_lines(before, read_text("a.md")) == ["+ * Good, because it is free"]


@pytest.mark.parametrize("existing", ["# Shopping list\n", RICH])
def test_a_target_that_is_no_record_or_another_one_is_refused(cli, existing):
    run = cli(
        "convert",
        write_file("a.json", create_json()),
        "-o",
        write_file("a.md", existing),
        "--update",
        "--format",
        "json",
    )
    assert (run.codes, read_text("a.md")) == (["wrong-target"], existing)


def test_a_target_without_an_id_that_is_another_record_is_refused(cli):
    notes = "# Meeting notes\n\n## Context\n\nWe met.\n\n## Consequences\n\nNone.\n"
    result = cli(
        "convert",
        write_file("a.json", create_json()),
        "-o",
        write_file("notes.md", notes),
        "--update",
        "--format",
        "json",
    )
    assert (result.codes, read_text("notes.md")) == (["wrong-target"], notes)


def test_each_removed_field_is_a_warning_with_its_line(cli):
    value = {
        name: item
        for name, item in convert_to_json(RICH, keep="none").items()
        if name not in ("context", "supersedes")
    }
    result = cli(
        "convert", write_file("a.json", value), "-o", write_file("a.md", RICH), "--update", "--format", "json"
    )
    removals = [
        (finding["field"], finding["line"])
        for finding in result.findings
        if finding["code"] == "field-removed"
    ]
    assert removals == [("/supersedes", 9), ("/context", 17)]


def test_a_retitled_record_in_json_lines_updates_its_existing_file(cli):
    path = write_file("log/AgDR-0001-queue.md", PLAIN)
    lines = write_file("all.jsonl", json.dumps(create_json(title="Retitled")) + "\n")
    assert cli("convert", lines, "-o", "log", "--update").status == 0
    assert (list(path.parent.iterdir()), agdr.load(path).title) == ([path], "Retitled")


def test_json_lines_update_a_retitled_record_in_a_subdirectory():
    path = write_file("log/old/AgDR-0001-queue.md", PLAIN)
    lines = write_file("log.jsonl", json.dumps(create_json(title="Another title")) + "\n")
    list(agdr.convert_files(lines, "log", update=True))
    assert list(Path("log").rglob("*.md")) == [path]
    assert agdr.load(path).title == "Another title"
