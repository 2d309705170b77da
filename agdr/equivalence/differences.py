"""The differences between two documents, apart from presentation."""

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any

from agdr_md import (
    FIRST_REVISION,
    DialectRegistry,
    Document,
    WriteOptions,
    extract_plain_text,
    parse_document,
    write_markdown,
)
from agdr_model.codes import FindingCode
from agdr_model.comparison import Difference, compare, normalize_nfc
from agdr_model.fields import BODY_FIELDS, FieldName
from agdr_model.findings import AgdrError, Finding, attach_path, create_error, create_note, create_warning
from agdr_model.identifiers import remove_own_id
from agdr_model.json_values import iterate_strings
from agdr_model.record import dump_fields

type JsonFields = dict[str, Any]

_POINT_KEYS = ("pros", "cons")


def find_field_differences(left: Document, right: Document) -> list[Difference]:
    if not compare(left.record, right.record, exact=False):
        return []
    left_fields, right_fields = (normalize_nfc(dump_fields(document.record)) for document in (left, right))
    if left.dialect.has_numbered_titles != right.dialect.has_numbered_titles:
        for fields in (left_fields, right_fields):
            if FieldName.TITLE in fields:
                fields[FieldName.TITLE] = remove_own_id(fields[FieldName.TITLE], fields.get(FieldName.ID))
    if left.is_json and not right.is_json:
        left_fields = _align_with_markdown(left_fields, right_fields)
    elif right.is_json and not left.is_json:
        right_fields = _align_with_markdown(right_fields, left_fields)
    return compare(left_fields, right_fields, exact=False)


def report_differences(left: Document, right: Document, left_path: Path, right_path: Path) -> list[Finding]:
    findings = []
    for difference in find_field_differences(left, right):
        message = (
            f"{difference.field} differs from "
            f"{right_path}:{right.source_map.get_line(difference.right_field) or 1}: {difference.diff}"
        )
        create_finding = create_warning if difference.top_field == FieldName.SPEC_VERSION else create_error
        findings.append(
            create_finding(
                FindingCode.FIELD_DIFFERS,
                message,
                line=left.source_map.get_line(difference.field) or 1,
                field=difference.field,
                path=left_path,
            )
        )
    findings += attach_path(_report_one_sided_content(left, right, right_path), left_path)
    return findings + attach_path(_report_one_sided_content(right, left, left_path), right_path)


def _report_one_sided_content(document: Document, other: Document, other_path: Path) -> Iterator[Finding]:
    identities = {part.identity for part in other.iterate_unmapped_parts()}
    for part in document.iterate_unmapped_parts():
        if part.identity not in identities:
            line = part.line or document.source_map.get_line(part.pointer or "")
            yield create_warning(
                FindingCode.ONE_SIDED_CONTENT,
                f"{other_path} does not hold {part.description}",
                line=line,
                field=part.pointer,
            )


def reread_as_json_reader(markdown: Document, json_document: Document, path: Path) -> Document | None:
    """Return `markdown` as the reader that made the JSON read it, or None if that is today's reader."""
    dialect, text = json_document.dialect, markdown.source or ""
    with suppress(AgdrError):
        if json_document.extras.unknown_reader or json_document.extras.nodes:
            replayed_text, _ = write_markdown(
                json_document.record, json_document.extras, dialect, WriteOptions(partial=True)
            )
            if replayed_text == text:
                return json_document
        if dialect.vocabulary is not markdown.dialect.vocabulary and (
            json_document.extras.content
            or json_document.extras.metadata
            or json_document.extras.nodes
            or not dialect.vocabulary.has_loose_rules
        ):
            return parse_document(text, path, dialect)
        if not json_document.extras.nodes:  # JSON without an extension does not name its reader
            return parse_document(text, path, registry=DialectRegistry(revision=FIRST_REVISION))
    return None


def create_reader_note(differences: Sequence[Difference], json_path: Path, markdown_path: Path) -> Finding:
    fields = ", ".join(dict.fromkeys(difference.top_field for difference in differences))
    message = f"an earlier or differently configured reader made {json_path}; this one reads other {fields}"
    return create_note(
        FindingCode.READER_DIFFERS,
        message,
        line=1,
        hint="convert the Markdown again with --update",
        path=markdown_path,
    )


def _align_with_markdown(fields: JsonFields, markdown_fields: JsonFields) -> JsonFields:
    """Return `fields` with the Markdown's strings where only marks or a cell's grouping differ."""
    aligned = {
        name: _remove_marks(value, {text for _, text in iterate_strings(markdown_fields.get(name))})
        if name in BODY_FIELDS
        else value
        for name, value in fields.items()
    }
    cells = {
        (option.get("name"), key, _split_words(option[key])): option[key]
        for option in markdown_fields.get(FieldName.OPTIONS_CONSIDERED, ())
        for key in _POINT_KEYS
        if key in option
    }
    for option in aligned.get(FieldName.OPTIONS_CONSIDERED, ()):
        for key in option.keys() & _POINT_KEYS:
            for items in (option[key], list(map(_extract_text, option[key]))):
                option[key] = cells.get((option.get("name"), key, _split_words(items)), option[key])
    return aligned


def _split_words(items: list[str]) -> tuple[str, ...]:
    return tuple(re.sub(r"[,;.](?=\s|$)|[；。]", " ", " ".join(items)).split())


def _extract_text(markdown: str) -> str:
    """Return `markdown` without marks.

    A comment or definition would hide words, so a text with one is unchanged.
    """
    if "<!--" not in markdown and "]:" not in markdown:
        with suppress(AgdrError):
            return extract_plain_text(markdown)
    return markdown


def _remove_marks(value: Any, markdown_strings: set[str]) -> Any:
    if isinstance(value, list):
        return [_remove_marks(item, markdown_strings) for item in value]
    if isinstance(value, dict):
        return {key: _remove_marks(item, markdown_strings) for key, item in value.items()}
    if value not in markdown_strings and (text := _extract_text(value)) in markdown_strings:
        return text
    return value
