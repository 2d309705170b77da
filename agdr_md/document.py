"""A record with the Markdown that its fields do not hold."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import PurePath
from typing import Any, Literal, NamedTuple

from agdr_model.codes import FindingCode
from agdr_model.comparison import remove_markdown_extension
from agdr_model.extension import EXTENSION_POINTER
from agdr_model.fields import EXTENSION_KEY, ContentKind
from agdr_model.findings import AgdrError, Finding, create_warning, format_excerpt
from agdr_model.json_values import append_pointer_token, iterate_scalars
from agdr_model.record import PartialRecord
from agdr_model.relations import get_links
from agdr_model.source_map import SourceMap

from .dialects.registry import BUILT_IN_REGISTRY, DialectRegistry
from .dialects.schema import Dialect
from .layout.builder import build_extras
from .layout.codec import decode_extras, encode_extras
from .layout.extras import MarkdownExtras, get_metadata_values
from .layout.nodes import LIST_ROLES, SECTION_BY_ROLE, LayoutNode, Role, Shape
from .metadata.keys import get_label
from .metadata.values import MetadataItem, is_redundant_item
from .reader.body_stage import ParsedRecord, parse_body
from .reader.metadata_stage import parse_metadata
from .writer.write_options import WriteOptions
lazy from .writer.builder import DocumentBuilder
lazy from .writer.render import render_document

type Keep = Literal["all", "content", "none"]

_DESCRIPTION_BY_KIND = {
    ContentKind.DEFINITION: "link definition",
    ContentKind.HEADING: "heading qualifier",
    ContentKind.NAME: "listed name",
}


class UnmappedPart(NamedTuple):
    """A key, section, comment or column that no field holds.

    `identity` is its text, however it is wrapped.
    """

    description: str
    identity: str
    line: int | None
    pointer: str | None


@dataclass(frozen=True, slots=True)
class Document:
    """`record` lacks the `agdr.markdown` extension, which `extras` holds. `source` is None for JSON."""

    record: PartialRecord
    extras: MarkdownExtras
    source_map: SourceMap = field(default_factory=SourceMap)
    findings: Sequence[Finding] = ()
    source: str | None = None
    key_lines: Mapping[str, int] = frozendict()  # of each metadata key

    @property
    def dialect(self) -> Dialect:
        return self.extras.dialect

    @property
    def is_json(self) -> bool:
        return self.source is None

    def update_fields(self, **changes: object) -> Document:
        return replace(self, record=self.record.model_copy(update=changes))

    def replace_metadata(self, metadata: Mapping[str, Any]) -> Document:
        return replace(self, extras=replace(self.extras, metadata=metadata))

    def build_record(self) -> PartialRecord:
        """Return the record with the `agdr.markdown` extension, if there is anything to store."""
        extras = (
            self.extras if self.has_own_formatting() else replace(self.extras, nodes=(), field_checksums={})
        )
        extension = encode_extras(extras, self.source)
        if extension is None:
            return self.record
        return self.record.model_copy(
            update={"extensions": {**(self.record.extensions or {}), EXTENSION_KEY: extension}}
        )

    def has_own_formatting(self) -> bool:
        """Return False if the source is the default output, whose formatting need not be stored."""
        extras = self.extras
        if not extras.nodes or not self.source or extras.newline != "\n":
            return bool(extras.nodes)
        if any(_differs_from_default(node, self.dialect) for node in extras.nodes[:-1]):
            return True
        return (
            render_document(DocumentBuilder(self.record, replace(extras, nodes=()), WriteOptions()))
            != self.source
        )

    def select_informative_metadata(self) -> dict[str, Any]:
        """Return the keys that say more than the fields do."""
        values, links = get_metadata_values(self.record), get_links(self.record)
        return {
            key: value
            for key, value in self.extras.metadata.items()
            if not is_redundant_item(MetadataItem(key, value), values, links, self.dialect)
        }

    def iterate_unmapped_parts(self) -> Iterator[UnmappedPart]:
        is_json = self.is_json
        for key, value in self.select_informative_metadata().items():
            text = " ".join(iterate_scalars(value))
            yield UnmappedPart(
                f"the key {format_excerpt(key)} with {format_excerpt(text, 40)}",
                f"{get_label(key, self.dialect.vocabulary)} {text}",
                self.key_lines.get(key),
                append_pointer_token(f"{EXTENSION_POINTER}/frontmatter", key) if is_json else None,
            )
        for index, entry in enumerate(self.extras.content):
            if not entry.markdown or (entry.kind is ContentKind.CELL and entry.column):
                continue
            kind = entry.kind or ContentKind.TEXT
            excerpt = format_excerpt(
                entry.markdown.partition("\n")[0] if kind is ContentKind.SECTION else entry.markdown
            )
            texts = [entry.markdown]
            if kind is ContentKind.COLUMN:
                texts += [cell.markdown for cell in self.extras.content if cell.column == entry.markdown]
            pointer = f"{EXTENSION_POINTER}/content/{index}" if is_json else None
            yield UnmappedPart(
                f"the {_DESCRIPTION_BY_KIND.get(kind, kind)} {excerpt}",
                " ".join(" ".join(texts).split()),
                entry.line,
                pointer,
            )

    def reduce_extras(self, keep: Keep) -> tuple[Document, list[Finding]]:
        """Return the document with only what `keep` names, and a warning for each dropped part."""
        if keep == "all":
            return self, []
        if keep == "content":
            extras = replace(
                self.extras,
                metadata=self.select_informative_metadata(),
                nodes=(),
                newline="\n",
                has_bom=False,
                field_checksums={},
            )
            return replace(self, extras=extras), []
        parts = list(self.iterate_unmapped_parts())
        for index, item in enumerate(self.record.related or ()):
            parts.append(
                UnmappedPart(f"the link {item.rel} {format_excerpt(item.id)}", "", None, f"/related/{index}")
            )
        for key in self.record.extensions or ():
            parts.append(
                UnmappedPart(
                    f"the extension {format_excerpt(key)}", "", None, append_pointer_token("/extensions", key)
                )
            )
        findings = self.source_map.locate_findings(
            create_warning(
                FindingCode.CONTENT_DROPPED,
                f"dropped {part.description}",
                line=part.line,
                field=part.pointer,
                hint="--keep content keeps it",
            )
            for part in parts
        )
        reduced = replace(
            self.update_fields(related=None, extensions=None),
            extras=MarkdownExtras(BUILT_IN_REGISTRY.get_dialect()),
        )
        return reduced, sorted(findings, key=lambda finding: finding.line or 0)


def _differs_from_default(node: LayoutNode, dialect: Dialect) -> bool:
    """Return True if the writer would never produce `node`, which saves rendering most records."""
    if node.role is Role.SECTION:
        return node.trailing_whitespace == "\n"
    if node.role is Role.METADATA and node.prefix.startswith(("- ", "* ")):
        return node.shape is Shape.LINE
    if node.shape is Shape.ITEM and node.role in LIST_ROLES and node.prefix.strip() != dialect.bullet.strip():
        return True
    if node.children:
        return any("`" in child.mask for child in node.children) or (node.shape is Shape.ROW) == bool(
            dialect.option_heading
        )
    return (
        node.role in SECTION_BY_ROLE
        and node.shape is not Shape.YAML
        and ("`" in node.mask or "*" in node.mask)
    )


def build_document(parsed: ParsedRecord, text: str) -> Document:
    """Run the third reading stage, which computes the layout of `text`."""
    context = parsed.context
    key_lines = {key: context.get_line(node) for key, node in context.item_nodes.items()}
    return Document(
        parsed.record,
        build_extras(context, parsed.record),
        parsed.source_map,
        parsed.findings,
        text,
        key_lines,
    )


def parse_document(
    text: str,
    path: PurePath | None = None,
    dialect: Dialect | None = None,
    registry: DialectRegistry = BUILT_IN_REGISTRY,
) -> Document:
    return build_document(parse_body(parse_metadata(text, path, dialect, registry)), text)


def decode_document(
    record: PartialRecord, source_map: SourceMap | None = None, findings: Sequence[Finding] = ()
) -> Document:
    """Return the document of a record from JSON.

    Raise `AgdrError` if its `agdr.markdown` extension is invalid.
    """
    source_map = source_map or SourceMap()
    extensions = record.extensions or {}
    if EXTENSION_KEY not in extensions:
        return Document(record, MarkdownExtras(BUILT_IN_REGISTRY.get_dialect()), source_map, findings)
    record = record.model_copy(update={"extensions": remove_markdown_extension(extensions)})
    try:
        extras, decoding_findings = decode_extras(extensions[EXTENSION_KEY], record)
    except AgdrError as error:
        raise AgdrError(source_map.locate_findings(error.findings)) from None
    return Document(record, extras, source_map, [*findings, *source_map.locate_findings(decoding_findings)])
