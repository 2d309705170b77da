"""`loads` and `dumps` for AgDR Markdown."""

from agdr_model.findings import AgdrError, has_errors, raise_on_content_loss
from agdr_model.record import PartialRecord, Record, convert_to_strict, revalidate_record
from agdr_model.validation import find_missing_values

from .dialects.registry import BUILT_IN_REGISTRY
from .document import decode_document, parse_document
from .writer.write_options import WriteOptions
from .writer.writer import write_markdown


def loads(text: str) -> Record:
    """Return the record in the Markdown `text`. Raise `AgdrError` if it is invalid or incomplete."""
    document = parse_document(text)
    findings = [
        *document.findings,
        *document.source_map.locate_findings(find_missing_values(document.record)),
    ]
    if has_errors(findings):
        raise AgdrError(findings)
    return convert_to_strict(document.build_record())


def dumps(record: PartialRecord) -> str:
    """Return `record` as AgDR Markdown.

    Raise `AgdrError` rather than drop content, such as a deleted option's cells.
    """
    document = decode_document(revalidate_record(record))
    options = WriteOptions(partial=not isinstance(record, Record))
    text, findings = write_markdown(
        document.record, document.extras, BUILT_IN_REGISTRY.get_dialect(), options
    )
    raise_on_content_loss(findings)
    return text
