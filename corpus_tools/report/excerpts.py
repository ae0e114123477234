"""The report's excerpts from documents: example items, and the text around each finding."""

from collections import defaultdict, deque
from collections.abc import Sequence
from copy import copy
from dataclasses import dataclass, field
from itertools import compress

from ..analysis.statistics.sections.ratings import iter_rated_layers
from ..findings import Finding
from ..highlighting import TextSegment
from ..model import Document, Item, SourceLocation, Span
from ..pipeline.corpus import Corpus
from .examples import ItemExample, build_example, classify_item, get_highlights, highlight_passage

_MAX_LAYER_EXAMPLES = 6
_MAX_LAYER_CATEGORIES = 60

GoldLabels = dict[tuple[str, str, str], str]
"""The gold label of each rated item, by layer, document id and item id."""


@dataclass
class Excerpts:
    """`examples` has the first item of each category, by layer."""

    examples: defaultdict[str, dict[str, ItemExample]] = field(default_factory=lambda: defaultdict(dict))
    gold_labels: GoldLabels = field(default_factory=dict)

    def get_examples(self, layer: str) -> list[ItemExample]:
        """Return the examples of `layer`. Gaps and ratings come first, since tables represent them worst."""
        examples = self.examples[layer]
        categories = sorted(
            list(examples)[:_MAX_LAYER_CATEGORIES], key=lambda name: not name.startswith("a ")
        )
        return [examples[category] for category in categories[:_MAX_LAYER_EXAMPLES]]


def extract_excerpts(document: Document) -> Excerpts:
    """Return the examples and the gold labels of `document`."""
    excerpts, rated_layers = Excerpts(), dict(iter_rated_layers(document))
    for layer, item, spans in document.iter_anchored_items():
        examples = excerpts.examples[layer]
        if len(examples) < _MAX_LAYER_CATEGORIES and (category := classify_item(item)) not in examples:
            examples[category] = build_example(document, item, spans)
        if layer in rated_layers and (label := _get_gold_label(item)):
            excerpts.gold_labels[layer, document.id, item.id] = label
    return excerpts


def collect_excerpts(corpus: Corpus) -> Excerpts:
    """Return the excerpts of all documents of `corpus`."""
    merged = Excerpts()
    for result in corpus.iter_results(extract_excerpts):
        for excerpts in result.results:
            merged.gold_labels |= excerpts.gold_labels
            for layer, examples in excerpts.examples.items():
                for category, example in examples.items():
                    merged.examples[layer].setdefault(category, example)
    return merged


def read_passages(corpus: Corpus, findings: Sequence[Finding]) -> dict[int, list[TextSegment]]:
    """Return the text around the item of each of `findings`, by `id(finding)`. Only their files are read."""
    by_item: defaultdict[tuple[str | None, str], list[Finding]] = defaultdict(list)
    for finding in findings:
        if finding.item:
            by_item[finding.document, finding.item].append(finding)
    finding_files = {finding.file for finding in findings if finding.item}
    corpus = copy(corpus)
    corpus.checks_conditions = False
    file_names = [{input_file.file.name for input_file in group.inputs} for group in corpus.input_groups]
    if finding_files <= set().union(*file_names):  # a sidecar file may belong to any input
        corpus.input_groups = list(compress(corpus.input_groups, map(finding_files.intersection, file_names)))
    passages: dict[int, list[TextSegment]] = {}

    def add_passages(document: Document) -> None:
        for _, item, spans in document.iter_anchored_items():
            for finding in by_item.get((document.id, item.id), ()):
                # Of two items with one id, the finding is about the last that starts before its line.
                if id(finding) not in passages or _get_line_number(item.line) <= finding.line:
                    passages[id(finding)] = _highlight_finding(finding, document, item, spans)
        for endpoint in (*document.coercion.selectors, *document.coercion.targets):
            for finding in by_item.get((document.id, endpoint.id), ()):
                highlights = [(span, "") for span in endpoint.spans]
                passages.setdefault(id(finding), highlight_passage(document, highlights))

    deque(corpus.iter_results(add_passages, parallel=False), maxlen=0)
    return passages


def _highlight_finding(
    finding: Finding, document: Document, item: Item, spans: Sequence[Span]
) -> list[TextSegment]:
    highlights = get_highlights(document, item, spans)
    offending = [highlight for highlight in highlights if _get_line_number(highlight[0].line) == finding.line]
    segments = highlight_passage(document, offending or highlights)
    return segments or build_example(document, item, spans).segments


def _get_line_number(line: int | SourceLocation) -> int:
    return line.line if isinstance(line, SourceLocation) else line


def _get_gold_label(item: Item) -> str | None:
    answers = (
        value for judgement in item.judgements if judgement.gold for _, value in judgement.get_field_values()
    )
    return next((value for value in answers if isinstance(value, str)), None)
