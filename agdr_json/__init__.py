"""The JSON side: text in, text out."""

from agdr_model.findings import AgdrError
from agdr_model.record import PartialRecord, Record, convert_to_strict, revalidate_record
from agdr_model.validation import find_missing_values

from .reader import JsonRecord, read_json
from .writer import write_json

__all__ = ["JsonRecord", "dumps", "loads", "read_json", "write_json"]


def loads(text: str) -> Record:
    """Return the record in the JSON `text`. Raise `AgdrError` if it is invalid or incomplete."""
    record, source_map, findings = read_json(text)
    findings += source_map.locate_findings(find_missing_values(record))
    if findings:
        raise AgdrError(findings)
    return convert_to_strict(record)


def dumps(record: PartialRecord) -> str:
    """Return `record` as JSON. Raise `AgdrError` if it has an invalid value."""
    return write_json(revalidate_record(record))
