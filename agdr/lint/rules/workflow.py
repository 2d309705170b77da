"""The rules that an ADR dialect's data sets for one record."""

import re
from collections.abc import Iterator, Sequence
from itertools import takewhile

from agdr_md import (
    MetadataLocation,
    Role,
    Shape,
    find_unmet_requirements,
    match_heading,
    normalize_key,
    split_heading,
)
from agdr_model.codes import FindingCode
from agdr_model.fields import FieldName, Section
from agdr_model.findings import Finding, create_error, create_warning, format_excerpt
from agdr_model.validation import check_option_count, find_empty_cells

from ..context import RuleContext
from ..registry import Scope, register_rule


@register_rule(Scope.ADR)
def check_required_metadata(context: RuleContext) -> Iterator[Finding]:
    dialect = context.dialect
    unread = {
        finding.top_field: finding for finding in context.findings if finding.code == FindingCode.UNREAD_VALUE
    }
    for finding in find_unmet_requirements(context.record, context.metadata, dialect):
        name = finding.top_field
        if name not in unread:
            label = normalize_key(name)
            message = f"{'date' if name == FieldName.TIMESTAMP else name} is missing"
            yield finding._replace(message=message, line=context.get_key_line(label), hint=None)
    for name, finding in unread.items():
        if name != FieldName.STATUS:
            yield finding._replace(code=FindingCode.INVALID_FIELD, severity="error", hint=None)
    for spec in dialect.metadata:
        label = normalize_key(spec.key)
        if dialect.workflow.forbids_blanks and spec.empty_value and not context.metadata.get(label):
            yield create_error(
                FindingCode.MISSING_FIELD,
                f"{spec.key} is missing or blank",
                line=context.get_key_line(label),
                field=f"/{label}",
            )


@register_rule(Scope.ADR)
def check_status_section(context: RuleContext) -> Iterator[Finding]:
    is_required = any(spec.location is MetadataLocation.STATUS_SECTION for spec in context.dialect.metadata)
    if (
        is_required
        and context.record.status
        and context.markdown
        and all(part.section is not Section.STATUS for part in context.markdown.parts)
    ):
        yield create_error(
            FindingCode.MISSING_SECTION,
            "the Status section is missing",
            line=context.source_map.get_line("/status"),
        )


@register_rule(Scope.ADR)
def check_allowed_values(context: RuleContext) -> Iterator[Finding]:
    dialect, label = context.dialect, context.summary.status_label
    term = dialect.vocabulary.get_table("statuses").get(label)
    # A translation, or a word that the project has added, is as good as the dialect's own.
    is_allowed = label.lower() in map(str.lower, dialect.transitions) or (
        term and term.language != "en" and dialect.name == dialect.base_name
    )
    if label and not is_allowed:
        create_finding = create_error if dialect.workflow.enforces_statuses else create_warning
        hint = next(
            (
                finding.hint
                for finding in context.findings
                if finding.code == FindingCode.UNREAD_VALUE and finding.top_field == FieldName.STATUS
            ),
            None,
        )
        message = f"status {format_excerpt(label)} is not one of {', '.join(dialect.transitions)}"
        yield create_finding(
            FindingCode.UNKNOWN_STATUS,
            message,
            line=context.summary.status_line,
            field="/status",
            hint=hint and hint.removeprefix("its text is kept; "),
        )
    for spec in dialect.metadata:
        key = normalize_key(spec.key)
        if spec.choices and (value := context.metadata.get(key)) and value not in spec.choices:
            message = f"{spec.key} {format_excerpt(value)} is not one of {', '.join(spec.choices)}"
            yield create_error(
                FindingCode.INVALID_FIELD, message, line=context.get_key_line(key), field=f"/{key}"
            )


def _find_metadata_lines(context: RuleContext) -> set[int]:
    labels = (normalize_key(spec.key) for spec in context.dialect.metadata)
    return {context.get_key_line(label) for label in labels if label in context.metadata}


@register_rule(Scope.ADR)
def check_quick_reference_position(context: RuleContext) -> Iterator[Finding]:
    limit = context.dialect.workflow.max_opening_line
    if limit and (last_line := max(_find_metadata_lines(context), default=0)) > limit:
        yield create_error(
            FindingCode.OPENING_TOO_LATE,
            f"the Quick Reference must fit in the first {limit} lines",
            line=last_line,
        )


@register_rule(Scope.ADR)
def check_line_count(context: RuleContext) -> Iterator[Finding]:
    limit = context.dialect.workflow.max_lines
    if limit and context.markdown:
        line_count = (
            context.markdown.source.text.rstrip().count("\n") + 1 - len(_find_metadata_lines(context))
        )
        if line_count > limit:
            message = (
                f"line count {line_count} exceeds max_lines={limit} of dialect {context.dialect.name} "
                "(metadata lines excluded)"
            )
            yield create_warning(
                FindingCode.TOO_LONG, message, line=1, hint="keep to one decision per record"
            )


@register_rule(Scope.ADR)
def check_required_sections(context: RuleContext) -> Iterator[Finding]:
    """In the first status a blank is a warning, and in the last it is allowed."""
    labels = [label.lower() for label in context.dialect.transitions]
    first_label, last_label = labels[0], labels[-1]
    label = context.summary.status_label.lower()
    if context.dialect.workflow.forbids_blanks and label != last_label:
        yield from (
            finding.with_severity("warning") if label == first_label else finding
            for finding in _find_blanks(context)
        )


def _find_blanks(context: RuleContext) -> Iterator[Finding]:
    dialect = context.dialect
    filled_sections = set()
    section = ""
    nodes = context.markdown.nodes if context.markdown else []
    for node in nodes:
        if node.shape is Shape.HEADING and (node.role is Role.SECTION or match_heading(node.text, dialect)):
            section = node.name or node.text.lower()
        elif node.text and node.role in (
            Role.CONTEXT,
            Role.DECISION,
            Role.CONSEQUENCES,
            Role.ARTIFACTS,
            Role.CONTENT,
        ):
            filled_sections.add(section)
    for heading in (
        "Context",
        "Consequences",
        *(split_heading(part.heading)[1] for part in dialect.parts if part.required),
    ):
        if heading.lower() not in filled_sections:
            yield create_error(
                FindingCode.MISSING_SECTION,
                f"the {heading} section is missing or blank",
                line=1,
                hint='"none" is a value',
            )
    for label in dialect.workflow.consequence_labels:
        if (
            "consequences" in filled_sections
            and find_labelled_text(context.record.consequences or [], label) is None
        ):
            yield create_error(
                FindingCode.MISSING_FIELD,
                f"{label} is missing or blank in the consequences",
                field="/consequences",
            )
    yield from check_option_count(context.record)
    yield from find_empty_cells(context.record)


def find_labelled_text(strings: Sequence[str], label: str) -> str | None:
    """Return the text after "`label`:", or the unlabelled strings that follow a label without text."""
    for index, text in enumerate(strings):
        if text.startswith(f"{label}:"):
            following = takewhile(
                lambda string: not re.match(r"[A-Z][\w ]{0,20}:", string), strings[index + 1 :]
            )
            return text[len(label) + 1 :].strip() or "; ".join(filter(None, following)) or None
    return None
