"""Unique ids for records that are created or merged."""

from collections.abc import Iterable


class IdGenerator:
    """Generates ids that differ from `used_ids` and from each other."""

    def __init__(self, used_ids: Iterable[str] = ()) -> None:
        self._use_counts = dict.fromkeys(used_ids, 1)

    def generate_id(self, preferred_id: str) -> str:
        """Return `preferred_id`, with a numeric suffix if it is already in use."""
        candidate_id = preferred_id
        while candidate_id in self._use_counts:
            self._use_counts[preferred_id] += 1
            candidate_id = f"{preferred_id}.{self._use_counts[preferred_id]}"
        self._use_counts[candidate_id] = 1
        return candidate_id
