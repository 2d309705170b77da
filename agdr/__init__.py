"""Decision records between Markdown and JSON, with nothing lost silently. docs/api.md describes each name."""

lazy from agdr_model import (
    AgdrError,
    Difference,
    Finding,
    Option,
    PartialOption,
    PartialRecord,
    Record,
    Related,
    compare,
    json_schema,
    update_record,
)

lazy from .api import dump, dumps, load, load_all, loads
lazy from .conversion.files import convert_files
lazy from .conversion.text import Result, convert
lazy from .equivalence.check import check
lazy from .equivalence.round_trip import RoundTrip, roundtrip, roundtrip_files
lazy from .export.graph import graph
lazy from .export.site import site
lazy from .lint.explanations import explain
lazy from .lint.fixer import fix
lazy from .lint.validation import validate
lazy from .log.create import new
lazy from .log.diff import LogDiff, diff
lazy from .log.index import index
lazy from .log.initialization import init
lazy from .log.queries import list_records, show
lazy from .log.renumber import renumber
lazy from .log.search import search
lazy from .log.transaction import Change
lazy from .log.transitions import set_status, supersede
lazy from .runner import Outcome, Report, Runner
lazy from .settings import Settings

__version__ = "0.2.0"
__all__ = [
    "AgdrError",
    "Change",
    "Difference",
    "Finding",
    "LogDiff",
    "Option",
    "Outcome",
    "PartialOption",
    "PartialRecord",
    "Record",
    "Related",
    "Report",
    "Result",
    "RoundTrip",
    "Runner",
    "Settings",
    "check",
    "compare",
    "convert",
    "convert_files",
    "diff",
    "dump",
    "dumps",
    "explain",
    "fix",
    "graph",
    "index",
    "init",
    "json_schema",
    "list_records",
    "load",
    "load_all",
    "loads",
    "new",
    "renumber",
    "roundtrip",
    "roundtrip_files",
    "search",
    "set_status",
    "show",
    "site",
    "supersede",
    "update_record",
    "validate",
]
