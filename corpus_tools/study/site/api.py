"""The entry point of `study build`."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import Unpack

from ...exceptions import UsageError
from ...messages import format_count
from ...model.genericity import DIMENSIONS
from ...options import OptionKeywords, Paths, StrPath
from ...pipeline.corpus import Corpus
from ...results.base import Result
from ...results.table import Table
from ...writing.csv import encode_csv
from ...writing.output import open_atomic_output
from ..output import tabulate_records
from ..plan import MAX_BATCH_GROUPS, MIN_BATCH_GROUPS, PLAN_FILE, Plan, make_link, make_plan
from ..stimuli import Stimulus, build_stimuli
from .instructions import INSTRUCTIONS_FILE, Instructions, read_instructions, read_page_asset
from .qualtrics_survey import render_survey


@dataclass
class BatchAssignment:
    """A batch of one task, with the number of raters to recruit and their link."""

    task: str
    batch: int
    nouns: int
    items: int
    raters: int
    link: str


@dataclass
class SiteResult(Result):
    """The result of `build`. `raters` is the total number of raters in the plan.

    `destination` is where submissions are posted or sent.
    """

    output: str
    study: str
    items: int
    raters: int
    plan: list[BatchAssignment]
    destination: str | None

    def tables(self) -> list[Table]:
        return [tabulate_records("Plan", self.plan, 20)]

    def get_notes(self) -> Iterator[str]:
        yield from super().get_notes()
        if (min_nouns := min(assignment.nouns for assignment in self.plan)) < MIN_BATCH_GROUPS:
            yield f"A batch should have {MIN_BATCH_GROUPS} to {MAX_BATCH_GROUPS} nouns; one has {min_nouns}."
        if not self.destination:
            yield "The page does not say where raters should send their file: give --send-to or --post-to."
        yield (
            f"Wrote a site of {format_count(self.items, 'item')} for {self.raters:,} raters to {self.output}."
        )


def build(
    paths: Paths,
    output: StrPath,
    *,
    raters: int = 30,
    seed: int = 0,
    language: str = "en",
    instructions: StrPath | None = None,
    post_to: str | None = None,
    send_to: str | None = None,
    completion_url: str | None = None,
    force: bool = False,
    **options: Unpack[OptionKeywords],
) -> SiteResult:
    """Write a static site for rating the nouns of a corpus, its plan, and an equivalent Qualtrics survey.

    Args:
        paths: A corpus with genericity items, such as the output of `sample`.
        output: The directory to write.
        raters: The number of raters for each item and task.
        seed: The random seed for the assignment of nouns to batches.
        language: The language code for sentence splitting.
        instructions: A TOML file that overrides the text of the page.
        post_to: A URL to which the page posts each submission.
        send_to: Where raters send a downloaded submission, such as an e-mail address.
        completion_url: A URL to which raters are sent when they have finished.
        force: Whether to overwrite an existing `output`.
        **options: Read and execution options.

    Returns:
        The plan, with a link for each task and batch.

    Raises:
        UsageError: An argument is invalid, or `output` exists and `force` is false.
        DataError: The corpus has no noun to rate, or `instructions` is invalid.
    """
    if raters < 1:
        raise UsageError(f"--raters must be at least 1, got {raters}")
    for option, url in (("--post-to", post_to), ("--completion-url", completion_url)):
        if url is not None and not re.fullmatch(r"(?i)(https?://[^\s/]|/)\S*", url):
            raise UsageError(f"{option} expects a URL such as https://HOST/PATH, got '{url}'")
    wording, instructions_toml = read_instructions(instructions)
    corpus = Corpus.from_keywords(paths, options)
    stimuli = build_stimuli(corpus.iter_documents(), language)
    plan = make_plan(stimuli, raters, seed, language)
    assignments = [
        BatchAssignment(
            task, batch, len(groups), len(plan.get_item_keys(batch)), raters, make_link(task, batch)
        )
        for task in DIMENSIONS
        for batch, groups in enumerate(plan.batches, 1)
    ]
    result = SiteResult(
        str(output), plan.study, len(stimuli), raters * len(assignments), assignments, post_to or send_to
    )
    result.read_summary = corpus.read_summary
    [table] = result.tables()
    destinations = {"post_to": post_to, "send_to": send_to, "completion_url": completion_url}
    with open_atomic_output(output, is_directory=True, force=force, inputs=corpus.list_input_paths()) as site:
        site.write("index.html", _render_page(plan, stimuli, wording, destinations))
        site.write(PLAN_FILE, plan.model_dump_json(indent=1) + "\n")
        site.write("plan.csv", encode_csv([table.columns, *table.rows]))
        site.write(INSTRUCTIONS_FILE, instructions_toml)
        site.write("qualtrics.qsf", render_survey(plan, stimuli, wording, completion_url))
    return result


def _render_page(
    plan: Plan, stimuli: Mapping[str, Stimulus], wording: Instructions, destinations: Mapping[str, str | None]
) -> str:
    import jinja2

    def serialize_stimulus(key: str) -> dict[str, object]:
        return {"key": key, "noun": stimuli[key].noun, "parts": stimuli[key].context.collapse_whitespace()}

    study = {
        "id": plan.study,
        "tasks": DIMENSIONS,
        "batches": [[list(map(serialize_stimulus, group)) for group in batch] for batch in plan.batches],
        "wording": wording,
        **destinations,
    }
    template: jinja2.Template = jinja2.Template(read_page_asset("index.html"), autoescape=True)
    return template.render(
        wording=wording, study=study, style=read_page_asset("study.css"), script=read_page_asset("study.js")
    )
