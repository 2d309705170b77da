"""Converts between `MarkdownExtras` and the JSON of the `agdr.markdown` extension."""

from dataclasses import replace
from typing import Any

from pydantic import ValidationError

from agdr_model.codes import FindingCode
from agdr_model.extension import (
    EXTENSION_POINTER,
    EXTENSION_VERSION,
    Formatting,
    MarkdownExtension,
    ProjectDialect,
)
from agdr_model.fields import EXTENSION_KEY, ContentKind, Section
from agdr_model.findings import AgdrError, Finding, create_error, create_warning
from agdr_model.json_values import append_pointer_token
from agdr_model.record import PartialRecord

from ..dialects.registry import BUILT_IN_NAMES, DEFAULT_NAME, DialectExtension, DialectRegistry
from ..dialects.schema import Dialect
from ..vocabulary.matcher import normalize_phrase
from ..vocabulary.vocabulary import FIRST_REVISION, READER_REVISION, freeze_project_words
from .checksums import CHECKED_KEYS
from .extras import MarkdownExtras
from .node_codec import decode_nodes, encode_nodes
from .summaries import refresh_summaries
lazy from .version_1 import upgrade_extras

_NAME_BY_NEWLINE = {"\n": "lf", "\r\n": "crlf", "\r": "cr"}
_NEWLINE_BY_NAME = {name: newline for newline, name in _NAME_BY_NEWLINE.items()}


def encode_extras(extras: MarkdownExtras, source: str | None = None) -> dict[str, Any] | None:
    """Return the extension's JSON value, or None if there is nothing to store.

    Of a project's own words, only those that `source` has are stored.
    """
    dialect = extras.dialect
    computed_keys = {key for key, summary in extras.summaries.items() if summary.kind != "paraphrase"}
    values: dict[str, object] = {
        "dialect": "" if dialect.base_name == DEFAULT_NAME else dialect.base_name,
        "project_dialect": _describe_project_dialect(dialect),
        "vocabulary": _select_project_words(dialect, source),
        "status_label": dict(extras.status_labels),
        "frontmatter": {key: value for key, value in extras.metadata.items() if key not in computed_keys},
        "summaries": dict(extras.summaries),
        "content": list(extras.content),
        "formatting": _encode_formatting(extras),
    }
    if not any(values.values()):
        return None
    reader = extras.unknown_reader or dialect.vocabulary.reader_id
    extension = MarkdownExtension.model_validate({"version": EXTENSION_VERSION, "reader": reader, **values})
    return extension.model_dump(mode="json", exclude_defaults=True)


def _encode_formatting(extras: MarkdownExtras) -> Formatting | None:
    if not extras.nodes and not extras.has_bom:
        return None
    checksums = (
        " ".join(extras.field_checksums.get(key, "-") for key in CHECKED_KEYS)
        if extras.field_checksums
        else ""
    )
    values = {
        "layout": encode_nodes(extras.nodes),
        "checksums": checksums,
        "newline": _NAME_BY_NEWLINE[extras.newline],
        "bom": extras.has_bom,
    }
    return Formatting.model_validate(values)


def _describe_project_dialect(dialect: Dialect) -> ProjectDialect | None:
    if dialect.name == dialect.base_name:
        return None
    required_keys = [spec.key for spec in dialect.metadata if spec.required]
    return ProjectDialect(name=dialect.name, title_prefix=dialect.title_prefix, required_keys=required_keys)


def _select_project_words(dialect: Dialect, source: str | None) -> dict[str, dict[str, list[str]]]:
    selected: dict[str, dict[str, list[str]]] = {}
    source_words = normalize_phrase(source or "") if dialect.vocabulary.project_words else ""
    for table, phrase_lists in dialect.vocabulary.project_words.items():
        for key, phrases in phrase_lists.items():
            if used_phrases := [
                phrase for phrase in phrases if source is None or normalize_phrase(phrase) in source_words
            ]:
                selected.setdefault(table, {})[key] = used_phrases
    return selected


def decode_extras(value: Any, record: PartialRecord) -> tuple[MarkdownExtras, list[Finding]]:
    """Return the extras that the extension `value` of `record` holds.

    Damaged formatting is dropped with a warning. Raise `AgdrError` for any other damage.
    """
    extension = _validate_extension(value)
    dialect = _restore_dialect(extension)
    content = [
        entry
        if entry.id is not None and entry.kind and entry.section
        else entry.model_copy(
            update={
                "id": entry.id or -index - 1,
                "kind": entry.kind or ContentKind.TEXT,
                "section": entry.section or Section.NOTES,
            }
        )
        for index, entry in enumerate(extension.content)
    ]
    if len({entry.id for entry in content}) < len(content):
        raise _create_invalid_error("/content", "has two entries with one id")
    # A summary that a user has written out is no longer computed.
    summaries = {
        key: summary
        for key, summary in extension.summaries.items()
        if summary.kind == "paraphrase" or key not in extension.frontmatter
    }
    is_known_reader = extension.version == 1 or extension.reader in ("", dialect.vocabulary.reader_id)
    extras = MarkdownExtras(
        dialect,
        extension.frontmatter,
        content,
        summaries=summaries,
        status_labels={
            str(status): label for status, label in extension.status_label.items() if status == record.status
        },
        unknown_reader="" if is_known_reader else extension.reader,
    )
    findings = []
    try:
        if "formatting" in value:
            extras = _add_formatting(extras, Formatting.model_validate(value["formatting"]))
    except ValueError, LookupError:
        message = "the stored formatting is damaged; the record is written without it"
        findings.append(
            create_warning(FindingCode.FORMATTING_DROPPED, message, field=f"{EXTENSION_POINTER}/formatting")
        )
    if extension.version == 1:
        extras = upgrade_extras(extras, record)
    extras, _ = refresh_summaries(record, extras)  # the writer reports outdated paraphrases
    return extras, findings


def _add_formatting(extras: MarkdownExtras, formatting: Formatting) -> MarkdownExtras:
    checksums = zip(CHECKED_KEYS, formatting.checksums.split(), strict=False)
    return replace(
        extras,
        nodes=decode_nodes(formatting.layout),
        newline=_NEWLINE_BY_NAME[formatting.newline],
        has_bom=formatting.bom,
        field_checksums={key: checksum for key, checksum in checksums if checksum != "-"},
    )


def _validate_extension(value: Any) -> MarkdownExtension:
    if not isinstance(value, dict):
        raise _create_invalid_error("", "should be an object")
    version = value.get("version")
    if type(version) is not int:
        raise _create_invalid_error("/version", f"should be {EXTENSION_VERSION}")
    if version > EXTENSION_VERSION:
        message = (
            f"{EXTENSION_KEY} has version {version}, and this agdr reads up to version {EXTENSION_VERSION}"
        )
        raise AgdrError(
            [
                create_error(
                    FindingCode.NEWER_VERSION,
                    message,
                    field=f"{EXTENSION_POINTER}/version",
                    hint="upgrade agdr",
                )
            ]
        )
    values = {key: item for key, item in value.items() if key != "formatting"}
    if version == 1 and isinstance(values.get("content"), list):
        values["content"] = list(map(_remove_unknown_section, values["content"]))
    try:
        return MarkdownExtension.model_validate(values, by_name=False)
    except ValidationError as error:
        details = error.errors()[0]
        pointer = "".join(append_pointer_token("", token) for token in details["loc"])
        raise _create_invalid_error(pointer, f"is invalid: {details['msg'].lower()}") from None


def _remove_unknown_section(entry: Any) -> Any:
    """Version 1 accepted any string as `place`, and treated an unknown one as absent."""
    if isinstance(entry, dict) and isinstance(entry.get("place"), str) and entry["place"] not in Section:
        return {key: value for key, value in entry.items() if key != "place"}
    return entry


def _restore_dialect(extension: MarkdownExtension) -> Dialect:
    """Return the dialect with the words that the record was read with, whatever this project's settings."""
    name = extension.dialect or DEFAULT_NAME
    if name not in BUILT_IN_NAMES:
        raise _create_invalid_error("/dialect", f"should be one of {', '.join(BUILT_IN_NAMES)}")
    extensions = []
    if own := extension.project_dialect:
        extensions.append(
            DialectExtension(
                own.name, name, title_prefix=own.title_prefix, required_keys=tuple(own.required_keys)
            )
        )
    is_first_revision = extension.version == 1 or extension.reader == str(FIRST_REVISION)
    revision = FIRST_REVISION if is_first_revision else READER_REVISION
    registry = DialectRegistry(freeze_project_words(extension.vocabulary), tuple(extensions), revision)
    return registry.get_dialect(own.name if own else name)


def _create_invalid_error(pointer: str, cause: str) -> AgdrError:
    pointer = EXTENSION_POINTER + pointer
    hint = "repair it, or remove the extension to keep only the fields"
    return AgdrError(
        [create_error(FindingCode.INVALID_EXTENSION, f"{pointer} {cause}", field=pointer, hint=hint)]
    )
