"""`uima`: a UIMA CAS, serialized as XMI or as JSON."""

from corpus_tools.formats import Blinding, Format, LazyModule, Reader
from corpus_tools.reading.file_prefix import FilePrefix

_reader = LazyModule(".reader", __name__)
_renumbering = LazyModule("corpus_tools.writing.renumbering", __name__)
_type_system = LazyModule(".type_system", __name__)

_JSON_KEYS = ('"%FEATURE_STRUCTURES"', '"%TYPES"', '"%TYPE"')


def is_uima_file(prefix: FilePrefix) -> bool:
    if prefix.first_character in ("{", "["):
        return any(key in prefix.text[:4096] for key in _JSON_KEYS)
    # UML and other Eclipse models are XMI too.
    return prefix.root_tag == "XMI" and "http:///uima/cas.ecore" in prefix.elements[0].nsmap.values()


FORMAT = Format(
    "uima",
    "A UIMA CAS as XMI or JSON, from INCEpTION, DKPro, cassis or SitEnt",
    holds="tokens, sentences, spans, relations, slots and chains",
    suffix=".xmi",
    reader=Reader(is_uima_file, _reader.read_documents, _type_system.find_sidecar_files),
    blinding=Blinding(remove_labels=_renumbering.remove_annotator_traces),
)
