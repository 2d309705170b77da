"""Checks one record. The results that depend only on its content are JSON values, which the cache stores."""

import re
from collections.abc import Iterator
from datetime import date
from pathlib import PurePosixPath
from typing import Any, NamedTuple
lazy from urllib.parse import unquote

from agdr_model.codes import FindingCode
from agdr_model.findings import AgdrError, Finding, create_error, create_warning, format_excerpt
from agdr_model.identifiers import get_record_name, parse_file_name
from agdr_model.summary import decode_findings, decode_summary, encode_summary
lazy from agdr_md import find_record_links, normalize_key, remove_code

from ..io.paths import STDIN_PATH, path_exists
from ..io.sources import InputSource
from ..log.catalog import LogEntry
lazy from .context import RuleContext, create_rule_context
lazy from .registry import check_record
lazy from .rules.wording import iterate_texts

_IGNORE_COMMENT = r"<!--\s*agdr:\s*ignore\b([^>]*?)-->"


class RecordResult(NamedTuple):
    entry: LogEntry
    findings: list[Finding]  # without a path
    ignored_codes: list[str]  # by comments in the record


def analyse_source(source: InputSource) -> dict[str, Any]:
    """Return the summary, the findings, the links to records and the ignored codes of `source`."""
    try:
        context = create_rule_context(source)
    except AgdrError as error:
        summary = source.summarize_failure(error)
        return {
            "summary": encode_summary(summary),
            "findings": summary.errors,
            "links": [],
            "ignored": [],
            "review_line": 1,
        }
    review_key = context.dialect.workflow.review_key
    findings = check_record(context)
    ignored_codes = []
    for code, line in _iterate_ignored_codes(context):
        if code in FindingCode:
            ignored_codes.append(code)
        else:
            findings.append(
                create_warning(
                    FindingCode.AMBIGUOUS,
                    f"the comment ignores {format_excerpt(code)}, which is not a finding code",
                    line=line,
                )
            )
    return {
        "summary": encode_summary(context.summary),
        "findings": findings,
        "links": list(_iterate_record_links(context)),
        "ignored": ignored_codes,
        "review_line": context.get_key_line(normalize_key(review_key)) if review_key else 1,
    }


def _iterate_ignored_codes(context: RuleContext) -> Iterator[tuple[str, int]]:
    text = context.markdown.source.text if context.markdown else ""
    if "agdr:" in text:
        # The comments are unwrapped first, since `remove_code` removes comments as well as code.
        prose = remove_code(re.sub(_IGNORE_COMMENT, lambda match: f"\0{match[1]}\1", text))
        for match in re.finditer("\0([^\0\1]*)\1", prose):
            codes = re.findall(r"[\w-]+", re.split(r" --? |:|\(", match[1].lstrip(" :="))[0])
            yield from ((code, prose.count("\n", 0, match.start()) + 1) for code in codes)


def _iterate_record_links(context: RuleContext) -> Iterator[tuple[str, int | None, str | None]]:
    """Yield the path, the line and the pointer of each link to a numbered or dated Markdown file."""
    markdown = context.markdown
    for pointer, text in [(None, markdown.source.text)] if markdown else iterate_texts(context):
        for path, offset in find_record_links(text):
            name = parse_file_name(get_record_name(PurePosixPath(unquote(path))))
            if name.id or name.date:
                yield (
                    path,
                    markdown.source.get_line_number(offset)
                    if markdown
                    else context.source_map.get_line(pointer or ""),
                    pointer,
                )


def complete_result(source: InputSource, analysis: dict[str, Any]) -> RecordResult | None:
    """Add the checks that depend on other files or on the date. Return None if `source` is not a record."""
    summary = decode_summary(analysis["summary"])
    if not source.is_record(summary):
        return None
    entry = LogEntry(source, summary)
    findings = decode_findings(analysis["findings"])
    if source.path != STDIN_PATH:
        findings += _check_links(source, analysis["links"])
    if entry.dialect.workflow.review_key and not source.is_json:
        findings += _check_review_date(entry, analysis["review_line"])
    return RecordResult(entry, findings, analysis["ignored"])


def _check_links(source: InputSource, links: list[tuple[str, int | None, str | None]]) -> Iterator[Finding]:
    for path, line, pointer in links:
        target = f"{source.path.parent}/{unquote(path) if '%' in path else path}"
        stem = target.rpartition(".")[0]
        if not path_exists(target) and not (
            source.is_json and (path_exists(f"{stem}.agdr.json") or path_exists(f"{stem}.json"))
        ):
            message = f"the link to {format_excerpt(path, 100)} leads to no file"
            yield create_warning(FindingCode.BROKEN_LINK, message, line=line, field=pointer)


def _check_review_date(entry: LogEntry, line: int) -> Iterator[Finding]:
    value = entry.summary.metadata.get(normalize_key(entry.dialect.workflow.review_key))
    if value and not entry.review_date:
        yield create_error(
            FindingCode.INVALID_FIELD,
            f"{entry.dialect.workflow.review_key} {format_excerpt(value)} is not a date",
            line=line,
        )
    elif (
        entry.review_date
        and entry.review_date < date.today().isoformat()
        and entry.summary.status
        and not entry.is_retired
    ):
        yield create_warning(
            FindingCode.REVIEW_OVERDUE, f"the review was due on {entry.review_date}", line=line
        )


def check_source(source: InputSource) -> list[Finding]:
    """Return every finding about the one record in `source` that it does not ignore."""
    result = complete_result(source._replace(root=None), analyse_source(source))
    return (
        [finding for finding in result.findings if finding.code not in result.ignored_codes] if result else []
    )
