"""Repairs of a record's form. Each takes and returns a document, and removes no word."""

import re
from dataclasses import replace
from itertools import takewhile

from agdr_model.fields import BODY_FIELDS, ContentKind, FieldName, Section
from agdr_model.validation import find_empty_cells

from .document import Document
from .grammar.headings import format_heading
from .layout.masks import apply_mask, compute_mask, iterate_content_ids
from .layout.nodes import CLOSING_FENCE, METADATA_ROLES, TEXT_ROLES, LayoutNode, Role, Shape, find_node
from .syntax.source import SourceText
from .vocabulary.matcher import normalize_phrase
from .vocabulary.vocabulary import FIRST_REVISION, get_vocabulary
from .writer.migration import collect_marked_texts
from .writer.write_options import WriteOptions
from .writer.writer import WrittenMarkdown, remove_formatting, write_markdown

_REQUIRED_SECTIONS = (Section.OPTIONS, Section.DECISION)
_LINE_WRAP = r"[ \t]*\r?\n[ \t>\r\n]*"
_NESTED_BLOCK = r"\n[ \t>]*(?:[-*+|#] |\d+[.)] |```)"


def _copy_nodes(document: Document) -> list[LayoutNode]:
    return [node.copy() for node in document.extras.nodes]


def _replace_nodes(document: Document, nodes: list[LayoutNode]) -> Document:
    return replace(document, extras=replace(document.extras, nodes=nodes))


def write_repaired(document: Document, verified_text: str | None) -> WrittenMarkdown:
    """Return the Markdown of `document`, with frontmatter that conforms to its dialect.

    `verified_text` is a text that is known to read as the record, and so is not read again.
    """
    options = WriteOptions(is_edit=True, normalizes_status=True, verified_text=verified_text)
    return write_markdown(document.record, document.extras, document.dialect, options)


def normalize_headings(document: Document) -> Document:
    """Give each body section the dialect's heading. Other words of a required heading move to a comment."""
    nodes = _copy_nodes(document)
    for node, following in zip(nodes, [*nodes[1:], None], strict=False):
        if (
            node.role is Role.SECTION
            and node.name in BODY_FIELDS
            and node.name in document.dialect.headings
            and node.name != Section.Y_STATEMENT
        ):
            _normalize_heading(
                document, node, following if following and following.shape is Shape.SPAN else None
            )
    is_changed = any(
        node.prefix != old.prefix for node, old in zip(nodes, document.extras.nodes, strict=True)
    )
    return _replace_nodes(document, nodes) if is_changed else document


def _normalize_heading(document: Document, node: LayoutNode, qualifier: LayoutNode | None) -> None:
    dialect = document.dialect
    heading = format_heading(Section(node.name), dialect, has_decision=document.record.decision is not None)
    is_respelling = normalize_phrase(node.prefix).lstrip("0123456789 ") == normalize_phrase(heading)
    # A deeper heading keeps its level, or its siblings would become its subsections.
    is_top_level = not node.prefix.lstrip().startswith("###") and heading.startswith("## ")
    if (
        not is_top_level
        or not (is_respelling or dialect.follows_specification)
        or (qualifier and node.prefix[:1] != "#")
    ):
        return
    name = node.prefix.partition("\n")[0].strip("#* :")
    # "Alternatives Considered" is a synonym. "Proposal" and "Rejected options" say more than the new heading.
    is_synonym = is_respelling or name in get_vocabulary(FIRST_REVISION).get_table("headings")
    if is_synonym and not qualifier:
        node.prefix = heading
    elif node.name in _REQUIRED_SECTIONS and dialect.follows_specification:
        # In a comment, the words change no field.
        words = "" if is_synonym else name
        node.prefix = f"{heading}\n\n<!-- {words}".rstrip(" ") + ("" if qualifier else " -->")
        if qualifier:
            is_comment = qualifier.name == ContentKind.COMMENT
            node.prefix = node.prefix.removesuffix("<!--") if is_comment else node.prefix
            qualifier.prefix, qualifier.suffix = ("", "") if is_comment else (" ", " -->")
    elif is_synonym:
        node.prefix = heading + (":" if node.prefix.endswith(":") else "")


def group_decisions(document: Document) -> Document:
    """Put sections such as "Decision A" and "Decision B" under one Decision heading."""
    nodes = _copy_nodes(document)
    decision_nodes = [node for node in nodes if node.role is Role.DECISION]
    if not decision_nodes or any(
        node.is_heading_of(Section.DECISION) for node in nodes[: nodes.index(decision_nodes[0])]
    ):
        return document
    for node in decision_nodes:
        if node.shape is Shape.HEADING and 0 < node.prefix.count("#") < 6:
            node.prefix = "#" + node.prefix
    nodes.insert(nodes.index(decision_nodes[0]), _create_heading(document, Section.DECISION))
    return _replace_nodes(document, nodes)


def _create_heading(document: Document, section: Section) -> LayoutNode:
    heading = format_heading(section, document.dialect)
    return LayoutNode(Role.SECTION, Shape.HEADING, section, heading, trailing_whitespace="\n\n")


def group_options(document: Document) -> Document:
    """Move the options that are nested in other sections to one section before the decision."""
    nodes = _copy_nodes(document)
    headings = [node for node in nodes if node.is_heading_of(Section.OPTIONS)]
    decision = next(
        (node for node in nodes if node.role is Role.DECISION or node.is_heading_of(Section.DECISION)), None
    )
    if not headings or not decision or not _is_top_level(decision) or any(map(_is_top_level, headings)):
        return document
    source = SourceText(document.source or "").text
    moved_nodes = [_create_heading(document, Section.OPTIONS)] if len(headings) > 1 else []
    for heading in headings:
        index = nodes.index(heading)
        label = heading.prefix.strip("#* :")
        if len(headings) > 1:
            subject = _find_subject(source, nodes[:index])
            heading.role, heading.prefix = Role.SYNTAX, f"### {label}: {subject}".removesuffix(": ")
        else:
            heading.prefix = f"## {label}"
        section_nodes = [heading, *takewhile(_continues_options, nodes[index + 1 :])]
        if section_nodes[-1].role is Role.CONTENT:
            return document  # text after the options may belong to the section around them
        del nodes[index : index + len(section_nodes)]
        moved_nodes += section_nodes
        _get_last_leaf(section_nodes[-1]).trailing_whitespace = "\n\n"
    index = nodes.index(decision)
    nodes[index:index] = moved_nodes
    _get_last_leaf(nodes[-1]).trailing_whitespace = "\n"
    return _replace_nodes(document, nodes)


def _is_top_level(heading: LayoutNode) -> bool:
    is_underlined = "\n" in heading.prefix
    return is_underlined or heading.prefix.startswith(("# ", "## "))


def _get_last_leaf(node: LayoutNode) -> LayoutNode:
    return node.children[-1] if node.children else node


def _continues_options(node: LayoutNode) -> bool:
    is_custom_section = node.role is Role.CONTENT and node.name == ContentKind.SECTION
    return not (is_custom_section or node.role in (Role.SECTION, *TEXT_ROLES) or node.shape is Shape.RULE)


def _find_subject(source: str, preceding_nodes: list[LayoutNode]) -> str:
    """Return the Markdown of the last outermost heading of the decision in `preceding_nodes`."""
    headings = [
        node for node in preceding_nodes if node.role is Role.DECISION and node.shape is Shape.HEADING
    ]
    heading = min(reversed(headings), key=lambda node: node.prefix.count("#"), default=None)
    return source[heading.start + len(heading.prefix) :].partition("\n")[0].strip() if heading else ""


def normalize_title(document: Document) -> Document:
    """Make the title a level-one ATX heading, and the first block after the frontmatter."""
    nodes = _copy_nodes(document)
    title = find_node(nodes, Role.TITLE)
    if not title:
        return document
    if title.shape is Shape.YAML:
        # The key stays as it is typed, and the writer adds the heading that no node then shows.
        title.prefix += apply_mask(title.mask, document.record.title or "")
        title.role, title.mask = Role.SYNTAX, ""
        return _replace_nodes(document, nodes)
    if title.prefix.startswith(">"):
        title.trailing_whitespace = "\n\n"
    if not title.prefix.startswith("# "):
        title.prefix, title.checksum = (
            re.sub(r"^[ >]*#*[ \t]*", "# ", title.prefix),
            title.checksum if "#" in title.prefix else "",
        )
    start = _find_body_start(nodes)
    index = nodes.index(title)
    if not any(node.role is Role.SECTION for node in nodes[start:index]):
        _move_node(nodes, index, start)
    return _replace_nodes(document, nodes)


def _find_body_start(nodes: list[LayoutNode]) -> int:
    return next(
        (
            index + 1
            for index, node in enumerate(nodes)
            if node.role is Role.FENCE and node.prefix in ("---", "...", "+++") and node.name == CLOSING_FENCE
        ),
        0,
    )


def _move_node(nodes: list[LayoutNode], old_index: int, new_index: int) -> None:
    """Move a node to an earlier index, with blank lines around it and in the position that it leaves."""
    if old_index == new_index:
        return
    nodes[old_index - 1].trailing_whitespace = "\n\n" if old_index + 1 < len(nodes) else "\n"
    nodes.insert(new_index, nodes.pop(old_index))
    for node in nodes[max(0, new_index - 1) : new_index + 1]:
        node.trailing_whitespace = "\n\n"


def normalize_y_statement(document: Document) -> Document:
    """Make the Y-statement one blockquote line directly under the title."""
    nodes = _copy_nodes(document)
    node, title = find_node(nodes, Role.Y_STATEMENT), find_node(nodes, Role.TITLE)
    if not node:
        return document
    node.prefix, node.shape = "> ", Shape.QUOTE
    _join_lines(node, document.record.y_statement or "")
    if title and title.shape is not Shape.YAML and nodes.index(title) < nodes.index(node):
        _move_node(nodes, nodes.index(node), nodes.index(title) + 1)
        following = nodes[nodes.index(node) + 1 :]
        if (
            following
            and (following[0].role in METADATA_ROLES or following[0].name == ContentKind.TEXT)
            and ">" not in (node.trailing_whitespace or "")
        ):
            node.trailing_whitespace = "\n\n"
        nodes = [other for other in nodes if not other.is_heading_of(Section.Y_STATEMENT)]
    return _replace_nodes(document, nodes)


def _join_lines(node: LayoutNode, text: str) -> None:
    """Put a wrapped statement on one line with its marks. One with blocks or comments is rewritten."""
    source = apply_mask(node.mask, text)
    if "\n" not in source or "\n" in text:
        return
    if re.search(_NESTED_BLOCK, source) or any(iterate_content_ids(node.mask)):
        node.checksum = ""
    else:
        node.mask = compute_mask(re.sub(_LINE_WRAP, " ", source), text)


def convert_options_to_table(document: Document) -> Document:
    """Write the options as a table if each has a name, pros and cons. Their other text follows the table."""
    if not document.record.options_considered or any(find_empty_cells(document.record)):
        return document
    extras = remove_formatting(document.extras, {FieldName.OPTIONS_CONSIDERED})
    marked_texts = collect_marked_texts(document.record, document.extras)
    return replace(document, extras=replace(extras, marked_texts=marked_texts))
