"""The JSON Schemas of a stored record and of the input of `agdr new --from-json`."""

from typing import Any

from .fields import FieldName
from .record import Record

_NOT_INPUT = (FieldName.MEDIA_TYPE, FieldName.SPEC_VERSION, FieldName.ID, FieldName.EXTENSIONS)
_DEFAULTED_INPUT = (FieldName.TIMESTAMP, FieldName.STATUS)
_DESCRIPTIONS = {
    "timestamp": "RFC 3339, such as 2026-01-30T18:45:00Z. Null for the current time.",
    "status": "Null for a proposal.",
    "supersedes": "The id of a record that this one replaces, such as AgDR-0007.",
    "yStatement": "In the context of …, facing …, I decided … to achieve …, accepting …",
    "optionsConsidered": "At least two options, each with at least one pro and one con.",
    "decision": "Chosen: …, because …",
    "href": "An absolute URI.",
}
# What `validate` requires of these strings, so that `new` accepts all that fits the schema.
_PATTERNS = {
    "yStatement": (
        r"In the context of [^ ,.;:…*].* facing [^ ,.;:…*].* I decided [^ ,.;:…*].*"
        r" to achieve [^ ,.;:…*].* accepting [^ ,.;:…*]"
    ),
    "decision": r"(^|[ ,(])[Bb]ecause[ :,]+\W*[A-Za-z0-9]",
    "href": r"^[A-Za-z][A-Za-z0-9+.-]*:(//[A-Za-z0-9.-]+(:[0-9]+)?/?|[A-Za-z0-9])"
    r"(/([A-Za-z0-9._~!$&'()*+,;=:@/?-]|%[0-9A-Fa-f]{2})*|[A-Za-z0-9._:@-]*)(#[A-Za-z0-9._~/?=-]*)?$",
}
# The keywords that the strict structured output of language models accepts across vendors.
_PORTABLE_KEYWORDS = ("type", "enum", "pattern", "minItems")


def json_schema(*, input: bool = False) -> dict[str, Any]:
    """Return the JSON Schema of `Record`, or with `input` that of `agdr new --from-json`."""
    schema = Record.model_json_schema()
    if not input:
        return {"$schema": "https://json-schema.org/draft/2020-12/schema", **schema}
    schema["properties"] = {
        name: value for name, value in schema["properties"].items() if name not in _NOT_INPUT
    }
    schema["required"] = [name for name in schema["required"] if name not in _DEFAULTED_INPUT]
    return _convert_to_strict_subset(schema, schema["$defs"])


def _convert_to_strict_subset(schema: dict[str, Any], definitions: dict[str, Any]) -> dict[str, Any]:
    """Return `schema` with references inlined, every property required and optional ones nullable."""
    if "$ref" in schema:
        return _convert_to_strict_subset(definitions[schema["$ref"].rpartition("/")[2]], definitions)
    result = {keyword: schema[keyword] for keyword in _PORTABLE_KEYWORDS if keyword in schema}
    if schema.get("minLength"):
        result["pattern"] = r"\S"
    if schema.get("format") == "date-time":
        result["format"] = "date-time"
    if "items" in schema:
        result["items"] = _convert_to_strict_subset(schema["items"], definitions)
    if "properties" not in schema:
        return result
    properties = {}
    for name, property_schema in schema["properties"].items():
        properties[name] = _convert_to_strict_subset(property_schema, definitions)
        if name in _PATTERNS:
            properties[name]["pattern"] = _PATTERNS[name]
        if name not in schema["required"]:
            properties[name] = {"anyOf": [properties[name], {"type": "null"}]}
        if name in _DESCRIPTIONS:
            properties[name]["description"] = _DESCRIPTIONS[name]
    return result | {"properties": properties, "required": list(properties), "additionalProperties": False}
