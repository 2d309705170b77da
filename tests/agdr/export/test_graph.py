import re

from samples import write_adr

import agdr


def test_a_title_is_text_in_a_graph(log):
    agdr.new('a"] --> <b>', supersedes=["3"])
    assert 'a#34;#93; --#62; #60;b#62;"]\n' in agdr.graph()
    assert '\\na\\"] --> <b>"];' in agdr.graph("dot")
    assert 'r3 -> r2 [label="supersedes"];' in agdr.graph("dot")


def test_mermaid_statements_in_a_title_stay_text():
    write_adr(1, title="Use direction LR")
    write_adr(2, title="Code style:C#")
    assert "Use direction#32;LR" in agdr.graph()
    assert "Code style#58;C#35;" in agdr.graph()


def test_a_graph_past_the_limits_of_mermaid_names_dot(cli):
    for number in range(1, 34):
        write_adr(number, "Accepted\n\n" + "\n\n".join(f"Amends ADR-{other}" for other in range(1, number)))
    result = cli("graph")
    assert ("warning[graph-too-large]" in result.err, "--format dot" in result.err) == (True, True)


def test_the_graph_of_one_record_has_only_what_is_linked_to_it(log):
    assert re.findall(r'\["(AgDR-\d+)', agdr.graph(record=2)) == ["AgDR-0002", "AgDR-0003"]
