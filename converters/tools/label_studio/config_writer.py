"""Generate the labelling configuration that displays the written tasks and allows their results."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from corpus_tools.model import format_number
from corpus_tools.model.id_generator import IdGenerator
from corpus_tools.options import ReadOptions
from corpus_tools.reading.files import File
from corpus_tools.writing.xml import encode_xml, format_attributes

from ...common.json_extras import JsonObject
from .constants import ANSWER_KEYS, ITEM_INDEX_KEY, LABEL_TYPES
from .markup import list_paragraphs

CONFIG_SUFFIX = ".config.xml"

_MAX_PATH_DEPTH = 50
_TAG_NAMES = {
    "textarea": "TextArea",
    "datetime": "DateTime",
    "hypertextlabels": "HyperTextLabels",
    "paragraphlabels": "ParagraphLabels",
}


class ControlTag(NamedTuple):
    """An input of the labelling interface. `to_name` is the text tag that it applies to."""

    name: str
    type: str
    to_name: str
    is_per_region: bool
    is_per_item: bool


@dataclass
class LabellingConfig:
    """`data_keys` maps each text tag to its key in `data`. `answers` has the values of each control."""

    data_keys: dict[str, str] = field(default_factory=dict)
    displayed_keys: dict[str, None] = field(default_factory=dict)
    """The keys of `data` that are displayed even if no control applies to them."""
    object_types: dict[str, str] = field(default_factory=dict)
    """The tag that displays each key of `data`, where it is not `Text`."""
    answers: dict[ControlTag, set[Any]] = field(default_factory=dict)
    multi_select_controls: set[ControlTag] = field(default_factory=set)
    relation_labels: set[str] = field(default_factory=set)

    def add_task(self, task: JsonObject, text_keys: list[str]) -> None:
        """Declare the controls and labels that `task` uses. `text_keys` are its texts' keys in `data`."""
        data = task["data"]
        string_keys = [key for key, value in data.items() if isinstance(value, str)]
        # Without spans, nothing tells which strings the annotators saw, so all of them are displayed.
        self.displayed_keys |= dict.fromkeys(text_keys or string_keys)
        default_key = (text_keys or sorted(string_keys, key=lambda key: -len(data[key])) or ["text"])[0]
        self.object_types |= {key: "Paragraphs" for key in text_keys if list_paragraphs(data[key])}
        for result in (result for annotation in task["annotations"] for result in annotation["result"]):
            match result:
                case {"type": "relation", "labels": list(labels)}:
                    self.relation_labels.update(map(str, labels))
                case {"type": str(type_), "value": dict(value), "from_name": str(name), "to_name": str(tag)}:
                    if type_ in ANSWER_KEYS:
                        control = ControlTag(name, type_, tag, "start" in value, ITEM_INDEX_KEY in result)
                        self._add_answer(control, value.get(ANSWER_KEYS[type_]))
                        if type_ != "pairwise":
                            key = self.data_keys.setdefault(tag, tag if tag in data else default_key)
                            if type_ == "hypertextlabels":
                                self.object_types[key] = "HyperText"
                            elif control.is_per_item and isinstance(data.get(key), list):
                                self.object_types[key] = "Image"  # the only tag that supports `perItem`

    def _add_answer(self, control: ControlTag, answer: Any) -> None:
        answers = self.answers.setdefault(control, set())
        if answer is None:
            return
        values = answer if isinstance(answer, list) else [answer]
        if control.type in ("rating", "number"):
            answers.update(value for value in values if isinstance(value, int | float) and abs(value) < 1e300)
        elif control.type in (*LABEL_TYPES, "choices", "taxonomy"):
            answers.update(tuple(map(str, value if isinstance(value, list) else [value])) for value in values)
            if len(values) > 1:
                self.multi_select_controls.add(control)

    def merge_config(self, other: "LabellingConfig") -> None:
        """Add the declarations of `other`. A text tag keeps the key that it already has."""
        self.data_keys = other.data_keys | self.data_keys
        self.displayed_keys |= other.displayed_keys
        self.object_types |= other.object_types
        self.multi_select_controls |= other.multi_select_controls
        self.relation_labels |= other.relation_labels
        for control, answers in other.answers.items():
            self.answers.setdefault(control, set()).update(answers)

    def render_xml(self) -> bytes:
        """Return the configuration file: relations, span labels, texts, and then the other controls."""
        self._add_display_tags()
        lines = []
        if self.relation_labels:
            paths = [(label,) for label in self.relation_labels]
            lines += _render_element("Relations", {}, _render_choices("Relation", paths))
        for control in self.answers:
            if control.type in LABEL_TYPES:
                lines += self._render_control(control)
        for tag, key in self.data_keys.items():
            object_type = self.object_types.get(key, "Text")
            attribute = "valueList" if object_type == "Image" else "value"
            lines += _render_element(object_type, {"name": tag, attribute: f"${key}"})
        for control in self.answers:
            if control.type not in LABEL_TYPES:
                lines += _render_element("Header", {"value": control.name}) + self._render_control(control)
        return encode_xml("\n".join(_render_element("View", {}, lines)) + "\n")

    def _add_display_tags(self) -> None:
        """Add a tag with an unused name for each of `displayed_keys` that no tag displays."""
        names = IdGenerator([*self.data_keys, *(control.name for control in self.answers)])
        for key in self.displayed_keys:
            if key not in self.data_keys.values():
                self.data_keys[names.generate_id(key).replace(".", "_")] = key

    def _render_control(self, control: ControlTag) -> list[str]:
        answers = self.answers[control]
        settings: JsonObject = {"name": control.name, "toName": control.to_name}
        choices: list[str] = []
        if control.is_per_region and control.type not in LABEL_TYPES:
            settings["perRegion"] = "true"
        if control.is_per_item:
            settings["perItem"] = "true"
        if control.type == "pairwise":
            settings["toName"] = ",".join(list(self.data_keys)[:2])
        elif control.type == "rating":
            settings["maxRating"] = format_number(max([5, *answers]))
        elif control.type == "number" and all(0 <= answer <= 1 for answer in answers):
            settings |= {"min": 0, "max": 1, "step": 0.01, "slider": "true"}
        elif control.type in (*LABEL_TYPES, "choices", "taxonomy"):
            choices = _render_choices("Label" if control.type in LABEL_TYPES else "Choice", answers)
            if control.type != "taxonomy" and control in self.multi_select_controls:
                settings["choice"] = "multiple"
            if control.type == "choices" and any(len(path) > 1 for path in answers):
                settings["allowNested"] = "true"
        return _render_element(_TAG_NAMES.get(control.type, control.type.title()), settings, choices)


def find_sidecar_files(file: File, options: ReadOptions) -> Iterator[File]:
    """Yield the labelling configuration that was written with `file`, if it exists."""
    yield from filter(None, [file.find_sibling(file.stem + CONFIG_SUFFIX)])


def _render_choices(tag: str, paths: Iterable[tuple[str, ...]], depth: int = 0) -> list[str]:
    """Return the lines of nested `tag` elements that form the prefix tree of `paths`."""
    if depth >= _MAX_PATH_DEPTH:
        return []
    subpaths: dict[str, list[tuple[str, ...]]] = {}
    for path in sorted(filter(None, paths)):
        subpaths.setdefault(path[0], []).append(path[1:])
    lines = []
    for name, children in subpaths.items():
        lines += _render_element(tag, {"value": name}, _render_choices(tag, children, depth + 1))
    return lines


def _render_element(tag: str, settings: JsonObject, child_lines: Iterable[str] = ()) -> list[str]:
    start_tag, lines = f"<{tag}{format_attributes(settings.items())}", [f"  {line}" for line in child_lines]
    return [start_tag + ">", *lines, f"</{tag}>"] if lines else [start_tag + "/>"]
