"""Parses XMI with Expat, which delivers attributes, the bulk of a CAS, as ready dictionaries."""

import re
from xml.parsers import expat

from corpus_tools.reading.rules import NOT_WELL_FORMED, SCHEMA_VIOLATION
from corpus_tools.reading.source import Source
from corpus_tools.reading.xml_parser import XmlParser

from ..common.utf16 import join_surrogate_pairs
from .cas import ID, Cas, Features, FeatureStructure, StringArray, TypeSystem

_BAD_REFERENCE = expat.errors.codes[expat.errors.XML_ERROR_BAD_CHAR_REF]
_REFERENCES = rb"(?:&#(?:x[0-9a-fA-F]{1,8}|[0-9]{1,8});)+"
# XML 1.1 allows control characters and expat does not. While it parses, they are replaced by
# the noncharacters U+FDD0 to U+FDEF.
_PLACEHOLDERS = {control: 0xFDD0 + control for control in range(32) if chr(control) not in "\t\n\r"}
_CONTROLS = {placeholder: control for control, placeholder in _PLACEHOLDERS.items()}


def parse_xmi(source: Source, types: TypeSystem) -> Cas:
    is_transcoded = source.is_transcoded()
    data = source.read_text().encode(errors="replace") if is_transcoded else source.read_bytes()
    repaired = None
    try:
        try:
            return _XmiParser(source, types, is_transcoded).parse(data)
        except expat.ExpatError as error:
            if error.code != _BAD_REFERENCE:
                raise
        repaired = re.sub(_REFERENCES, _rewrite_references, data)
        return _restore_controls(_XmiParser(source, types, is_transcoded).parse(repaired))
    except (expat.ExpatError, LookupError, ValueError) as error:  # the last two are about its encoding
        # libxml2 gives a more specific error, worded as for all other XML formats.
        XmlParser(source, repaired.decode(errors="replace") if repaired else None).parse()
        source.fail(NOT_WELL_FORMED, getattr(error, "lineno", 1), str(error))


class _XmiParser:
    def __init__(self, source: Source, types: TypeSystem, is_transcoded: bool) -> None:
        self.source, self.cas = source, Cas(types)
        self.expat = expat.ParserCreate("utf-8" if is_transcoded else None)
        self.packages: dict[str, str] = {}
        self.by_tag: dict[str, list[FeatureStructure]] = {}
        self.current_group: list[FeatureStructure] = []
        self.arrays: dict[tuple[int, str], tuple[str, Features, list[list[str]]]] = {}
        """The type and features of the owner, and the text parts of each element, by owner and feature."""
        self.type_names: dict[int, str] = {}
        self.id_name = ID

    def parse(self, data: bytes) -> Cas:
        self.expat.StartElementHandler = self._handle_root
        self.expat.buffer_text = True
        self.expat.Parse(data, True)
        self.expat.StartElementHandler = None  # it points back here, which would keep the whole CAS alive
        for (_, name), (owner, features, elements) in self.arrays.items():
            features[name] = StringArray.from_elements(["".join(parts) for parts in elements])
            if name not in self.cas.inferred_value_types[owner]:
                value_type = self.cas.get_value_types(owner).get(name, "texts")
                self.cas.inferred_value_types[owner][name] = value_type
        return self.cas

    def _handle_root(self, tag: str, attributes: Features) -> None:
        parser, by_tag = self.expat, self.by_tag
        if tag.rpartition(":")[2] != "XMI":
            message = f"the root is <{tag}>"
            self.source.fail(SCHEMA_VIOLATION, parser.CurrentLineNumber, message, "a CAS has <xmi:XMI>")
        self._pop_namespaces(attributes)
        self.id_name = tag.removesuffix("XMI") + "id"

        def handle_start(tag: str, features: Features) -> None:
            if tag in by_tag and features.get(ID):
                self.current_group = group = by_tag[tag]
                group.append((features, parser.CurrentLineNumber))
            else:
                self._handle_other_element(tag, features)

        parser.StartElementHandler = handle_start

    def _handle_other_element(self, tag: str, features: Features) -> None:
        """Handle the first structure of a type, a view, or an element of an array."""
        if ":" not in tag and self.id_name not in features and self.current_group:
            self._handle_array_element(tag, features)
            return
        declares_namespace = self._pop_namespaces(features)
        prefix, _, name = tag.rpartition(":")
        name = self.packages.get(prefix, "") + name
        if name == "uima.cas.View":
            self.cas.views[features.get("sofa", "")] = features.get("members", "")
            return
        self.current_group = self.cas.structures[name]
        self.type_names[id(self.current_group)] = name
        features[ID] = features.pop(self.id_name, "") or f"{tag}#{len(self.current_group) + 1}"
        self.current_group.append((features, self.expat.CurrentLineNumber))
        if not declares_namespace:
            self.by_tag[tag] = self.current_group

    def _handle_array_element(self, name: str, attributes: Features) -> None:
        owner, parts = self.current_group[-1][0], [attributes.get("href", "").removeprefix("#")]
        type_name = self.type_names[id(self.current_group)]
        *_, elements = self.arrays.setdefault((id(owner), name), (type_name, owner, []))
        elements.append(parts)
        self.expat.CharacterDataHandler = parts.append
        self.expat.EndElementHandler = self._handle_array_element_end

    def _handle_array_element_end(self, _tag: str) -> None:
        self.expat.CharacterDataHandler = self.expat.EndElementHandler = None

    def _pop_namespaces(self, attributes: Features) -> bool:
        declarations = [name for name in attributes if name.partition(":")[0] == "xmlns"]
        for name in declarations:
            path = attributes.pop(name).removeprefix("http:").removesuffix(".ecore").strip("/")
            self.packages[name[6:]] = "" if path == "uima/noNamespace" else path.replace("/", ".") + "."
        return bool(declarations)


def _rewrite_references(match: re.Match[bytes]) -> bytes:
    """Make character references valid XML 1.0, and join the surrogate pairs that some serializers write."""
    references = match[0][2:-1].split(b";&#")
    numbers = [int(code[1:], 16) if code.startswith(b"x") else int(code) for code in references]
    if max(numbers) > 0x10FFFF:
        return match[0]
    text = join_surrogate_pairs("".join(map(chr, numbers)))
    return b"".join(b"&#%d;" % _PLACEHOLDERS.get(number, number) for number in map(ord, text))


def _restore_controls(cas: Cas) -> Cas:
    for group in cas.structures.values():
        for features, _ in group:
            for name, value in features.items():
                if isinstance(value, StringArray):
                    elements = [element.translate(_CONTROLS) for element in value.elements]
                    features[name] = StringArray.from_elements(elements)
                elif not value.isascii():
                    features[name] = value.translate(_CONTROLS)
    return cas
