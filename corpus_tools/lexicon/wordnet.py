"""The in-memory model of a wordnet, independent of its file format."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Literal, NamedTuple

from ..findings import Finding
from ..model import SenseItem
from .item_senses import get_reference_senses, normalize_senses
from .sense_ids import Pos, is_compatible_pos, normalize_lemma, normalize_sense_key, parse_pos, parse_sense

Coverage = Literal["found", "missing", "unchecked"]


class Sense(NamedTuple):
    """One meaning of a lemma. `id` is the sense id as a corpus writes it."""

    id: str
    lemma: str
    pos: Pos | None
    number: int | None
    synset: str


@dataclass(slots=True)
class Synset:
    """One meaning, with the lemmas that share it. `hypernyms` and `meronyms` are ids of synsets."""

    id: str
    lemmas: tuple[str, ...] = ()
    gloss: str | None = None
    hypernyms: tuple[str, ...] = ()
    meronyms: tuple[str, ...] = ()
    ili: tuple[str, ...] = ()
    top_concepts: tuple[str, ...] = ()


class Inheritance(NamedTuple):
    """What a tagged word inherits from its synsets. A related synset is named by its first lemma."""

    synset: tuple[str, ...]
    synonyms: tuple[str, ...]
    hypernyms: tuple[str, ...]
    ancestors: tuple[str, ...]
    """The hypernyms, their hypernyms, and so on."""
    meronyms: tuple[str, ...]
    ili: tuple[str, ...]
    top_concepts: tuple[str, ...]


@dataclass(eq=False, repr=False)
class Lexicon:
    """Senses, indexed by lemma and by id, and their synsets. `read_lexicon` creates one."""

    synsets: dict[str, Synset] = field(default_factory=dict)
    entries: dict[str, list[Sense]] = field(default_factory=dict)
    """The senses of each lemma, keyed by `normalize_lemma`."""
    synset_ids_by_key: dict[str, str] = field(default_factory=dict)
    """The synset of each WordNet sense key."""
    aliases: dict[str, str] = field(default_factory=dict)
    """The synset id for each alternative id of a sense or synset."""
    target_lemmas: dict[str, str] = field(default_factory=dict)
    """The lemma that a relation gives for its target synset, which an excerpt may not contain."""
    lmf_entries: dict[str, tuple[str, Pos | None]] = field(default_factory=dict)
    """The lemma and part of speech of each WN-LMF entry, for an extension that adds senses to it."""
    has_sense_numbers: bool = False
    has_babelnet_ids: bool = False
    findings: list[Finding] = field(default_factory=list)

    def ensure_synset(self, synset_id: str) -> Synset:
        """Return the synset with `synset_id`, creating it if it does not exist."""
        return self.synsets.get(synset_id) or self.synsets.setdefault(synset_id, Synset(synset_id))

    def add_sense(self, sense: Sense) -> None:
        """Add `sense` to the entry of its lemma, and the lemma to its synset."""
        _, lemma, _, number, synset_id = sense
        senses, synset = self.entries.setdefault(normalize_lemma(lemma), []), self.ensure_synset(synset_id)
        if lemma not in synset.lemmas:
            synset.lemmas += (lemma,)
            senses.append(sense)
        elif sense not in senses:
            senses.append(sense)
        if number is not None:
            self.has_sense_numbers = True

    def get_senses(self, lemma: str, pos: str | None = None) -> list[Sense]:
        """Return the senses of `lemma`, sorted by number. `pos` is a tag of a common tag set."""
        entries, expected_pos = self.entries.get(normalize_lemma(lemma), ()), parse_pos(pos)
        senses = [sense for sense in entries if is_compatible_pos(sense.pos, expected_pos)]
        return sorted(senses, key=lambda sense: (sense.pos or "", sense.number or 0))

    def find_synset(self, sense: str, lemma: str | None = None, pos: str | None = None) -> Synset | None:
        """Return the synset of the id `sense`. `lemma` and `pos` apply if the id does not contain them."""
        sense_id = parse_sense(sense)
        if sense_id.notation == "key":
            return self.synsets.get(self.synset_ids_by_key.get(normalize_sense_key(sense), ""))
        for lookup_id in (sense, sense_id.offset):
            if lookup_id and (synset := self.synsets.get(self.aliases.get(lookup_id, lookup_id))):
                return synset
        if sense_id.number is None or not (lemma := sense_id.lemma or lemma):
            return None
        entries = self.get_senses(lemma, sense_id.pos or pos)
        if not (matches := [entry for entry in entries if entry.number == sense_id.number]):
            return None
        # Rosa the name and rosa the flower may both have a first sense.
        best_match = max(matches, key=lambda entry: (entry.pos == sense_id.pos, entry.lemma == lemma))
        return self.synsets[best_match.synset]

    def get_coverage(self, sense: str, lemma: str | None = None, pos: str | None = None) -> Coverage:
        """Return whether the lexicon has `sense`. Without ids in that notation, only the lemma is checked."""
        if self.find_synset(sense, lemma, pos):
            return "found"
        sense_id = parse_sense(sense)
        lemma = sense_id.lemma or lemma
        if sense_id.notation == "foreign":
            return "missing" if self.has_babelnet_ids and sense.startswith("bn:") else "unchecked"
        if sense_id.notation == "number" and not lemma:
            return "unchecked"
        if sense_id.notation == "key":
            is_comparable = bool(self.synset_ids_by_key)
        else:
            is_comparable = sense_id.number is None or self.has_sense_numbers
        if is_comparable or not self.get_senses(lemma or "", sense_id.pos or pos):
            return "missing"
        return "unchecked"

    def list_sense_ids(self, lemma: str, pos: str | None = None, example_id: str = "") -> list[str]:
        """Return the sense ids of `lemma`, in the notation of `example_id` if that ends in a sense number."""
        senses = self.get_senses(lemma, pos)
        if not senses or parse_sense(example_id).notation not in ("dotted", "numbered", "number"):
            return [sense.id for sense in senses or self.get_senses(lemma)]
        stem = example_id.rstrip("0123456789")
        sense_ids = (sense.id if sense.number is None else f"{stem}{sense.number}" for sense in senses)
        return list(dict.fromkeys(sense_ids))

    def hypernyms(self, lemma: str, pos: str | None = None) -> list[str]:
        """List the transitive hypernyms of all senses of a lemma.

        Args:
            lemma: The lemma to look up.
            pos: A tag of a common tag set, or None for any part of speech.

        Returns:
            The ids of the synsets, nearest first.
        """
        return self.get_ancestors(self.synsets[sense.synset] for sense in self.get_senses(lemma, pos))

    def get_ancestors(self, synsets: Iterable[Synset]) -> list[str]:
        """Return the ids of the transitive hypernyms of `synsets`, nearest first."""
        ancestor_ids: dict[str, None] = {}
        while parent_ids := [
            synset_id for synset in synsets for synset_id in synset.hypernyms if synset_id not in ancestor_ids
        ]:
            ancestor_ids.update(level := dict.fromkeys(parent_ids))
            synsets = [self.synsets[synset_id] for synset_id in level if synset_id in self.synsets]
        return list(ancestor_ids)

    def inherited(self, tagged: SenseItem | str) -> Inheritance:
        """Look up what a sense inherits from its synset.

        Args:
            tagged: A sense id, or an item whose gold (or else majority) senses are used.

        Returns:
            The synsets and their relations. All fields are empty if the lexicon lacks the senses.
        """
        if isinstance(tagged, str):
            senses, lemma, pos = [tagged], None, None
        else:
            senses, lemma, pos = normalize_senses(get_reference_senses(tagged)), tagged.lemma, tagged.pos
        synsets = [synset for sense in senses if (synset := self.find_synset(sense, lemma, pos))]
        tagged_lemmas = {normalize_lemma(parse_sense(sense).lemma or lemma or "") for sense in senses}
        get_label = self._get_synset_label
        field_values = (
            (synset.id for synset in synsets),
            (
                word
                for synset in synsets
                for word in synset.lemmas
                if normalize_lemma(word) not in tagged_lemmas
            ),
            (get_label(target) for synset in synsets for target in synset.hypernyms),
            map(get_label, self.get_ancestors(synsets)),
            (get_label(target) for synset in synsets for target in synset.meronyms),
            (ili for synset in synsets for ili in synset.ili),
            (concept for synset in synsets for concept in synset.top_concepts),
        )
        return Inheritance(*(tuple(dict.fromkeys(values)) for values in field_values))

    def _get_synset_label(self, synset_id: str) -> str:
        lemmas = self.synsets[synset_id].lemmas if synset_id in self.synsets else ()
        return self.target_lemmas.get(synset_id) or next(iter(lemmas), synset_id)
