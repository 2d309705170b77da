"""A `PartialRecord` to JSON text."""

lazy import json

from pydantic_core import to_json

from agdr_model import limits
from agdr_model.codes import FindingCode
from agdr_model.findings import create_exception
from agdr_model.json_values import check_value_count
from agdr_model.record import PartialRecord, dump_fields
from agdr_model.validation import find_missing_values


def write_json(record: PartialRecord, *, single_line: bool = False) -> str:
    """Return `record` as JSON. An incomplete record gets a `missing` list and no `mediaType`."""
    fields = dump_fields(record)
    if missing_values := find_missing_values(record):
        del fields["mediaType"]
        pointers = [(finding.field or "").removeprefix("/") for finding in missing_values]
        fields = {"missing": pointers, **fields}
    text = to_json(fields, indent=None if single_line else 2).decode() + "\n"
    limits.check_size(text, limits.JSON_BYTES, "JSON")
    check_value_count(text)
    if json.loads(text) != fields:
        raise create_exception(FindingCode.WRITE_MISMATCH, "the JSON would not read back as the same record")
    return text
