import json

import pytest
from jsonschema import Draft202012Validator
from pydantic import ValidationError
from samples import (
    FIXTURES,
    LOOSE_FILE,
    collect_errors,
    create_json,
    list_changed_lines,
    list_codes,
    read_text,
    write_file,
)

import agdr

MADR_FILE = next(FIXTURES.glob("madr/*.md"))


def test_a_record_is_built_from_attribute_names():
    fields = {name: value for name, value in create_json().items() if name.islower()}
    options = [agdr.Option(**option) for option in create_json()["optionsConsidered"]]
    record = agdr.Record(
        **fields, y_statement=create_json()["yStatement"], options_considered=options, session=None
    )
    assert record == agdr.Record(**create_json())
    assert json.loads(agdr.dumps(record)) == create_json()


def test_json_input_does_not_take_attribute_names_or_null():
    for change in ({"y_statement": "A"}, {"session": None}):
        with pytest.raises(ValidationError):
            agdr.Record.model_validate(create_json(**change))


def test_a_partial_record_has_its_metadata_and_status_label():
    record = agdr.load(next(FIXTURES.glob("nygard/*.md")), partial=True)
    assert (type(record), record.agent, record.metadata["deciders"]) == (
        agdr.PartialRecord,
        None,
        ["backend-lead", "architect"],
    )
    assert agdr.load(LOOSE_FILE, partial=True).status_label == "Accepted"
    with pytest.raises(TypeError):
        record.metadata["deciders"] = []


def test_an_update_is_dumped_as_a_one_line_diff_in_the_records_dialect():
    path = write_file(MADR_FILE.name, read_text(MADR_FILE))
    record = agdr.load(path, partial=True)
    agdr.dump(agdr.update_record(record, title="Use Redis"), path, overwrite=True)
    assert list_changed_lines(read_text(MADR_FILE), read_text(path)) == [
        f"- # {record.title}",
        "+ # Use Redis",
    ]


@pytest.mark.parametrize("change", [{"titel": "A"}, {"status": "perhaps"}])
def test_an_unknown_name_or_an_invalid_value_is_an_error(change):
    assert list_codes(collect_errors(agdr.update_record, agdr.Record(**create_json()), **change)) == [
        "invalid-field"
    ]


def test_model_copy_drops_no_update():
    record = agdr.Record(**create_json())
    assert record.model_copy(update={"yStatement": "New"}).y_statement == "New"
    assert collect_errors(record.model_copy, update={"titel": "A"})


def test_load_all_passes_each_error_to_the_handler(log):
    (log / "AgDR-0002-broken.md").write_bytes(b"\xff")
    errors = []
    assert len(list(agdr.load_all(log, partial=True, on_error=errors.append))) == 3
    assert [list_codes(error.findings) for error in errors] == [["invalid-encoding"]]


def iterate_objects(schema):
    if isinstance(schema, dict) and schema.get("type") == "object":
        yield schema
    for child in schema.values() if isinstance(schema, dict) else schema if isinstance(schema, list) else ():
        yield from iterate_objects(child)


def test_the_input_schema_suits_structured_output_and_new_accepts_its_nulls():
    schema = agdr.json_schema(input=True)
    assert "id" not in schema["properties"]
    for item in iterate_objects(schema):
        assert (item["additionalProperties"], set(item["required"])) == (False, set(item["properties"]))
    value = {name: create_json().get(name) for name in schema["properties"]}
    Draft202012Validator(schema).validate(value)
    change = agdr.new(from_json=value)
    assert (change.findings, agdr.load(change.path).title) == ([], value["title"])


def test_new_takes_a_record():
    assert (
        agdr.new(from_json=agdr.Record(**create_json())).path.name == "AgDR-0001-queue-exports-in-postgres.md"
    )
