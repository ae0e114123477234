"""The entry point of `report`, and the rendering of its page."""

import base64
import hashlib
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field, replace
from importlib.resources import files
from itertools import islice, takewhile
from operator import attrgetter
from pathlib import Path
from typing import Unpack

import jinja2

from ..analysis.agreement.api import compute_agreement
from ..analysis.agreement.collect import extract_judgements
from ..analysis.agreement.options import AgreementOptions
from ..analysis.agreement.result import Agreement
from ..analysis.agreement.result_tables import build_field_tables, build_span_tables
from ..analysis.statistics.api import DocumentCounter, Statistics, compute_statistics
from ..findings import Finding
from ..formats import get_reader, get_rule
from ..highlighting import HIGHLIGHT_STYLE, render_passage
from ..messages import format_count, join_names
from ..options import OptionKeywords, Paths, StrPath
from ..pipeline.corpus import Corpus
from ..pipeline.scheduling import map_in_processes
from ..reading.files import File
from ..results.base import Result
from ..results.rendering import format_cell
from ..results.table import Table
from ..validation.api import ValidationResult, validate_corpus
from ..writing.output import open_atomic_output
from .chart_data import Chart, Heatmap, iter_agreement_charts, iter_layer_charts, iter_pair_charts
from .disputes import MAX_FIELD_DISPUTES, DisputeIndex, index_disputes
from .examples import ItemExample
from .excerpts import Excerpts, collect_excerpts, extract_excerpts, read_passages
from .pseudonymisation import pseudonymise_page
from .shared_pass import Callback, SharedPassCorpus
from .summary import FieldSummary, summarize_field, summarize_spans

_MAX_RULE_FINDINGS = 25
_MAX_SECTIONS = 12
_MIN_PARALLEL_CHARTS = 6
# The maximum charts and tables of a section, and rows of a table.
_LIMITS = {"charts": 8, "tables": 30, "rows": 25}


@dataclass
class Report(Result):
    """The result of `write_report`. `complete` is false if unreadable input prevented the statistics."""

    output: str
    valid: bool
    errors: int
    warnings: int
    complete: bool

    def get_notes(self) -> Iterator[str]:
        yield from super().get_notes()
        if self.output != "-":
            counts = f"{format_count(self.errors, 'error')} and {format_count(self.warnings, 'warning')}"
            yield f"Wrote {self.output}, which lists {counts}."


@dataclass
class ReportSection:
    """A layer's statistics, or the agreement on one of its fields."""

    title: str
    charts: list[Chart]
    tables: list[Table]
    summary: FieldSummary | None = None
    visible_tables: list[Table] = field(default_factory=list)
    """The tables that are not folded away."""
    examples: list[ItemExample] = field(default_factory=list)


def write_report(
    paths: Paths,
    output: StrPath,
    *,
    title: str | None = None,
    ignore: Iterable[str] = (),
    force: bool = False,
    keep_ids: bool = False,
    **options: Unpack[OptionKeywords],
) -> Report:
    """Write one self-contained HTML page with the results of `validate`, `stats` and `agree`.

    Args:
        paths: The files and directories of the corpus.
        output: The file to write, or `-` for standard output.
        title: The page title. The default is made from the names in `paths`.
        ignore: The codes of rules whose findings are omitted.
        force: Whether to overwrite an existing `output`.
        keep_ids: Whether to display raters' real ids instead of pseudonyms.
        **options: Read and execution options.

    Returns:
        The counts of errors and warnings, and whether the page has statistics.

    Raises:
        UsageError: An argument is invalid, or `output` exists and `force` is false.
    """
    corpus = Corpus.from_keywords(paths, options, validating=True, pseudonymise=not keep_ids)
    corpus = corpus.replace_options(validating=False, command=())  # a hint must not show local paths
    with open_atomic_output(output, force=force, inputs=corpus.list_input_paths()) as staged:
        finding_counts: Counter[str] = Counter()

        def is_displayed(finding: Finding) -> bool:
            finding_counts[finding.code] += 1
            return finding_counts[finding.code] <= _MAX_RULE_FINDINGS

        callbacks = _list_callbacks(corpus)
        # The documents of a validation differ only where a record is unreadable, or `where` deselects one.
        shared_corpus = SharedPassCorpus(corpus, () if corpus.options.where else callbacks)
        validation = validate_corpus(
            shared_corpus.replace_options(validating=True), ignore=ignore, keep=is_displayed
        )
        if validation.unreadable or corpus.options.where:
            shared_corpus = SharedPassCorpus(corpus, callbacks)
        complete = corpus.options.skip_invalid or not validation.unreadable
        statistics = compute_statistics(shared_corpus) if complete else None
        excerpts = collect_excerpts(shared_corpus) if complete else Excerpts()
        agreement = None
        if statistics and len(statistics.annotators) > 1:
            agreement = compute_agreement(
                shared_corpus, settings=AgreementOptions(max_disputed_items=MAX_FIELD_DISPUTES)
            )
        names = (Path(str(path)).resolve().name for path in _list_disk_paths(corpus))
        page = _render_page(
            title or join_names(names, max_items=3) or "corpus",
            corpus,
            validation,
            statistics,
            agreement,
            excerpts,
        )
        if not keep_ids:
            page = pseudonymise_page(page, corpus, validation.findings)
        staged.write(None, page.encode(errors="replace"))
    return Report(
        str(output),
        validation.valid,
        validation.errors,
        validation.warnings,
        complete,
        read_summary=corpus.read_summary,
    )


def _list_callbacks(corpus: Corpus) -> list[Callback]:
    """Return the callbacks of the passes that follow validation. Agreement reads a table as columns."""
    callbacks: list[Callback] = [DocumentCounter(corpus.options), extract_excerpts]
    is_tabular = all(get_reader(group.format).read_table for group in corpus.input_groups)
    return callbacks if is_tabular else [*callbacks, extract_judgements]


def _render_page(
    title: str,
    corpus: Corpus,
    validation: ValidationResult,
    statistics: Statistics | None,
    agreement: Agreement | None,
    excerpts: Excerpts,
) -> str:
    layer_sections = (
        list(islice(_iter_layer_sections(statistics, excerpts), _MAX_SECTIONS)) if statistics else []
    )
    sections = _list_agreement_sections(agreement) if agreement else []
    defined_sections = [
        section for section in sections if section.summary and section.summary.estimate.value is not None
    ]
    agreement_sections = defined_sections[:_MAX_SECTIONS]
    assets = files(__package__) / "page"
    script = (assets / "report.js").read_text(encoding="utf-8")
    return _compile_template((assets / "report.html.jinja").read_text(encoding="utf-8")).render(
        title=title,
        path_prefix=_get_common_prefix(corpus),
        formats=sorted({input_group.format for input_group in corpus.input_groups}),
        notes=list((agreement or validation).get_notes()),
        validation=validation,
        statistics=statistics,
        agreement=agreement,
        rules=sorted((get_rule(code) for code in validation.counts), key=attrgetter("severity", "code")),
        passages=read_passages(corpus, validation.findings),
        layer_sections=layer_sections,
        agreement_sections=agreement_sections,
        other_sections=[section for section in sections if section not in agreement_sections],
        disputes=index_disputes(agreement) if agreement else DisputeIndex(),
        max_field_disputes=MAX_FIELD_DISPUTES,
        chart_svgs=_render_charts([*layer_sections, *agreement_sections], corpus.execution.jobs),
        style=(assets / "report.css").read_text(encoding="utf-8") + HIGHLIGHT_STYLE,
        script=script,
        script_hash=base64.b64encode(hashlib.sha256(script.encode()).digest()).decode(),
    )


def _list_disk_paths(corpus: Corpus) -> list[StrPath]:
    return [path for path in corpus.paths if not isinstance(path, File)]


def _get_common_prefix(corpus: Corpus) -> str:
    """Return the common parent directory of the inputs. It is stripped from the page, which gets shared."""
    levels = zip(*(Path(str(path)).parent.parts for path in _list_disk_paths(corpus)), strict=False)
    shared = [names[0] for names in takewhile(lambda names: len(set(names)) == 1, levels)]
    return Path(*shared).as_posix() + "/" if len(shared) > 1 else ""


def _iter_layer_sections(statistics: Statistics, excerpts: Excerpts) -> Iterator[ReportSection]:
    for name, layer in statistics.layers.items():
        charts = list(iter_layer_charts(name, layer, excerpts.gold_labels))
        tables = list(statistics.iter_layer_tables(name))
        yield ReportSection(name, charts, tables, examples=excerpts.get_examples(name))


def _list_agreement_sections(agreement: Agreement) -> list[ReportSection]:
    """Return a section for each span layer and field. Those with the most judgements come first."""
    sections = []
    for spans in agreement.spans:
        tables = list(build_span_tables(replace(spans, disputed=[])))
        charts = list(iter_pair_charts(spans.layer, spans.pairs))
        section = ReportSection(f"{spans.layer}: what was marked", charts, tables, summarize_spans(spans))
        sections.append((spans.marks, section))
    for result in agreement.results:
        tables = list(build_field_tables(replace(result, disputed=[])))
        charts = list(iter_agreement_charts(result))
        section = ReportSection(f"{result.layer}: {result.field}", charts, tables, summarize_field(result))
        sections.append((result.judgements, section))
    for _, section in sections:
        section.visible_tables = [section.tables.pop(0)]
        section.visible_tables += (
            table for table in section.tables if table.title.endswith("against the rest")
        )
        section.tables = [table for table in section.tables if table not in section.visible_tables]
    return [section for _, section in sorted(sections, key=lambda pair: -pair[0])]


def _render_charts(sections: list[ReportSection], jobs: int | None) -> dict[int, str]:
    """Return the SVG of each displayed chart, by `id(chart)`."""
    charts = [chart for section in sections for chart in section.charts[: _LIMITS["charts"]]]
    charts = [chart for chart in charts if not isinstance(chart, Heatmap)]
    if not charts:
        return {}
    from .chart_rendering import render_svg

    svgs = map_in_processes(render_svg, charts, jobs if len(charts) >= _MIN_PARALLEL_CHARTS else 1)
    return dict(zip(map(id, charts), svgs, strict=True))


def _compile_template(source: str) -> jinja2.Template:
    environment = jinja2.Environment(
        autoescape=True, trim_blocks=True, lstrip_blocks=True, undefined=jinja2.StrictUndefined
    )
    environment.filters.update(
        format_cell=format_cell, format_count=format_count, object_id=id, render_passage=render_passage
    )
    return environment.from_string(source, {"limits": _LIMITS})
