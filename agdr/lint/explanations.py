"""The documentation of each finding code, from `explanations.toml`."""

import tomllib
from difflib import get_close_matches
from functools import cache
from pathlib import Path
from typing import NamedTuple

from agdr_model.findings import format_excerpt

from ..errors import create_usage_error


class Explanation(NamedTuple):
    group: str
    reason: str
    example: str
    remedy: str


@cache
def load_explanations() -> dict[str, Explanation]:
    groups = tomllib.loads(Path(__file__).with_suffix(".toml").read_text(encoding="utf-8"))
    return {
        code: Explanation(group, *texts) for group, codes in groups.items() for code, texts in codes.items()
    }


def explain(code: str | None = None) -> str:
    """Return the reason, an example and the remedy for `code`; without `code`, a list of all codes."""
    explanations = load_explanations()
    if code is None:
        return "".join(f"{name:22} {explanation.reason}\n" for name, explanation in explanations.items())
    if code not in explanations:
        similar_codes = get_close_matches(code, explanations)
        hint = f"did you mean {' or '.join(similar_codes)}?" if similar_codes else "`agdr explain` lists them"
        raise create_usage_error(f"{format_excerpt(code)} is not a finding code", hint)
    explanation = explanations[code]
    return f"{code}: {explanation.reason}\n\nExample: {explanation.example}\nRemedy:  {explanation.remedy}\n"
