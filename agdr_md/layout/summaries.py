"""Metadata that summarises a field, such as `summary` or a Quick Reference line.

A summary that repeats the field is computed from it, so it is no second copy and follows an edit.
Stored JSON depends on the results of `derive_summary`: never change them.
"""

import re
from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from agdr_model.codes import FindingCode
from agdr_model.extension import SummaryReference
from agdr_model.fields import FieldName
from agdr_model.findings import Finding, create_warning, format_excerpt
from agdr_model.record import PartialRecord

from ..dialects.schema import Dialect
from ..metadata.keys import is_mapped_key, normalize_key
from .checksums import compute_checksum
from .extras import MarkdownExtras
from .nodes import METADATA_ROLES, LayoutNode

FIELD_BY_SUMMARY_KEY = {
    "summary": FieldName.DECISION,
    "decision": FieldName.DECISION,
    "context": FieldName.CONTEXT,
    "alternatives": FieldName.OPTIONS_CONSIDERED,
    "title": FieldName.TITLE,
}
_TEXT_FIELDS = (
    FieldName.TITLE,
    FieldName.DECISION,
    FieldName.Y_STATEMENT,
    FieldName.CONTEXT,
    FieldName.CONSEQUENCES,
)
_SENTENCE_BOUNDARY = r"(?<=[.!?])(?<!\be\.g\.)(?<!\bi\.e\.)(?<!\bvs\.) +(?=[A-Z])"


def _get_lines(record: PartialRecord, field: str) -> list[str]:
    if field == FieldName.OPTIONS_CONSIDERED:
        return [option.name or "" for option in record.options_considered or ()]
    value = record.get_field(field) or []
    strings = [value] if isinstance(value, str) else value
    return [line for text in strings if isinstance(text, str) for line in text.split("\n")]


def _compute_field_checksum(record: PartialRecord, field: str) -> str:
    return compute_checksum("\n".join(_get_lines(record, field)))


def derive_summary(record: PartialRecord, field: str) -> str:
    """Return the first sentence of `field`, or the names of the options that were not chosen."""
    lines = [" ".join(line.split()) for line in _get_lines(record, field)]
    if field == FieldName.OPTIONS_CONSIDERED:
        choice = re.split(r",? because ", derive_summary(record, FieldName.DECISION))[0].lower()
        chosen_names = [name for name in lines if name.lower() in choice]
        return ", ".join(name for name in lines if [name] != chosen_names or len(lines) == 1)
    first_line = next(filter(None, lines), "")
    return re.sub(r"(?:,? because)?:$", ".", re.split(_SENTENCE_BOUNDARY, first_line, maxsplit=1)[0])


def _get_derivation_checksum(record: PartialRecord, field: str) -> str:
    if field == FieldName.OPTIONS_CONSIDERED:
        return _compute_field_checksum(record, field)
    return compute_checksum(next((line for line in _get_lines(record, field) if line.strip()), ""))


def find_summary_references(
    record: PartialRecord, metadata: Mapping[str, Any], dialect: Dialect
) -> dict[str, SummaryReference]:
    """Return how each summary in `metadata` relates to its field."""
    references = {}
    for key, summary in metadata.items():
        if not summary or not isinstance(summary, str):
            continue
        own_field = FIELD_BY_SUMMARY_KEY.get(normalize_key(key))
        fields = [own_field] if own_field else []
        # Under any other key, less than a sentence or the whole title is a coincidence.
        is_copy = " " in summary and (summary.endswith((".", "!", "?")) or summary == record.title)
        if is_copy and not is_mapped_key(key, dialect):
            fields += _TEXT_FIELDS
        candidates = (
            _create_reference(record, field, summary) for field in fields if record.get_field(field)
        )
        if reference := next((candidate for candidate in candidates if candidate.kind != "paraphrase"), None):
            references[key] = reference
        elif own_field and record.get_field(own_field):
            references[key] = _create_reference(record, own_field, summary)
    return references


def _create_reference(record: PartialRecord, field: FieldName, summary: str) -> SummaryReference:
    if summary == derive_summary(record, field):
        return SummaryReference(field=field, kind="derived", checksum=_get_derivation_checksum(record, field))
    for line in _get_lines(record, field):
        if (start := line.find(summary)) >= 0:
            checksum = compute_checksum(line)
            return SummaryReference(
                field=field, kind="excerpt", checksum=checksum, start=start, end=start + len(summary)
            )
    return SummaryReference(field=field, kind="paraphrase", checksum=_compute_field_checksum(record, field))


def _compute_summary(record: PartialRecord, reference: SummaryReference) -> tuple[str, bool]:
    """Return the text of a derived or excerpted summary, and whether its source is unchanged."""
    if reference.kind == "excerpt":
        for line in _get_lines(record, reference.field):
            if compute_checksum(line) == reference.checksum:
                return line[reference.start : reference.end], True
    is_unchanged = reference.kind == "derived" and reference.checksum == _get_derivation_checksum(
        record, reference.field
    )
    return derive_summary(record, reference.field), is_unchanged


def refresh_summaries(record: PartialRecord, extras: MarkdownExtras) -> tuple[MarkdownExtras, list[Finding]]:
    """Return `extras` with each summary as `record` gives it, and a warning for each outdated paraphrase."""
    if not extras.summaries:
        return extras, []
    metadata = dict(extras.metadata)
    references = {}
    changed_keys = set()
    findings = []
    for key, reference in extras.summaries.items():
        if reference.kind == "paraphrase":
            if key in metadata:
                references[key] = reference
                if reference.checksum != _compute_field_checksum(record, reference.field):
                    findings.append(_create_stale_warning(key, metadata[key], reference.field))
            continue
        metadata[key], is_unchanged = _compute_summary(record, reference)
        if not is_unchanged:
            changed_keys.add(key)
        if metadata[key]:
            references[key] = (
                reference if is_unchanged else _create_reference(record, reference.field, metadata[key])
            )
        else:
            del metadata[key]
    nodes = [
        _clear_checksum(node) if node.role in METADATA_ROLES and node.name in changed_keys else node
        for node in extras.nodes
    ]
    return replace(extras, metadata=metadata, summaries=references, nodes=nodes), findings


def _clear_checksum(node: LayoutNode) -> LayoutNode:
    return replace(node, checksum="")


def _create_stale_warning(key: str, summary: object, field: str) -> Finding:
    message = f"{field} has changed, and the key {format_excerpt(key)} still says {format_excerpt(summary)}"
    return create_warning(
        FindingCode.STALE_SUMMARY, message, field=f"/{field}", hint="update or delete the summary"
    )
