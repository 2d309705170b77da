"""The rule that passes on what the reader could not do, or was unsure of."""

from collections.abc import Iterator

from agdr_model.codes import FindingCode
from agdr_model.findings import Finding

from ..context import RuleContext
from ..registry import Scope, register_rule

_DOUBT_CODES = (
    FindingCode.AMBIGUOUS, FindingCode.DUPLICATE_SECTION, FindingCode.YAML_COMMENT, FindingCode.SURPLUS_CELL,
    FindingCode.UNKNOWN_HEADING, FindingCode.NOT_A_HEADING, FindingCode.FORMATTING_DROPPED,
    FindingCode.PLACEHOLDER,
)  # fmt: skip


@register_rule(Scope.ALL)
def check_reader_findings(context: RuleContext) -> Iterator[Finding]:
    return (
        finding for finding in context.findings if finding.severity == "error" or finding.code in _DOUBT_CODES
    )
