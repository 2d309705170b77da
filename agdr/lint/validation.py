"""Validates records, each by itself and within its log."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Iterator, Sequence
from functools import cache
from pathlib import Path, PurePosixPath

from agdr_model.codes import FindingCode
from agdr_model.findings import AgdrError, Finding, create_error, has_errors

from ..errors import UNIGNORABLE_CODES, create_usage_error
from ..io.cache import map_cached
from ..io.discovery import discover_records
from ..io.journal import find_leftover_files
from ..io.paths import (
    STDIN_PATH,
    Paths,
    convert_to_paths,
    convert_to_strings,
    get_absolute_path,
    get_relative_path,
    is_inside,
)
from ..io.record_names import is_template_name
from ..io.writing import write_file
from ..log.catalog import Catalog, read_entries
from ..runner import SERIAL_RUNNER, Outcome, Report, Runner
from ..settings import Settings
from .baseline import (
    BASELINE_FILE_NAME,
    Baseline,
    can_be_known,
    count_findings,
    format_baseline,
    get_finding_key,
    read_baseline,
)
from .log_rules import check_log
from .record_results import RecordResult, analyse_source, complete_result


def validate(
    paths: Paths | None = None,
    *,
    ignore: Collection[str] = (),
    baseline: bool = True,
    write_baseline: bool = False,
    prune_baseline: bool = False,
    settings: Settings | None = None,
    runner: Runner = SERIAL_RUNNER,
) -> Report:
    """Validate records and directories, by default the project's log. A file's neighbours are read too.

    Findings that the baseline has are counted and omitted, unless `baseline` is false. `write_baseline`
    adds the current findings to it, and `prune_baseline` removes those that no longer occur.
    """
    if write_baseline + prune_baseline + (not baseline) > 1:
        raise create_usage_error("--write-baseline, --prune-baseline and --no-baseline exclude each other")
    paths = convert_to_paths(paths or ())
    settings = settings or Settings.find_for_paths(paths)
    outcomes = list(check_paths(settings.resolve_paths(paths), settings, runner))
    if write_baseline or prune_baseline:
        _update_baseline(outcomes, settings.root, keeps_new_findings=write_baseline)
    if ignored_codes := convert_to_strings(ignore):  # they apply to this run, and not to the baseline
        outcomes = [
            _replace_findings(
                outcome,
                [finding for finding in outcome.findings if not is_ignored(finding, settings, ignored_codes)],
            )
            for outcome in outcomes
        ]
    return _remove_known_findings(outcomes, read_baseline(settings.root) if baseline else {}, settings.root)


def is_ignored(finding: Finding, settings: Settings, ignored_codes: Collection[str]) -> bool:
    if finding.code in UNIGNORABLE_CODES and finding.severity == "error":
        return False
    if finding.code in ignored_codes or finding.code in settings.ignore:
        return True
    patterns = [pattern for pattern, codes in settings.per_file_ignores.items() if finding.code in codes]
    if not patterns:
        return False
    path = PurePosixPath(get_relative_path(finding.path or "", settings.root))
    return any(
        path.full_match(pattern)
        or path.full_match(f"{pattern.rstrip('/')}/**")
        or ("/" not in pattern and path.match(pattern))
        for pattern in patterns
    )


def check_paths(paths: Sequence[Path], settings: Settings, runner: Runner) -> Iterator[Outcome]:
    """Yield the outcome of each record under `paths`, without regard to the baseline."""
    discovered = discover_records(paths, settings, uses_dialect_setting=True)
    analyses = map_cached("findings", analyse_source, discovered.sources, settings, runner)
    results = list(map(complete_result, discovered.sources, analyses, strict=True))
    log_findings = _check_logs([result for result in results if result], settings, runner)
    outcomes = []
    for source, result in zip(discovered.sources, results, strict=True):
        if not result:
            outcomes.append(Outcome(source.path, "skipped"))
            continue
        findings = source.locate_findings(
            sorted(
                result.findings + log_findings.pop(source.location, []), key=lambda finding: finding.line or 0
            )
        )
        codes = result.ignored_codes
        outcomes.append(
            _create_outcome(
                source.path, [finding for finding in findings if not is_ignored(finding, settings, codes)]
            )
        )
    discovered.findings += [finding for findings in log_findings.values() for finding in findings]
    discovered.findings += _find_interrupted_changes(
        {
            *(path for path in paths if path.is_dir()),
            *(source.path.parent for source in discovered.sources if source.has_own_file),
        }
    )
    discovered.findings = [
        finding for finding in discovered.findings if not is_ignored(finding, settings, ())
    ]
    # A log that `init` has just started has no record yet.
    is_new_log = (
        list(paths) == [settings.dir]
        and settings.dialect is not None
        and all(
            path.stem.lower() in ("readme", "index") or is_template_name(path.stem, settings.registry)
            for path in discovered.skipped_paths
        )
    )
    return discovered.append_skipped_outcomes(outcomes, paths, allows_empty=is_new_log)


def _create_outcome(path: Path, findings: list[Finding]) -> Outcome:
    return Outcome(path, "failed" if has_errors(findings) else "checked", findings)


def _replace_findings(outcome: Outcome, findings: list[Finding]) -> Outcome:
    if outcome.state == "failed":
        return _create_outcome(outcome.source, findings)
    return outcome._replace(findings=findings)


def _find_interrupted_changes(directories: Iterable[Path]) -> Iterator[Finding]:
    for directory in sorted(directories):
        if paths := find_leftover_files(directory):
            hint = "run the command again, or `agdr index`; either completes or undoes the change"
            yield create_error(
                FindingCode.INTERRUPTED_CHANGE,
                "a change to this log was interrupted",
                line=1,
                hint=hint,
                path=paths[0],
            )


def _check_logs(
    results: Sequence[RecordResult], settings: Settings, runner: Runner
) -> dict[str, list[Finding]]:
    """Return the findings about several records that concern a given one, by source label."""
    find_project_log = cache(settings.find_log_directory)

    @cache
    def find_log_root(directory: Path, root: Path | None) -> Path:
        project_log = find_project_log() if settings.join_subfolders else None
        return project_log if project_log and is_inside(directory, project_log) else root or directory

    logs = defaultdict(list)
    for entry in (result.entry for result in results):
        is_own_log = entry.source.line and entry.is_json
        logs[entry.path if is_own_log else find_log_root(entry.log_directory, entry.source.root)].append(
            entry
        )
    findings = defaultdict(list)
    for root, given_entries in logs.items():
        if given_entries[0].path == STDIN_PATH:
            continue
        entries = list({(entry.path, entry.source.line): entry for entry in given_entries}.values())
        if root.is_dir() and any(entry.source.root != root for entry in entries):
            known_paths = {get_absolute_path(entry.path) for entry in entries}
            sources = discover_records(
                root,
                settings,
                uses_dialect_setting=True,
                recursive=settings.join_subfolders
                or any(entry.source.root or entry.path.parent != root for entry in entries),
            ).sources
            entries += read_entries(
                [
                    source
                    for source in sources
                    if not source.line and get_absolute_path(source.path) not in known_paths
                ],
                settings,
                runner,
            )
        given = set(given_entries)
        for finding, concerned_entries in check_log(
            Catalog(entries, joins_subdirectories=settings.join_subfolders)
        ):
            if not given.isdisjoint(concerned_entries):
                findings[concerned_entries[0].source.location].append(
                    finding._replace(path=str(concerned_entries[0].path))
                )
    return findings


def _update_baseline(outcomes: Sequence[Outcome], root: Path, *, keeps_new_findings: bool) -> None:
    """Rewrite the entries of the checked files, and drop those of files that no longer exist."""
    findings = [finding for outcome in outcomes for finding in outcome.findings]
    if any(finding.code in UNIGNORABLE_CODES and finding.severity == "error" for finding in findings):
        return
    try:
        baseline = read_baseline(root)
    except AgdrError:
        if not keeps_new_findings:
            raise
        baseline = {}
    current = count_findings(findings, root)
    for name in {get_relative_path(outcome.source, root) for outcome in outcomes} | current.keys():
        counts = current.get(name, Counter())
        baseline[name] = counts if keeps_new_findings else counts & baseline.get(name, Counter())
    path = root / BASELINE_FILE_NAME
    text = format_baseline({name: counts for name, counts in baseline.items() if (root / name).exists()})
    if (keeps_new_findings or path.exists()) and (not path.exists() or path.read_bytes() != text.encode()):
        write_file(path, text)


def _remove_known_findings(outcomes: list[Outcome], baseline: Baseline, root: Path) -> Report:
    if not baseline:
        return Report.of(outcomes)
    get_counts = cache(lambda path: baseline.get(get_relative_path(path or "", root), Counter()))
    known_count = 0
    for index, outcome in enumerate(outcomes):
        new_findings = []
        for finding in outcome.findings:
            counts, key = get_counts(finding.path), get_finding_key(finding)
            if can_be_known(finding) and counts[key] > 0:
                counts[key] -= 1
                known_count += 1
            elif finding.severity != "note" or not counts:
                new_findings.append(finding)
        outcomes[index] = _replace_findings(outcome, new_findings)
    report = Report.of(outcomes)
    report.known_count = known_count
    return report
