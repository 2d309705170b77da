"""The requirements of the AgDR specification for one record."""

import re
from collections.abc import Iterator

from agdr_md import (
    LayoutNode,
    ParseContext,
    Role,
    Shape,
    convert_options_to_table,
    find_missing_clauses,
    find_node,
    find_unmet_requirements,
    group_decisions,
    group_options,
    normalize_headings,
    normalize_title,
    normalize_y_statement,
)
from agdr_model.codes import FindingCode
from agdr_model.fields import (
    LIST_FIELDS,
    METADATA_FIELDS,
    OPTIONS_POINTER,
    REQUIRED_FIELDS,
    FieldName,
    Section,
)
from agdr_model.findings import AgdrError, Finding, create_error, create_warning
from agdr_model.record import PartialRecord, validate_record
from agdr_model.validation import create_missing_field_error, find_empty_cells, find_missing_values

from ..context import RuleContext
from ..hints import FIX_HINT
from ..registry import Scope, register_rule


@register_rule(Scope.AGDR)
def check_required_fields(context: RuleContext) -> Iterator[Finding]:
    """Sections 2 and 9. In Markdown, metadata counts only as the frontmatter spells it."""
    if not context.markdown:
        yield from find_missing_values(context.record)
        yield from (
            finding.with_severity("error")
            for finding in context.findings
            if finding.code == FindingCode.PARTIAL_FORM
        )
        return
    markdown = context.markdown
    values = {
        key: value
        for key, value in markdown.items
        if key in METADATA_FIELDS and markdown.item_nodes[key].shape is Shape.YAML
    }
    findings = [
        create_missing_field_error(field)
        for field in METADATA_FIELDS
        if field in REQUIRED_FIELDS and field not in values
    ]
    try:
        validate_record(PartialRecord, values)
    except AgdrError as error:
        findings += [
            finding._replace(line=markdown.get_line(markdown.item_nodes[finding.top_field]))
            for finding in error.findings
        ]
    for finding in findings:
        name = finding.top_field
        if context.record.get_field(name) is None and name != FieldName.SUPERSEDES:
            yield finding._replace(hint=f"write it in the frontmatter, or run `agdr fix --fill {name}=VALUE`")
        else:
            yield finding._replace(
                message=finding.message + ("" if name in values else " in the frontmatter"), hint=FIX_HINT
            )
    unmet = find_unmet_requirements(context.record, context.metadata, context.dialect)
    yield from (finding for finding in unmet if finding.top_field not in METADATA_FIELDS)


def _list_body_nodes(markdown: ParseContext) -> list[LayoutNode]:
    return [
        node for node in markdown.nodes if node.shape is not Shape.YAML and node.role is not Role.IMPLIED_ID
    ]


@register_rule(Scope.AGDR, normalize_title)
def check_title_position(context: RuleContext) -> Iterator[Finding]:
    markdown = context.markdown
    if not markdown or not (title := find_node(markdown.nodes, Role.TITLE)):
        return
    if _list_body_nodes(markdown)[:1] != [title] or title.prefix.startswith(("##", ">")):
        message = "the title must be the first line after the frontmatter, as a level-one heading"
        yield create_error(FindingCode.TITLE_NOT_FIRST, message, field="/title", hint=FIX_HINT)


@register_rule(Scope.AGDR, normalize_y_statement)
def check_y_statement_form(context: RuleContext) -> Iterator[Finding]:
    markdown = context.markdown
    if not markdown or not (statement := find_node(markdown.nodes, Role.Y_STATEMENT)):
        return
    nodes = _list_body_nodes(markdown)
    index = nodes.index(statement)
    source = markdown.source.text[
        statement.start : nodes[index + 1].start if index + 1 < len(nodes) else None
    ]
    if statement.shape is not Shape.QUOTE or re.search(r"[\r\n][ \t>]*[^\s>]", source):
        yield create_error(
            FindingCode.Y_STATEMENT_FORM,
            "the Y-statement must be one blockquote line",
            field="/yStatement",
            hint=FIX_HINT,
        )
    title = find_node(nodes, Role.TITLE)
    if title and nodes[index - 1] is not title:
        yield create_error(
            FindingCode.Y_STATEMENT_FORM,
            "the Y-statement must be directly under the title",
            field="/yStatement",
            hint=FIX_HINT,
        )


@register_rule(Scope.AGDR)
def check_y_statement_clauses(context: RuleContext) -> Iterator[Finding]:
    hint = "the form is: In the context of …, facing …, I decided … to achieve …, accepting …"
    if not context.record.y_statement:
        return
    for clause in find_missing_clauses(context.record.y_statement):
        yield create_error(
            FindingCode.Y_STATEMENT_CLAUSE,
            f'the Y-statement lacks the clause "{clause} …"',
            field="/yStatement",
            hint=hint,
        )


@register_rule(Scope.AGDR, group_options, normalize_headings, group_decisions)
def check_headings(context: RuleContext) -> Iterator[Finding]:
    for finding in context.findings:
        if finding.code == FindingCode.HEADING_VARIANT:
            section = Section(finding.top_field)
            is_required = section in (Section.DECISION, Section.OPTIONS)
            create_finding = create_error if is_required else create_warning
            yield create_finding(
                finding.code,
                f"the heading should be {context.dialect.headings[section]}",
                line=finding.line,
                field=finding.field,
                hint=FIX_HINT if is_required else None,
            )


@register_rule(Scope.AGDR, convert_options_to_table)
def check_options_table(context: RuleContext) -> Iterator[Finding]:
    groups = [node for node in context.markdown.nodes if node.children] if context.markdown else []
    if groups and not any(node.shape is Shape.ROW for group in groups for node in group.children):
        hint = (
            "give each option pros and cons; `agdr fix` then writes the table"
            if any(find_empty_cells(context.record))
            else FIX_HINT
        )
        yield create_error(
            FindingCode.OPTIONS_NOT_A_TABLE,
            "the options must be a table with pros and cons",
            field=f"{OPTIONS_POINTER}/0",
            hint=hint,
        )


@register_rule(Scope.AGDR)
def check_empty_sections(context: RuleContext) -> Iterator[Finding]:
    for field in LIST_FIELDS:
        if context.markdown and context.record.get_field(field) == []:
            yield create_warning(
                FindingCode.EMPTY_SECTION,
                f"the {field.capitalize()} section is empty",
                field=f"/{field}",
                hint="fill it, or remove it",
            )


@register_rule(Scope.AGDR)
def check_decision_rationale(context: RuleContext) -> Iterator[Finding]:
    decision = context.record.decision
    if not decision or re.search(r"(?i)\bbecause\b\W*\w", decision):
        return
    # A record in another language gives its reason in that language.
    languages = (
        {part.match.language for part in context.markdown.parts if part.match} if context.markdown else set()
    )
    words = (
        context.dialect.vocabulary.get_words("rationale").find_all(decision)
        if len(languages - {"en"})
        else ()
    )
    if not any(word.term.language in languages for word in words):
        yield create_error(
            FindingCode.MISSING_BECAUSE,
            'the decision gives no reason with "because"',
            field="/decision",
            hint="write: Chosen: X, because …",
        )
