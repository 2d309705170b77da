"""Checks that two records, or two logs, say the same."""

from collections.abc import Callable, Hashable, Mapping, Sequence
from functools import partial
from pathlib import Path

from agdr_md import Document
from agdr_model.codes import FindingCode
from agdr_model.findings import AgdrError, Finding, create_error, create_exception, has_errors, select_errors
from agdr_model.identifiers import create_slug, get_stem

from ..conversion.fills import Fills, parse_fills
from ..errors import create_usage_error
from ..io.batches import is_single_record
from ..io.discovery import discover_records
from ..io.paths import StrPath
from ..io.sources import InputSource, has_record_evidence, summarize_document
from ..pairing import pair_by_keys
from ..runner import SERIAL_RUNNER, Outcome, Report, Runner
from ..settings import Settings
from .differences import create_reader_note, find_field_differences, report_differences, reread_as_json_reader

type _Pair = tuple[InputSource, InputSource | None]


def check(
    first: StrPath,
    second: StrPath | None = None,
    *,
    fill: Mapping[str, str] | Fills | None = None,
    settings: Settings | None = None,
    runner: Runner = SERIAL_RUNNER,
) -> Report:
    """Compare two records or two directories, or the Markdown and the JSON files in one directory."""
    if "" in (first, second):
        raise create_usage_error("an empty path names no record")
    paths = [Path(path) for path in (first, second) if path]
    settings = settings or Settings.find_for_paths(paths)
    discovered = discover_records(first, settings)
    if second:
        other = discover_records(second, settings)
        left, right = discovered.sources, other.sources
        discovered.skipped_paths += other.skipped_paths
        discovered.findings += other.findings
    elif paths[0].is_dir():
        left = [source for source in discovered.sources if not source.is_json]
        right = [source for source in discovered.sources if source.is_json]
    else:
        raise create_usage_error("check takes two records, two directories, or one directory")
    is_one_pair = is_single_record(left) and is_single_record(right)
    pairs: list[_Pair] = [(left[0], right[0])] if is_one_pair else _pair_sources(left, right)
    fills = parse_fills(fill, settings.registry).prepare_batch(left + right, is_single_record=is_one_pair)
    return Report.of(
        discovered.append_skipped_outcomes(runner.map(partial(_check_pair, fills), pairs), paths)
    )


# Each returns a key that a record's two forms share, or None. The most reliable comes first.
_PAIRING_KEYS: tuple[Callable[[InputSource], Hashable], ...] = (
    lambda source: None if source.line else (source.get_subdirectory(), get_stem(source.path.name)),
    lambda source: (
        source.file_name.id
        and (source.get_subdirectory(of_log=True), source.file_name.id, source.file_name.slug)
    ),
    lambda source: (
        (record_id := source.read_summary().id) and (source.get_subdirectory(of_log=True), record_id)
    ),
    lambda source: (
        source.get_subdirectory(of_log=True),
        create_slug(source.file_name.slug or source.read_summary().title or ""),
    ),
)


def _pair_sources(left: Sequence[InputSource], right: Sequence[InputSource]) -> list[_Pair]:
    matches = pair_by_keys(left, right, _PAIRING_KEYS)
    paired_sources = set(matches.values())
    pairs: list[_Pair] = [(source, matches.get(source)) for source in left]
    pairs += [(source, None) for source in right if source not in paired_sources]
    return sorted(pairs, key=lambda pair: (str(pair[0].path), pair[0].line or 0))


def _check_pair(fills: Fills, pair: _Pair) -> Outcome:
    left, right = pair
    documents: list[Document] = []
    findings: list[Finding] = []
    has_record = False
    for source in filter(None, pair):
        try:
            document = source.parse_document()
            summary = summarize_document(document)
            has_record |= source.is_record(summary) and (
                bool(right) or source.is_record(source.read_summary())
            )
            is_converted = source.is_json and document.extras.nodes  # perhaps by a reader that found no field
            if not source.root and not is_converted and not has_record_evidence(summary, source.path):
                raise create_exception(FindingCode.NO_RECORDS, "this is not a decision record")
            documents.append(document)
            findings += source.locate_findings(select_errors(document.findings))
        except AgdrError as error:
            has_record = True
            findings += source.locate_findings(error.findings)
    if not has_record:
        return Outcome(left.path, "skipped")
    if not right:
        findings.append(
            create_error(
                FindingCode.UNPAIRED_RECORD,
                "the other side has no such record",
                line=left.line or 1,
                hint="convert it, or remove it",
                path=left.path,
            )
        )
    elif len(documents) == 2:
        findings += right.locate_findings(
            left.locate_findings(_compare_documents(documents, [left.path, right.path], fills))
        )
    return Outcome(
        left.path, "failed" if has_errors(findings) else "checked", findings, right.path if right else None
    )


def _compare_documents(documents: list[Document], paths: list[Path], fills: Fills) -> list[Finding]:
    left, right = (
        fills.fill_document(document, path)[0] for document, path in zip(documents, paths, strict=True)
    )
    findings = report_differences(left, right, *paths)
    if not findings or left.is_json == right.is_json:
        return findings
    markdown_index = 1 if left.is_json else 0
    json_index = 1 - markdown_index
    earlier_reading = reread_as_json_reader(
        documents[markdown_index], documents[json_index], paths[markdown_index]
    )
    if not earlier_reading:
        return findings
    sides = [left, right]
    sides[markdown_index] = fills.fill_document(earlier_reading, paths[markdown_index])[0]
    earlier_findings = report_differences(sides[0], sides[1], *paths)
    differences = find_field_differences(left, right)
    # Against an edited file, the reading with fewer differences is the one that shows the edit alone.
    if len(select_errors(earlier_findings)) < len(select_errors(findings)):
        return [*earlier_findings, create_reader_note(differences, paths[json_index], paths[markdown_index])]
    return (
        earlier_findings
        if len(earlier_findings) < len(findings) and not has_errors(earlier_findings)
        else findings
    )
