"""Changes an existing Markdown record. Whatever a change does not touch stays as it was."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from typing import Any

from agdr_model.codes import FindingCode
from agdr_model.extension import UnmappedContent
from agdr_model.fields import ContentKind, FieldName
from agdr_model.findings import Finding, create_warning
from agdr_model.record import PartialRecord, Related
from agdr_model.relations import convert_to_link

from .document import Document
from .layout.fingerprints import parse_fingerprint
from .metadata.keys import is_mapped_key
from .metadata.values import MetadataItem, resolve_metadata
from .writer.write_options import WriteOptions
from .writer.writer import WrittenMarkdown, write_markdown


def edit_document(
    document: Document,
    record: PartialRecord,
    metadata: Mapping[str, Any] = frozendict(),
    options: WriteOptions | None = None,
) -> WrittenMarkdown:
    """Return `document` with the fields of `record`. `metadata` sets other keys, and None removes one."""
    merged = {
        key: value
        for key, value in {**document.extras.metadata, **metadata}.items()
        if value is not None or key not in metadata
    }
    summaries = {key: summary for key, summary in document.extras.summaries.items() if key not in metadata}
    extras = replace(document.extras, metadata=merged, summaries=summaries)
    return write_markdown(
        record, extras, document.dialect, replace(options or WriteOptions(), partial=True, is_edit=True)
    )


def update_document(target: Document, source: Document) -> WrittenMarkdown:
    """Return `target` with the fields and content of `source`, and with whatever only `target` has."""
    old, new = target.record, source.record
    changes: dict[str, object] = {}
    if old.related and new.related is None and old.related != select_stated_items(target):
        changes["related"] = old.related
    if old.extensions is not None:
        changes["extensions"] = old.extensions | (new.extensions or {})
    elif new.extensions == {}:
        changes["extensions"] = None
    record = new.model_copy(update=changes)
    # A computed summary of the target follows its field, so the source's copy of it is not needed.
    computed_keys = {
        key
        for key, summary in source.extras.summaries.items()
        if summary.kind != "paraphrase" and key in target.extras.summaries
    }
    metadata = {
        key: value
        for key, value in source.extras.metadata.items()
        if not is_mapped_key(key, source.dialect)
        and not is_mapped_key(key, target.dialect)
        and key not in computed_keys
        and value is not None
        and value != target.extras.metadata.get(key)
    }
    extras = replace(target.extras, content=_merge_content(target.extras.content, source.extras.content))
    text, findings = edit_document(replace(target, extras=extras), record, metadata)
    return WrittenMarkdown(text, [*report_removed_fields(target, record), *findings])


def report_removed_fields(target: Document, record: PartialRecord) -> Iterator[Finding]:
    for field in FieldName:
        if target.record.get_field(field) and record.get_field(field) is None:
            message = f"removed {field}, which the source lacks"
            yield create_warning(
                FindingCode.FIELD_REMOVED,
                message,
                line=target.source_map.get_line(f"/{field}"),
                field=f"/{field}",
                hint="add it to the source to keep it",
            )


def select_stated_items(document: Document) -> list[Related]:
    """Return the items of `related` that the record's metadata states."""
    items = [MetadataItem(key, value) for key, value in document.extras.metadata.items()]
    links = resolve_metadata(items, document.dialect).links
    return [item for item in document.record.related or () if convert_to_link(item) in links]


def _get_identity(entry: UnmappedContent) -> tuple[str, ...]:
    """Return the key that pairs two versions of `entry`: its heading, its cell position or its text."""
    if entry.kind is ContentKind.CELL:
        return parse_fingerprint(entry.option).name, entry.column
    if entry.kind is ContentKind.SECTION:
        return (entry.markdown.partition("\n")[0],)
    return (" ".join(entry.markdown.split()),)


def _are_similar(left: str, right: str) -> bool:
    left_words, right_words = (set(re.findall(r"\w+", text)) for text in (left, right))
    return 2 * len(left_words & right_words) >= max(min(len(left_words), len(right_words)), 1)


def _merge_content(
    target: Sequence[UnmappedContent], source: Sequence[UnmappedContent]
) -> list[UnmappedContent]:
    source_entries: dict[tuple[str, ...], list[UnmappedContent]] = {}
    for entry in source:
        source_entries.setdefault(_get_identity(entry), []).append(entry)
    matches = [
        equal.pop(0) if (equal := source_entries.get(_get_identity(entry))) else None for entry in target
    ]
    unmatched = {
        (entry.id, entry.kind, entry.section): entry
        for entries in source_entries.values()
        for entry in entries
    }
    merged = []
    for entry, match in zip(target, matches, strict=True):
        # An entry that was edited in the JSON still has its id, and most of its words.
        key = (entry.id, entry.kind, entry.section)
        is_edited = not match and key in unmatched and _are_similar(entry.markdown, unmatched[key].markdown)
        new_entry = unmatched.pop(key) if is_edited else match
        merged.append(entry.model_copy(update={"markdown": new_entry.markdown}) if new_entry else entry)
    return merged + [
        entry.model_copy(update={"id": number})
        for number, entry in enumerate(unmatched.values(), len(merged) + 1)
    ]
