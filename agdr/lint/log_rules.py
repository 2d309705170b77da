"""The rules that concern several records of a log."""

from collections import defaultdict
from collections.abc import Hashable, Iterable, Iterator
from typing import NamedTuple

from agdr_md import MetadataLocation
from agdr_model.codes import FindingCode
from agdr_model.fields import SUPERSEDED
from agdr_model.findings import Finding, create_error, create_warning
from agdr_model.identifiers import format_id
from agdr_model.relations import SUPERSEDED_BY, SUPERSEDES, SUPERSESSIONS

from ..log.catalog import Catalog, LogEntry

_MAX_LISTED_RECORDS = 4


class Violation(NamedTuple):
    """A finding with the records that it concerns. It is reported on the first."""

    finding: Finding
    entries: tuple[LogEntry, ...]


def check_log(catalog: Catalog) -> Iterator[Violation]:
    yield from _check_duplicate_numbers(catalog)
    for entry in catalog.entries:
        yield from _check_links(catalog, entry)
    looping_entries = catalog.find_supersession_loops()
    names = ", ".join(entry.name for entry in looping_entries[:6])
    for entry in looping_entries:
        line = min(entry.summary.links.values(), default=1)
        finding = create_error(
            FindingCode.SUPERSESSION_LOOP,
            f"{entry.name} supersedes itself, through a loop of {names}",
            line=line,
            field="/supersedes",
        )
        yield Violation(finding, (entry, *looping_entries))
    for successor, predecessor in catalog.supersessions:
        if successor not in looping_entries:
            yield from _check_supersession(catalog, successor, predecessor)


def _check_links(catalog: Catalog, entry: LogEntry) -> Iterator[Violation]:
    for link, line in entry.summary.links.items():
        is_external = "://" in entry.summary.link_urls.get(link.target, "")
        if (
            link.relation in SUPERSESSIONS
            and not is_external
            and not catalog.resolve_link(entry, link.target)
        ):
            pointer = "/supersedes" if link.relation == SUPERSEDES else "/related"
            yield Violation(
                create_error(
                    FindingCode.DANGLING_LINK,
                    f"{link.relation} names {link.target}, which is not in this log",
                    line=line,
                    field=pointer,
                ),
                (entry,),
            )
    if (
        entry.summary.status == SUPERSEDED
        and not catalog.get_successors(entry)
        and not entry.get_targets(SUPERSEDED_BY)
    ):
        create_finding = create_error if entry.dialect.workflow.links_both_ways else create_warning
        hint = "run `agdr supersede OLD NEW`, or mark it deprecated"
        yield Violation(
            create_finding(
                FindingCode.NO_SUCCESSOR,
                "no record supersedes this one",
                line=entry.summary.status_line,
                field="/status",
                hint=hint,
            ),
            (entry,),
        )


def _group_duplicates(
    catalog: Catalog, entries: Iterable[LogEntry]
) -> dict[tuple[Hashable, int], list[LogEntry]]:
    groups: dict[tuple[Hashable, int], list[LogEntry]] = defaultdict(list)
    for entry in entries:
        for number in entry.numbers:
            groups[catalog.get_scope(entry), number].append(entry)
    return {
        key: group
        for key, group in groups.items()
        if len(group) > 1 and len({(entry.stem, entry.path.parent, entry.source.line) for entry in group}) > 1
    }


def _check_duplicate_numbers(catalog: Catalog) -> Iterator[Violation]:
    # Two JSON files are duplicates too if each is taken for the other form of one Markdown record.
    groups = _group_duplicates(
        catalog, (entry for entry in catalog.files if entry.is_json)
    ) | _group_duplicates(catalog, catalog.entries)
    for (_, number), entries in groups.items():
        for entry in entries:
            others = [other for other in entries[:_MAX_LISTED_RECORDS] if other is not entry]
            message = (
                f"{format_id(number)} is also the number of "
                f"{', '.join(other.short_label for other in others)}"
            )
            hint = "`agdr renumber FILE` gives one of them the next free number"
            yield Violation(
                create_error(
                    FindingCode.DUPLICATE_ID, message, line=entry.summary.id_line, field="/id", hint=hint
                ),
                (entry, *others),
            )


def _check_supersession(catalog: Catalog, successor: LogEntry, predecessor: LogEntry) -> Iterator[Violation]:
    hint = f"run `agdr supersede {predecessor.name} {successor.name}`"
    line = predecessor.summary.status_line
    names_successor = catalog.has_link(predecessor, successor, SUPERSEDED_BY)
    is_effective = successor.summary.status and successor.has_taken_effect
    if predecessor.summary.status and not predecessor.is_retired and (is_effective or names_successor):
        message = f"{successor.name} supersedes this record, whose status is still {predecessor.status_label}"
        yield Violation(
            create_error(FindingCode.STILL_IN_FORCE, message, line=line, field="/status", hint=hint),
            (predecessor, successor),
        )
    elif predecessor.dialect.workflow.links_both_ways and predecessor.is_retired and not names_successor:
        message = f"{successor.name} supersedes this record, which does not name it"
        yield Violation(
            create_error(FindingCode.ONE_WAY_LINK, message, line=line, field="/status", hint=hint),
            (predecessor, successor),
        )
    elif successor.dialect.workflow.links_both_ways:
        relation = None if successor.dialect.link_location is MetadataLocation.LINKS_SECTION else SUPERSEDES
        if not catalog.has_link(successor, predecessor, relation):
            message = (
                f"{predecessor.name} names this record as its successor, and this one does not supersede it"
            )
            yield Violation(
                create_error(
                    FindingCode.ONE_WAY_LINK,
                    message,
                    line=successor.summary.status_line,
                    field="/supersedes",
                    hint=hint,
                ),
                (successor, predecessor),
            )
