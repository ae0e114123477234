"""Writes samples in SemEval-2007's markup, or in ReLocaR's if they were read from it."""

from collections import defaultdict
from collections.abc import Iterable

from corpus_tools.exceptions import UsageError
from corpus_tools.model import Document, Mention, ReadingJudgement, Record, Span
from corpus_tools.options import ReadOptions
from corpus_tools.writing.output import Output
from corpus_tools.writing.xml import XML_DECLARATION, encode_xml, escape_text, format_attributes

from ...common.unknown_elements import format_unknown_elements
from ..common.file_parts import EncodedDocument, write_directory
from ..common.mixed_content import (
    SentencePartition,
    TagPair,
    get_source_attrs,
    is_element_name,
    iter_inline_tags,
    serialize_sentence,
)
from . import dialects
from .dialects import BNC_NAMESPACE, RELOCAR_ROOT, SEMEVAL_ROOT, SHORT_READINGS, TITLE, UNDECIDED_READINGS


def encode_document(document: Document, _options: ReadOptions) -> EncodedDocument:
    sentences = SentencePartition(document)
    mentions: defaultdict[int | None, list[Mention]] = defaultdict(list)
    for mention in document.coercion.mentions:
        mentions[sentences.find_index(mention.spans)].append(mention)
    # Only its mentions distinguish a ReLocaR file from any other <data>.
    is_relocar = document.extra.get(dialects.DIALECT) == dialects.RELOCAR and bool(mentions.keys() - {None})
    serialize_sample = _serialize_relocar_sample if is_relocar else _serialize_semeval_sample
    samples, sample_ids = [format_unknown_elements(document)], []
    for index, sample in enumerate(sentences.spans):
        default_id = sample.id or f"{document.id}.{index + 1}"
        sample_ids.append(mentions[index][0].id if mentions[index] else default_id)
        samples.append(serialize_sample(sentences.text, sample, sample_ids[-1], mentions[index]))
    root, namespace = (RELOCAR_ROOT, "") if is_relocar else (SEMEVAL_ROOT, f' xmlns:bnc="{BNC_NAMESPACE}"')
    start_tag = encode_xml(f"<{root}{namespace}{format_attributes(document.metadata.items())}>\n")
    content = encode_xml("".join(samples))
    return EncodedDocument(document.id, start_tag, content, f"</{root}>\n".encode(), sample_ids)


def assemble_parts(parts: Iterable[EncodedDocument], output: Output) -> None:
    if output.name is None:
        write_directory(parts, output)
        return
    first_part: EncodedDocument | None = None
    used_ids: set[str] = set()
    with output.open() as stream:
        stream.write(XML_DECLARATION.encode())
        for part in parts:
            if first_part is None:
                stream.write((first_part := part).start_tag)
            elif part.start_tag != first_part.start_tag or not used_ids.isdisjoint(part.sample_ids):
                reason = "share sample ids, or differ in dialect or metadata: pass a directory to -o"
                raise UsageError(f"{output.name} cannot contain documents that {reason}")
            used_ids.update(part.sample_ids)
            stream.write(part.content)
        stream.write(first_part.end_tag if first_part else f"<{SEMEVAL_ROOT}/>\n".encode())


def _serialize_relocar_sample(text: str, sample: Span, sample_id: str, mentions: list[Mention]) -> str:
    tags = [*iter_inline_tags(sample)]
    for mention in mentions:
        span, tag = mention.spans[0], "loc" if mention.category == "location" else _get_category_tag(mention)
        start_tag = f"<{tag}{_serialize_reading(mention, abbreviate=True)}>"
        tags.append(TagPair(span.begin, span.end, start_tag, f"</{tag}>"))
    start_tag = f"<sample{format_attributes([('number', sample_id), *get_source_attrs(sample)])}>"
    content = serialize_sentence(text, sample, tags)
    return f"{start_tag}{content}\n</sample>\n{format_unknown_elements(sample)}"


def _serialize_semeval_sample(text: str, sample: Span, sample_id: str, mentions: list[Mention]) -> str:
    tags = [*iter_inline_tags(sample)]
    for mention in mentions:
        begin, end, tag = mention.spans[0].begin, mention.spans[0].end, _get_category_tag(mention)
        # The release pads each name with spaces inside its element.
        is_interior = sample.begin < begin and end < sample.end
        if len(mentions) == 1 and is_interior and text[begin - 1] == text[end] == " ":
            begin, end = begin - 1, end + 1
        start_tag = f"<annot{_serialize_prefixed_extras('annot', mention)}>"
        start_tag += f"<{tag}{_serialize_reading(mention, abbreviate=False)}>"
        tags.append(TagPair(begin, end, start_tag, f"</{tag}></annot>"))
    attrs = [pair for pair in get_source_attrs(sample) if pair[0].partition(".")[0] not in (TITLE, "par")]
    lines = [f"<sample{format_attributes([('id', sample_id), *attrs])}>\n"]
    if TITLE in sample.extra:
        title_attributes = _serialize_prefixed_extras(TITLE, sample)
        lines.append(f"<bnc:title{title_attributes}> {escape_text(sample.extra[TITLE])} </bnc:title>\n")
    content = serialize_sentence(text, sample, tags)
    lines.append(f"<par{_serialize_prefixed_extras('par', sample)}>\n{content}\n</par>\n")
    return "".join([*lines, format_unknown_elements(sample), "</sample>\n"])


def _get_category_tag(mention: Mention) -> str:
    return mention.category if mention.category and is_element_name(mention.category) else "othertype"


def _serialize_reading(mention: Mention, *, abbreviate: bool) -> str:
    judgement = max(mention.judgements, key=lambda candidate: candidate.gold, default=ReadingJudgement())
    reading: str | None = judgement.reading
    if reading == "unknown" and judgement.extra.get("reading") in UNDECIDED_READINGS:
        reading = judgement.extra["reading"]
    elif abbreviate and judgement.reading:
        reading = SHORT_READINGS.get(judgement.reading, reading)
    extra_attrs = [
        (name, value)
        for name, value in (*get_source_attrs(judgement), *get_source_attrs(mention))
        if name not in ("reading", "metotype") and not name.startswith("annot.")
    ]
    return format_attributes([("reading", reading), ("metotype", judgement.metonymy_type), *extra_attrs])


def _serialize_prefixed_extras(tag: str, record: Record) -> str:
    """Return the attributes of the element `tag`, which has no record and so is stored in `record.extra`."""
    prefix = tag + "."
    markup = ""
    for name, value in record.extra.items():
        if name.startswith(prefix) and (attribute := format_attributes([(name.removeprefix(prefix), value)])):
            is_bnc = attribute.startswith(" bnc.") and is_element_name(name[len(prefix) + 4 :])
            markup += " bnc:" + attribute[5:] if is_bnc else attribute
    return markup
