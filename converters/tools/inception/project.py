"""Reads `exportedproject.json`: the documents, each user's state, and the layers with their tag sets."""

from typing import Any, NamedTuple

from corpus_tools.reading.json_records import read_json_records
from corpus_tools.reading.rules import SCHEMA_VIOLATION
from corpus_tools.reading.source import Source
from corpus_tools.scheme.model import FieldRules, LayerRules, Scheme

from ...common.json_extras import JsonObject, parse_json_extra
from ..uima.cas import TypeDescription, TypeSystem, get_builtin_value_type
from ..uima.conventions import assign_layer_names

_NOT_OPENED = ("NEW", "IGNORE")


class AnnotationState(NamedTuple):
    """The workflow state of one user on one document."""

    state: str
    comment: str

    @property
    def is_opened(self) -> bool:
        return self.state not in _NOT_OPENED

    @property
    def is_unfinished(self) -> bool:
        return self.state == "IN_PROGRESS"


class Project:
    """The project's settings. `names`, `types` and `scales` are keyed by the full name of the type."""

    def __init__(self, source: Source) -> None:
        settings = next((record.value for record in read_json_records(source)), None)
        if not isinstance(settings, dict) or not isinstance(settings.get("source_documents"), list):
            source.fail(SCHEMA_VIOLATION, 1, "the project lists no source_documents", "export it again")
        self.documents = {entry["name"]: entry for entry in _list_named_objects(settings, "source_documents")}
        self.annotation_states: dict[str, dict[str, AnnotationState]] = {}
        for entry in _list_named_objects(settings, "annotation_documents"):
            if user := get_string(entry, "user"):
                state = AnnotationState(get_string(entry, "state"), get_string(entry, "annotatorComment"))
                self.annotation_states.setdefault(entry["name"], {})[user] = state
        self._tag_sets = {entry["name"]: entry for entry in _list_named_objects(settings, "tag_sets")}
        self._layers = {
            layer["name"] + ("Link" if layer.get("type") == "chain" else ""): layer
            for layer in _list_named_objects(settings, "layers")
        }
        # Tokens and sentences are listed too, but are no layers here.
        self.names = assign_layer_names(
            name for name in self._layers if not name.endswith((".type.Token", ".type.Sentence"))
        )
        self.types: TypeSystem = {
            name: TypeDescription("", dict(map(_get_range, _list_named_objects(entry, "features"))))
            for name, entry in self._layers.items()
        }
        self.scales = {
            name: {
                feature["name"]: _get_scale(feature)
                for feature in _list_named_objects(layer, "features")
                if get_builtin_value_type(_get_range(feature)[1]) == "number"
            }
            for name, layer in self._layers.items()
        }

    def build_scheme(self) -> Scheme:
        """Return the project's scheme. It is open, because imported files may have unlisted types."""
        layers = {short: self._build_layer_rules(name) for name, short in self.names.items()}
        return Scheme(name="the project's settings", open=True, layers=layers)

    def _build_layer_rules(self, name: str) -> LayerRules:
        layer, fields = self._layers[name], dict[str, FieldRules | list[FieldRules]]()
        for feature in _list_named_objects(layer, "features"):
            if get_string(feature, "link_mode") in ("", "NONE"):
                fields[feature["name"]] = FieldRules(
                    labels=self._get_closed_tags(feature),
                    scale=self.scales[name].get(feature["name"]),
                    required=feature.get("required") is True and feature.get("enabled") is not False,
                )
        forbids_overlap = layer.get("type") == "span" and layer.get("overlap_mode") == "NO_OVERLAP"
        return LayerRules(open=True, overlap=not forbids_overlap, fields=fields)

    def _get_closed_tags(self, feature: JsonObject) -> list[str] | None:
        """Return the tags of the tag set that `feature` names, or None if users may add tags."""
        tag_set = self._tag_sets.get(get_string(feature.get("tag_set"), "name"))
        if not tag_set or tag_set.get("create_tag") is not False:
            return None
        return [tag["tag_name"] for tag in _list_named_objects(tag_set, "tags", "tag_name")] or None


def get_string(record: Any, key: str) -> str:
    value = record.get(key) if isinstance(record, dict) else None
    return value if isinstance(value, str) else ""


def _list_named_objects(record: JsonObject, key: str, name: str = "name") -> list[JsonObject]:
    members = record.get(key)
    return [entry for entry in members if get_string(entry, name)] if isinstance(members, list) else []


def _get_range(feature: JsonObject) -> tuple[str, str]:
    # A link to a knowledge base is a string, under a type such as kb:<ANY>.
    name = get_string(feature, "type")
    return feature["name"], name if "." in name and ":" not in name else "uima.cas.String"


def _get_scale(feature: JsonObject) -> tuple[float, float] | None:
    traits = parse_json_extra(get_string(feature, "traits"), JsonObject())
    match traits.get("minimum"), traits.get("maximum"):
        case (int() | float() as low, int() | float() as high) if -1e300 < low < high < 1e300:
            return (float(low), float(high)) if traits.get("limited") else None
    return None
