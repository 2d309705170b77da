"""JSON that release 0.1.0 wrote. The files under `fixtures/stored` are never regenerated."""

import json

import pytest
from samples import (
    FIXTURES,
    convert_to_json,
    count_words,
    list_changed_lines,
    list_codes,
    read_text,
    write_file,
)

import agdr
from agdr_md.vocabulary import vocabulary

STORED = FIXTURES / "stored" / "0.1.0"
NAMES = sorted(
    str(path.relative_to(STORED / "markdown").with_suffix("")) for path in STORED.glob("markdown/*/*.md")
)
NEW_WORDS = """
[headings]
decision = 'Open questions | Rollout | Ruling'
[statuses]
proposed = 'Brewing'
"""


@pytest.fixture(params=["current words", "more words"])
def reader_words(request, monkeypatch):
    """Run a test with the built-in vocabulary, and with one that a later release may have."""
    if request.param == "more words":
        extend_vocabulary(monkeypatch)
    yield
    vocabulary.get_vocabulary.cache_clear()


def extend_vocabulary(monkeypatch):
    read_files = vocabulary.read_language_files

    def read_more_files(revision):
        return read_files(revision) | ({"xx": NEW_WORDS} if revision != vocabulary.FIRST_REVISION else {})

    monkeypatch.setattr(vocabulary, "read_language_files", read_more_files)
    vocabulary.get_vocabulary.cache_clear()


def write_markdown(value):
    dialect = value.get("extensions", {}).get("agdr.markdown", {}).get("dialect", "agdr")
    return agdr.convert(json.dumps(value), dialect, partial=True).text


def load_stored(keep, name):
    return json.loads(read_text(STORED / f"keep-{keep}" / f"{name}.agdr.json"))


@pytest.mark.usefixtures("reader_words")
@pytest.mark.parametrize("keep", ["all", "content", "none"])
def test_stored_json_gives_the_markdown_that_its_release_gave(keep):
    directory = STORED / ("markdown" if keep == "all" else f"keep-{keep}")
    for name in NAMES:
        assert write_markdown(load_stored(keep, name)) == read_text(directory / f"{name}.md"), name


@pytest.mark.usefixtures("reader_words")
@pytest.mark.parametrize("keep", ["all", "content"])
def test_check_passes_against_the_unchanged_markdown(keep):
    reports = [
        agdr.check(STORED / "markdown" / f"{name}.md", STORED / f"keep-{keep}" / f"{name}.agdr.json")
        for name in NAMES
    ]
    assert [report.findings for report in reports if not report.ok] == []
    assert "reader-differs" in {code for report in reports for code in list_codes(report.findings)}


@pytest.mark.usefixtures("reader_words")
def test_editing_one_field_changes_only_its_line():
    for name in NAMES:
        value, source = load_stored("all", name), read_text(STORED / "markdown" / f"{name}.md")
        edited = write_markdown(value | {"title": value["title"] + " again"})
        assert len(list_changed_lines(source, edited)) == 2, name
        assert not count_words(source) - count_words(edited), name


def test_current_json_outlives_a_larger_vocabulary(monkeypatch):
    text = "# 1. Title\n\n## Status\n\nBrewing\n\n## Context\n\nA *need*.\n\n## Ruling\n\nGo.\n"
    value = convert_to_json(text, partial=True)
    extend_vocabulary(monkeypatch)
    try:
        assert convert_to_json(text, partial=True)["decision"] == "Go."
        assert write_markdown(value) == text
        assert write_markdown(value | {"title": "Other"}) == text.replace("Title", "Other")
        assert agdr.check(write_file("0001-a.md", text), write_file("0001-a.agdr.json", value)).ok
    finally:
        vocabulary.get_vocabulary.cache_clear()


def test_the_schema_is_that_of_the_release():
    assert agdr.json_schema() == json.loads(read_text(STORED / "schema.json"))
