"""An edit through JSON changes what was edited, and loses nothing else."""

import json
import random
import re

import pytest
from samples import (
    FIXTURES,
    RICH,
    add_section,
    convert_to_json,
    convert_to_markdown,
    count_words,
    format_adr,
    get_extension,
    list_changed_lines,
    list_codes,
    list_corpus_records,
    read_text,
    remove_extension,
    replace_once,
    requires_shared,
)

import agdr

DESCRIBED_OPTIONS = (
    "# Queue\n\n## Options Considered\n\n### Postgress\n\nWe run it already.\n\n### Redis\n\nIt is "
    "fast.\n\n## Decision\n\nGo.\n"
)
TABLE_AND_CODE = (
    RICH + "\n## Artifacts\n\n| File | Use |\n|---|---|\n| `a.py` | **jobs** |\n\n```sh\nmake test\n```\n"
)
# Deleting a whole string also removes the labels and the syntax around it.
SYNTAX_WORDS = {"good", "bad", "because", "pros", "cons", "br"}


def write_edited(value):
    dialect = value.get("extensions", {}).get("agdr.markdown", {}).get("dialect", "agdr")
    return agdr.convert(json.dumps(value), dialect, partial=True)


def test_renaming_an_option_changes_only_its_heading():
    value = convert_to_json(DESCRIBED_OPTIONS, partial=True)
    value["optionsConsidered"][0]["name"] = "Postgres"
    assert write_edited(value).text == DESCRIBED_OPTIONS.replace("Postgress", "Postgres")


@pytest.mark.parametrize("item", ["~~Kafka~~ is old", "![chart](a.png) is old", "[x] It is old"])
def test_live_syntax_in_an_edited_item_stays_live(item):
    text = add_section(f"## Context\n\n- {item}")
    value = convert_to_json(text)
    value["context"][0] = replace_once(value["context"][0], "old", "new")
    assert convert_to_markdown(value) == replace_once(text, "is old", "is new")


def test_a_status_with_a_symbol_and_a_link_can_be_edited():
    value = convert_to_json(format_adr(1, "⌛️ Superseded [0019](0019-x.md)"), partial=True)
    text = write_edited(value | {"status": "deprecated"}).text
    assert convert_to_json(text, partial=True)["status"] == "deprecated"


def test_content_that_would_be_read_as_a_field_is_moved_with_a_warning():
    value = convert_to_json(RICH, keep="content")
    get_extension(value)["content"].append({"markdown": "- A stray item", "place": "context"})
    result = write_edited(value)
    assert "content-moved" in list_codes(result.findings)
    assert "## Notes" in result.text


def test_output_that_does_not_read_back_is_an_error(monkeypatch):
    monkeypatch.setattr("agdr_md.writer.writer.render_document", lambda *_: "# Another record\n")
    with pytest.raises(agdr.AgdrError, match=r"\[write-mismatch\]"):
        convert_to_markdown(convert_to_json(RICH))


def list_string_locations(value):
    """Return the container and the key of each string in the body."""
    options = value.get("optionsConsidered", [])
    lists = [value.get(name, []) for name in ("context", "consequences", "artifacts")]
    lists += [option.get(key, []) for option in options for key in ("pros", "cons")]
    return [
        *((value, name) for name in ("title", "yStatement", "decision") if name in value),
        *((option, "name") for option in options if "name" in option),
        *((items, index) for items in lists for index in range(len(items))),
    ]


def apply_random_edit(value, generator):
    """Change `value`, and return the text that the edit may remove."""
    container, key = generator.choice(list_string_locations(value))
    old_text = container[key]
    action = generator.choice(["reword", "replace", "add", "delete", "reorder"])
    if action == "reorder":
        generator.shuffle(container if isinstance(container, list) else value.get("optionsConsidered", []))
        return ""
    if action == "add" and isinstance(container, list):
        container.insert(key, "Zebra")
        return ""
    if action == "delete" and isinstance(container, list) and len(container) > 1:
        del container[key]
    elif action == "replace":
        container[key] = "Zebra"
    else:
        words = old_text.split(" ")
        words[generator.randrange(len(words))] = "zebra"
        container[key] = " ".join(words)
    return old_text


def assert_edit_loses_nothing(text, generator, path=None):
    value = convert_to_json(text, partial=True, path=path)
    if not list_string_locations(value):
        return
    removed_text = apply_random_edit(value, generator)
    result = write_edited(value)
    prose = re.sub(r"```\w*|`", "", text)  # a code block's language belongs to its string
    lost_words = (
        set(count_words(prose)) & set(count_words(text)) - set(count_words(result.text)) - SYNTAX_WORDS
    )
    # A computed summary follows its field, and the writer names what else it drops.
    reported_text = " ".join(finding.message for finding in result.findings if "dropped" in finding.code)
    assert lost_words <= set(count_words(f"{removed_text} {reported_text}")), (path, removed_text)
    actual = remove_extension(convert_to_json(result.text, partial=True, path=path))
    assert (
        agdr.compare(actual | {"missing": []}, remove_extension(value) | {"missing": []}, exact=False) == []
    ), path


@pytest.mark.parametrize("seed", range(4))
def test_random_edits_lose_no_word_outside_the_edited_string(seed):
    generator = random.Random(seed)
    texts = [DESCRIBED_OPTIONS, TABLE_AND_CODE, *map(read_text, sorted(FIXTURES.glob("*/*.md")))]
    for text in texts * 6:
        assert_edit_loses_nothing(text, generator)


@requires_shared
def test_random_edits_of_public_records_lose_no_word():
    generator = random.Random(0)
    for path in list_corpus_records():
        assert_edit_loses_nothing(read_text(path), generator, path)


def test_a_status_edit_keeps_the_language():
    text = "# 1. Titel\n\n## Status\n\nAngenommen\n\n## Entscheidung\n\nJa.\n"
    value = convert_to_json(text, partial=True) | {"status": "deprecated"}
    assert list_changed_lines(text, write_edited(value).text) == ["- Angenommen", "+ Veraltet"]


def test_any_y_statement_can_be_written_in_an_incomplete_record():
    value = convert_to_json(replace_once(RICH, "agent: claude-code\n", ""), partial=True) | {
        "yStatement": "Zebra"
    }
    assert convert_to_json(write_edited(value).text, partial=True)["yStatement"] == "Zebra"


@pytest.mark.parametrize("name", ["null", "Options for storage", "Why?", "{a name}", "Approach"])
@pytest.mark.parametrize("dialect", ["madr", "lifecycle", "nygard"])
def test_an_option_that_is_named_like_a_label_stays_an_option(dialect, name):
    value = convert_to_json(RICH, keep="none") | {
        "optionsConsidered": [{"name": name}, {"name": "B", "pros": ["—"]}]
    }
    text = convert_to_markdown(value, dialect, partial=True)
    assert convert_to_json(text, partial=True)["optionsConsidered"] == value["optionsConsidered"]
