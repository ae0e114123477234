"""`xml`: the native format as one XML file."""

from ..formats import Format, LazyModule, Reader, Writer
from ..reading.file_prefix import FilePrefix

_xml_reader = LazyModule(".xml_reader", __name__)
_xml_writer = LazyModule(".xml_writer", __name__)


def is_native_xml(prefix: FilePrefix) -> bool:
    if prefix.root_tag != "corpus":
        return False
    version = prefix.elements[0].get("format", "")
    return version.startswith("corpus-tools") or prefix.tags[1:2] == ["document"]


FORMAT = Format(
    "xml",
    "The toolkit's own format as XML, one record a line",
    holds="everything",
    suffix=".xml",
    reader=Reader(is_native_xml, _xml_reader.read_documents, split_file=_xml_reader.split_file),
    writer=Writer(_xml_writer.encode_document, _xml_writer.write_corpus),
    native=True,
)
