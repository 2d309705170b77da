"""What a dialect requires of a record, and what a migration can derive to meet it."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from agdr_model.codes import FindingCode
from agdr_model.findings import Finding, create_note
from agdr_model.record import PartialRecord
from agdr_model.validation import create_missing_field_error, find_missing_values

from .dialects.schema import Dialect, MetadataLocation, MetadataSpec
from .metadata.keys import FIELD_BY_LABEL, normalize_key
lazy from .document import Document
lazy from .layout.summaries import derive_summary


def find_metadata_key(spec: MetadataSpec, metadata: Mapping[str, Any]) -> str:
    """Return the key under which `metadata` has, or would have, the value for `spec`."""
    label = normalize_key(spec.key)
    default = spec.key if spec.location is MetadataLocation.FRONTMATTER else label
    return next((key for key in metadata if normalize_key(key) == label), default)


def find_unmet_requirements(
    record: PartialRecord, metadata: Mapping[str, Any], dialect: Dialect
) -> list[Finding]:
    """Return an error for each field and key that `dialect` requires and the record lacks."""
    if dialect.follows_specification:
        findings = find_missing_values(record)
    else:
        findings = [
            create_missing_field_error(name)
            for name in dialect.required_fields
            if record.get_field(name) is None
        ]
    for spec in dialect.metadata:
        field = FIELD_BY_LABEL.get(normalize_key(spec.key))
        key = find_metadata_key(spec, metadata)
        if spec.required and not (record.get_field(field) if field else metadata.get(key)):
            findings.append(create_missing_field_error(key))
    return list(dict.fromkeys(findings))


def adapt_metadata(document: Document, dialect: Dialect) -> tuple[Document, list[Finding]]:
    """Give the keys of `dialect` the values that the record has under their aliases, or in its fields."""
    metadata, summaries = dict(document.extras.metadata), dict(document.extras.summaries)
    findings = []
    for spec in dialect.metadata:
        key = find_metadata_key(spec, metadata)
        if key in metadata:
            continue
        if spec.alias in metadata:
            metadata[key] = metadata.pop(spec.alias)
            if spec.alias in summaries:
                summaries[key] = summaries.pop(spec.alias)
        elif spec.summarises and (summary := derive_summary(document.record, spec.summarises)):
            metadata[key] = summary
            pointer = f"/{spec.summarises}"
            findings.append(
                create_note(
                    FindingCode.DERIVED_VALUE,
                    f"took {spec.key} from {spec.summarises}",
                    line=document.source_map.get_line(pointer),
                    field=pointer,
                )
            )
    return replace(
        document, extras=replace(document.extras, metadata=metadata, summaries=summaries)
    ), findings
