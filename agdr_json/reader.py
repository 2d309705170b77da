"""JSON text to a `PartialRecord`."""

from functools import partial
from typing import Any, NamedTuple

from agdr_model import limits
from agdr_model.codes import FindingCode
from agdr_model.fields import MEDIA_TYPE, REQUIRED_FIELDS, SPEC_VERSION
from agdr_model.findings import AgdrError, Finding, create_error, create_warning
from agdr_model.json_values import find_invalid_values, find_pointer_lines, parse_json
from agdr_model.record import PartialRecord, validate_record
from agdr_model.source_map import SourceMap
from agdr_model.validation import create_missing_field_error, find_missing_values


class JsonRecord(NamedTuple):
    record: PartialRecord
    source_map: SourceMap
    findings: list[Finding]


def read_json(text: str, first_line: int = 1, *, is_new_record: bool = False) -> JsonRecord:
    """Read one document. Raise `AgdrError` for an invalid value; absent values are not reported.

    With `is_new_record`, `null` means absent, and `mediaType` and `specVersion` are optional.
    """
    limits.check_size(text, limits.JSON_BYTES, "JSON")
    text = text.removeprefix("\ufeff")
    fields = _parse_object(text, first_line)
    source_map = SourceMap(partial(find_pointer_lines, text, first_line))
    if errors := list(find_invalid_values(fields)):
        raise AgdrError(source_map.locate_findings(errors))
    is_partial_form = "mediaType" not in fields and isinstance(fields.get("missing"), list)
    findings = []
    if is_partial_form:
        del fields["missing"]
    if is_new_record:
        fields = _remove_nulls(fields)
    elif not is_partial_form:
        for name, value in (("mediaType", MEDIA_TYPE), ("specVersion", SPEC_VERSION)):
            if name not in fields:
                hint = f'add "{name}": "{value}"'
                findings.append(create_missing_field_error(name)._replace(line=first_line, hint=hint))
    try:
        record = validate_record(PartialRecord, fields)
    except AgdrError as error:
        findings += error.findings
        if not is_partial_form and not is_new_record:
            findings += [create_missing_field_error(name) for name in REQUIRED_FIELDS if name not in fields]
        raise AgdrError(source_map.locate_findings(findings)) from None
    if is_partial_form and not is_new_record and not find_missing_values(record):
        message = 'the record is complete, but still has "missing" and lacks "mediaType"'
        findings.append(
            create_warning(FindingCode.PARTIAL_FORM, message, line=first_line, hint="convert it --to json")
        )
    return JsonRecord(record, source_map, findings)


def _parse_object(text: str, first_line: int) -> dict[str, Any]:
    try:
        value = parse_json(text)
    except AgdrError as error:
        raise AgdrError(
            finding._replace(line=(finding.line or 1) + first_line - 1) for finding in error.findings
        ) from None
    if not isinstance(value, dict):
        hint = "give each record a file, or a line of a .jsonl file"
        raise AgdrError(
            [
                create_error(
                    FindingCode.INVALID_JSON,
                    "a record is one JSON object",
                    line=first_line,
                    field="",
                    hint=hint,
                )
            ]
        )
    return value


def _remove_nulls(value: Any) -> Any:
    """Return `value` without null members, except inside `extensions`."""
    if isinstance(value, list):
        return [_remove_nulls(item) for item in value]
    if not isinstance(value, dict):
        return value
    members = {key: item for key, item in value.items() if item is not None}
    return {key: item if key == "extensions" else _remove_nulls(item) for key, item in members.items()}
