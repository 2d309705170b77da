import pytest
from samples import (
    PLAIN,
    collect_errors,
    convert_to_json,
    convert_to_markdown,
    get_extension,
    read_round_trip,
    replace_once,
    set_key,
)

import agdr

PRECISE = "2026-03-01T09:00:00.123456789+05:30"


@pytest.mark.parametrize(
    ("line", "field", "expected", "codes"),
    [
        ("session: 0012", "session", "0012", []),
        ("model: 4.10", "model", "4.10", []),
        ("agent: no", "agent", "no", []),
        ("agent:\tcursor", "agent", "cursor", []),
        (f"timestamp: {PRECISE}", "timestamp", PRECISE, []),
        ("timestamp: 2016-12-31T23:59:60Z", "timestamp", "2016-12-31T23:59:60Z", []),
        ("timestamp: 2026-03-01", "timestamp", "2026-03-01T00:00:00Z", ["normalised-value"]),
        ("timestamp: 2026-03-01 09:00", "timestamp", "2026-03-01T09:00:00Z", ["normalised-value"]),
        ("timestamp: 01/02/2026", "timestamp", None, ["unread-value", "missing-field"]),
        ("status: Executed", "status", "executed", ["status-mapped"]),
        ("status: draft", "status", "proposed", ["status-mapped"]),
        ("status: rolled-back", "status", "deprecated", ["status-mapped"]),
        ("id: agdr-7", "id", "AgDR-0007", ["normalised-value"]),
        ("supersedes:", "supersedes", None, []),
        ("supersedes: null", "supersedes", None, []),
        ("supersedes: none", "supersedes", None, []),
        ("supersedes: []", "supersedes", None, []),
    ],
)
def test_a_value_is_read_as_it_was_meant(line, field, expected, codes):
    value, actual_codes = read_round_trip(set_key(line))
    assert (value.get(field), actual_codes) == (expected, codes)


def test_a_number_with_leading_zeros_is_not_octal():
    assert read_round_trip('---\ntitle: "Title"\nadr: 0010\n---\n')[0]["id"] == "AgDR-0010"


def test_of_several_superseded_records_the_rest_are_related():
    value, _ = read_round_trip(set_key("supersedes: [AgDR-0001, AgDR-0002]"))
    assert value["supersedes"] == "AgDR-0001"
    assert value["related"] == [{"rel": "supersedes", "type": "agdr", "id": "AgDR-0002"}]


def test_a_hash_starts_a_comment_which_is_preserved_and_reported():
    value, codes = read_round_trip(set_key("note: fixes #282"))
    assert (get_extension(value)["frontmatter"], codes) == ({"note": "fixes"}, ["yaml-comment"])
    assert get_extension(value)["content"][0]["markdown"] == "#282"


def test_other_keys_are_json_values():
    value, _ = read_round_trip(set_key("projects:\n  - shop\n  - {name: é, rank: 01}"))
    assert get_extension(value)["frontmatter"] == {"projects": ["shop", {"name": "é", "rank": "01"}]}


def test_broken_yaml_is_an_error_with_its_line_and_partial_carries_it():
    text = set_key("title: ADR-7: Search")
    assert [
        (actual_codes.code, actual_codes.line) for actual_codes in collect_errors(agdr.convert, text)
    ] == [("invalid-yaml", 8)]
    assert read_round_trip(text)[0]["agent"] == "claude-code"


def test_a_key_twice_names_both_lines():
    text = replace_once(PLAIN, "status: executed", "status: executed\nagent: other")
    (actual_codes,) = collect_errors(agdr.convert, text)
    assert actual_codes.message == 'the key "agent" occurs twice, on lines 4 and 8'
    read_round_trip(text)


def test_frontmatter_that_is_never_closed_is_named():
    errors = collect_errors(agdr.convert, replace_once(PLAIN, "executed\n---", "executed"))
    assert "the frontmatter is never closed" in [actual_codes.message for actual_codes in errors]


def test_one_name_where_a_list_is_usual_is_read():
    value, _ = read_round_trip("---\ndecision-makers: ops\n---\n# Title\n\n## Decision Outcome\n\nGo.\n")
    assert (value["decision"], get_extension(value)["frontmatter"]) == ("Go.", {"decision-makers": "ops"})


def test_a_status_word_is_written_back_only_while_it_maps_to_the_field():
    value = convert_to_json(set_key("status: accepted"))
    assert "\nstatus: accepted\n" in convert_to_markdown(value)
    assert "\nstatus: deprecated\n" in convert_to_markdown(value | {"status": "deprecated"})


def test_where_frontmatter_is_completed_only_it_differs():
    body = PLAIN.partition("\n---\n")[2]
    value = convert_to_json(replace_once(PLAIN, "agent: claude-code\n", ""), fill={"agent": "cursor"})
    assert convert_to_markdown(value) == replace_once(PLAIN, "claude-code", "cursor")
    assert convert_to_markdown(value).endswith(body)
