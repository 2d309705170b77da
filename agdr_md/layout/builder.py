"""Computes the masks and the unmapped content of a parsed record, so that no field text is stored twice."""

import re
from collections.abc import Iterator
from functools import partial
from itertools import pairwise

from mistune.util import unikey

from agdr_model.extension import UnmappedContent
from agdr_model.fields import ContentKind, Section
from agdr_model.record import PartialRecord
from agdr_model.relations import get_links

from ..metadata.keys import get_canonical_value, get_label
from ..reader.context import ParseContext
from ..syntax.link_rewriter import REFERENCE_LABEL
from ..syntax.live_marks import find_live_marks
from .checksums import ITEM_SEPARATOR, compute_checksum, compute_field_checksums, format_length, format_value
from .extras import MarkdownExtras
from .fingerprints import compute_fingerprints
from .masks import ContentSpan, compute_mask, format_content_step
from .nodes import CELL, METADATA_ROLES, PAIRED_CELL, SECTION_BY_ROLE, LayoutNode, Role, Shape, iterate_leaves
from .summaries import find_summary_references

_WHITESPACE = " \t\r\n"
_LITERAL_ROLES = (Role.SECTION, Role.FENCE, Role.SYNTAX)
_QUOTE_WHITESPACE = r"[\r\n][ \t>\r\n]*\Z"
_CELL_SUFFIX = re.compile(r"(?<![ \t])[ \t]*+(?:(?<!\\)\|)?(?:\r?\n[ \t|:-]+)?\Z")


def build_extras(context: ParseContext, record: PartialRecord) -> MarkdownExtras:
    vocabulary = context.dialect.vocabulary
    metadata = {
        key: value
        for key, value in context.items
        if value is None or value != get_canonical_value(get_label(key, vocabulary), context.values)
    }
    summaries = find_summary_references(record, metadata, context.dialect)
    builder = _LayoutBuilder(
        context, {key for key, summary in summaries.items() if summary.kind != "paraphrase"}
    )
    builder.build_layout(record)
    # A value that its node shows canonically has a checksum there, and needs no second one.
    canonical_keys = {key for key, item_key in context.source_keys.items() if item_key not in metadata}
    checksums = compute_field_checksums(context.values, get_links(record))
    has_own_label = record.status and context.status_label not in ("", record.status)
    return MarkdownExtras(
        context.dialect,
        metadata,
        builder.content,
        builder.nodes,
        context.source.newline,
        context.source.has_bom,
        summaries,
        {str(record.status): context.status_label} if has_own_label else {},
        {key: checksum for key, checksum in checksums.items() if key not in canonical_keys},
    )


class _LayoutBuilder:
    def __init__(self, context: ParseContext, computed_keys: set[str]) -> None:
        self.context = context
        self.computed_keys = computed_keys
        self.values = dict(context.items)
        self.content: list[UnmappedContent] = []
        self.nodes = list(_merge_text_content([node.copy() for node in context.nodes]))
        if context.source.text and (not self.nodes or self.nodes[0].start):
            self.nodes.insert(0, LayoutNode(Role.SYNTAX, Shape.CONTENT))
        self.leaves = list(iterate_leaves(self.nodes))
        self.end_offsets = {node: following.start for node, following in pairwise(self.leaves)}
        self.section = Section.START
        self.fingerprint = ""

    def build_layout(self, record: PartialRecord) -> None:
        if self.context.extractor.link_targets:
            self._classify_definitions()
        fingerprints = compute_fingerprints(record.options_considered or ())
        for node in self.nodes:
            self.fingerprint = ""
            if node.children:
                node.checksum = self.fingerprint = str(fingerprints[int(node.name)])
            for leaf in iterate_leaves([node]):
                self._build_leaf(leaf, is_in_row=node.shape is Shape.ROW)
                leaf.text = ""

    def _get_source(self, node: LayoutNode) -> str:
        return self.context.source.text[node.start + len(node.prefix) : self.end_offsets.get(node)]

    def _classify_definitions(self) -> None:
        """Make content of each link definition, unless only fields use it: then they hold its target."""
        extractor = self.context.extractor
        content_text = "".join([self._get_source(node) for node in self.leaves if node.role is Role.CONTENT])
        content_labels = {unikey(label) for label in re.findall(REFERENCE_LABEL, content_text)}
        field_text = "\n".join(
            [node.text for node in self.leaves if node.role not in (Role.DEFINITION, Role.CONTENT)]
        )
        seen_labels = set()
        unlabelled_nodes = []
        for node in [node for node in self.leaves if node.role is Role.DEFINITION]:
            label, key = node.text, unikey(node.text)
            target = extractor.link_targets[key]
            if (
                key in seen_labels
                or key in content_labels
                or f"]({target})" not in field_text
                or key not in extractor.used_labels
            ):
                node.role, node.name = Role.CONTENT, ContentKind.DEFINITION
            elif f"[{label}]({target})" in field_text:
                node.text = label + ITEM_SEPARATOR + target  # the label is field text too
                unlabelled_nodes.append(node)
            else:
                source = self._get_source(node)
                node.prefix, node.text = source[: source.index(label) + len(label) + 2], target
            seen_labels.add(key)
        # Definitions of equal length are told apart by their alphabetical rank.
        ranks: dict[int, int] = {}
        for node in sorted(unlabelled_nodes, key=lambda node: node.text):
            ranks[len(node.text)] = ranks.get(len(node.text), -1) + 1
            node.name = str(ranks[len(node.text)] or "")

    def _store_content(
        self, kind: ContentKind, section: Section, offset: int, markdown: str, column: str = ""
    ) -> int:
        content_id = len(self.content) + 1
        line = self.context.source.get_line_number(offset)
        self.content.append(
            UnmappedContent(
                id=content_id,
                kind=kind,
                section=section,
                markdown=markdown,
                option=self.fingerprint,
                column=column,
                line=line,
            )
        )
        return content_id

    def _store_inline_content(self, node_offset: int, offset: int, text: str) -> int:
        kind = ContentKind.COMMENT if text.startswith("<!--") else ContentKind.TEXT
        return self._store_content(kind, self.section, node_offset + offset, text)

    def _build_leaf(self, node: LayoutNode, *, is_in_row: bool) -> None:
        whole_source = self._get_source(node)
        offset = node.start + len(node.prefix)
        source = whole_source.rstrip(_WHITESPACE)
        if (
            source.endswith(">")
            and node.shape is not Shape.CODE
            and (blank_lines := re.search(_QUOTE_WHITESPACE, source[-200:]))
        ):
            source = source[: -len(blank_lines[0])].rstrip(_WHITESPACE)
        node.trailing_whitespace = whole_source[len(source) :]
        if node.role in _LITERAL_ROLES:
            node.prefix += source
            if node.role is Role.SECTION:
                self.section = Section(node.name)
            return
        source = source.removesuffix(node.suffix)
        is_cell = is_in_row or node.shape is Shape.ROW or node.name in (PAIRED_CELL, ContentKind.COLUMN)
        if (is_cell or (node.shape is Shape.SPAN and node.prefix[:1] == "|")) and (
            suffix := _CELL_SUFFIX.search(source)
        ):
            source, node.suffix = source[: suffix.start()], suffix[0]
        if node.role is Role.CONTENT:
            column = node.text if node.name == CELL else ""
            node.mask = format_content_step(
                self._store_content(ContentKind(node.name), node.section, offset, source, column)
            )
            return
        self.section = SECTION_BY_ROLE.get(node.role, self.section)
        node.checksum = self._compute_checksum(node)
        if node.shape is Shape.YAML or node.role in (Role.EXTENSIONS, Role.DEFINITION):
            node.mask = compute_mask(source, node.text, None, list(self._store_yaml_comments(node, offset)))
            return
        node.live_marks = find_live_marks(node.text, source)
        if source != node.text:
            node.mask = compute_mask(source, node.text, partial(self._store_inline_content, offset))

    def _compute_checksum(self, node: LayoutNode) -> str:
        if node.role is Role.DEFINITION or (node.role in METADATA_ROLES and node.name in self.computed_keys):
            return format_length(node.text)
        return compute_checksum(
            format_value(self.values[node.name]) if node.role in METADATA_ROLES else node.text
        )

    def _store_yaml_comments(self, node: LayoutNode, offset: int) -> Iterator[ContentSpan]:
        for start, end in self.context.comment_spans.get(node.start, ()):
            comment = self.context.source.text[start:end].rstrip(_WHITESPACE)
            content_id = self._store_content(ContentKind.COMMENT, Section.FRONTMATTER, start, comment)
            yield ContentSpan(start - offset, start + len(comment) - offset, content_id)


def _merge_text_content(nodes: list[LayoutNode]) -> Iterator[LayoutNode]:
    """Yield `nodes` without the text content that continues the text content before it."""
    previous_section = None
    for node in nodes:
        is_text = node.role is Role.CONTENT and node.name == ContentKind.TEXT
        if not (is_text and node.shape is not Shape.SPAN and node.section is previous_section):
            if node.children:
                node.children = list(_merge_text_content(node.children))
            yield node
        previous_section = node.section if is_text else None
