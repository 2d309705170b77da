"""Writes a record and verifies it.

Where stored formatting or content would change a field, the field wins.
"""

from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

from agdr_model import limits
from agdr_model.codes import FindingCode
from agdr_model.fields import ContentKind, FieldName, Section
from agdr_model.findings import AgdrError, Finding, create_error, create_note, create_warning
from agdr_model.record import PartialOption, PartialRecord

from ..dialects.registry import replace_vocabulary
from ..dialects.schema import Dialect
from ..layout.extras import MarkdownExtras
from ..layout.nodes import LIST_ROLES, SECTION_BY_ROLE, Role, assign_sections
from ..layout.summaries import refresh_summaries
from .builder import DocumentBuilder
from .content import ContentPlacement, mark_banners
from .migration import collect_marked_texts, migrate_extras
from .render import render_document
from .verification import find_differences, is_reader_difference
from .write_options import WriteOptions

_SECTIONS_BY_FIELD: dict[str, tuple[Section, ...]] = {
    FieldName.CONTEXT: (Section.CONTEXT,),
    FieldName.OPTIONS_CONSIDERED: (Section.OPTIONS, Section.DETAILS),
    FieldName.DECISION: (Section.DECISION,),
    FieldName.CONSEQUENCES: (Section.CONSEQUENCES,),
    FieldName.ARTIFACTS: (Section.ARTIFACTS, Section.LINKS),
    FieldName.RELATED: (Section.ARTIFACTS, Section.LINKS),
}


class WrittenMarkdown(NamedTuple):
    text: str
    findings: list[Finding]


class _Attempt(NamedTuple):
    extras: MarkdownExtras
    options: WriteOptions
    placement: ContentPlacement = ContentPlacement.OWN_SECTION


def is_same_format(source: Dialect, target: Dialect) -> bool:
    """Return whether a record in `source` needs no migration to be in `target`."""
    return source.base_name == target.base_name and target.name in (source.name, target.base_name)


def write_markdown(
    record: PartialRecord, extras: MarkdownExtras, dialect: Dialect, options: WriteOptions
) -> WrittenMarkdown:
    """Render `record`, which lacks the `agdr.markdown` extension, in `dialect`, and verify it by parsing it.

    The findings have a warning for each fallback. Raise `AgdrError` if no attempt reads back as `record`.
    """
    _check_limits(record, extras)
    record = _remove_empty_options(record, extras)
    extras, findings = refresh_summaries(record, extras)
    source_extras = extras
    marked_texts = extras.marked_texts
    if not is_same_format(extras.dialect, dialect):
        marked_texts = collect_marked_texts(record, extras)
        extras, options = migrate_extras(
            record, extras, replace_vocabulary(dialect, extras.dialect.vocabulary), options
        )
    mismatched_fields: list[str] = []
    for attempt in _iterate_attempts(_Attempt(extras, options), mismatched_fields):
        if len(attempt.extras.nodes) < len(extras.nodes):
            marked_texts = (
                (marked_texts or collect_marked_texts(record, source_extras)) if attempt.extras.nodes else {}
            )
        builder = DocumentBuilder(record, attempt.extras, attempt.options, marked_texts)
        text = render_document(builder, attempt.placement)
        differences = find_differences(text, builder)
        mismatched_fields[:] = dict.fromkeys(difference.top_field for difference in differences)
        if differences and not is_reader_difference(text, builder, differences):
            continue
        if differences:
            message = (
                "the JSON was made by another reader; this one reads the Markdown with other "
                f"{', '.join(mismatched_fields)}"
            )
            findings.append(
                create_note(FindingCode.READER_DIFFERS, message, field=f"/{mismatched_fields[0]}")
            )
        return WrittenMarkdown(
            text, [*findings, *builder.findings, *_build_fallback_warnings(extras, attempt)]
        )
    message = f"the Markdown would not read back with the same {', '.join(mismatched_fields)}"
    hint = "this is a fault in agdr; --keep content or --keep none may avoid it"
    raise AgdrError(
        [create_error(FindingCode.WRITE_MISMATCH, message, field=f"/{mismatched_fields[0]}", hint=hint)]
    )


def _remove_empty_options(record: PartialRecord, extras: MarkdownExtras) -> PartialRecord:
    """Markdown cannot tell empty options, pros or cons from absent ones."""
    options = record.options_considered
    if options is None or (
        options
        and all(
            [] not in (option.pros, option.cons) and (option.name or option.pros or option.cons)
            for option in options
        )
    ):
        return record
    has_rows = any(node.children for node in extras.nodes)  # a row may have only other cells
    options = [
        PartialOption(name=option.name, pros=option.pros or None, cons=option.cons or None)
        for option in options
        if has_rows or option.name or option.pros or option.cons
    ]
    return record.model_copy(update={"options_considered": options or None})


def _check_limits(record: PartialRecord, extras: MarkdownExtras) -> None:
    """Refuse at once what the verification would refuse only after much work."""
    block_count = sum(len(record.get_field(role) or ()) for role in LIST_ROLES) + (
        record.decision or ""
    ).count("\n\n")
    limits.check_count(block_count, limits.BLOCKS, "blocks and list items")
    limits.check_count(3 * len(record.options_considered or ()), limits.TABLE_CELLS, "table cells")
    limits.check_count(len(extras.metadata), limits.METADATA_KEYS, "metadata keys and lines")
    # JSON quotes and escapes, and one link definition serves many links, so this allows a margin.
    if len(record.model_dump_json(warnings=False)) > 2 * limits.MARKDOWN_BYTES:
        raise limits.create_size_error(limits.MARKDOWN_BYTES, "Markdown")


def _iterate_attempts(first: _Attempt, mismatched_fields: list[str]) -> Iterator[_Attempt]:
    """Yield `first`, then the fallbacks in the order of how much formatting they give up.

    Those are: marking banners, rewriting metadata, escaping keywords, moving content under Notes, dropping
    the formatting of the mismatched fields, and dropping all formatting. After each attempt, the caller
    updates `mismatched_fields` in place.
    """
    yield first
    extras = first.extras
    if FieldName.Y_STATEMENT in mismatched_fields and (content := mark_banners(extras.content)):
        extras = replace(extras, content=content)
        yield _Attempt(extras, first.options)
    options = replace(
        first.options, trusts_checksums=False, prefers_table=FieldName.OPTIONS_CONSIDERED in mismatched_fields
    )
    if extras.field_checksums or (options.is_migration and options.prefers_table):
        yield _Attempt(extras, options)
    first_fields = set(mismatched_fields)
    escaping_options = replace(options, escapes_keywords=True)
    has_loose_rules = extras.dialect.vocabulary.has_loose_rules
    if has_loose_rules:
        yield _Attempt(extras, replace(escaping_options, trusts_checksums=True))
    if extras.content and not any(node.role is Role.CONTENT for node in extras.nodes):
        yield _Attempt(extras, options, ContentPlacement.UNDER_NOTES)
    if extras.nodes:
        yield _Attempt(remove_formatting(extras, first_fields), options)
        all_fields = first_fields | set(mismatched_fields)
        if has_loose_rules:
            yield _Attempt(remove_formatting(extras, all_fields), escaping_options)
        if extras.content:
            yield _Attempt(remove_formatting(extras, all_fields), options, ContentPlacement.UNDER_NOTES)
    for placement in ContentPlacement if extras.content else [ContentPlacement.OWN_SECTION]:
        yield _Attempt(replace(extras, nodes=()), options, placement)
        if has_loose_rules:
            yield _Attempt(replace(extras, nodes=()), escaping_options, placement)


def remove_formatting(extras: MarkdownExtras, fields: set[str]) -> MarkdownExtras:
    """Return `extras` without the nodes of `fields`.

    Custom sections and link definitions stay in position.
    """
    sections = {section for field in fields for section in _SECTIONS_BY_FIELD.get(field, ())}
    assign_sections(extras.nodes)
    nodes = [
        node
        for node in extras.nodes
        if not (node.role in (Role.TITLE, Role.Y_STATEMENT) and node.role in fields)
        and (
            node.section not in sections
            or node.role in (Role.DEFINITION, Role.IMPLIED_ID)
            or (node.role is Role.CONTENT and node.name == ContentKind.SECTION)
        )
    ]
    return replace(extras, nodes=nodes)


def _build_fallback_warnings(extras: MarkdownExtras, attempt: _Attempt) -> Iterator[Finding]:
    if removed_nodes := set(extras.nodes) - set(attempt.extras.nodes):
        sections = (
            Section.OPTIONS if node.children else SECTION_BY_ROLE.get(node.role)
            for node in extras.nodes
            if node in removed_nodes
        )
        fields = list(dict.fromkeys(filter(None, sections)))
        subject = ", ".join(fields) if attempt.extras.nodes and fields else "the record"
        message = f"the stored formatting of {subject} no longer fits the fields; it is written plainly"
        yield create_warning(
            FindingCode.FORMATTING_DROPPED, message, field=f"/{fields[0]}" if fields else None
        )
    if attempt.placement:
        form = ", as code" if attempt.placement is ContentPlacement.AS_CODE else ""
        yield create_warning(
            FindingCode.CONTENT_MOVED,
            f"content that would have been read as a field is now under Notes{form}",
        )
