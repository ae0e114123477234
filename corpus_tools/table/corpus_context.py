"""What resolving a judgement depends on in the other documents of a corpus."""

from collections import Counter, defaultdict
from collections.abc import Collection
from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING, Self

from ..model import Document
from ..model.records import FieldValues
from .conventions import NONE_VALUE
from .label_field import choose_label_field
from .participation import Participation
from .resolution import CHOICE_FIELDS_KEY, SCALE_FIELDS_KEY, get_declared_fields

if TYPE_CHECKING:
    from .judgement_table import JudgementTable


class UnsetAttributes:
    """Gives `NONE_VALUE` to the attributes of a span or relation that its annotator left unset.

    An attribute applies to the labels that it occurs with in `answer_counts`, which counts the answers of one
    layer in the entire corpus. If `choice_fields` is set, other fields are free text and do not apply.
    """

    def __init__(self, answer_counts: Counter[FieldValues], choice_fields: Collection[str] | None) -> None:
        self._label_field = choose_label_field(
            name for answers in answer_counts.elements() for name, value in answers if isinstance(value, str)
        )
        self._fields_by_label: defaultdict[object, dict[str, None]] = defaultdict(dict)
        for answers in answer_counts:
            self._fields_by_label[dict(answers).get(self._label_field or "")].update(
                (name, None)
                for name, value in answers
                if isinstance(value, str) and (choice_fields is None or name in choice_fields)
            )

    def fill_answers(self, answers: FieldValues) -> FieldValues:
        """Return `answers` with `NONE_VALUE` for each applicable attribute that they lack."""
        values = dict(answers)
        names = self._fields_by_label.get(values.get(self._label_field or ""), ())
        return answers + tuple((name, NONE_VALUE) for name in names if name not in values)


@dataclass
class CorpusContext:
    """Who worked on which document, which attributes are in use, and which fields are declared as scales."""

    participation: Participation = field(default_factory=Participation)
    answer_counts: dict[str, Counter[FieldValues]] = field(default_factory=dict)
    """The annotators' answers in each layer of spans or relations."""
    choice_fields: dict[str, set[str]] = field(default_factory=dict)
    scale_fields: set[tuple[str, str]] = field(default_factory=set)

    @classmethod
    def from_document(cls, document: Document) -> Self:
        """Return the context of `document`, which `resolve_document` has returned."""
        context = cls(Participation.from_document(document))
        for layer in document.layers:
            scale_fields = get_declared_fields(layer, SCALE_FIELDS_KEY) or ()
            context.scale_fields.update((layer.name, name) for name in scale_fields)
            if layer.kind == "row":
                continue
            if (choice_fields := get_declared_fields(layer, CHOICE_FIELDS_KEY)) is not None:
                context.choice_fields[layer.name] = set(choice_fields)
            context.answer_counts[layer.name] = Counter(
                judgement.get_field_values()
                for item in layer.items
                for judgement in item.judgements
                if not judgement.gold
            )
        return context

    def update(self, other: "CorpusContext") -> None:
        self.participation.update(other.participation)
        self.scale_fields |= other.scale_fields
        for layer, counts in other.answer_counts.items():
            self.answer_counts.setdefault(layer, Counter()).update(counts)
        for layer, names in other.choice_fields.items():
            self.choice_fields.setdefault(layer, set()).update(names)

    def find_attributes(self) -> dict[str, UnsetAttributes]:
        """Return the attributes of each layer of spans or relations."""
        return {
            layer: UnsetAttributes(counts, self.choice_fields.get(layer))
            for layer, counts in self.answer_counts.items()
        }

    def mark_scales(self, table: "JudgementTable") -> "JudgementTable":
        """Return `table` with `is_scale` set in the rows of `scale_fields`."""
        masks = [
            table.layer.build_mask(layer.__eq__) & table.field.build_mask(name.__eq__)
            for layer, name in self.scale_fields
        ]
        return replace(table, is_scale=sum(masks[1:], masks[0])) if masks else table
