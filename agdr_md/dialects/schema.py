"""What a dialect's TOML file holds. Each attribute is a key of that file."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from enum import StrEnum
from functools import cached_property
from pathlib import Path
from typing import Literal, NamedTuple

from agdr_model.fields import DEPRECATED, STATUSES, Section, Status
from agdr_model.identifiers import get_digits, get_number_text

from ..vocabulary.vocabulary import Vocabulary

DATA_DIRECTORY = Path(__file__).parent / "data"
REJECTED = "rejected"  # the vocabulary's key for deprecated records that were never in force


class MetadataLocation(StrEnum):
    FRONTMATTER = "yaml"
    LINE = "line"  # a labelled line under the title
    SPAN = "span"  # a part of the opening line
    STATUS_SECTION = "status"
    LINKS_SECTION = "links"
    METADATA_SECTION = "metadata"  # a YAML block, for dialects without frontmatter


class MetadataSpec(NamedTuple):
    """One metadata key that the dialect writes."""

    key: str
    location: MetadataLocation = MetadataLocation.FRONTMATTER
    required: bool = False
    empty_value: str | None = None  # written when there is no value; None omits the key
    link_format: str = ""  # overrides the dialect's; a status with one names its successor
    alias: str = ""  # the key in other dialects
    summarises: str = ""  # the field that a migration derives it from
    choices: Sequence[str] = ()
    initial_value: str = ""  # in a new record; {today} and {review} are dates


class FieldPart(NamedTuple):
    """A section that adds to a field. Its heading is one of the field's strings."""

    heading: str
    section: Section
    required: bool = False


class IndexTable(NamedTuple):
    """A table of the index. `columns` maps headers to format strings; see `agdr.log.index_rows`."""

    columns: Mapping[str, str]
    heading: str = ""
    marker: str = ""
    rows: Literal["all", "current", "retired", "rfcs"] = "all"


class IndexSpec(NamedTuple):
    file: str
    title: str
    tables: Sequence[IndexTable]
    introduction: str = ""
    newest_first: bool = False
    categories_heading: str = ""


class Workflow(NamedTuple):
    """What `validate` and the log commands require beyond required fields and legal statuses."""

    enforces_file_names: bool = True  # a name that does not follow `file_name` is an error
    enforces_statuses: bool = True  # a status that `transitions` lacks is an error, not a warning
    has_short_slugs: bool = False  # of at most 50 characters
    links_both_ways: bool = False  # both records must state a supersession
    max_opening_line: int = 0  # the last line that a labelled line may be on
    max_lines: int = 0  # without the labelled lines
    forbids_blanks: bool = False  # after the first status, each part and label is present and filled
    consequence_labels: Sequence[str] = ()  # that the consequences must have
    review_key: str = ""  # the metadata key of the next review's date
    approval_status: str = ""  # needs a named person; it also retires the superseded records
    debt_label: str = ""  # the consequence that an approval copies to `debt_file`
    debt_file: str = ""
    has_rfcs: bool = False  # the log also holds RFCs, which `new --rfc` decides
    appends_status: bool = False  # a successor is added to the Status section, not put in its place
    reminder: str = ""  # printed by `new`, with the changed lines of each superseded record


@dataclass(frozen=True, eq=False)
class Dialect:
    name: str
    base_name: str  # the built-in dialect that it is or extends
    vocabulary: Vocabulary
    detection_patterns: Mapping[str, int]  # regular expressions over a record's outline, with weights
    loose_detection_patterns: Mapping[str, int]  # those that reader revision 1 did not have
    follows_specification: bool  # deviations from the AgDR specification are reported and repaired
    default_directory: str
    directory_marker_file: str  # a file in the project's root that names the log directory
    file_name: str  # a format string with {digits} or {number}, and {slug}
    max_slug_words: int  # 0 for no limit
    title_prefix: str  # a format string with {digits} or {number}
    has_frontmatter_title: bool  # the title is a key, not a heading
    has_numbered_titles: bool  # a number before the title is the id, not a part of the title
    metadata: Sequence[MetadataSpec]
    default_metadata_location: MetadataLocation  # of AgDR fields without an entry in `metadata`
    line_format: str  # what precedes the value in a labelled line, with {key}
    separates_lines: bool  # a blank line follows each labelled line
    opening_line: str  # what introduces the labelled lines
    link_format: str  # a reference to another record; see `metadata.link_targets.format_link`
    link_location: MetadataLocation | None  # of links without an entry in `metadata`
    headings: Mapping[Section, str]  # in document order
    parts: Sequence[FieldPart]
    required_fields: Sequence[str]
    bullet: str
    prose_fields: Sequence[str]  # list fields that are written as paragraphs
    option_heading: str  # if set, options are subsections and not a table
    pros_prefix: str  # under an option's subsection
    cons_prefix: str
    status_labels: Mapping[Status, str]  # the word that is written for each status
    status_overrides: Mapping[str, Status]  # labels that mean another status than in the vocabulary
    transitions: Mapping[str, Sequence[str]]  # the first key is a new record's status
    index: IndexSpec
    workflow: Workflow
    custom_template: str = ""

    @cached_property
    def template(self) -> str:
        """The body of a new record."""
        return self.custom_template or (DATA_DIRECTORY / f"{self.base_name}.md").read_text(encoding="utf-8")

    @cached_property
    def section_ranks(self) -> dict[Section, int]:
        """The position of each section in a record."""
        opening = [
            section for section in (Section.Y_STATEMENT, Section.STATUS) if section not in self.headings
        ]
        closing = [Section.METADATA, Section.NOTES, Section.EXTENSIONS]
        sections = [Section.START, Section.TITLE, *opening, *self.headings, *closing]
        return {section: rank for rank, section in enumerate(sections)}

    @property
    def nests_consequences(self) -> bool:
        return self.headings[Section.CONSEQUENCES].startswith("###")

    @property
    def has_frontmatter(self) -> bool:
        return self.default_metadata_location is MetadataLocation.FRONTMATTER

    def get_status(self, label: str) -> Status | None:
        """Return the AgDR status that the status word `label` stands for."""
        if override := self.status_overrides.get(label.lower()):
            return override
        term = self.vocabulary.get_table("statuses").get(label)
        if term and term.key == REJECTED:
            return DEPRECATED
        return next((status for status in STATUSES if term and term.key == status), None)

    def is_rejection(self, label: str) -> bool:
        """Return whether the status word `label` says that a record was never in force."""
        term = self.vocabulary.get_table("statuses").get(label)
        return bool(term and term.key == REJECTED)

    def format_file_name(self, record_id: str, slug: str) -> str:
        return self.file_name.format(
            digits=get_digits(record_id), number=get_number_text(record_id), slug=slug
        )

    def format_title_prefix(self, record_id: str | None) -> str:
        if not record_id:
            return ""
        return self.title_prefix.format(digits=get_digits(record_id), number=get_number_text(record_id))
