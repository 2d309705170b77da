import json

import pytest
from samples import (
    collect_errors,
    convert_to_json,
    convert_to_markdown,
    create_json,
    write_file,
)

import agdr


@pytest.mark.parametrize(
    ("member", "pointer"),
    [
        ('"extensions": {"x": NaN}', "/extensions/x"),
        ('"extensions": {"x": [1e400]}', "/extensions/x/0"),
        ('"extensions": {"x": 0.1234567890123456789012}', "/extensions/x"),
        ('"session": "\\ud800"', "/session"),
        ('"title": "Again"', "/title"),
        ('"session": null', "/session"),
        ('"y_statement": "a"', "/y_statement"),
        ('"colour": "red"', "/colour"),
        ('"context": ["a", 2]', "/context/1"),
    ],
)
def test_a_bad_value_is_an_error_that_names_its_pointer(member, pointer):
    (finding,) = collect_errors(agdr.loads, f"{json.dumps(create_json())[:-1]},\n{member}}}")
    assert (finding.field, finding.line) == (pointer, 2)


def test_all_of_a_documents_errors_come_at_once():
    value = create_json(id="7", status="done", timestamp="today")
    del value["title"]
    errors = collect_errors(agdr.loads, json.dumps(value))
    assert {finding.field for finding in errors} == {"/id", "/status", "/timestamp", "/title"}


def test_text_that_is_not_json_names_the_line():
    (finding,) = collect_errors(agdr.loads, '{\n  "id": "AgDR-0001",\n  oops\n}')
    assert (finding.code, finding.line) == ("invalid-json", 3)


def test_output_is_indented_utf8_in_the_specifications_order():
    shuffled = dict(reversed(create_json(title="Café").items()))
    text = agdr.convert(json.dumps(shuffled), "json").text
    assert text == json.dumps(create_json(title="Café"), indent=2, ensure_ascii=False) + "\n"


def test_incomplete_json_never_passes_for_a_record():
    value = convert_to_json("# Title\n", partial=True)
    assert "mediaType" not in value
    assert {"id", "status", "decision"} < set(value["missing"])
    assert convert_to_markdown(value, partial=True) == "# Title\n"
    assert collect_errors(agdr.loads, json.dumps(value))


def test_incomplete_json_that_was_completed_by_hand_is_not_valid_yet():
    value = {"missing": ["agent"]} | create_json()
    del value["mediaType"]
    assert [finding.code for finding in agdr.validate(write_file("a.json", value)).findings] == [
        "partial-form"
    ]
    assert convert_to_json(json.dumps(value)) == create_json()
