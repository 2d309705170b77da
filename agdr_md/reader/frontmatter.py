"""Reads the entries of frontmatter, and of a YAML block under `## Metadata`."""

from collections.abc import Sequence

from agdr_model.fields import ContentKind, Section
from agdr_model.json_values import iterate_scalars

from ..grammar.titles import parse_title_prefix
from ..layout.checksums import ITEM_SEPARATOR
from ..layout.nodes import CLOSING_FENCE, METADATA_FENCE, TOML_FENCE, YAML_FENCE, LayoutNode, Role, Shape
from ..metadata.keys import is_title_key
from ..syntax.blocks import Block, BlockKind
from ..syntax.frontmatter import Fences, FrontmatterEntry
from .context import ParseContext
lazy from ..syntax.yaml_reader import read_yaml_entries


def read_frontmatter(
    context: ParseContext, fences: Fences, entries: Sequence[FrontmatterEntry], *, reads_title: bool
) -> None:
    if "".join(context.source.lines[: fences.opening]).strip():
        context.nodes.append(LayoutNode(Role.CONTENT, Shape.CONTENT, ContentKind.COMMENT))
    _read_entries(
        context, fences, entries, TOML_FENCE if fences.is_toml else YAML_FENCE, reads_title=reads_title
    )


def read_yaml_block(context: ParseContext, block: Block) -> bool:
    """Read a fenced YAML block in a dialect without frontmatter. Return whether `block` is a valid one."""
    source = context.source
    closing = block.line_index + block.text.count("\n") + 1
    is_yaml = block.kind is BlockKind.CODE and source.lines[block.line_index] == "```yaml"
    if not is_yaml or source.lines[closing : closing + 1] != ["```"] or context.dialect.has_frontmatter:
        return False
    start, end = source.line_offsets[block.line_index + 1], source.line_offsets[closing]
    entries, findings = read_yaml_entries(
        source.text, start, end, keeps_brackets=context.vocabulary.has_loose_rules
    )
    if not findings:
        _read_entries(context, Fences(block.line_index, closing), entries, METADATA_FENCE, reads_title=False)
    return not findings


def _read_entries(
    context: ParseContext,
    fences: Fences,
    entries: Sequence[FrontmatterEntry],
    fence_name: str,
    *,
    reads_title: bool,
) -> None:
    source = context.source
    context.add_node(Role.FENCE, Shape.YAML, fences.opening, name=fence_name)
    position = source.line_offsets[fences.opening + 1]
    for entry in [*entries, None]:
        gap = source.text[position : entry.start if entry else source.line_offsets[fences.closing]]
        if gap.strip():
            start = position + gap.rfind("\n", 0, len(gap) - len(gap.lstrip())) + 1
            context.nodes.append(
                LayoutNode(
                    Role.CONTENT, Shape.YAML, ContentKind.COMMENT, start=start, section=Section.FRONTMATTER
                )
            )
        if entry:
            _read_entry(context, entry, reads_title=reads_title)
            position = entry.end
    context.add_node(Role.FENCE, Shape.YAML, fences.closing, name=CLOSING_FENCE)


def _read_entry(context: ParseContext, entry: FrontmatterEntry, *, reads_title: bool) -> None:
    if entry.key is None:
        context.nodes.append(
            LayoutNode(
                Role.CONTENT, Shape.YAML, ContentKind.TEXT, start=entry.start, section=Section.FRONTMATTER
            )
        )
        return
    text = entry.value if isinstance(entry.value, str) else ITEM_SEPARATOR.join(iterate_scalars(entry.value))
    role = Role.INVALID_METADATA if entry.is_invalid or entry.key in context.item_nodes else Role.METADATA
    node = LayoutNode(
        role,
        Shape.YAML,
        prefix=context.source.text[entry.start : entry.value_start],
        text=text,
        start=entry.start,
    )
    if entry.comment_spans:
        context.comment_spans[entry.start] = entry.comment_spans
    is_title = is_title_key(entry.key, context.vocabulary) and isinstance(entry.value, str)
    if reads_title and is_title and text and context.title is None:
        _read_title(context, entry, node)
    else:
        context.add_metadata_item(entry.key, entry.value, node)


def _read_title(context: ParseContext, entry: FrontmatterEntry, node: LayoutNode) -> None:
    source_text = context.source.text
    record_id, prefix_length = parse_title_prefix(node.text, context.dialect)
    prefix_start = source_text.find(
        node.text[:prefix_length], entry.value_start, entry.value_start + prefix_length + 1
    )
    if prefix_length and prefix_start > 0:
        node.prefix = source_text[entry.start : prefix_start + prefix_length]
    node.role, node.name, node.text = Role.TITLE, record_id or "", node.text[prefix_length:]
    node.count = (
        0 if entry.is_invalid else 1
    )  # the writer quotes an invalid title, unless it writes partially
    context.title = node.text
    context.lines["/title"] = context.get_line(node)
    context.nodes.append(node)
