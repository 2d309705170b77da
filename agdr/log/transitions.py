"""Changes a record's status, and lets one record supersede another."""

from collections.abc import Sequence

from agdr_md import edit_document
from agdr_model.codes import FindingCode
from agdr_model.fields import EXECUTED, SUPERSEDED
from agdr_model.findings import AgdrError, create_exception, create_note, format_excerpt, select_errors
from agdr_model.record import PartialRecord
from agdr_model.relations import SUPERSEDED_BY, SUPERSEDES, Link, get_links, replace_links

from ..io.paths import StrPath
from ..runner import SERIAL_RUNNER, Runner
from .catalog import PREVIOUS_STATUS_KEY, LogEntry
from .transaction import Change, LogTransaction, open_log_transaction
lazy from ..lint.record_results import check_source
lazy from .technical_debt import stage_technical_debt


def _create_transition_error(entry: LogEntry, message: str, hint: str | None = None) -> AgdrError:
    return create_exception(
        FindingCode.ILLEGAL_MOVE, message, entry.path, line=entry.summary.status_line, hint=hint
    )


def _find_dialect_label(entry: LogEntry, label: str) -> str | None:
    """Return the key of the dialect's `transitions` that equals `label`, or else one with the same status."""
    dialect = entry.dialect
    if exact_label := next((other for other in dialect.transitions if other.lower() == label.lower()), None):
        return exact_label
    status = dialect.get_status(label)
    if dialect.is_rejection(label):
        return next(filter(dialect.is_rejection, dialect.transitions), None)
    if not status:
        return None
    default_label = dialect.status_labels[status].lower()
    labels = [
        other
        for other in dialect.transitions
        if dialect.get_status(other) == status and not dialect.is_rejection(other)
    ]
    return next((other for other in labels if other.lower() == default_label), labels[0] if labels else None)


def _get_current_label(entry: LogEntry) -> str | None:
    status = entry.summary.status
    return _find_dialect_label(entry, entry.status_label) or (
        status and _find_dialect_label(entry, entry.dialect.status_labels[status])
    )


def _list_next_labels(entry: LogEntry) -> Sequence[str]:
    """Return the statuses that the record may take next. From an unknown one, any that needs no approval."""
    transitions = entry.dialect.transitions
    if label := _get_current_label(entry):
        return transitions[label]
    return list(transitions)[: 1 if entry.dialect.workflow.approval_status else None]


def _check_transition(entry: LogEntry, label: str) -> None:
    next_labels = _list_next_labels(entry)
    if label not in next_labels:
        rule = (
            f"from {entry.status_label} it can become {', '.join(next_labels)}"
            if next_labels
            else f"{entry.status_label} is final"
        )
        raise _create_transition_error(
            entry, f"{entry.name} cannot go from {entry.status_label or 'no status'} to {label}; {rule}"
        )


def set_status(
    record: str | int,
    status: str,
    *,
    approved_by: str | None = None,
    dir: StrPath | None = None,
    runner: Runner = SERIAL_RUNNER,
) -> Change:
    """Move a record to another of its dialect's statuses."""
    with open_log_transaction(dir, runner, repr(("status", record, status))) as log:
        if change := log.get_recovered_change():
            return change
        entry = log.find_entry(record, prefers_own=True)
        if entry.summary.errors:
            raise AgdrError(entry.errors)
        term = entry.dialect.vocabulary.get_table("statuses").get(status)
        label = _find_dialect_label(entry, status)
        # Another English word may mean something else in this dialect, so only translations are mapped.
        if not label or (label.lower() != status.lower() and term and term.language == "en"):
            message = (
                f"{format_excerpt(status)} is not one of the statuses {', '.join(entry.dialect.transitions)}"
            )
            raise _create_transition_error(
                entry,
                f"{message}; this record can become {', '.join(_list_next_labels(entry)) or 'nothing else'}",
            )
        if label == _get_current_label(entry):
            _apply_supersessions(log, entry)
        elif _can_be_restored(log, entry) and entry.dialect.get_status(label) != SUPERSEDED:
            _restore_predecessor(log, entry, label)
        else:
            _check_transition(entry, label)
            _stage_transition(log, entry, label, approved_by)
        return log.commit_changes(entry.path)


def _stage_transition(log: LogTransaction, entry: LogEntry, label: str, approved_by: str | None) -> None:
    dialect, workflow = entry.dialect, entry.dialect.workflow
    status = dialect.get_status(label)
    if status == SUPERSEDED:
        successors = log.catalog.get_successors(entry)
        if not successors:
            raise _create_transition_error(
                entry, "a superseded record needs a successor", f"run `agdr supersede {entry.name} NEW`"
            )
        if successors[0].is_pending and workflow.approval_status:
            raise _create_transition_error(
                entry,
                f"{successors[0].name} is not {workflow.approval_status} yet; this record is retired when "
                "it is",
            )
        stage_supersession(log, entry, successors[0])
        return
    if label == workflow.approval_status and not (approved_by or "").strip():
        raise _create_transition_error(
            entry, f"only a person can make a record {label}", "pass --approved-by NAME"
        )
    metadata = {"approved-by": approved_by} if approved_by else {}
    changed = log.edit_record(
        entry, lambda record: record.model_copy(update={"status": status}), metadata, label
    )
    if (
        workflow.forbids_blanks
        and entry.is_pending
        and not changed.is_retired
        and label != next(iter(dialect.transitions))
    ):
        _refuse_blanks(log, changed, label)
    if entry.is_pending and changed.is_retired:
        _withdraw_supersessions(log, changed)
    elif (entry.is_pending or not entry.summary.status) and not changed.is_pending and not changed.is_retired:
        _apply_supersessions(log, changed)
        if workflow.debt_label:
            stage_technical_debt(log, log.refresh_entry(changed))


def _refuse_blanks(log: LogTransaction, entry: LogEntry, label: str) -> None:
    document = log.parse_entry(entry)  # a record that is stored as JSON is judged by its Markdown too
    source = entry.source._replace(
        text=edit_document(document, document.record).text, format_name=entry.dialect.name
    )
    if errors := [
        error
        for error in select_errors(source.locate_findings(check_source(source)))
        if error.code != FindingCode.FILE_NAME
    ]:
        raise AgdrError(
            _create_transition_error(
                entry, f"{entry.name} cannot become {label} until it is filled in"
            ).findings
            + errors
        )


def _list_predecessors(log: LogTransaction, entry: LogEntry) -> list[LogEntry]:
    return [predecessor for successor, predecessor in log.catalog.supersessions if successor is entry]


def _apply_supersessions(log: LogTransaction, entry: LogEntry) -> None:
    """Retire the records that `entry` supersedes, if it is in force."""
    if entry.is_pending or entry.is_retired:
        return
    for predecessor in _list_predecessors(log, entry):
        is_unlinked = entry.dialect.workflow.approval_status and not log.catalog.has_link(
            predecessor, entry, SUPERSEDED_BY
        )
        if not predecessor.is_retired or is_unlinked:
            stage_supersession(log, log.refresh_entry(predecessor), log.refresh_entry(entry))
        elif PREVIOUS_STATUS_KEY in predecessor.summary.metadata:
            log.edit_record(predecessor, lambda record: record, {PREVIOUS_STATUS_KEY: None})
        entry = log.refresh_entry(entry)


def _can_be_restored(log: LogTransaction, entry: LogEntry) -> bool:
    """Return whether `entry` is superseded only by records that were turned down."""
    successors = log.catalog.get_successors(entry)
    return (
        entry.summary.status == SUPERSEDED
        and bool(successors)
        and all(
            other.is_retired and not other.has_taken_effect and not other.previous_status
            for other in successors
        )
    )


def _withdraw_supersessions(log: LogTransaction, entry: LogEntry) -> None:
    """Undo the supersessions of a proposal that is turned down."""
    for predecessor in _list_predecessors(log, entry):
        if (
            predecessor.summary.status == SUPERSEDED
            and len(log.catalog.get_successors(log.refresh_entry(predecessor))) == 1
        ):
            previous_label = predecessor.summary.metadata.get(PREVIOUS_STATUS_KEY)
            is_valid = isinstance(previous_label, str) and predecessor.dialect.get_status(previous_label)
            _restore_predecessor(
                log,
                log.refresh_entry(predecessor),
                str(previous_label) if is_valid else predecessor.dialect.status_labels[EXECUTED],
            )
        else:
            _remove_link(log, entry, Link(SUPERSEDES, predecessor.key))


def _remove_link(log: LogTransaction, entry: LogEntry, link: Link) -> None:
    log.edit_record(
        entry, lambda record: replace_links(record, [other for other in get_links(record) if other != link])
    )


def _restore_predecessor(log: LogTransaction, entry: LogEntry, label: str) -> None:
    def restore_status(record: PartialRecord) -> PartialRecord:
        record = replace_links(record, [link for link in get_links(record) if link.relation != SUPERSEDED_BY])
        return record.model_copy(update={"status": entry.dialect.get_status(label)})

    successors = log.catalog.get_successors(entry)
    for successor in successors:
        _remove_link(log, successor, Link(SUPERSEDES, entry.key))
    log.edit_record(entry, restore_status, {PREVIOUS_STATUS_KEY: None}, label)
    message = (
        f"{entry.name} is {label} again, because {', '.join(successor.name for successor in successors)} "
        "never took effect"
    )
    log.findings.append(
        create_note(FindingCode.STATUS_RESTORED, message, line=entry.summary.status_line, path=entry.path)
    )


def supersede(
    old: str | int, new: str | int, *, dir: StrPath | None = None, runner: Runner = SERIAL_RUNNER
) -> Change:
    """Mark `old` as superseded by `new`, in both records."""
    with open_log_transaction(dir, runner, repr(("supersede", old, new))) as log:
        if change := log.get_recovered_change():
            return change
        predecessor, successor = (log.find_entry(reference, prefers_own=True) for reference in (old, new))
        stage_supersession(log, predecessor, successor)
        if not log.texts:
            raise _create_transition_error(
                predecessor, f"{successor.name} already supersedes {predecessor.name}"
            )
        return log.commit_changes(predecessor.path)


def _check_supersession(log: LogTransaction, predecessor: LogEntry, successor: LogEntry) -> None:
    catalog = log.catalog
    if errors := predecessor.errors + successor.errors:
        raise AgdrError(errors)
    if predecessor is successor or predecessor in catalog.list_later_entries(successor):
        raise _create_transition_error(
            predecessor, f"{successor.name} superseding {predecessor.name} would make a loop"
        )
    other_keys = [
        other.name
        for other in catalog.get_successors(predecessor)
        if other is not successor and (predecessor.is_retired or other.has_taken_effect)
    ]
    other_keys += [
        target for target in predecessor.get_targets(SUPERSEDED_BY) if not catalog.find_entries(target)
    ]
    if other_keys:
        raise _create_transition_error(
            predecessor,
            f"{predecessor.name} is already superseded by {other_keys[0]}",
            f"supersede {other_keys[0]} instead",
        )
    if successor.is_retired:
        raise _create_transition_error(
            successor, f"{successor.name} is {successor.status_label}, so it cannot supersede another record"
        )
    if (
        catalog.resolve_link(successor, predecessor.key) is not predecessor
        or catalog.resolve_link(predecessor, successor.key) is not successor
    ):
        raise _create_transition_error(
            predecessor,
            f"a link between {predecessor.name} and {successor.name} would name another record with the "
            "same number",
        )


def stage_supersession(log: LogTransaction, predecessor: LogEntry, successor: LogEntry) -> None:
    """Stage whatever either record still lacks of the supersession."""
    _check_supersession(log, predecessor, successor)
    dialect = predecessor.dialect
    label = _find_dialect_label(predecessor, dialect.status_labels[SUPERSEDED]) or SUPERSEDED
    is_superseded = predecessor.summary.status == SUPERSEDED
    if not is_superseded:
        _check_transition(predecessor, label)
    # An AgDR is linked from its successor alone.
    new_links = (
        [Link(SUPERSEDED_BY, successor.key)]
        if dialect.link_location and not log.catalog.has_link(predecessor, successor, SUPERSEDED_BY)
        else []
    )
    if not log.catalog.has_link(successor, predecessor, SUPERSEDES):
        log.edit_record(
            successor,
            lambda record: replace_links(record, [*get_links(record), Link(SUPERSEDES, predecessor.key)]),
        )
    if (successor.is_pending and successor.dialect.workflow.approval_status) or (
        is_superseded and not new_links
    ):
        return
    # If the proposal is turned down, the record returns to this status. Having been in force is the default.
    needs_previous_status = (
        successor.is_pending and not is_superseded and predecessor.summary.status not in (EXECUTED, None)
    )
    log.edit_record(
        predecessor,
        lambda record: replace_links(record, [*get_links(record), *new_links]).model_copy(
            update={"status": SUPERSEDED}
        ),
        {PREVIOUS_STATUS_KEY: _get_current_label(predecessor)} if needs_previous_status else {},
        label,
    )
