from samples import create_json

import agdr


def test_inserting_one_item_is_one_difference():
    (finding,) = agdr.compare(
        create_json(context=["a", "b", "c"]), create_json(context=["a", "new", "b", "c"])
    )
    assert (finding.field, finding.diff) == ("/context/1", "{+new+}")


def test_true_is_not_one():
    assert len(agdr.compare(create_json(extensions={"a": True}), create_json(extensions={"a": 1}))) == 1
