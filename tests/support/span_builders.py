"""Builds small documents in which annotators chose the spans themselves."""

import corpus_tools
from corpus_tools.model import Argument, Document, OpenItem, OpenJudgement, OpenLayer, Span

TEXT = "Ann Li met Bo in Rome today."
ANN, ANN_LI, LI, BO, ROME = (0, 3), (0, 6), (4, 6), (11, 13), (17, 21)


def build_span_document(document_id="d", text=TEXT, **annotations_by_annotator):
    """Return a document with the layers `spans` and `relations`. The annotator `gold` stands for gold.

    A span is `(begin, end, label, *flags)`. A relation is `(label, source_index, target_index)`, with indices
    into the same annotator's list.
    """
    spans, relations = OpenLayer("spans", "span"), OpenLayer("relations", "relation")
    for annotator, annotations in annotations_by_annotator.items():
        is_gold = annotator == "gold"
        for index, annotation in enumerate(annotations):
            item = OpenItem(f"{annotator}/{index}")
            if isinstance(annotation[0], str):
                item.arguments = [Argument(f"{annotator}/{target}") for target in annotation[1:]]
                labels = {"label": annotation[:1]}
            else:
                item.spans = [Span(*annotation[:2])]
                labels = {"label": annotation[2:3]} | dict.fromkeys(annotation[3:], ("true",))
            item.judgements = [OpenJudgement(None if is_gold else annotator, is_gold, labels)]
            (relations if item.arguments else spans).items.append(item)
    annotators = tuple(annotator for annotator in annotations_by_annotator if annotator != "gold")
    return Document(id=document_id, text=text, annotators=annotators, layers=[spans, relations])


def write_corpus(directory, *documents, name="corpus.jsonl"):
    """Write `documents` to the file `name` in `directory`, and return its path."""
    corpus_tools.write(documents, directory / name, force=True)
    return directory / name
