"""A new record's text, from the project's template, the log's latest record, or the dialect's template."""

import os
import re
from collections.abc import Mapping
from dataclasses import replace
from datetime import date, datetime, timedelta
from pathlib import Path
from typing import Any

from agdr_md import (
    FIELD_BY_LABEL,
    MIDNIGHT,
    Dialect,
    Document,
    MarkdownExtras,
    MetadataItem,
    WriteOptions,
    create_blank_record,
    edit_document,
    find_metadata_key,
    get_label,
    get_relation,
    has_own_style,
    normalize_key,
    parse_document,
    parse_metadata_value,
    write_markdown,
)
from agdr_model.fields import FieldName
from agdr_model.record import PartialRecord

from ..errors import attach_path_on_error
from ..io.reading import read_text
from ..io.record_names import is_template_name
from .numbering import find_latest_entry
from .transaction import LogTransaction

_REVIEW_INTERVAL = timedelta(days=90)
_STARTER_DIRECTORY = Path(__file__).parent / "starters"
_BODY_ATTRIBUTES = ("y_statement", "context", "decision")


def format_current_time(dialect: Dialect) -> str:
    """Return the local time, or for a dialect that has only dates the local date."""
    if dialect.follows_specification:
        return datetime.now().astimezone().isoformat(timespec="seconds").replace("+00:00", "Z")
    return date.today().isoformat() + MIDNIGHT


def get_initial_metadata(dialect: Dialect, metadata: Mapping[str, Any]) -> dict[str, str]:
    today = date.today()
    return {
        find_metadata_key(spec, metadata): spec.initial_value.format(
            today=today, review=today + _REVIEW_INTERVAL
        )
        for spec in dialect.metadata
        if spec.initial_value
    }


def is_placeholder(value: object) -> bool:
    return isinstance(value, dict) or (isinstance(value, str) and value.startswith(("<", "{", "[")))


def stage_starter_files(log: LogTransaction) -> None:
    """Stage the templates that the dialect gives a new log, unless they exist."""
    starter_directory = _STARTER_DIRECTORY / log.dialect.name
    for path in sorted(starter_directory.rglob("*.md")):
        target = log.directory / path.relative_to(starter_directory)
        if not target.exists(follow_symlinks=False):
            log.texts[target] = path.read_text(encoding="utf-8")


def format_new_record(log: LogTransaction, document: Document, path: Path, options: WriteOptions) -> str:
    """Return Markdown with the fields and keys of `document`, and placeholders for the rest."""
    dialect = log.dialect
    template_path = None if dialect.custom_template else _find_template_file(log)
    latest = None if template_path or dialect.custom_template else find_latest_entry(log)
    prototype = (
        log.parse_entry(latest)
        if latest and not latest.is_json and not latest.summary.errors and not dialect.follows_specification
        else None
    )
    if template_path:
        template = parse_document(read_text(template_path), template_path, dialect)
    elif prototype and prototype.dialect is dialect and has_own_style(prototype):
        template = create_blank_record(prototype)
    else:
        text = _format_dialect_template(document, dialect, options)
        if all(getattr(document.record, name) is None for name in _BODY_ATTRIBUTES):
            return text
        template = parse_document(text, path, dialect)
    with attach_path_on_error(template_path):
        return _fill_template(template, document, options)


def _format_dialect_template(document: Document, dialect: Dialect, options: WriteOptions) -> str:
    metadata = get_initial_metadata(dialect, document.extras.metadata) | dict(document.extras.metadata)
    placeholders = {
        name: metadata.pop(name) for name in (FieldName.AGENT, FieldName.MODEL) if name in metadata
    }
    changes: dict[str, object] = {
        name: value for name, value in placeholders.items() if document.record.get_field(name) is None
    }
    record = document.record.model_copy(update={**changes, **dict.fromkeys(_BODY_ATTRIBUTES)})
    metadata = {
        key: value for key, value in metadata.items() if key not in FieldName or record.get_field(key) is None
    }
    header, _ = write_markdown(
        record, MarkdownExtras(dialect, metadata), dialect, replace(options, partial=True)
    )
    body = dialect.template.lstrip("\n")
    # A project's template may have a header of its own, which the generated one replaces.
    if (
        dialect.custom_template
        and (section := re.search(r"(?m)^## ", body))
        and body.startswith(("---", "# "))
    ):
        body = body[section.start() :]
    return f"{header}\n{body}"


def _find_template_file(log: LogTransaction) -> Path | None:
    names = sorted(
        name
        for name in os.listdir(log.directory)  # noqa: PTH208
        if name.endswith(".md") and not re.match(r"\D*0*[1-9]", name)
    )
    for path in (*(log.directory / name for name in names), *sorted(log.directory.glob("*templates/*.md"))):
        if is_template_name(path.stem, log.settings.registry) or (
            path.parent != log.directory and path.stem == "adr"
        ):
            return path
    return None


def _fill_template(template: Document, document: Document, options: WriteOptions) -> str:
    metadata = _replace_examples(template, document.record)
    given_metadata = {
        next((key for key in metadata if normalize_key(key) == normalize_key(name)), name): value
        for name, value in document.extras.metadata.items()
    }
    changes = {
        name: getattr(document.record, name)
        for name in PartialRecord.model_fields
        if getattr(document.record, name) is not None
    }
    record = template.record.model_copy(update={"id": None, "supersedes": None, "related": None, **changes})
    template = replace(
        template, extras=replace(template.extras, metadata=metadata, summaries={}, field_checksums={})
    )
    return edit_document(template, record, given_metadata, options).text


def _replace_examples(template: Document, record: PartialRecord) -> dict[str, Any]:
    """Return the template's metadata without its example values, or with a new record's own instead."""
    dialect = template.dialect
    metadata = dict(template.extras.metadata)
    initial_values = get_initial_metadata(dialect, metadata)
    empty_values = {get_label(spec.key, dialect.vocabulary): spec.empty_value for spec in dialect.metadata}
    for key, value in template.extras.metadata.items():
        label = get_label(key, dialect.vocabulary)
        field, empty_value = FIELD_BY_LABEL.get(label), empty_values.get(label)
        is_example_link = (
            get_relation(label, dialect)
            and parse_metadata_value(MetadataItem(key, value), dialect).has_extra_text
        )
        if (field and record.get_field(field) is not None) or (is_example_link and empty_value is None):
            del metadata[key]
        elif is_example_link or (empty_value is not None and is_placeholder(value)):
            metadata[key] = empty_value if empty_value == "none" else None
        elif is_placeholder(value) and not is_placeholder(initial_values.get(key, "<")):
            metadata[key] = initial_values[key]
    return metadata
