"""Errors about the call and the file system, as opposed to errors in a record."""

import os
from collections.abc import Iterator
from contextlib import contextmanager

from agdr_model.codes import FindingCode
from agdr_model.findings import AgdrError, Finding, attach_path, create_error, create_exception

USAGE_CODES = (
    FindingCode.WRONG_CALL,
    FindingCode.UNREADABLE_PATH,
    FindingCode.INVALID_SETTING,
    FindingCode.INVALID_BASELINE,
    FindingCode.GIT_FAILED,
)  # exit status 2
# These say that a check is incomplete, so they are never ignored or put in a baseline.
UNIGNORABLE_CODES = (*USAGE_CODES, FindingCode.NO_RECORDS)


def create_usage_error(message: str, hint: str | None = None) -> AgdrError:
    return create_exception(FindingCode.WRONG_CALL, message, "agdr", hint=hint)


def format_migration_hint(directory: object, dialect_name: str) -> str:
    return f"omit --dialect, or migrate the log with `agdr convert {directory} -o DIR --to {dialect_name}`"


def create_no_records_error(path: object) -> Finding:
    hint = "records are Markdown or JSON files with a number in their name or a Decision section"
    return create_error(FindingCode.NO_RECORDS, "found no decision records", hint=hint, path=path)


@contextmanager
def attach_path_on_error(path: object) -> Iterator[None]:
    try:
        yield
    except AgdrError as error:
        raise AgdrError(attach_path(error.findings, path)) from None


@contextmanager
def report_read_failure(path: object) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise create_exception(
            FindingCode.UNREADABLE_PATH, f"cannot read it: {_get_cause(error)}", error.filename or path
        ) from None


@contextmanager
def report_write_failure(path: object) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise create_exception(
            FindingCode.WRITE_FAILED, f"cannot write it: {_get_cause(error)}", path
        ) from None


def _get_cause(error: OSError) -> str:
    return os.strerror(error.errno) if error.errno else str(error)
