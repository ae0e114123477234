"""The storage form of a type name, which is the only form that brat recognises in an `.ann` file."""

import re

from corpus_tools.model.id_generator import IdGenerator


def to_storage_form(name: str) -> str:
    """Return `name` with an underscore for each character that brat does not allow."""
    return re.sub(r"[^A-Za-z0-9_-]", "_", name)


class StorageNames:
    """Maps type names to storage forms. Names that would share a storage form are numbered."""

    def __init__(self) -> None:
        self.by_name: dict[str, str] = {}
        self._generator = IdGenerator([])

    def reserve_name(self, name: str) -> None:
        """Keep other names from mapping to `name`, if that is already in storage form."""
        if to_storage_form(name) == name:
            self.convert_name(name)

    def convert_name(self, name: str) -> str:
        """Return the storage form of `name`, which is the same on every call."""
        if name not in self.by_name:
            # A line of only hyphens is a separator in `annotation.conf`.
            stem = re.sub(r"^-", "_", to_storage_form(name))
            self.by_name[name] = to_storage_form(self._generator.generate_id(stem))
        return self.by_name[name]
