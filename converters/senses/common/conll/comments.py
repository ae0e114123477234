"""The comments of a sentence: how they are stored, and its id and text in each dialect."""

from .columns import COMMENTS, PLAIN_COMMENTS

_PLAIN_KEYS = ("sent_id", "text", "newdoc", "newdoc id")


def parse_comment(comment: str) -> tuple[str, str]:
    """Return the key and the value of `# key = value`."""
    key, _, value = comment[1:].partition("=")
    return key.strip(), value.strip()


def store_comments(comments: list[str], extra: dict[str, str]) -> str | None:
    """Store `comments` verbatim in `extra`, and return the sentence id."""
    values = dict(map(parse_comment, comments))
    if comments:
        extra[PLAIN_COMMENTS if all(key in _PLAIN_KEYS for key in values) else COMMENTS] = "\n".join(comments)
    return values.get("sent_id")


def get_comments(extra: dict[str, str]) -> list[str]:
    """Return the comments that `store_comments` stored in `extra`."""
    lines = (extra.get(COMMENTS) or extra.get(PLAIN_COMMENTS, "")).split("\n")
    return [line for line in lines if line.startswith("#")]


def sanitize_sentence_id(raw_id: str) -> str:
    """Return `raw_id` without whitespace and slashes, which a sentence id may not contain."""
    return "_".join(raw_id.replace("/", " ").split())


def format_id_comment(sentence_id: str, *, with_source: bool) -> str:
    """Return UD's id comment or, if `with_source`, PARSEME's, with an unknown URI and path."""
    return f"# source_sent_id = . . {sentence_id}" if with_source else f"# sent_id = {sentence_id}"


def format_text_comment(text: str) -> str:
    return f"# text = {' '.join(text.split())}"


def convert_comments(comments: list[str], default_id: str, text: str, *, with_source: bool) -> list[str]:
    """Return `comments` with a text comment and the target's id comment. See `format_id_comment`.

    The other dialect's id comment is replaced, unless it contains more than the id.
    """
    target_key, other_key = ("source_sent_id", "sent_id") if with_source else ("sent_id", "source_sent_id")
    converted, keys = comments.copy(), [parse_comment(comment)[0] for comment in comments]
    if target_key not in keys:
        index = keys.index(other_key) if other_key in keys else len(keys)
        value = parse_comment(comments[index])[1] if other_key in keys else ""
        sentence_id = "_".join(value.split() if with_source else value.replace("/", "-").split()[-1:])
        is_redundant = value in (sentence_id, f". . {sentence_id}")
        id_comment = format_id_comment(sentence_id or default_id, with_source=with_source)
        converted[index : index + is_redundant] = [id_comment]
    return converted if "text" in keys else [*converted, format_text_comment(text)]
