"""Turns the metadata items into fields and links, and reports each value that was interpreted."""

from pathlib import PurePath

from agdr_model.codes import FindingCode
from agdr_model.fields import METADATA_FIELDS, STATUSES, SUPERSEDED, TRIGGERS, FieldName
from agdr_model.findings import create_note, create_warning, format_excerpt
from agdr_model.identifiers import get_number, get_number_text, get_record_name, parse_file_name
from agdr_model.json_values import iterate_scalars
from agdr_model.relations import SUPERSEDES, Link, split_links

from ..grammar.titles import find_id_in_title
from ..layout.nodes import LayoutNode, Role, Shape, find_node
from ..metadata.keys import FIELD_BY_LABEL, get_canonical_value, get_label, get_relation
from ..metadata.status import get_status_label
from ..metadata.values import MetadataItem, ParsedValue, parse_metadata_value, resolve_metadata
from ..vocabulary.vocabulary import format_status_mapping_hint
from .context import ParseContext
from .inference import infer_metadata

_EXPECTED_VALUES = {
    FieldName.ID: "a record number",
    FieldName.TIMESTAMP: "an unambiguous date, such as 2026-01-30 or 2026-01-30 14:30 +02:00",
    FieldName.TRIGGER: f"one of {', '.join(TRIGGERS)}",
    FieldName.STATUS: f"a word for {', '.join(STATUSES)}",
    FieldName.SUPERSEDES: "a record id",
}


def resolve_fields(context: ParseContext, path: PurePath | None) -> None:
    resolved = resolve_metadata(context.items, context.dialect, context.mentioned_links)
    context.values.update(resolved.values)
    for field, index in resolved.source_indexes.items():
        item = context.items[index]
        context.source_keys[field] = item.key
        context.lines[f"/{field}"] = context.get_line(context.item_nodes[item.key])
        if field == FieldName.STATUS:
            context.status_label = (
                get_status_label(item.value, context.vocabulary)
                if isinstance(item.value, str)
                else ", ".join(iterate_scalars(item.value))
            )
    if resolved.links:
        lines = dict(context.mentioned_links)
        for item, parsed in zip(context.items, resolved.parsed_values, strict=True):
            lines.update(dict.fromkeys(parsed.links, context.get_line(context.item_nodes[item.key])))
        context.links = {link: lines[link] for link in resolved.links}
    if context.infers_values:
        infer_metadata(context)
    superseded_id, _ = split_links(context.links)
    if superseded_id:
        context.values[SUPERSEDES] = superseded_id
        context.lines[f"/{SUPERSEDES}"] = context.links[Link(SUPERSEDES, superseded_id)]
    for item, parsed in zip(context.items, resolved.parsed_values, strict=True):
        _report_item(context, item, parsed)
    _resolve_id(context, path)


def _report_item(context: ParseContext, item: MetadataItem, parsed: ParsedValue) -> None:
    label = get_label(item.key, context.vocabulary)
    field = (
        FieldName.SUPERSEDES
        if get_relation(label, context.dialect) == SUPERSEDES
        else FIELD_BY_LABEL.get(label)
    )
    node = context.item_nodes[item.key]
    if not field or (
        item.key == field and node.shape is Shape.YAML and item.value == context.values.get(field)
    ):
        return
    line, pointer, field_value = context.get_line(node), f"/{field}", context.values.get(field)
    stated_text = ", ".join(iterate_scalars(item.value))
    description = f"{label} {format_excerpt(stated_text)}"
    if parsed.value is None and not parsed.links:
        if parsed.has_extra_text and not (
            field is FieldName.TIMESTAMP and context.lines.get(pointer) == line
        ):
            context.lines.setdefault(pointer, line)
            hint = "its text is kept"
            if field is FieldName.STATUS:
                hint += f"; {format_status_mapping_hint(stated_text)}"
            message = f"{description} is not {_EXPECTED_VALUES.get(field, 'text')}"
            context.findings.append(
                create_warning(FindingCode.UNREAD_VALUE, message, line=line, field=pointer, hint=hint)
            )
    elif field is FieldName.SUPERSEDES or context.source_keys.get(field) == item.key:
        _report_interpretation(
            context, item, field, f"read {description} as {field_value or parsed.links[0].target}"
        )
    elif (
        parsed.value != field_value
        and item.value != get_canonical_value(label, context.values)
        and label != "created"
        and not (field is FieldName.STATUS and _is_earlier_status(context, item))
        and pointer in context.lines
    ):
        message = f"{description} disagrees with line {context.lines[pointer]}, which is the one read"
        context.findings.append(create_warning(FindingCode.AMBIGUOUS, message, line=line, field=pointer))


def _is_earlier_status(context: ParseContext, item: MetadataItem) -> bool:
    """Return whether a supersession was appended after the status `item`."""
    later_items = context.items[context.items.index(item) + 1 :]
    return any(parse_metadata_value(later, context.dialect).value == SUPERSEDED for later in later_items)


def _report_interpretation(context: ParseContext, item: MetadataItem, field: FieldName, message: str) -> None:
    node = context.item_nodes[item.key]
    line, pointer, field_value = context.get_line(node), f"/{field}", context.values.get(field)
    is_agdr = context.dialect.follows_specification
    if node.shape is not Shape.YAML or item.key not in METADATA_FIELDS:
        origin = format_excerpt(item.key) if node.shape is Shape.YAML else "a line of the body"
        hint = "`agdr fix` adds it to the frontmatter"
        context.report_spec_deviation(
            FindingCode.LOOSE_METADATA, f"read {field} from {origin}", line, pointer, hint
        )
    if item.value == field_value or (field in (FieldName.ID, FieldName.SUPERSEDES) and not is_agdr):
        return
    code = FindingCode.STATUS_MAPPED if field is FieldName.STATUS else FindingCode.NORMALISED_VALUE
    is_native_date = field is FieldName.TIMESTAMP and not is_agdr and str(field_value).startswith(item.value)
    create_finding = create_note if is_native_date else create_warning
    context.findings.append(create_finding(code, message, line=line, field=pointer))


def _find_file_id(context: ParseContext, path: PurePath) -> str | None:
    if context.vocabulary.has_loose_rules:
        return parse_file_name(get_record_name(path)).id
    file_name = parse_file_name(path.name)
    return None if file_name.series else file_name.id


def _resolve_id(context: ParseContext, path: PurePath | None) -> None:
    """Take a missing id from the title, or else from the file name."""
    title_node = find_node(context.nodes, Role.TITLE)
    if FieldName.ID in context.values:
        if title_node and title_node.name not in ("", context.values[FieldName.ID]):
            message = f"the title's number disagrees with line {context.lines['/id']}, which is the one read"
            context.findings.append(
                create_warning(FindingCode.AMBIGUOUS, message, line=context.lines["/title"], field="/id")
            )
            title_node.name = ""
        return
    title_id = title_node.name if title_node else None
    if title_node and not context.dialect.has_numbered_titles:
        title_id = find_id_in_title(title_node.text)
    file_id = _find_file_id(context, path) if path else None
    record_id = title_id or file_id
    if not record_id:
        return
    context.values[FieldName.ID] = record_id
    line = context.lines["/id"] = context.lines["/title"] if title_id else 1
    if title_id and file_id and get_number(title_id) != get_number(file_id):
        message = (
            f"the title has number {get_number_text(title_id)} and the file name "
            f"{get_number_text(file_id)}; the title's is read"
        )
        context.findings.append(create_warning(FindingCode.AMBIGUOUS, message, line=line, field="/id"))
    if not title_id:
        context.nodes.append(
            LayoutNode(Role.IMPLIED_ID, Shape.CONTENT, record_id, start=len(context.source.text))
        )
    if not title_node or not title_node.name:
        create_finding = create_warning if context.dialect.follows_specification else create_note
        message = f"took the id {record_id} from the {'title' if title_id else 'file name'}"
        context.findings.append(create_finding(FindingCode.DERIVED_VALUE, message, line=line, field="/id"))
