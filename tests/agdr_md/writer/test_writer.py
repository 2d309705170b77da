import json
import re

import cmarkgfm
import pytest
from cmarkgfm.cmark import Options
from hypothesis import given, settings
from samples import (
    ADR_DIALECTS,
    DIALECT_FILLS,
    PLAIN,
    convert_to_json,
    convert_to_markdown,
    create_json,
    remove_extension,
)
from strategies import documents


def survives_round_trip(value):
    return remove_extension(convert_to_json(convert_to_markdown(value))) == value


def list_github_tags(markdown):
    """The elements that GitHub makes of the body, but for links, which it also makes of bare addresses."""
    html = cmarkgfm.github_flavored_markdown_to_html(
        markdown.partition("\n---\n")[2], Options.CMARK_OPT_UNSAFE
    )
    assert 'href="javascript' not in html
    return [tag for tag in re.findall(r"<(!|\w+)", html) if tag not in ("a", "br", "p", "strong")]


def list_expected_tags(value):
    def list_section_tags(name):
        return ["h2", *["ul"] * bool(value[name]), *["li"] * len(value[name])] if name in value else []

    table = ["table", "thead", "tr", "th", "th", "th", "tbody"]
    table += ["tr", "td", "td", "td"] * len(value["optionsConsidered"])
    overflows = "related" in value or "extensions" in value or value["specVersion"] != "1.2"
    return [
        *("h1", "blockquote", *list_section_tags("context"), "h2", *table, "h2"),
        *(
            *list_section_tags("consequences"),
            *list_section_tags("artifacts"),
            *["h2", "pre", "code"] * overflows,
        ),
    ]


@settings(max_examples=300)
@given(documents)
def test_any_valid_json_round_trips_and_github_sees_only_our_structure(value):
    markdown = convert_to_markdown(value)
    assert convert_to_json(markdown) == value
    assert list_github_tags(markdown) == list_expected_tags(value)


@pytest.mark.parametrize("dialect", ADR_DIALECTS)
@settings(max_examples=40)
@given(documents)
def test_any_valid_json_round_trips_through_each_dialect(dialect, value):
    value = {name: item for name, item in value.items() if item != {}}  # our extension names the dialect
    markdown = convert_to_markdown(value, dialect, fill=DIALECT_FILLS, partial=True)
    assert remove_extension(convert_to_json(markdown, source=dialect)) == value


@pytest.mark.parametrize("text", ["a | b", "a\n## Decision", "<script>", "---", "1. ", " a ", "`", "~~a~~"])
def test_a_string_stays_text_in_every_field(text):
    option = {"name": text, "pros": [text], "cons": [text, text]}
    value = create_json(optionsConsidered=[option, option], context=[text], artifacts=[text])
    value |= dict.fromkeys(("agent", "session", "title", "yStatement", "decision"), text)
    assert survives_round_trip(value)
    assert list_github_tags(convert_to_markdown(value)) == list_expected_tags(value)


@pytest.mark.parametrize("pros", [["a, b"], ["a", "b"], ["a; b"], ["A. B."], ["A.", "B."]])
def test_the_grouping_of_a_cell_round_trips(pros):
    assert survives_round_trip(
        create_json(optionsConsidered=[{"name": "A", "pros": pros, "cons": ["c"]}] * 2)
    )


@pytest.mark.parametrize(
    "fields",
    [
        {"context": []},
        {"context": [""]},
        {"session": ""},
        {"extensions": {}},
        {"related": []},
        {"specVersion": "2.0"},
        {"extensions": {"x": ["```", 10**30 - 1, 1.10, True, None]}},
    ],
    ids=json.dumps,
)
def test_an_unusual_value_round_trips_as_it_was(fields):
    assert survives_round_trip(create_json(**fields))


def test_plain_json_and_plain_markdown_need_no_extension():
    assert convert_to_markdown(create_json()) == PLAIN
    assert convert_to_json(PLAIN) == create_json()
