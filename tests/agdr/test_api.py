import json
import pickle

import pytest
from samples import FIXTURES, LOOSE_FILE, PLAIN, RICH, RICH_FILE, collect_errors, create_json, read_text

import agdr
import agdr_json
import agdr_md


def test_every_public_name_is_importable():
    assert all(getattr(agdr, name) for name in agdr.__all__)


def test_a_record_has_snake_case_attributes_and_keeps_its_markdown():
    record = agdr.load(RICH_FILE)
    assert (record.options_considered[0].name, record.related) == ("Redis", None)
    assert agdr.dumps(record, "agdr") == RICH


def test_each_side_works_alone():
    assert agdr_md.dumps(agdr_json.loads(agdr_json.dumps(agdr_md.loads(RICH)))) == RICH


def test_an_assigned_attribute_is_checked_before_it_is_written():
    record = agdr.loads(PLAIN)
    record.status = "done"
    assert [finding.field for finding in collect_errors(agdr.dumps, record)] == ["/status"]


def test_dump_overwrites_only_on_request():
    agdr.dump(agdr.loads(RICH), "a.json")
    assert collect_errors(agdr.dump, agdr.loads(PLAIN), "a.json")[0].code == "target-exists"
    agdr.dump(agdr.loads(PLAIN), "a.json", overwrite=True)
    assert json.loads(read_text("a.json")) == create_json()


def test_load_all_streams_a_directory(log):
    assert [record.id for record in agdr.load_all(log)] == ["AgDR-0001", "AgDR-0002", "AgDR-0003"]


def test_the_exception_names_the_file_and_survives_pickling():
    with pytest.raises(agdr.AgdrError) as error:
        agdr.load(LOOSE_FILE)
    assert f"{LOOSE_FILE}:1: error[missing-field] agent is missing" in str(error.value)
    assert pickle.loads(pickle.dumps(error.value)).findings == error.value.findings
    assert collect_errors(agdr.load, FIXTURES / "absent.md")[0].code == "unreadable-path"


def test_load_all_gives_a_record_in_both_forms_once():
    assert len(list(agdr.load_all(FIXTURES / "agdr"))) == 3
