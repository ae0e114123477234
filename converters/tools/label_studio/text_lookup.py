"""Find the texts that contain a task's spans.

A result names a tag of the labelling configuration, and only that configuration maps the tag to a key of
`data`. An export lacks it, so the key is inferred from the tag's name, or else from the spans' quotations.
"""

import re
from collections.abc import Collection, Iterable

from corpus_tools.model.offset_diagnosis import equals_ignoring_whitespace

from ...common.json_extras import JsonObject, parse_offset
from .constants import TEXT_SEPARATOR
from .markup import HtmlText, ParagraphText, list_paragraphs

URL_PATTERN = re.compile(r"(?:(?:https?|s3|gs|azure-blob)://|/data/)\S+")
_MAX_SAMPLED_REGIONS = 20


class TaskTexts:
    """The values of `data` that contain the spans of `annotations`. `text` is their concatenation.

    `known_keys` are the keys whose values have spans in the project's other tasks.
    """

    def __init__(
        self, data: JsonObject, annotations: Iterable[JsonObject], known_keys: Collection[str] = ()
    ) -> None:
        regions_by_tag: dict[str, list[JsonObject]] = {}
        for annotation in annotations:
            for result in annotation["result"]:
                value = result.get("value") if type(result) is dict else None
                if type(value) is dict and (is_text_region(value) or is_markup_region(value)):
                    regions_by_tag.setdefault(str(result.get("to_name")), []).append(value)
        self.paragraphs: dict[str, ParagraphText] = {}
        self._texts: dict[str, str] = {}
        for key, value in data.items():
            if type(value) is str and not URL_PATTERN.fullmatch(value):
                self._texts[key] = value
            elif paragraphs := list_paragraphs(value):
                self.paragraphs[key] = ParagraphText(paragraphs)
                self._texts[key] = self.paragraphs[key].text
        texts = self._texts
        inferred = ((tag, _infer_data_key(tag, regions, texts)) for tag, regions in regions_by_tag.items())
        self._keys_by_tag = {tag: key for tag, key in inferred if key is not None}
        self.annotated_keys = set(self._keys_by_tag.values())
        used_keys = self.annotated_keys.union(known_keys)
        if not regions_by_tag and not used_keys:
            used_keys = {"text"} if "text" in texts else set(self.paragraphs)
        self.lengths = {key: len(text) for key, text in texts.items() if key in used_keys}
        self.text = TEXT_SEPARATOR.join(texts[key] for key in self.lengths) if self.lengths else None
        starts = compute_text_starts(self.lengths)
        self.starts = {tag: starts[key] for tag, key in self._keys_by_tag.items()}
        """For each tag, the offset in `text` at which the tag's text starts."""
        self._html_texts: dict[str, HtmlText] = {}

    def get_text(self, tag: str) -> str | None:
        """Return the text that `tag` displays, or None if the task does not contain it."""
        return self._texts[self._keys_by_tag[tag]] if tag in self._keys_by_tag else None

    def locate_markup_region(self, tag: str, region: JsonObject) -> tuple[int, int] | None:
        """Return the offsets of `region` in the HTML or paragraphs of `tag`, or None if they are unknown."""
        if (key := self._keys_by_tag.get(tag)) is None:
            return None
        if key in self.paragraphs:
            return self.paragraphs[key].locate_region(region)
        if key not in self._html_texts:
            self._html_texts[key] = HtmlText(self._texts[key])
        return self._html_texts[key].locate_region(region)


def compute_text_starts(lengths: dict[str, int]) -> dict[str, int]:
    """Return the offset of each text in the concatenation of texts with `lengths`."""
    starts, offset = {}, 0
    for key, length in lengths.items():
        starts[key], offset = offset, offset + length + len(TEXT_SEPARATOR)
    return starts


def is_text_region(value: JsonObject) -> bool:
    """Return whether a result's `value` has an offset into plain text, as opposed to HTML."""
    return parse_offset(value.get("start")) is not None and "startOffset" not in value


def is_markup_region(value: JsonObject) -> bool:
    """Return whether a result's `value` is a range of HTML or of paragraphs."""
    return "startOffset" in value


def match_quotation(text: str, quotation: str) -> bool:
    """Return whether `quotation` is `text`. The editor quotes each CR or LF as a backslash and an `n`."""
    return equals_ignoring_whitespace(text, quotation) or (
        "\\n" in quotation
        and equals_ignoring_whitespace(text.replace("\\n", ""), quotation.replace("\\n", ""))
    )


def _infer_data_key(tag: str, regions: list[JsonObject], texts: dict[str, str]) -> str | None:
    samples = [region for region in regions[:_MAX_SAMPLED_REGIONS] if type(region.get("text")) is str]
    if tag in texts and (len(texts) == 1 or not samples or _is_quotation_at_offsets(samples[0], texts[tag])):
        return tag

    def score_key(key: str) -> tuple[int, ...]:
        text = texts[key]
        exact_count = sum(_is_quotation_at_offsets(region, text) for region in samples)
        substring_count = sum(region["text"] in text for region in samples)
        return exact_count, substring_count, key == tag, key == "text", not samples, len(text)

    best_key = max(texts, key=score_key, default=None)
    return best_key if best_key is not None and any(score_key(best_key)[:-1]) else None


def _is_quotation_at_offsets(region: JsonObject, text: str) -> bool:
    return is_text_region(region) and match_quotation(
        text[parse_offset(region["start"]) : parse_offset(region.get("end"))], region["text"]
    )
