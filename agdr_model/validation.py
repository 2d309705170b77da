"""Findings for invalid and missing field values."""

from collections.abc import Iterator
from functools import reduce
from typing import TYPE_CHECKING

from .codes import FindingCode
from .fields import MIN_OPTION_COUNT, OPTIONS_POINTER, REQUIRED_FIELDS, FieldName
from .findings import Finding, create_error, format_excerpt
lazy from .json_values import append_pointer_token

if TYPE_CHECKING:
    from pydantic import ValidationError

    from .record import PartialRecord

_MISSING_VALUE_CODES = (FindingCode.MISSING_FIELD, FindingCode.EMPTY_CELL, FindingCode.TOO_FEW_OPTIONS)


def explain_validation_error(error: ValidationError) -> Iterator[Finding]:
    """Yield a finding, without a line, for each of Pydantic's errors."""
    for details in error.errors(include_url=False):
        pointer = reduce(append_pointer_token, details["loc"], "")
        if details["type"] == "missing" and len(details["loc"]) == 1:
            yield create_missing_field_error(pointer[1:])
        elif details["type"] == "extra_forbidden":
            hint = "check its spelling, or move it under extensions"
            yield create_error(
                FindingCode.INVALID_FIELD, f"{pointer} is not an AgDR field", field=pointer, hint=hint
            )
        else:
            cause = details["msg"].removeprefix("Value error, ").removeprefix("Input ")
            if details["input"] is None:
                cause = "should not be null; omit an optional field"
            elif isinstance(details["input"], str):
                cause += f", not {format_excerpt(details['input'])}"
            message = f"{pointer}: {cause[:1].lower()}{cause[1:]}"
            hint = "`agdr schema` prints what each field accepts"
            yield create_error(FindingCode.INVALID_FIELD, message, field=pointer, hint=hint)


def create_missing_field_error(name: str) -> Finding:
    hint = "write it in the record"
    if name == FieldName.OPTIONS_CONSIDERED:
        hint = "add a table with Option, Pros and Cons under ## Options Considered"
    return create_error(FindingCode.MISSING_FIELD, f"{name} is missing", field=f"/{name}", hint=hint)


def find_missing_values(record: PartialRecord) -> list[Finding]:
    """Return an error, without a line, for each absent value that `Record` requires."""
    findings = []
    for field in REQUIRED_FIELDS:
        if record.get_field(field) is None:
            findings.append(create_missing_field_error(field))
        elif field is FieldName.OPTIONS_CONSIDERED:
            findings += find_empty_cells(record)
    if record.options_considered is not None:
        findings += check_option_count(record)
    return findings


def find_empty_cells(record: PartialRecord) -> Iterator[Finding]:
    for index, option in enumerate(record.options_considered or ()):
        pointer = f"{OPTIONS_POINTER}/{index}"
        if not option.name:
            yield create_error(
                FindingCode.EMPTY_CELL, "an option has no name", field=f"{pointer}/name", hint="name it"
            )
        for column, items in (("pros", option.pros), ("cons", option.cons)):
            if not items:
                message = f"option {format_excerpt(option.name or '')} has no {column}"
                hint = 'name one, or write "none"'
                yield create_error(FindingCode.EMPTY_CELL, message, field=f"{pointer}/{column}", hint=hint)


def check_option_count(record: PartialRecord) -> Iterator[Finding]:
    option_count = len(record.options_considered or ())
    if option_count < MIN_OPTION_COUNT:
        message = f"optionsConsidered needs two options and has {option_count}"
        hint = "add the alternative that was considered"
        yield create_error(FindingCode.TOO_FEW_OPTIONS, message, field=OPTIONS_POINTER, hint=hint)


def is_missing_value_error(finding: Finding) -> bool:
    """Return whether `finding` reports an absent value, which a partial conversion accepts."""
    return finding.code in _MISSING_VALUE_CODES
