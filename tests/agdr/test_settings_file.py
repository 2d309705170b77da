import json

import pytest
from samples import AGENT_FILLS, LOOSE_FILE, set_key, write_file


@pytest.mark.parametrize(("file", "header"), [("agdr.toml", ""), ("pyproject.toml", "[tool.agdr]\n")])
def test_settings_give_the_directory_and_the_ignored_codes(cli, file, header):
    write_file("notes/AgDR-0001-a.md", set_key("status: superseded"))
    write_file(file, f'{header}dir = "notes"\nignore = ["no-successor"]\n')
    assert cli("validate", "--strict") == (0, "1 checked; 0 errors, 0 warnings\n", "")


def test_the_command_lines_fills_win_over_the_settings(cli):
    write_file(
        "agdr.toml", "[fill]\n" + "".join(f'{key} = "{value}"\n' for key, value in AGENT_FILLS.items())
    )
    value = json.loads(cli("convert", LOOSE_FILE, "--fill", "agent=cursor").out)
    assert (value["agent"], value["model"]) == ("cursor", "unknown")


def test_the_dialect_setting_starts_a_log(cli):
    write_file("agdr.toml", 'dialect = "madr"\n')
    assert cli("new", "Use Typst").out.replace("\\", "/") == "docs/decisions/0001-use-typst.md\n"


@pytest.mark.parametrize(
    "line", ['folder = "a"', "dir = 1", 'ignore = ["typo"]', 'dialect = "rst"', "fill.a = 1"]
)
def test_a_wrong_setting_is_an_error_with_its_line(cli, line):
    write_file("agdr.toml", f"# Ours\n{line}\n")
    run = cli("validate")
    assert (run.status, run.out.partition("]")[0]) == (2, "agdr.toml:2: error[invalid-setting")


def test_settings_that_are_no_table_are_an_error(cli):
    write_file("pyproject.toml", "[[tool.agdr]]\n")
    assert cli("validate", "--format", "json").codes == ["invalid-setting"]
