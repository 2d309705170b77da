"""The Markdown side: text in, text out, for AgDR and six ADR dialects.

`loads` and `dumps` are public. The other names are all that the `agdr` package may import.
"""

lazy from .blank_records import create_blank_record, has_own_style
lazy from .dialects.registry import (
    BUILT_IN_NAMES,
    BUILT_IN_REGISTRY,
    DEFAULT_NAME,
    DialectExtension,
    DialectRegistry,
)
lazy from .dialects.schema import REJECTED, Dialect, IndexSpec, IndexTable, MetadataLocation
lazy from .document import Document, Keep, build_document, decode_document, parse_document
lazy from .editing import edit_document, report_removed_fields, select_stated_items, update_document
lazy from .grammar.headings import match_heading, split_heading
lazy from .grammar.y_statement import find_missing_clauses, split_clauses
lazy from .layout.extras import MarkdownExtras, get_metadata_values
lazy from .layout.nodes import LayoutNode, Role, Shape, find_node
lazy from .metadata.dates import MIDNIGHT, parse_date
lazy from .metadata.keys import FIELD_BY_LABEL, get_label, get_relation, normalize_key
lazy from .metadata.link_targets import LinkTarget, find_link_urls
lazy from .metadata.values import MetadataItem, is_redundant_item, parse_metadata_value
lazy from .reader.body_stage import parse_body
lazy from .reader.context import ParseContext
lazy from .reader.metadata_stage import parse_metadata, summarize_record
lazy from .reader.multiple_records import EmbeddedRecord, split_records
lazy from .records import dumps, loads
lazy from .repairs import (
    convert_options_to_table,
    group_decisions,
    group_options,
    normalize_headings,
    normalize_title,
    normalize_y_statement,
    write_repaired,
)
lazy from .requirements import adapt_metadata, find_metadata_key, find_unmet_requirements
lazy from .syntax.blocks import find_cell_spans
lazy from .syntax.escape import escape_inline, escape_label
lazy from .syntax.frontmatter import remove_frontmatter
lazy from .syntax.inline import extract_plain_text
lazy from .syntax.link_rewriter import (
    FileLink,
    find_record_links,
    format_link_path,
    remove_code,
    rewrite_links,
)
lazy from .syntax.source import BOM, SourceText
lazy from .vocabulary.matcher import normalize_phrase
lazy from .vocabulary.vocabulary import (
    FIRST_REVISION,
    Vocabulary,
    format_status_mapping_hint,
    freeze_project_words,
)
lazy from .writer.write_options import WriteOptions
lazy from .writer.writer import is_same_format, write_markdown

__all__ = [
    "BOM",
    "BUILT_IN_NAMES",
    "BUILT_IN_REGISTRY",
    "DEFAULT_NAME",
    "FIELD_BY_LABEL",
    "FIRST_REVISION",
    "MIDNIGHT",
    "REJECTED",
    "Dialect",
    "DialectExtension",
    "DialectRegistry",
    "Document",
    "EmbeddedRecord",
    "FileLink",
    "IndexSpec",
    "IndexTable",
    "Keep",
    "LayoutNode",
    "LinkTarget",
    "MarkdownExtras",
    "MetadataItem",
    "MetadataLocation",
    "ParseContext",
    "Role",
    "Shape",
    "SourceText",
    "Vocabulary",
    "WriteOptions",
    "adapt_metadata",
    "build_document",
    "convert_options_to_table",
    "create_blank_record",
    "decode_document",
    "dumps",
    "edit_document",
    "escape_inline",
    "escape_label",
    "extract_plain_text",
    "find_cell_spans",
    "find_link_urls",
    "find_metadata_key",
    "find_missing_clauses",
    "find_node",
    "find_record_links",
    "find_unmet_requirements",
    "format_link_path",
    "format_status_mapping_hint",
    "freeze_project_words",
    "get_label",
    "get_metadata_values",
    "get_relation",
    "group_decisions",
    "group_options",
    "has_own_style",
    "is_redundant_item",
    "is_same_format",
    "loads",
    "match_heading",
    "normalize_headings",
    "normalize_key",
    "normalize_phrase",
    "normalize_title",
    "normalize_y_statement",
    "parse_body",
    "parse_date",
    "parse_document",
    "parse_metadata",
    "parse_metadata_value",
    "remove_code",
    "remove_frontmatter",
    "report_removed_fields",
    "rewrite_links",
    "select_stated_items",
    "split_clauses",
    "split_heading",
    "split_records",
    "summarize_record",
    "update_document",
    "write_markdown",
    "write_repaired",
]
