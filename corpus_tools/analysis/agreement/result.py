"""The result of `agree`."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any

from ...messages import format_count
from ...results.base import Result
from ...results.table import Table
from .field_agreement import FieldAgreement
from .result_tables import build_field_tables, build_group_tables, build_span_tables
from .spans import SpanAgreement


@dataclass
class GroupAgreement:
    """The agreement on the documents or items that have one value of the key of `--by`."""

    results: list[FieldAgreement]
    spans: list[SpanAgreement]


@dataclass
class Agreement(Result):
    """The result of `agree`.

    Attributes:
        results: The agreement on each field.
        spans: The agreement on each layer in which annotators chose the items themselves.
        by: The key by which `groups` splits the corpus, if any.
        groups: The agreement for each value of `by`.
    """

    results: list[FieldAgreement]
    spans: list[SpanAgreement]
    by: str | None = None
    groups: dict[str, GroupAgreement] = field(default_factory=dict)

    def as_dict(self) -> dict[str, Any]:
        return {
            key: value for key, value in super().as_dict().items() if self.by or key not in ("by", "groups")
        }

    def tables(self) -> list[Table]:
        sections = [*map(build_span_tables, self.spans), *map(build_field_tables, self.results)]
        if not self.by:
            return [table for section in sections for table in section]
        rows: list[tuple[str, FieldAgreement | SpanAgreement]] = []
        for name, group in self.groups.items():
            rows += [(name, result) for result in group.spans]
            rows += [(name, result) for result in group.results]
        return [*map(next, sections), *build_group_tables(self.by, rows)]

    def get_notes(self) -> Iterator[str]:
        yield from super().get_notes()
        results: list[FieldAgreement | SpanAgreement] = [*self.results, *self.spans]
        if unpaired_count := max((result.unpaired_annotators for result in results), default=0):
            annotators = format_count(unpaired_count, "less active annotator")
            yield f"The figures by pair leave out {annotators}; --all-pairs compares everyone."

    def get_sole_annotator(self) -> str | None:
        """Return the name of the annotator who gave every judgement, or None if there are others."""
        results: list[FieldAgreement | SpanAgreement] = [*self.results, *self.spans]
        names = {name for result in results for name in result.annotator_names}
        has_pairs = any(result.excluded["single-judgement"] < result.items for result in self.results)
        return names.pop() if len(names) == 1 and not has_pairs else None
