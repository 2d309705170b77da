"""What travels beside the fields, and what an edit of the JSON does to it."""

import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from samples import (
    FIXTURES,
    RICH,
    collect_errors,
    convert_to_json,
    convert_to_markdown,
    get_extension,
    read_text,
    remove_extension,
    replace_once,
)

import agdr

GOLDEN = sorted(FIXTURES.glob("*/*.agdr.json"))


@pytest.fixture
def value():
    return convert_to_json(RICH)


def write_markdown(value):
    result = agdr.convert(json.dumps(value))
    return result.text, [finding.code for finding in result.findings]


@pytest.mark.parametrize("stored", GOLDEN, ids=lambda path: f"{path.parent.name}/{path.name}")
def test_golden_pairs_convert_to_each_other(stored):
    """The JSON files show what the current reader writes. Those under `stored` never change."""
    markdown = stored.with_name(stored.name.replace(".agdr.json", ".md"))
    dialect = stored.parent.name.replace("loose", "agdr")
    assert agdr.convert(read_text(stored), dialect, partial=True).text == read_text(markdown)
    assert agdr.convert(read_text(markdown), partial=True, path=markdown).text == read_text(stored)


def test_a_deleted_word_is_gone_and_the_rest_keeps_its_formatting(value):
    value["decision"] = replace_once(value["decision"], "session ", "")
    value["context"].reverse()
    assert "session store" not in json.dumps(value)
    lines = replace_once(RICH, "session store", "store").split("\n")
    index = lines.index("## Context") + 1
    lines[index : index + 4] = [lines[index + 3], *lines[index + 1 : index + 3], lines[index]]
    assert write_markdown(value) == ("\n".join(lines), [])


def test_the_extension_holds_no_mapped_text(value):
    stored = json.dumps(get_extension(value))
    assert [
        word for word in ("Redis", "worker", "SETEX", "ttl_seconds", "example.com") if word in stored
    ] == [
        "worker"  # the Rollout section has it
    ]


def test_extra_cells_go_with_their_row_and_that_is_reported(value):
    del value["optionsConsidered"][0]
    text, codes = write_markdown(value)
    assert ("€18" in text, codes) == (False, ["content-dropped"])
    assert collect_errors(agdr.dumps, agdr.Record.model_validate(value), "agdr")[0].code == "content-dropped"


def test_extra_cells_follow_a_row_that_is_renamed_and_moved(value):
    first = value["optionsConsidered"].pop(0)
    value["optionsConsidered"].append(first | {"name": "Valkey"})
    row = next(line for line in write_markdown(value)[0].split("\n") if "Valkey" in line)
    assert "`SETEX`" in row
    assert "€18" in row


def test_a_link_definition_goes_with_its_last_use(value):
    del value["consequences"][1]
    text, codes = write_markdown(value)
    assert ("runbook" in text, codes) == (False, ["definition-dropped"])


def test_formatting_cannot_add_a_word(value):
    layout = get_extension(value)["formatting"]["layout"]
    layout[3] = replace_once(layout[3], "8**5**", "8not **5**")
    text, codes = write_markdown(value)
    assert (remove_extension(convert_to_json(text)), codes) == (
        remove_extension(value),
        ["formatting-dropped"],
    )


@pytest.mark.parametrize("markdown", ["## Decision\n\nThe opposite.", "```", "<!--"])
def test_content_cannot_change_a_field(value, markdown):
    get_extension(value)["content"][-1]["markdown"] = markdown
    text, _ = write_markdown(value)
    assert remove_extension(convert_to_json(text)) == remove_extension(value)
    assert markdown.rpartition("\n")[2] in text


def test_stored_frontmatter_cannot_change_a_field(value):
    get_extension(value)["frontmatter"] |= {"status": "deprecated", "agent": "other"}
    assert remove_extension(convert_to_json(write_markdown(value)[0])) == remove_extension(value)


def test_a_newer_version_is_an_error(value):
    get_extension(value)["version"] = 3
    assert [finding.code for finding in collect_errors(write_markdown, value)] == ["newer-version"]


@pytest.mark.parametrize(
    "damage", [{"content": "a"}, {"content": [{"kind": "text"}]}, {"dialect": "x"}, {"a": 1}]
)
def test_damaged_content_is_an_error(value, damage):
    get_extension(value).update(damage)
    assert [finding.code for finding in collect_errors(write_markdown, value)] == ["invalid-extension"]


@settings(max_examples=200)
@given(st.data())
def test_whatever_happens_to_the_formatting_the_fields_and_content_are_written(data):
    value = convert_to_json(RICH)
    layout = get_extension(value)["formatting"]["layout"]
    index = data.draw(st.integers(0, len(layout) - 1))
    start = data.draw(st.integers(0, len(layout[index])))
    inserted = data.draw(st.text(";@{}^-%$019hoxkr#|\n`", max_size=4))
    layout[index] = layout[index][:start] + inserted + layout[index][start + data.draw(st.integers(0, 30)) :]
    text, _ = write_markdown(value)
    assert remove_extension(convert_to_json(text)) == remove_extension(value)
    assert "Turn it on for one worker" in text


def test_keep_content_drops_only_the_formatting(value):
    reduced = convert_to_json(RICH, keep="content")
    assert get_extension(reduced) == {
        key: item for key, item in get_extension(value).items() if key != "formatting"
    }
    text = convert_to_markdown(reduced)
    assert all(piece in text for piece in ("## Rollout", "| €18 |", "category: performance", "help desk"))


def test_keep_none_reports_each_piece_with_its_line(value):
    result = agdr.convert(RICH, keep="none")
    assert json.loads(result.text) == remove_extension(value)
    assert [(finding.line, finding.message) for finding in result.findings if "drop" in finding.code] == [
        (10, 'dropped the key "category" with "performance"'),
        (10, 'dropped the comment "# for the quarterly review"'),
        (21, 'dropped the comment "<!-- counted from the help desk -->"'),
        (25, 'dropped the column "Cost"'),
        (43, 'dropped the section "## Rollout"'),
    ]


def test_keep_none_reports_links_and_third_party_extensions(value):
    value = remove_extension(value) | {
        "related": [{"rel": "a", "type": "b", "id": "c"}],
        "extensions": {"x.y": 1},
    }
    assert "## AgDR Extensions\n\n```json\n" in convert_to_markdown(value)
    result = agdr.convert(json.dumps(value), keep="none")
    assert "AgDR Extensions" not in result.text
    assert [finding.field for finding in result.findings] == ["/related/0", "/extensions/x.y"]
