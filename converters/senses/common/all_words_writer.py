"""Writes the all-words markup of Senseval and of ISST."""

from corpus_tools.model import Document, SenseItem, Token
from corpus_tools.model.records import get_reference_judgement
from corpus_tools.options import ReadOptions
from corpus_tools.writing.xml import encode_xml, escape_text, format_attributes

from ...common.unknown_elements import format_unknown_elements
from .all_words_reader import derive_lemma_and_pos
from .answers import ANSWER_STYLE, iter_answer_attrs
from .corpus_writer import Attributes, CorpusPart, IdAllocator, TextElement, format_key_entry, get_extra_attrs
from .extra_keys import KEY_LAYOUT, PREAMBLE
from .inline_writer import InlineWriter
from .tokenization import TokenizedText


def encode_document(dialect: str, document: Document, _options: ReadOptions) -> CorpusPart:
    """Encode `document` in `dialect`.

    `senseval` follows its DTD and has a key file, unless the document was read from a `senseval` file that
    did not.
    """
    round_trip, same_dialect = document.origin in ("isst", "senseval"), document.origin == dialect
    extended = same_dialect or dialect == "isst"
    has_key = KEY_LAYOUT in document.extra if same_dialect else dialect == "senseval"
    tokenized, ids = TokenizedText(document), IdAllocator(document)
    writer = InlineWriter(tokenized, ids, round_trip=round_trip and extended, with_lemmas=extended)
    key_lines: list[str] = []
    answers: list[str] = []
    for item in document.senses:
        item_id = ids.get_id(item.id)
        item_attrs = _build_item_attributes(item, tokenized, round_trip=round_trip) if extended else []
        if not writer.add_item(item, item_id, [("id", item_id), *item_attrs]):
            continue
        if has_key:
            key_lines.append(format_key_entry(item, ids.text_id, item_id))
        needs_inline = ANSWER_STYLE in item.extra or not has_key
        if extended and (needs_inline or (get_reference_judgement(item.judgements) and not key_lines[-1])):
            for attrs in iter_answer_attrs(item, item.judgements, extended=True, round_trip=round_trip):
                answers.append(f"<answer{format_attributes([('head', item_id), *attrs])}/>\n")
    if extended:
        content = _serialize_running_text(writer, round_trip=round_trip)
    else:
        content = "\n" + writer.serialize_range(range(len(tokenized.tokens)), "\n") + "\n"
    attrs = [("id", ids.text_id), *get_extra_attrs(document, round_trip=round_trip)]
    text = TextElement("text", attrs, encode_xml(content), ids.is_continuation and not round_trip)
    preamble = encode_xml(format_unknown_elements(document, PREAMBLE) if round_trip else "")
    key_content = "".join(key_lines).encode()
    return CorpusPart(document.metadata, [text], key_content, encode_xml("".join(answers)), preamble)


def _build_item_attributes(item: SenseItem, tokenized: TokenizedText, *, round_trip: bool) -> Attributes:
    spans = item.heads + item.words
    token_range = tokenized.get_range(spans[0]) if spans else range(0)
    head = tokenized.tokens[token_range.start] if len(token_range) == 1 else Token(0, 0)
    reread_item = SenseItem("", satellites=spans[1:] + item.satellites, judgements=item.judgements)
    lemma, pos = derive_lemma_and_pos(reread_item, head)
    return [
        ("mwlemma", None if item.lemma == lemma else item.lemma),
        ("mwpos", None if item.pos == pos else item.pos),
        ("category", item.category),
        *get_extra_attrs(item, round_trip=round_trip),
    ]


def _serialize_running_text(writer: InlineWriter, *, round_trip: bool) -> str:
    tokenized, pieces = writer.tokenized, []
    single_sentence = [(None, range(len(tokenized.tokens)))] if tokenized.tokens else []
    sentences = tokenized.sentences if tokenized.document.sentences else single_sentence
    for sentence, token_range in sentences:
        content = writer.serialize_range(token_range, None)
        if sentence:
            attrs = [("id", sentence.id), *get_extra_attrs(sentence, round_trip=round_trip)]
            content = f"<s{format_attributes(attrs)}>{content}</s>"
        pieces += [escape_text(tokenized.get_space_before(token_range.start)), content]
    text = "".join([*pieces, escape_text(tokenized.get_space_before(len(tokenized.tokens)))])
    return text if round_trip else f"\n{text.strip()}\n"
