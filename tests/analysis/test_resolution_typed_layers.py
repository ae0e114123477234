"""`stats`, `agree`, `adjudicate` and `score` count the same judgements in every typed layer."""

from collections import Counter

import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

import corpus_tools
from corpus_tools import model

# Each field's layer, its two labels, and the path of its accuracy in `scores`.
FIELDS = {
    "genericity": ("genericity", ("GENERIC", "NON-GENERIC"), ("labels", "genericity", "accuracy")),
    "sense": ("senses", ("cat.N.1", "cat.N.2"), ("fine", "recall")),
    "comp_type": ("coercion", ("SELECTION", "COERCION"), ("comp_type", "micro", "recall")),
    "reading": ("coercion", ("literal", "mixed"), ("coarse", "recall")),
}

# A vote is an annotator with the index of a label, or with None for an empty judgement.
votes = st.lists(
    st.tuples(st.sampled_from(["A", "B", "C", "Final"]), st.sampled_from([0, 1, None])), max_size=6
)


def build_judgements(record_class, field, item_votes, make_fields):
    labels = FIELDS[field][1]
    return [
        record_class(name, **({} if index is None else make_fields(labels[index])))
        for name, index in item_votes
    ]


def build_document(items):
    document = model.Document(id="d", text="cat " * (len(items) + 1))
    coercion = document.coercion
    for index, item_votes in enumerate(items):
        spans = [model.Span(4 * index + 4, 4 * index + 7)]
        judgements = build_judgements(
            model.GenericityJudgement, "genericity", item_votes, lambda label: {"genericity": (label,)}
        )
        document.genericity.append(model.GenericityItem(f"g{index}", noun=spans[0], judgements=judgements))
        judgements = build_judgements(
            model.SenseJudgement, "sense", item_votes, lambda label: {"senses": (label,)}
        )
        document.senses.append(model.SenseItem(f"w{index}", "cat", "N", heads=spans, judgements=judgements))
        judgements = build_judgements(
            model.ReadingJudgement, "reading", item_votes, lambda label: {"reading": label}
        )
        coercion.mentions.append(model.Mention(f"m{index}", spans=spans, judgements=judgements))
        judgements = build_judgements(
            model.CompLinkJudgement, "comp_type", item_votes, lambda label: {"comp_type": label}
        )
        coercion.selectors.append(model.Selector(f"s{index}", [model.Span(0, 3)]))
        coercion.targets.append(model.Target(f"t{index}", spans))
        coercion.complinks.append(
            model.CompLink(f"l{index}", f"s{index}", f"t{index}", judgements=judgements)
        )
    return document


@settings(max_examples=25)
@given(items=st.lists(votes, max_size=4))
@example(items=[[("Final", None), ("Final", 0)], [("A", None), ("A", 1), ("Final", 1)]])
def test_commands_count_the_same_judgements_in_typed_layers(tmp_path_factory, items):
    items = [[("A", 0), ("B", 1), ("Final", 0)], *items]
    document = build_document(items)
    first_votes = [{name: index for name, index in reversed(item) if index is not None} for item in items]
    indices_by_item = [[index for name, index in item.items() if name != "Final"] for item in first_votes]
    index_counts = Counter(index for indices in indices_by_item for index in indices)
    scored_items = [item for item in first_votes if "Final" in item]
    expected_accuracy = sum(item.get("A") == item["Final"] for item in scored_items) / len(scored_items)

    statistics = corpus_tools.stats(document).layers
    agreements = {result.field: result for result in corpus_tools.agree(document, brief=True).results}
    output = tmp_path_factory.mktemp("typed") / "gold.jsonl"
    adjudication = corpus_tools.adjudicate(document, output, replace_gold=True).layers
    for field, (layer, labels, score_path) in FIELDS.items():
        expected_counts = {labels[index]: count for index, count in index_counts.items()}
        assert statistics[layer]["fields"][field]["values"] == expected_counts
        assert agreements[field].judgements == index_counts.total()
        outcomes = Counter(adjudication[layer][field])
        assert outcomes["single"] == sum(len(indices) == 1 for indices in indices_by_item)
        voted_count = sum(outcomes[name] for name in ("single", "unanimous", "majority", "open"))
        assert voted_count == agreements[field].items == sum(map(bool, indices_by_item))
        score = corpus_tools.score(document, document, system_annotator="A", field=field).as_dict()["scores"]
        for key in score_path:
            score = score[key]
        assert score == pytest.approx(expected_accuracy), field
