"""Updates an existing target from its source, keeping what only the target has."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path, PurePath

from agdr_json import read_json, write_json
from agdr_md import Document, report_removed_fields, select_stated_items, update_document
from agdr_model.codes import FindingCode
from agdr_model.fields import SPEC_VERSION
from agdr_model.findings import (
    AgdrError,
    attach_path,
    create_error,
    create_exception,
    format_excerpt,
    has_errors,
    select_errors,
)
from agdr_model.identifiers import remove_own_id
from agdr_model.record import PartialRecord

from ..formats import JSON, JSON_FORMATS, JSON_LINES, parse_text
from ..io.sources import InputSource, has_record_evidence, summarize_document
from .text import ConversionOptions, Result, parse_single_record, prepare_document


def update_target(
    document: Document, options: ConversionOptions, path: PurePath | None, target: Path, existing_text: str
) -> Result:
    """Return the new text of `target`. A Markdown target stays in its own dialect."""
    is_json_target = options.to in JSON_FORMATS
    old = _parse_target(target, existing_text, options)
    document, findings = prepare_document(
        document, replace(options, keeps_title=True), None if is_json_target else old.dialect, path
    )
    _check_identity(target, old.record, document.record)
    if not is_json_target:
        if (
            old.dialect.has_numbered_titles
            and document.record.title
            and old.record.title == remove_own_id(old.record.title or "", old.record.id)
        ):
            document = document.update_fields(title=remove_own_id(document.record.title, document.record.id))
        text, writer_findings = update_document(old, document)
        return Result(text, options.raise_on_errors(findings + attach_path(writer_findings, target)))
    record = _merge_json_only_values(document, old)
    findings = options.raise_on_errors(findings + attach_path(report_removed_fields(old, record), target))
    text = write_json(record, single_line=options.to == JSON_LINES)
    if read_json(text).record == read_json(existing_text).record:
        return Result(existing_text, findings)
    return Result(text.replace("\n", "\r\n") if "\r\n" in existing_text else text, findings)


def _parse_target(target: Path, text: str, options: ConversionOptions) -> Document:
    try:
        old = parse_single_record(
            text, target, JSON if options.to in JSON_FORMATS else None, options.registry
        )
        if not has_record_evidence(summarize_document(old), target) or (
            has_errors(old.findings) and not options.partial
        ):
            raise AgdrError(old.findings)
    except AgdrError as error:
        target_error = create_error(
            FindingCode.WRONG_TARGET, f"{target} is not a readable record, so it is not updated"
        )
        raise AgdrError([target_error, *attach_path(select_errors(error.findings), target)]) from None
    return old


def _check_identity(target: Path, old: PartialRecord, new: PartialRecord) -> None:
    """Raise `AgdrError` unless `old` and `new` have the same id, or else the same title or decision."""
    if old.id and old.id != new.id:
        cause = f"it is {old.id}, not {new.id or 'a record without an id'}"
    elif (
        not old.id
        and old.title not in (new.title, remove_own_id(new.title or "", new.id))
        and not (old.decision and old.decision == new.decision)
    ):
        cause = f"it has no id, another decision, and the title {format_excerpt(old.title or '')}"
    else:
        return
    raise create_exception(FindingCode.WRONG_TARGET, f"{target} is not updated: {cause}")


def _merge_json_only_values(document: Document, old: Document) -> PartialRecord:
    record = document.build_record()
    changes: dict[str, object] = {}
    if old.record.related is not None and (
        record.related is None or record.related == select_stated_items(document)
    ):
        # A link that the target's own Markdown stated is removed with it.
        own_items = [item for item in old.record.related if item not in select_stated_items(old)]
        related = own_items + [item for item in record.related or () if item not in own_items]
        changes["related"] = related if related or not old.record.related else record.related
    if old.record.extensions is not None:
        changes["extensions"] = old.record.extensions | (record.extensions or {})
    if record.spec_version == SPEC_VERSION and not document.is_json:
        changes["spec_version"] = old.record.spec_version
    return record.model_copy(update=changes)


def update_json_lines(
    old_sources: Sequence[InputSource], new_lines: list[str], options: ConversionOptions
) -> Result:
    """Return each old line updated from the new record with its id, and then the records that are new."""
    unmatched: dict[str | None, list[tuple[str, Document]]] = defaultdict(list)
    for line in new_lines:
        document = parse_text(line, None, JSON, options.registry)
        unmatched[document.record.id or document.record.title].append((line, document))
    line_options = ConversionOptions(options.registry, JSON_LINES, partial=True)
    lines, findings = [], []
    for source in old_sources:
        text = source.read_text().rstrip("\r\n") + "\n"
        record = source.parse_document().record
        if matches := unmatched[record.id or record.title]:
            text, line_findings = update_target(matches.pop(0)[1], line_options, None, source.path, text)
            findings += [
                finding._replace(line=source.line)
                for finding in line_findings
                if finding.code == FindingCode.FIELD_REMOVED
            ]
        lines.append(text)
    return Result("".join(lines + [line for records in unmatched.values() for line, _ in records]), findings)
