"""The input of a rule."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from agdr_md import Dialect, ParseContext, get_label, parse_body, summarize_record
from agdr_model.findings import Finding
from agdr_model.record import PartialRecord
from agdr_model.source_map import SourceMap
from agdr_model.summary import RecordSummary

from ..io.sources import InputSource, summarize_document


@dataclass(frozen=True, slots=True)
class RuleContext:
    """One record, read without its layout. `markdown` is None for JSON."""

    source: InputSource
    record: PartialRecord
    summary: RecordSummary
    dialect: Dialect
    source_map: SourceMap
    findings: Sequence[Finding]  # the reader's
    markdown: ParseContext | None

    @property
    def path(self) -> Path:
        return self.source.path

    @property
    def metadata(self) -> Mapping[str, Any]:
        """The record's metadata by label."""
        return self.summary.metadata

    def get_key_line(self, label: str) -> int:
        if self.markdown:
            for key, node in self.markdown.item_nodes.items():
                if get_label(key, self.dialect.vocabulary) == label:
                    return self.markdown.get_line(node)
        return 1


def create_rule_context(source: InputSource) -> RuleContext:
    """Read `source`. Raise `AgdrError` if it cannot be read."""
    if source.is_json:
        document = source.parse_document()
        return RuleContext(
            source,
            document.record,
            summarize_document(document),
            document.dialect,
            document.source_map,
            document.findings,
            None,
        )
    record, source_map, findings, context = parse_body(source.parse_metadata())
    return RuleContext(
        source, record, summarize_record(context), context.dialect, source_map, findings, context
    )
