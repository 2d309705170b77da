"""Links between records, and how the fields `supersedes` and `related` hold them."""

from collections.abc import Iterable
from typing import NamedTuple

from .identifiers import is_record_id
lazy from .record import PartialRecord, Related

SUPERSEDES = "supersedes"
SUPERSEDED_BY = "superseded-by"
SUPERSESSIONS = (SUPERSEDES, SUPERSEDED_BY)
RELATED = "related"
PARTIAL_PREFIX = "partly-"  # before a supersession that leaves the older record in force

ACTIVE_BY_PASSIVE = {
    SUPERSEDED_BY: SUPERSEDES,
    PARTIAL_PREFIX + SUPERSEDED_BY: PARTIAL_PREFIX + SUPERSEDES,
    "amended-by": "amends",
    "refined-by": "refines",
    "extended-by": "extends",
    "clarified-by": "clarifies",
    "deprecated-by": "deprecates",
}
INVERSE_RELATIONS = ACTIVE_BY_PASSIVE | {active: passive for passive, active in ACTIVE_BY_PASSIVE.items()}


class Link(NamedTuple):
    """`target` is a record id, or the stem of a file that has no number."""

    relation: str
    target: str

    @property
    def target_type(self) -> str:
        return "agdr" if is_record_id(self.target) else "file"

    def to_related(self) -> Related:
        return Related(rel=self.relation, type=self.target_type, id=self.target)


def convert_to_link(item: Related) -> Link | None:
    """Return `item` as a link, or None if it refers to something other than a record."""
    link = Link(item.rel, item.id)
    return link if item.type == link.target_type and item.href is None else None


def get_links(record: PartialRecord) -> list[Link]:
    """Return the links to other records in `supersedes` and `related`."""
    links = [Link(SUPERSEDES, record.supersedes)] if record.supersedes else []
    return links + [link for item in record.related or () if (link := convert_to_link(item))]


def split_links(links: Iterable[Link]) -> tuple[str | None, list[Link]]:
    """Return the id for `supersedes`, which is the first superseded record, and the links for `related`."""
    superseded_id = None
    related_links = []
    for link in links:
        if superseded_id is None and link.relation == SUPERSEDES and is_record_id(link.target):
            superseded_id = link.target
        else:
            related_links.append(link)
    return superseded_id, related_links


def replace_links(record: PartialRecord, links: Iterable[Link]) -> PartialRecord:
    """Return `record` with exactly these links to records. Its other `related` items stay."""
    superseded_id, related_links = split_links(dict.fromkeys(links))
    related = [item for item in record.related or () if convert_to_link(item) in (None, *related_links)]
    related += [item for link in related_links if (item := link.to_related()) not in related]
    return record.model_copy(update={"supersedes": superseded_id, "related": related or None})
