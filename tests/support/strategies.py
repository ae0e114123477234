"""Hypothesis strategies for documents."""

import unicodedata
from functools import partial
from typing import get_args

from hypothesis import strategies as st

from corpus_tools import model
from corpus_tools.model import coercion, genericity, open_layers, senses

SPECIAL_STRINGS = [
    *"\r\n\t <>&\"'|\\=\0\x0c\x85\u2028\ufeff\uffff",
    "\r\n",
    "e\u0301",
    "👩‍🔬",
    "]]>",
    "_x000C_",
    "_x005F",
]
texts = st.lists(st.sampled_from(SPECIAL_STRINGS) | st.text(max_size=4), max_size=5).map("".join)
# Reading normalizes names to NFC, and rejects annotators that differ only in case or outer spaces.
names = texts.filter(bool).map(partial(unicodedata.normalize, "NFC"))
annotator_names = names.map(lambda name: unicodedata.normalize("NFC", name.casefold().strip())).filter(bool)
counts = st.integers(0, 40) | st.integers(0, 2**63 - 1)
numbers = st.floats(allow_nan=False, allow_infinity=False)
ratings = st.floats(0, 1)
string_dicts = st.dictionaries(names, texts, max_size=2)


def make_optional(strategy):
    return st.none() | strategy


def make_short_lists(strategy):
    return st.lists(strategy, max_size=2)


def sample_literal(literal):
    return st.sampled_from(get_args(literal))


def build_records(record_class, /, **fields):
    return st.builds(record_class, extra=st.just({}).map(dict) | string_dicts, line=st.just(0), **fields)


def build_judgements(record_class, **fields):
    return make_short_lists(
        build_records(record_class, annotator=make_optional(annotator_names), gold=st.booleans(), **fields)
    )


def build_summaries(record_class, field, mean):
    return make_short_lists(
        build_records(
            record_class,
            field=field,
            mean=mean,
            sd=make_optional(numbers.map(abs)),
            count=make_optional(counts),
        )
    )


_SPAN_FIELDS = {"begin": counts, "end": counts, "text": make_optional(texts), "id": make_optional(names)}
spans = build_records(model.Span, **_SPAN_FIELDS)
_TARGET_FIELDS = {"id": names, "spans": make_short_lists(spans), "lemma": make_optional(names)}
_LINK_FIELDS = {"id": names, "selector": names, "target": names, "relation": make_optional(names)}

genericity_items = build_records(
    model.GenericityItem,
    id=names,
    clause=make_optional(spans),
    verb=make_optional(spans),
    noun=make_optional(spans),
    lemma=make_optional(names),
    group=make_optional(names),
    judgements=build_judgements(
        model.GenericityJudgement,
        genericity=make_short_lists(sample_literal(genericity.Genericity)).map(tuple),
        situation_type=make_short_lists(sample_literal(genericity.SituationType)).map(tuple),
        habituality=make_short_lists(sample_literal(genericity.Habituality)).map(tuple),
        aspect=make_short_lists(sample_literal(genericity.Aspect)).map(tuple),
        inclusiveness=make_optional(ratings),
        abstractness=make_optional(ratings),
    ),
    summaries=build_summaries(model.GenericitySummary, sample_literal(genericity.Dimension), ratings),
)
sense_items = build_records(
    model.SenseItem,
    id=names,
    lemma=make_optional(names),
    pos=make_optional(names),
    category=make_optional(names),
    multiword=st.booleans(),
    heads=make_short_lists(spans),
    satellites=make_short_lists(spans),
    words=make_short_lists(spans),
    judgements=build_judgements(
        model.SenseJudgement,
        senses=make_short_lists(names).map(tuple),
        weights=make_short_lists(numbers).map(tuple),
        reason=make_optional(sample_literal(senses.Reason)),
        compromise=st.booleans(),
        discussion=st.booleans(),
    ),
)
coercion_layers = build_records(
    model.Coercion,
    selectors=make_short_lists(build_records(model.Selector, sense=make_optional(names), **_TARGET_FIELDS)),
    targets=make_short_lists(build_records(model.Target, **_TARGET_FIELDS)),
    complinks=make_short_lists(
        build_records(
            model.CompLink,
            judgements=build_judgements(
                model.CompLinkJudgement,
                comp_type=make_optional(sample_literal(coercion.CompType)),
                source_type=make_optional(names),
                target_type=make_optional(names),
            ),
            **_LINK_FIELDS,
        )
    ),
    qlinks=make_short_lists(
        build_records(
            model.QLink,
            judgements=build_judgements(
                model.QLinkJudgement, qualia=make_optional(sample_literal(coercion.Quale))
            ),
            **_LINK_FIELDS,
        )
    ),
    mentions=make_short_lists(
        build_records(
            model.Mention,
            id=names,
            category=make_optional(names),
            spans=make_short_lists(spans),
            judgements=build_judgements(
                model.ReadingJudgement,
                reading=make_optional(sample_literal(coercion.Reading)),
                metonymy_type=make_optional(names),
            ),
        )
    ),
)
open_items = build_records(
    model.OpenItem,
    id=names,
    text=make_optional(texts),
    spans=make_short_lists(spans),
    arguments=make_short_lists(build_records(model.Argument, target=names, role=make_optional(names))),
    judgements=build_judgements(
        model.OpenJudgement,
        labels=st.dictionaries(names, st.lists(names, min_size=1, max_size=2).map(tuple), max_size=2),
        ratings=st.dictionaries(names, numbers, max_size=2),
    ),
    summaries=build_summaries(model.Summary, names, numbers),
)

# Every document that the schemas allow, including those that violate validation rules.
any_documents = st.fixed_dictionaries(
    {"id": names},
    optional={
        "origin": names,
        "extra": string_dicts,
        "metadata": string_dicts,
        "annotators": make_short_lists(annotator_names).map(tuple),
        "text": texts,
        "sentences": make_short_lists(spans),
        "tokens": make_short_lists(
            build_records(model.Token, lemma=make_optional(names), pos=make_optional(names), **_SPAN_FIELDS)
        ),
        "genericity": make_short_lists(genericity_items),
        "senses": make_short_lists(sense_items),
        "coercion": coercion_layers,
        "layers": make_short_lists(
            build_records(
                model.OpenLayer,
                name=names,
                kind=sample_literal(open_layers.LayerKind),
                items=make_short_lists(open_items),
            )
        ),
    },
).map(lambda fields: model.Document(**fields))


WORDS = ["the", "cat", "gave", "up", "perché", "R&D", "<b>", '"so"', "l'arte", "#", "😺", "naïve", ",", "."]


@st.composite
def valid_documents(draw):
    """Draw a realistic document: its spans align with words, and its references resolve."""
    words = draw(st.lists(st.sampled_from(WORDS), min_size=4, max_size=8))
    text, ranges = "", []
    for word in words:
        ranges.append((len(text), len(text) + len(word)))
        text += word + draw(st.sampled_from([" ", " ", " ", "\n", "\r\n"]))
    document = model.Document(id=draw(st.sampled_from(["doc", "a/b", "x y"])), text=text)

    def draw_optional(strategy):
        return draw(make_optional(strategy))

    def draw_spans(count):
        selected = draw(st.lists(st.sampled_from(ranges), min_size=count, max_size=count, unique=True))
        return [model.Span(*offsets) for offsets in sorted(selected)]

    def draw_judgements(record_class, **fields):
        annotators = draw(st.lists(st.sampled_from(["gold", "A", "B"]), max_size=2, unique=True))
        roles = [{"gold": True} if name == "gold" else {"annotator": name} for name in annotators]
        return [
            record_class(**role, **{name: draw(strategy) for name, strategy in fields.items()})
            for role in roles
        ]

    layer_names = draw(
        st.sets(st.sampled_from(["tokens", "genericity", "senses", "links", "mentions", "spans"]), min_size=1)
    )
    labels = st.sampled_from(["EVENT", "HUMAN"])
    document.metadata = draw_optional(st.just({"genre": "news"})) or {}
    if "tokens" in layer_names:
        document.sentences = [model.Span(0, ranges[-1][1])]
        document.tokens = [
            model.Token(*offsets, lemma=draw_optional(st.just("x")), pos=draw_optional(st.just("NOUN")))
            for offsets in ranges
        ]
    for number in range(draw(st.integers(1, 2))):
        if "genericity" in layer_names:
            judgements = draw_judgements(
                model.GenericityJudgement,
                genericity=st.tuples(sample_literal(genericity.Genericity)),
                inclusiveness=make_optional(st.just(0.25)),
            )
            clause = model.Span(0, ranges[-1][1]) if draw(st.booleans()) else None
            document.genericity.append(
                model.GenericityItem(f"g{number}", clause, None, *draw_spans(1), judgements=judgements)
            )
        if "senses" in layer_names:
            head, *satellites = draw(st.permutations(draw_spans(draw(st.integers(1, 2)))))
            judgements = draw_judgements(
                model.SenseJudgement,
                senses=st.sampled_from(
                    [("cat.N.1",), ("cat.N.1", "cat.N.3"), ("cat%1:05:00::",), ("give up.V.1",)]
                ),
            )
            lemma, pos = draw_optional(st.just("cat")), draw_optional(st.just("N"))
            document.senses.append(
                model.SenseItem(
                    f"w{number}", lemma, pos, heads=[head], satellites=satellites, judgements=judgements
                )
            )
        if "links" in layer_names:
            selector, target = draw_spans(2)
            judgements = draw_judgements(
                model.CompLinkJudgement,
                comp_type=st.just("COERCION"),
                source_type=st.just("ARTIFACT"),
                target_type=labels,
            )
            document.coercion.selectors.append(model.Selector(f"s{number}", [selector]))
            document.coercion.targets.append(model.Target(f"t{number}", [target]))
            document.coercion.complinks.append(
                model.CompLink(f"c{number}", f"s{number}", f"t{number}", judgements=judgements)
            )
        if "mentions" in layer_names:
            judgements = draw_judgements(
                model.ReadingJudgement, reading=st.sampled_from(["literal", "mixed"])
            )
            document.coercion.mentions.append(
                model.Mention(f"n{number}", "location", draw_spans(1), judgements)
            )
    if "spans" in layer_names:

        def draw_labels():
            return draw_judgements(
                model.OpenJudgement, labels=st.fixed_dictionaries({"label": st.tuples(labels)})
            )[:1]

        items = [
            model.OpenItem(name, spans=draw_spans(draw(st.integers(1, 2))), judgements=draw_labels())
            for name in ("T1", "T2")
        ]
        relation = model.OpenItem(
            "R1", arguments=[model.Argument("T1"), model.Argument("T2")], judgements=draw_labels()
        )
        document.layers = [
            model.OpenLayer("spans", "span", items),
            model.OpenLayer("relations", "relation", [relation]),
        ]
    return document
