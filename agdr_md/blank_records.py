"""Derives an empty record from an existing one, to continue a log in its own style and language."""

from dataclasses import replace

from agdr_model.extension import UnmappedContent
from agdr_model.fields import ContentKind, FieldName, Section
from agdr_model.record import PartialRecord

from .document import Document
from .grammar.headings import match_heading
from .layout.extras import MarkdownExtras
from .layout.nodes import TOML_FENCE, LayoutNode, Role, Shape
from .metadata.keys import FIELD_BY_LABEL, get_label
from .vocabulary.vocabulary import ENGLISH

_SECTIONS = (Section.STATUS, Section.CONTEXT, Section.DECISION, Section.CONSEQUENCES)
_FIELDS = (FieldName.STATUS, FieldName.TIMESTAMP)


def has_own_style(document: Document) -> bool:
    """Return whether `document` differs from its dialect's template in language or metadata syntax."""
    dialect, nodes = document.dialect, document.extras.nodes
    if dialect.follows_specification:
        return False
    matches = (
        match_heading(node.prefix.lstrip("# "), dialect) for node in nodes if node.role is Role.SECTION
    )
    shapes = {node.shape for node in nodes if node.role is Role.METADATA}
    has_body_metadata = dialect.has_frontmatter and bool(shapes) and Shape.YAML not in shapes
    has_toml = any(node.role is Role.FENCE and node.name == TOML_FENCE for node in nodes)
    return has_body_metadata or has_toml or any(match and match.language != ENGLISH for match in matches)


def create_blank_record(prototype: Document) -> Document:
    """Return a record of placeholders with the title prefix, metadata and headings of `prototype`."""
    vocabulary = prototype.dialect.vocabulary
    retained: dict[str, LayoutNode] = {}
    for node in prototype.extras.nodes:
        field = FIELD_BY_LABEL.get(get_label(node.name, vocabulary)) if node.role is Role.METADATA else None
        is_heading = node.role is Role.SECTION and node.name in _SECTIONS and node.prefix.strip("# ")
        is_metadata = field in _FIELDS and node.shape not in (Shape.ROW, Shape.SPAN)
        if is_heading or is_metadata or node.role in (Role.TITLE, Role.FENCE):
            retained.setdefault(
                f"{node.role} {field or node.name}",
                replace(node, checksum="", mask="", trailing_whitespace=None),
            )
    placeholder = UnmappedContent(
        id=1, kind=ContentKind.PLACEHOLDER, section=Section.DECISION, markdown="{the decision}"
    )
    record = PartialRecord(context=["{the context}"], consequences=["{the consequences}"])
    return Document(
        record,
        MarkdownExtras(
            prototype.dialect,
            content=[placeholder],
            nodes=list(retained.values()),
            newline=prototype.extras.newline,
        ),
    )
