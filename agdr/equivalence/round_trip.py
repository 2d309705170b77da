"""Converts a record to another format and back in memory, and reports what was lost."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from functools import partial as bind_arguments
from pathlib import PurePath

from agdr_md import DEFAULT_NAME, Document, Keep, WriteOptions
from agdr_model.codes import FindingCode
from agdr_model.comparison import compare
from agdr_model.fields import FieldName
from agdr_model.findings import AgdrError, Finding, attach_path, create_error, create_note, has_errors

from ..conversion.fills import Fills, parse_fills
from ..conversion.text import ConversionOptions, convert_document, parse_single_record
from ..errors import attach_path_on_error
from ..formats import JSON, JSON_FORMATS, JSON_LINES, parse_text, resolve_format_name
from ..io.batches import catch_record_errors, is_single_record
from ..io.discovery import discover_records
from ..io.paths import Paths, StrPath, convert_to_paths
from ..io.sources import InputSource
from ..runner import SERIAL_RUNNER, Outcome, Runner, State
from ..settings import Settings
from .lost_text import find_lost_lines, find_lost_parts

_EXTENSION_FIELDS = (FieldName.RELATED, FieldName.EXTENSIONS)
_MAX_LISTED_PARTS = 5


@dataclass
class RoundTrip:
    """`verdict` is `byte-exact`, `information-preserving`, `lossy`, or `failed` if a conversion failed."""

    verdict: State
    findings: list[Finding]

    @property
    def ok(self) -> bool:
        return not has_errors(self.findings)


def _create_options(
    via: str | None, keep: Keep, fills: Fills, settings: Settings, *, partial: bool
) -> ConversionOptions:
    return ConversionOptions(
        settings.registry,
        via and resolve_format_name(via, settings.registry),
        keep,
        fills,
        partial,
        keeps_title=True,
    )


def roundtrip(
    text: str,
    via: str | None = None,
    *,
    keep: Keep = "all",
    fill: Mapping[str, str] | None = None,
    partial: bool = False,
    path: StrPath | None = None,
    settings: Settings | None = None,
) -> RoundTrip:
    """Write the record in `text` as `via`, read that, and write it in its own format again."""
    name = PurePath(path) if path else None
    settings = settings or Settings.find()
    options = _create_options(via, keep, parse_fills(fill, settings.registry), settings, partial=partial)
    with attach_path_on_error(name):
        result = _run_round_trip(
            text, parse_single_record(text, name, None, settings.registry), options, name
        )
    return replace(result, findings=attach_path(result.findings, name))


def roundtrip_files(
    paths: Paths,
    via: str | None = None,
    *,
    keep: Keep = "all",
    fill: Mapping[str, str] | Fills | None = None,
    partial: bool = False,
    settings: Settings | None = None,
    runner: Runner = SERIAL_RUNNER,
) -> Iterator[Outcome]:
    """Yield an outcome for each record, with the verdict as its state."""
    paths = convert_to_paths(paths)
    settings = settings or Settings.find_for_paths(paths)
    discovered = discover_records(paths, settings)
    discovered.warn_of_unsplit_text()
    fills = parse_fills(fill, settings.registry).prepare_batch(
        discovered.sources, is_single_record=is_single_record(discovered.sources)
    )
    job = bind_arguments(_check_source, _create_options(via, keep, fills, settings, partial=partial))
    return discovered.append_skipped_outcomes(runner.map(catch_record_errors(job), discovered.sources), paths)


def _check_source(options: ConversionOptions, source: InputSource) -> Outcome:
    text = source.read_text()
    document = source._replace(text=text).parse_record()
    if not document:
        return Outcome(source.path, "skipped")
    result = _run_round_trip(text, document, options, source.path, source.line if source.is_json else None)
    return Outcome(source.path, result.verdict, result.findings)


def _run_round_trip(
    text: str,
    start: Document,
    options: ConversionOptions,
    path: PurePath | None,
    json_line: int | None = None,
) -> RoundTrip:
    is_json = start.is_json
    json_format = JSON_LINES if json_line else JSON
    source_format = json_format if is_json else start.dialect.name
    via = options.get_target_name(is_json_source=is_json)
    reverse_options = ConversionOptions(
        options.registry, source_format, partial=options.partial, keeps_title=True
    )
    try:
        forward_result = convert_document(start, options, path)
        intermediate = parse_text(forward_result.text, None, via, options.registry)
        is_same_record = (
            not is_json and intermediate.record == start.record and not has_errors(start.findings)
        )
        reverse_result = convert_document(
            intermediate, reverse_options, None, WriteOptions(verified_text=text if is_same_record else None)
        )
    except AgdrError as error:
        return RoundTrip("failed", error.findings)
    findings = [
        finding.with_severity("error") if finding.code == FindingCode.CONTENT_DROPPED else finding
        for finding in forward_result.findings
    ]
    findings += [
        finding._replace(severity="error", line=None)
        for finding in reverse_result.findings
        if finding.code == FindingCode.CONTENT_DROPPED
    ]
    verdict: State = "byte-exact"
    if reverse_result.text != text:
        end = parse_text(reverse_result.text, path, source_format, options.registry)
        findings += _report_changed_fields(start, end, options, path)
        if not has_errors(findings):
            findings += (
                find_lost_parts(start, end)
                if is_json
                else find_lost_lines(start, options.find_target_dialect(start), reverse_result.text)
            )
        verdict = "lossy" if has_errors(findings) else "information-preserving"
    message = f"{verdict} through {via}"
    if parts := _list_extension_parts(start, via, options.keep):
        message += f"; only an extension carries {', '.join(parts)}"
    return RoundTrip(verdict, [*findings, create_note(FindingCode.ROUND_TRIP, message, line=json_line)])


def _report_changed_fields(
    start: Document, end: Document, options: ConversionOptions, path: PurePath | None
) -> Iterator[Finding]:
    filled, _ = options.fills.fill_document(start, path)
    for difference in compare(filled.record, end.record):
        if options.keep != "none" or difference.top_field not in _EXTENSION_FIELDS:
            message = f"{difference.field} came back changed: {difference.diff}"
            yield create_error(
                FindingCode.FIELD_CHANGED,
                message,
                line=start.source_map.get_line(difference.field),
                field=difference.field,
            )


def _list_extension_parts(start: Document, via: str, keep: Keep) -> list[str]:
    if keep == "none":
        return []
    if via not in JSON_FORMATS:
        return [
            field
            for field in _EXTENSION_FIELDS
            if via == DEFAULT_NAME and start.record.get_field(field) is not None
        ]
    descriptions = [part.description for part in start.iterate_unmapped_parts()]
    if len(descriptions) > _MAX_LISTED_PARTS:
        descriptions[_MAX_LISTED_PARTS:] = [f"{len(descriptions) - _MAX_LISTED_PARTS} more parts"]
    return [*descriptions, "the formatting"] if keep == "all" and start.has_own_formatting() else descriptions
