"""A scan of a long file, without a tree, for the positions at which no link spans a cut."""

from array import array
from bisect import bisect_left
from collections.abc import Collection, Mapping

from corpus_tools.reading.xml_parser import XmlParser

from .attributes import ANSWER_FIELDS, FIELDS_BY_ROLE
from .dialects import ENDPOINT_ROLES
from .sentences import get_role

_MAX_RECENT_ENDPOINTS = 50_000

_EndpointKey = tuple[str, str]
"""The role and the id of a selector or target."""


class LinkScan:
    """The extent of a file's links. Selectors and targets are indexed together, in document order.

    Only recent endpoints and `retained_keys` stay in memory. `unresolved_indices` has the keys that a link
    names and that were not among those, each with the index of the last endpoint before the first such link.
    """

    def __init__(self, retained_keys: Collection[_EndpointKey] = ()) -> None:
        self.has_answers = False
        self.unresolved_indices: dict[_EndpointKey, int] = {}
        self._retained_keys = retained_keys
        self._indices: dict[_EndpointKey, int] = {}
        self._endpoint_count = 0
        self._cut_indices = array("q")
        self.has_evicted_keys = False

    def can_cut_before(self, endpoint_index: int) -> bool:
        position = bisect_left(self._cut_indices, endpoint_index)
        return endpoint_index in self._cut_indices[position : position + 1]

    def add_start_tag(self, tag: str, attributes: Mapping[str, str]) -> None:
        if (role := get_role(tag)) in ENDPOINT_ROLES:
            self._add_endpoint(role, attributes)
        elif role:
            self._add_link(role, attributes)

    def _add_endpoint(self, role: str, attributes: Mapping[str, str]) -> None:
        index, fields = self._endpoint_count, FIELDS_BY_ROLE[role]
        self._endpoint_count += 1
        self._cut_indices.append(index)
        for name in attributes:
            if fields.get(name.lower()) == "id":
                key = role, attributes[name].strip()
                self._indices[key] = index
                if key in self.unresolved_indices:
                    self._forbid_cuts_after(self.unresolved_indices.pop(key))
        if len(self._indices) > 2 * _MAX_RECENT_ENDPOINTS + len(self._retained_keys):
            self.has_evicted_keys = True
            self._indices = {
                key: other_index
                for key, other_index in self._indices.items()
                if other_index > index - _MAX_RECENT_ENDPOINTS or key in self._retained_keys
            }

    def _add_link(self, role: str, attributes: Mapping[str, str]) -> None:
        fields = FIELDS_BY_ROLE[role]
        for name in attributes:
            if (field := fields.get(name.lower(), "")) in ENDPOINT_ROLES:
                key = field, attributes[name].strip()
                if key in self._indices:
                    self._forbid_cuts_after(self._indices[key])
                else:
                    self.unresolved_indices.setdefault(key, self._endpoint_count - 1)
            elif not self.has_answers and (field == "annotator" or field in ANSWER_FIELDS[role]):
                self.has_answers = bool(attributes[name].strip())

    def _forbid_cuts_after(self, endpoint_index: int) -> None:
        while self._cut_indices and self._cut_indices[-1] > endpoint_index:
            self._cut_indices.pop()


def scan_links(parser: XmlParser) -> LinkScan:
    """Scan the file of `parser`, and again if some link may name an endpoint that had been evicted."""
    scan = LinkScan()
    parser.scan(scan.add_start_tag)
    if scan.unresolved_indices and scan.has_evicted_keys:
        scan = LinkScan(scan.unresolved_indices)
        parser.scan(scan.add_start_tag)
    return scan
