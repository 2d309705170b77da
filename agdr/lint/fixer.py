"""Repairs records in place, as far as that changes no meaning."""

import re
from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass, replace
from difflib import unified_diff
from pathlib import Path

from agdr_md import Dialect, Document, normalize_headings, write_repaired
from agdr_model.codes import FindingCode
from agdr_model.fields import ContentKind, Section
from agdr_model.findings import AgdrError, Finding, create_exception, select_errors

from ..conversion.fills import Fills, parse_fills
from ..io.batches import catch_record_errors, is_single_record
from ..io.discovery import discover_records
from ..io.journal import recover_directories
from ..io.paths import STDIN_PATH, Paths, convert_to_paths
from ..io.sources import InputSource
from ..io.splitting import create_multiple_records_error
from ..io.writing import write_file
from ..runner import SERIAL_RUNNER, Outcome, Runner
from ..settings import Settings
from .context import create_rule_context
from .hints import FIX_HINT
from .record_results import check_source
from .registry import Fix, select_rules
from .validation import is_ignored
lazy from .renames import rename_misnamed_records

_MAX_ATTEMPT_COUNT = 5
_MAX_PASS_COUNT = 3
_REWRITE_CODES = (FindingCode.FORMATTING_DROPPED, FindingCode.CONTENT_MOVED, FindingCode.CONTENT_DROPPED)
_MANUAL_HINT = "edit it by hand; an automatic repair would change what a field says"


def fix(
    paths: Paths | None = None,
    *,
    fill: Mapping[str, str] | Fills | None = None,
    diff: bool = False,
    unsafe_fixes: bool = False,
    settings: Settings | None = None,
    runner: Runner = SERIAL_RUNNER,
) -> Iterator[Outcome]:
    """Fix each Markdown record. An outcome's findings are what remains for a person.

    With `diff` no file changes, and each outcome's text shows what would. `unsafe_fixes` also renames files.
    """
    paths = convert_to_paths(paths or ())
    settings = settings or Settings.find_for_paths(paths)
    paths = settings.resolve_paths(paths)
    fills = parse_fills(fill, settings.registry)
    return _fix_paths(paths, fills, settings, runner, shows_diff=diff, renames_files=unsafe_fixes)


def _fix_paths(
    paths: list[Path],
    fills: Fills,
    settings: Settings,
    runner: Runner,
    *,
    shows_diff: bool,
    renames_files: bool,
) -> Iterator[Outcome]:
    if not shows_diff:
        recover_directories(path if path.is_dir() else path.parent for path in paths)
    discovered = discover_records(paths, settings, uses_dialect_setting=True)
    discovered.exclude_paths({source.path for source in discovered.sources if source.is_json})
    sources = discovered.sources
    fills = fills.prepare_batch(sources, is_single_record=is_single_record(sources))
    if not shows_diff:
        recover_directories(source.path.parent for source in sources if source.has_own_file)
    new_paths: dict[Path, Path] = {}
    if renames_files:
        new_paths, findings = rename_misnamed_records(sources, settings, runner, is_dry_run=shows_diff)
        yield Outcome(Path(), "log", findings)
    if new_paths and not shows_diff:
        sources = [source._replace(path=new_paths.get(source.path, source.path)) for source in sources]
        if fills.addition_times:
            fills = replace(
                fills,
                addition_times={
                    new_paths.get(path, path): time for path, time in fills.addition_times.items()
                },
            )
    outcomes = runner.map(catch_record_errors(_FixJob(fills, settings, shows_diff)), sources)
    renamed_paths = set(new_paths.values())
    yield from discovered.append_skipped_outcomes(
        (
            outcome._replace(state="fixed")
            if outcome.state == "unchanged" and outcome.source in renamed_paths
            else outcome
            for outcome in outcomes
        ),
        paths,
    )


@dataclass
class _FixJob:
    fills: Fills
    settings: Settings
    shows_diff: bool

    def __call__(self, source: InputSource) -> Outcome:
        for _ in range(_MAX_ATTEMPT_COUNT - 1):
            try:
                return self._fix_record(source)
            except AgdrError as error:
                if error.findings[0].code != FindingCode.RECORD_CHANGED:
                    raise
        return self._fix_record(source)

    def _fix_record(self, source: InputSource) -> Outcome:
        if source.line:
            raise create_multiple_records_error(source._replace(line=1))
        document = source.parse_record()
        if not document:
            return Outcome(source.path, "skipped")
        _refuse_ambiguous_frontmatter(document)
        old_text = document.source or ""
        source = source._replace(format_name=document.dialect.name)
        filled_document, findings = self.fills.fill_document(document, source.path)
        text, writer_findings = write_repaired(filled_document, None if findings else old_text)
        if side_effects := [finding for finding in writer_findings if finding.code in _REWRITE_CODES]:
            raise _create_rewrite_error(side_effects[0])
        findings += writer_findings
        for _ in range(_MAX_PASS_COUNT):  # one fix can give another rule a finding
            if text != document.source:
                document = source._replace(text=text).parse_document()
            unfixed_text, text = text, _apply_fixes(source, document, self.settings)
            if text == unfixed_text:
                break
        findings += [
            finding._replace(hint=_MANUAL_HINT) if finding.hint == FIX_HINT else finding
            for finding in source.locate_findings(check_source(source._replace(text=text)))
            if not is_ignored(finding, self.settings, ())
        ]
        output = None
        if self.shows_diff:
            output = _format_diff(old_text, text, str(source.path))
        elif source.path == STDIN_PATH:
            output = text
        elif text != old_text:
            write_file(source.path, text, old_text)
        return Outcome(
            source.path, "unchanged" if text == old_text else "fixed", findings, source.path, output
        )


def _create_rewrite_error(cause: Finding) -> AgdrError:
    message = (
        f"the record is left as it is, since completing its frontmatter has a side effect: {cause.message}"
    )
    return create_exception(cause.code, message, line=1, hint="complete the frontmatter by hand")


def _refuse_ambiguous_frontmatter(document: Document) -> None:
    """A person must decide which of two values is meant, and what a line that is not YAML says."""
    has_stray_text = any(
        entry.kind is ContentKind.TEXT and entry.section is Section.FRONTMATTER
        for entry in document.extras.content
    )
    if errors := [
        error
        for error in select_errors(document.findings)
        if has_stray_text or error.code != FindingCode.INVALID_YAML
    ]:
        raise AgdrError(error._replace(hint="correct it by hand, and run fix again") for error in errors)


def _iterate_fixes(source: InputSource, dialect: Dialect, settings: Settings) -> Iterator[Fix]:
    """Yield the fixes of the rules that `source` breaks."""
    if not dialect.follows_specification:
        yield normalize_headings
    if rules := [rule for rule in select_rules(dialect) if rule.fixes]:
        context = create_rule_context(source)
        for rule in rules:
            findings = source.locate_findings(rule.check(context))
            if not all(is_ignored(finding, settings, ()) for finding in findings):
                yield from rule.fixes


def _apply_fixes(source: InputSource, document: Document, settings: Settings) -> str:
    """Return the text of `document` after its fixes. One that would move or drop anything is skipped."""
    text = document.source or ""
    for apply_fix in _iterate_fixes(source._replace(text=text), document.dialect, settings):
        if text != document.source:
            document = source._replace(text=text).parse_document()
        fixed_document = apply_fix(document)
        if fixed_document is not document:
            with suppress(AgdrError):
                fixed_text, findings = write_repaired(fixed_document, text)
                text = text if findings else fixed_text
    return text


def _format_diff(old_text: str, new_text: str, name: str) -> str:
    old_lines, new_lines = (re.findall(r"[^\n]*\n|[^\n]+", text) for text in (old_text, new_text))
    return "".join(
        line if line.endswith("\n") else f"{line}\n\\ No newline at end of file\n"
        for line in unified_diff(old_lines, new_lines, name, name)
    )
