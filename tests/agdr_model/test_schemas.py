"""`Record` and the schema that we print accept and refuse what the official schema does."""

import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from jsonschema import Draft202012Validator
from pydantic import ValidationError
from samples import SHARED, create_json, read_text, requires_shared
from strategies import documents, values

import agdr
from agdr_model.fields import FieldName

FIELDS = [field.value for field in FieldName]

TIMESTAMPS = (
    *("2026-03-01t09:00:00.5z", "2026-03-01T09:00:00-23:59", "2026-03-01", "2026-03-01T09:00:00"),
    *("2026-02-30T09:00:00Z", "2026-03-01T24:00:00Z", "2026-03-01T09:00Z", "٢٠٢٦-03-01T09:00:00Z"),
)
URIS = (
    *("https://example.com/a?b#c", "urn:a:b", "mailto:a@example.com", "http://[::1]:80/", "a:", "/a", "a b"),
    *("https://example.com/é", "https://example.com/%zz", "http://[::g]/", "1a:b", "http://a:b/", ""),
)
IDS = ("AgDR-0001", "AgDR-123456", "AgDR-001", "agdr-0001", "AgDR-٠٠٠١", " AgDR-0001")
LINK = {"rel": "a", "type": "b", "id": "c"}
OPTION = {"name": "a", "pros": ["b"], "cons": ["c"]}
CASES = [
    *({"timestamp": text} for text in TIMESTAMPS),
    *({"related": [LINK | {"href": text}]} for text in (*URIS, None)),
    *({name: text} for name in ("id", "supersedes") for text in IDS),
    *({name: wrong} for name in FIELDS for wrong in (None, "", 1, [], [""], {})),
    *({"related": [LINK | change]} for change in ({"rel": ""}, {"more": "a"})),
    *(
        {"optionsConsidered": [OPTION, OPTION | change]}
        for change in ({"pros": []}, {"cons": [""]}, {"a": 1})
    ),
    {"optionsConsidered": [OPTION]},
    {"y_statement": "a"},
]


def create_validator(schema):
    return Draft202012Validator(schema, format_checker=Draft202012Validator.FORMAT_CHECKER)


@pytest.fixture(scope="module")
def schemas():
    official = json.loads(read_text(SHARED / "spec" / "agdr-json.schema.json"))
    return create_validator(official), create_validator(agdr.json_schema())


def is_valid_record(value):
    try:
        agdr.Record.model_validate(value)
    except ValidationError:
        return False
    return True


def find_disagreements(schemas, candidates):
    return [
        item
        for item in candidates
        if len({is_valid_record(item), *(each.is_valid(item) for each in schemas)}) > 1
    ]


@requires_shared
def test_edge_values_are_judged_alike(schemas):
    assert find_disagreements(schemas, [create_json(**case) for case in CASES]) == []


@requires_shared
@settings(max_examples=150)
@given(documents, st.sampled_from(FIELDS), values)
def test_changed_documents_are_judged_alike(schemas, value, name, other):
    without = {key: item for key, item in value.items() if key != name}
    assert is_valid_record(value)
    assert find_disagreements(schemas, [value, without, value | {name: other}]) == []


def test_the_command_prints_a_schema_that_knows_formats(cli):
    printed = create_validator(json.loads(cli("schema").out))
    assert printed.is_valid(create_json())
    assert not printed.is_valid(create_json(timestamp="yesterday"))


def test_a_record_dumps_as_the_document_that_it_came_from():
    assert json.loads(agdr.Record.model_validate(create_json()).model_dump_json()) == create_json()
