"""The rules for one record. A rule is a function from a `RuleContext` to findings, and may have a fix."""

from collections.abc import Callable, Iterable
from enum import Enum, auto
from functools import cache
from importlib import import_module
from pathlib import Path
from typing import NamedTuple

from agdr_md import Dialect, Document
from agdr_model.findings import Finding

from .context import RuleContext

type Check = Callable[[RuleContext], Iterable[Finding]]
type Fix = Callable[[Document], Document]

# Findings on one line are in the order of these modules, and then of any other in `rules`.
_FIRST_MODULES = ("reading", "names", "wording", "specification", "workflow")


class Scope(Enum):
    ALL = auto()
    AGDR = auto()  # AgDR Markdown, and all JSON
    ADR = auto()  # Markdown in the other dialects


class Rule(NamedTuple):
    check: Check
    scope: Scope
    fixes: tuple[Fix, ...]


_rules: list[Rule] = []


def register_rule(scope: Scope, *fixes: Fix) -> Callable[[Check], Check]:
    """Return a decorator that registers a rule.

    `agdr fix` applies `fixes` to a record with a finding of it.
    """

    def register_check(check: Check) -> Check:
        _rules.append(Rule(check, scope, fixes))
        return check

    return register_check


@cache
def _load_rules(scope: Scope) -> list[Rule]:
    names = [*_FIRST_MODULES, *sorted(path.stem for path in Path(__file__).parent.glob("rules/[a-z]*.py"))]
    modules = [import_module(f"{__package__}.rules.{name}").__name__ for name in names]
    return sorted(
        (rule for rule in _rules if rule.scope in (Scope.ALL, scope)),
        key=lambda rule: modules.index(rule.check.__module__),
    )


def select_rules(dialect: Dialect, *, is_json: bool = False) -> list[Rule]:
    return _load_rules(Scope.AGDR if dialect.follows_specification or is_json else Scope.ADR)


def check_record(context: RuleContext) -> list[Finding]:
    """Return the findings that depend only on the record's content and path, sorted by line."""
    rules = select_rules(context.dialect, is_json=not context.markdown)
    findings = context.source_map.locate_findings(
        finding for rule in rules for finding in rule.check(context)
    )
    return sorted(findings, key=lambda finding: finding.line or 0)
