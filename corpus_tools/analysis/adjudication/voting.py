"""Resolves the fields of one document's items by vote, mean or model, and records the ties."""

import dataclasses
import hashlib
import math
from collections import Counter, defaultdict
from collections.abc import Callable, Mapping, Sequence, Set
from dataclasses import dataclass, replace
from functools import lru_cache

from ...model import Document, Item, OpenItem, OpenLayer, Summary, Value
from ...model.records import FieldValues
from ...table.conventions import NONE_VALUE
from ...table.item_context import build_item_excerpts
from ...table.rows import get_judgement_values
from .gold import set_gold_summary, set_gold_value, summarize_ratings
from .profile import CorpusProfile
from .tie import AdjudicationLog, Rival, Tie, UnlikelyGold, Votes

AnnotatorAnswers = Sequence[tuple[str | None, FieldValues]]

# Each key is a coercion field that is meaningful only together with the value of its parent field.
_PARENT_FIELDS = {"metonymy_type": "reading", "source_type": "comp_type", "target_type": "comp_type"}
_MAX_SHARED_SUMMARIES = 1 << 14


@dataclass(frozen=True)
class AdjudicationOptions:
    """The options of `adjudicate` that control voting. `decisions` has a person's decisions, by tie key."""

    replace_gold: bool
    absolute_majority: bool
    threshold: float
    skip_untouched: bool
    worksheet_keys: Set[str]
    """The keys of all rows in the worksheets of `--decisions`."""
    profile: CorpusProfile
    decisions: Mapping[str, Value] = dataclasses.field(default_factory=dict)


class Adjudicator:
    """Adds gold to the items of `document`, and records each outcome in `log`."""

    def __init__(self, document: Document, options: AdjudicationOptions) -> None:
        self.document, self.options, self.log = document, options, AdjudicationLog()
        self._excerpts: dict[tuple[str, str], str] | None = None
        # A short scale has few distinct samples, so the items of a large table share their summaries.
        self._summarize_ratings: Callable[..., Summary] = lru_cache(_MAX_SHARED_SUMMARIES)(summarize_ratings)
        self._is_table = document.text is None and not (
            document.genericity or document.senses or document.coercion.items
        )

    def load_excerpts(self) -> dict[tuple[str, str], str]:
        """Return the excerpt of each item by layer and id, as the document was at the first call."""
        if self._excerpts is None:
            self._excerpts = build_item_excerpts(self.document, context_length=100)
        return self._excerpts

    def _get_excerpt(self, layer: str, item: Item) -> str:
        """Return the excerpt of `item`. That of a table's row is built alone, since a table may be large."""
        if self._is_table and isinstance(item, OpenItem) and not (item.spans or item.arguments):
            layers = [OpenLayer(layer, "row", [item])]
            row = replace(self.document, layers=layers)
            return build_item_excerpts(row)[layer, item.id]
        return self.load_excerpts()[layer, item.id]

    def record_outcome(self, layer: str, field: str, outcome: str, count: int = 1) -> None:
        self.log.outcomes[layer, field, outcome] += count

    def resolve_predefined_item(self, layer: str, item: Item, resolved_item: Item) -> None:
        """Add gold to `item` from the judgements that count, which `resolved_item` has."""
        answers = _get_annotator_answers(resolved_item)
        if resolved_item is not item:
            repeat_counts = _count_fields(_get_annotator_answers(item)) - _count_fields(answers)
            for field, repeat_count in repeat_counts.items():
                self.record_outcome(layer, field, "repeated", repeat_count)
        self.resolve_item(layer, item, answers, item)

    def resolve_item(
        self,
        layer: str,
        item: Item,
        answers: AnnotatorAnswers,
        gold_item: Item,
        label_field: str | None = None,
    ) -> None:
        """Give `gold_item` a value for each field of the `answers` that annotators gave `item`.

        If `label_field` is set, the other fields are attributes of the label. Only the annotators who chose
        the gold label vote on them.
        """
        gold_values = get_gold_values(gold_item)
        field_votes = self._collect_votes(layer, answers)
        for field in sorted(
            field_votes, key=lambda name: name != label_field if label_field else name in _PARENT_FIELDS
        ):
            votes = field_votes[field]
            parent = label_field or (_PARENT_FIELDS.get(field) if layer == "coercion" else None)
            if parent in field_votes and parent != field:
                supporters = {name for name, value in field_votes[parent] if value == gold_values.get(parent)}
                votes = [vote for vote in votes if vote[0] in supporters]
            if votes:
                value = self._resolve_field(layer, item, field, votes, gold_item, gold_values.get(field))
                if value is not None:
                    gold_values[field] = value

    def build_tie_key(self, layer: str, item: Item, field: str) -> str:
        """Return an identifier for a tie that no spreadsheet parses as a number or a date."""
        serialized = ascii((self.document.id, layer, item.id, field, self._get_excerpt(layer, item)))
        return "q" + hashlib.blake2b(serialized.encode(), digest_size=7).hexdigest()

    def resolve_tie(
        self,
        layer: str,
        item: Item,
        field: str,
        votes: Votes,
        label: str = "",
        rivals: tuple[Rival, ...] = (),
    ) -> Value | None:
        """Record a tie, and return its decision if there is one. `label` is prefixed to the excerpt."""
        # A decision on rivals is a number, so it holds only for the same rivals in the same order.
        key = self.build_tie_key(layer, item, field + "".join(str(rival.anchor) for rival in rivals))
        excerpt = self._get_excerpt(layer, item)
        text = f"{label}: {excerpt}" if label else excerpt
        self.log.ties.append(
            Tie(key, self.document.id, layer, item.id, field, text, votes, type(item), rivals)
        )
        decision = self.options.decisions.get(key)
        self.record_outcome(layer, field, "open" if decision is None else "decided")
        return decision

    def _collect_votes(self, layer: str, annotator_answers: AnnotatorAnswers) -> dict[str, Votes]:
        votes: defaultdict[str, Votes] = defaultdict(list)
        attributes = self.options.profile.attributes.get(layer)
        for annotator, answers in annotator_answers:
            for field, value in attributes.fill_answers(answers) if attributes else answers:
                votes[field].append((annotator, value))
        return votes

    def _find_likeliest(self, posterior: dict[Value, float]) -> tuple[Value | None, str]:
        """Return the first value of `posterior`, or None if it is tied or below the threshold."""
        (value, confidence), *others = posterior.items()
        is_tied = bool(others) and math.isclose(confidence, others[0][1], rel_tol=1e-6)
        return (None, "open") if is_tied or confidence < self.options.threshold else (value, "estimated")

    def _check_gold(
        self, layer: str, item: Item, field: str, gold: Value, posterior: dict[Value, float]
    ) -> None:
        """Record `gold` if another value is more probable."""
        estimate, confidence = next(iter(posterior.items()))
        if (probability := posterior.get(gold, 0.0)) < confidence * (1 - 1e-6):
            location, text = (self.document.id, layer, item.id, field), self._get_excerpt(layer, item)
            self.log.unlikely_gold.append(
                UnlikelyGold(*location, gold, probability, estimate, confidence, text)
            )

    def _find_majority(self, votes: Votes) -> tuple[Value | None, str]:
        """Return the winning value, or None for a tie, and the name of the outcome."""
        values = [value for _, value in votes]
        if values.count(values[0]) == len(values):
            return values[0], "unanimous" if len(values) > 1 else "single"
        (value, top_count), (_, second_count) = Counter(values).most_common(2)
        has_majority = (
            2 * top_count > len(values) if self.options.absolute_majority else top_count > second_count
        )
        return (value, "majority") if has_majority else (None, "open")

    def _resolve_field(
        self, layer: str, item: Item, field: str, votes: Votes, gold_item: Item, old_value: Value | None
    ) -> Value | None:
        """Set `field` of `gold_item` and return the value, or None if `old_value` or a tie remains."""
        profile, summary, posterior = self.options.profile, None, None
        value: Value | None
        if profile.is_averaged((layer, field)):
            ratings = [float(value) for _, value in votes if value != NONE_VALUE]
            if not ratings:
                return None
            summary = self._summarize_ratings(type(gold_item), field, tuple(sorted(ratings)))
            value, outcome = summary.mean, "mean"
        elif model := profile.models.get((layer, field)):
            posterior = model.compute_posterior(votes)
            value, outcome = self._find_likeliest(posterior)
            if old_value is not None:
                self._check_gold(layer, item, field, old_value, posterior)
        else:
            value, outcome = self._find_majority(votes)
        if not summary:
            self.log.field_values[layer, field].update(value for _, value in votes)
        is_changed = old_value is not None and value is not None and not _is_same_value(old_value, value)
        if old_value is not None and not self.options.replace_gold:
            self.record_outcome(layer, field, "kept")
            self.record_outcome(layer, field, "kept-against-majority", count=int(is_changed))
            return None
        self.record_outcome(layer, field, "replaced", count=int(is_changed))
        if value is None:
            value = self.resolve_tie(layer, item, field, votes)
        else:
            self.record_outcome(layer, field, outcome)
        if summary:
            set_gold_summary(gold_item, summary)
        elif value is not None and (value != NONE_VALUE or layer not in profile.attributes):
            confidence = posterior[value] if posterior and outcome == "estimated" else None
            set_gold_value(gold_item, field, value, confidence)
        return value


def _get_annotator_answers(item: Item) -> AnnotatorAnswers:
    return [
        (judgement.annotator, judgement.get_field_values())
        for judgement in item.judgements
        if not judgement.gold
    ]


def _count_fields(annotator_answers: AnnotatorAnswers) -> Counter[str]:
    return Counter(field for _, answers in annotator_answers for field, _ in answers)


def get_gold_values(item: Item) -> dict[str, Value]:
    """Return the gold values of `item` by field, including the means of its summaries."""
    return {
        field: value
        for _, is_gold, answers in get_judgement_values(item)
        if is_gold
        for field, value in answers
    }


def _is_same_value(left: Value, right: Value) -> bool:
    return left == right if isinstance(left, str) or isinstance(right, str) else math.isclose(left, right)
