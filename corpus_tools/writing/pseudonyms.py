"""Pseudonyms for a platform's worker ids.

Worker ids are short and often public, so a plain hash could be reversed by brute force. Pseudonyms are an
HMAC with a secret that the researcher keeps, which also makes them stable across exports.
"""

import hmac
import os
import re
import secrets
from collections.abc import Mapping
from contextlib import suppress
from functools import cache
from pathlib import Path
from tempfile import NamedTemporaryFile

from ..exceptions import UsageError

SECRET_VARIABLE = "CORPUS_TOOLS_SECRET"
PSEUDONYM_PATTERN = re.compile("rater-[0-9a-f]{12}")

_EMAIL = r"(?<![\w.+%-])\w[\w.+%'-]{0,63}@(?:[\w-]{1,63}\.){1,8}[^\W\d_]{2,24}(?![^\W_])"
# A letter follows a digit, which tells an MTurk id from a document id such as `APW19980213`.
_MTURK_ID = r"A(?<![^\W_]A)(?=[0-9A-Z]{0,19}\d[A-Z])[0-9A-Z]{11,20}(?![^\W_])"
_PROLIFIC_ID = r"(?<![^\W_])[0-9a-f]{24}(?![^\W_])"
_UNAMBIGUOUS_ID = re.compile(f"{_EMAIL}|{_MTURK_ID}")
_PERSONAL_ID = re.compile(rf"{_EMAIL}|(?<![^\W_])A(?=[A-Z]*\d)[0-9A-Z]{{9,20}}(?![^\W_])|{_PROLIFIC_ID}")
_ANY_ID = re.compile(f"{_EMAIL}|{_MTURK_ID}|{_PROLIFIC_ID}")


def make_pseudonym(worker_id: str) -> str:
    """Return a name such as `rater-3fa29c01b7de` that is stable for `worker_id` and does not reveal it."""
    secret = os.environ.get(SECRET_VARIABLE) or _load_or_create_secret(os.environ.get("XDG_CONFIG_HOME"))
    digest = hmac.digest(os.fsencode(secret), worker_id.encode(errors="replace"), "sha256")
    return f"rater-{digest[:6].hex()}"


def find_identifiers(text: str) -> list[str]:
    """Return the e-mail addresses and MTurk ids in `text`."""
    return _UNAMBIGUOUS_ID.findall(text)


def find_path_identifiers(path: str) -> list[str]:
    """Return the e-mail addresses, MTurk ids and Prolific ids in `path`."""
    return _ANY_ID.findall(path)


def find_name_identifiers(name: str) -> list[str]:
    """Return what may be an e-mail address or a worker id in `name`, which is known to denote a person."""
    return _PERSONAL_ID.findall(name)


class IdentifierReplacer:
    """Replaces each key of `pseudonyms` with its value, wherever it starts and ends at a word boundary."""

    def __init__(self, pseudonyms: Mapping[str, str]) -> None:
        self._pseudonyms = pseudonyms
        self._lengths = sorted(set(map(len, self._pseudonyms)), reverse=True)

    def replace_identifiers(self, text: str) -> str:
        """Return `text` with pseudonyms. The time taken does not depend on the number of identifiers."""
        if not self._lengths or len(text) < self._lengths[-1]:
            return text
        parts: list[str] = []
        offset = 0
        for start in map(re.Match.start, re.finditer(r"(?<![^\W_])\w", text)):
            for end in (start + length for length in self._lengths if start >= offset):
                if text[start:end] in self._pseudonyms and not text[end : end + 1].isalnum():
                    parts += text[offset:start], self._pseudonyms[text[start:end]]
                    offset = end
                    break
        return "".join(parts) + text[offset:]


@cache
def _load_or_create_secret(config_directory: str | None) -> str:
    """Return the user's secret, creating it on first use. Raise `UsageError` if it cannot be stored."""
    secret = secrets.token_hex(32)
    try:
        path = Path(config_directory or Path.home() / ".config", "corpus-tools", "secret")
        if not path.exists():
            path.parent.mkdir(parents=True, exist_ok=True)
            # Creating a hard link is atomic and never overwrites, so concurrent workers get one secret.
            with NamedTemporaryFile("w", dir=path.parent) as temporary_file, suppress(FileExistsError):
                print(secret, file=temporary_file, flush=True)
                path.hardlink_to(temporary_file.name)
        if stored_secret := path.read_text(errors="replace").strip():
            return stored_secret
        reason = f"{path} is empty"
    except (OSError, RuntimeError) as error:
        reason = str(error)
    raise UsageError(
        f"the secret for pseudonyms cannot be stored ({reason}): set the environment variable "
        f"{SECRET_VARIABLE} to a long random string and keep it, "
        "or set XDG_CONFIG_HOME to a writable directory"
    )
