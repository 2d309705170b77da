import ast
import re

import pytest
from samples import ROOT, read_text

from agdr.lint.explanations import load_explanations
from agdr_model.codes import FindingCode

ALLOWED_IMPORTS = {
    "agdr_model": set(),
    "agdr_md": {"agdr_model"},
    "agdr_json": {"agdr_model"},
    "agdr": {"agdr_model", "agdr_md", "agdr_json"},
}


def read_sources(package):
    return [read_text(path) for path in (ROOT / package).rglob("*.py")]


@pytest.mark.parametrize("package", ALLOWED_IMPORTS)
def test_imports_point_towards_the_model(package):
    imported = set()
    for node in (node for text in read_sources(package) for node in ast.walk(ast.parse(text))):
        if isinstance(node, ast.Import):
            imported |= {alias.name.partition(".")[0] for alias in node.names}
        elif isinstance(node, ast.ImportFrom) and not node.level:
            imported.add(node.module.partition(".")[0])
    assert imported & set(ALLOWED_IMPORTS) - {package} == ALLOWED_IMPORTS[package]


@pytest.mark.parametrize("package", ["agdr_model", "agdr_md", "agdr_json"])
def test_only_agdr_writes_files_or_starts_processes(package):
    assert not re.findall(
        r"\bopen\(|write_text\(|write_bytes|import os\b|subprocess", "".join(read_sources(package))
    )


def test_agdr_imports_only_the_exported_names_of_each_side():
    assert not re.findall(r"from agdr_(?:md|json)\.\w+", "".join(read_sources("agdr")))


def test_the_writer_imports_only_the_stages_of_the_reader():
    imports = re.findall(r"from \.\.reader\.(\w+)", "".join(read_sources("agdr_md/writer")))
    assert set(imports) == {"metadata_stage", "body_stage"}


def test_every_code_is_explained_and_named_in_a_test():
    assert set(load_explanations()) == set(FindingCode)
    test_text = "".join(
        read_text(path) for path in (ROOT / "tests").rglob("*.*") if path.suffix in (".py", ".md")
    )
    fixture_codes = {path.name.partition(".")[0] for path in (ROOT / "fixtures" / "invalid").iterdir()}
    untested = [
        code
        for code in FindingCode
        if code not in fixture_codes and not re.search(rf'["[]{code}[]"]', test_text)
    ]
    assert untested == []
