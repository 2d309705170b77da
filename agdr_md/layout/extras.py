"""The decoded `agdr.markdown` extension."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from agdr_model.extension import SummaryReference, UnmappedContent
from agdr_model.fields import METADATA_FIELDS
from agdr_model.record import PartialRecord

from ..dialects.schema import Dialect
from .nodes import LayoutNode


@dataclass(frozen=True, slots=True)
class MarkdownExtras:
    """Everything in a Markdown record that is in no field."""

    dialect: Dialect
    metadata: Mapping[str, Any] = frozendict()  # values that differ from their field, and other keys
    content: Sequence[UnmappedContent] = ()
    nodes: Sequence[LayoutNode] = ()
    newline: str = "\n"
    has_bom: bool = False
    summaries: Mapping[str, SummaryReference] = frozendict()
    status_labels: Mapping[str, str] = frozendict()
    field_checksums: Mapping[str, str] = frozendict()  # of the metadata fields when they were read
    marked_texts: Mapping[str, str] = (
        frozendict()
    )  # Markdown for strings whose nodes were removed; not stored
    unknown_reader: str = ""  # the id of the reader, if its words or rules are not available here


def get_metadata_values(record: PartialRecord) -> dict[str, str]:
    return {field.value: value for field in METADATA_FIELDS if (value := record.get_field(field)) is not None}
