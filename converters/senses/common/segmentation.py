"""Rule-based tokens and line breaks for a text that has no tokens."""

import re

from corpus_tools.model import Token

_ABBREVIATIONS = """Mr Mrs Ms Messrs Dr Prof St Mt Jr Sr Gen Gov Sen Rep Rev Lt Col Capt Sgt Inc Corp
Co Ltd Bros Jan Feb Aug Sept Oct Nov Dec Fig vs cf ca approx pp vol Sig sig Dott dott prof avv ing pag"""
# Marks are not matched by \w: the combining accents, and the vowel signs of Hebrew, Arabic and Indic scripts.
_LETTER = r"[\w\u00ad\u0300-\u036f\u0591-\u05bd\u064b-\u065f\u0900-\u0963\u0970-\u0eff\u200c\u200d]"
_TOKEN_PATTERN = rf"""(?x)
    (?:https?://|www\.)[^\s<>"]*[\w/]                          # URL
  | (?:[^\W\d_]\.){{2,}} | [A-HJ-Z]\.(?=\s+[A-Z])              # U.S., an initial
  | (?:{"|".join(_ABBREVIATIONS.split())})\. | No\.(?=\s\d)
  | (?<=\w)(?i:n['\u2019]t|['\u2019](?:s|re|ve|ll|d|m))\b      # English clitic
  | [A-Za-z]{{1,6}}(?=(?i:n['\u2019]t)\b)
  | (?i:[cdjlmnst]|un|qu|[a-z]{{1,4}}ll|quest)['\u2019](?=(?i:[aeiouhàèéìòù]))  # Italian or French elision
  | {_LETTER}++(?:(?:[-&@]|(?<=\d)[.,:/](?=\d)|\.(?=(?:com|org|net|edu)\b)
      |['\u2019](?!(?i:s|re|ve|ll|d|m)\b)){_LETTER}++)*+
  | \.\.\. | -{{2,}} | `` | '' | \S[\ufe0f\U0001f3fb-\U0001f3ff]?
"""
_MAX_CONTINUED_LINE_SHARE = 0.25


def tokenize_text(text: str) -> list[Token]:
    """Return the words, numbers and punctuation marks of `text`. They cover all but its whitespace."""
    return [Token(*match.span()) for match in re.finditer(_TOKEN_PATTERN, text)]


def find_line_starts(text: str) -> list[int]:
    """Return the offsets of the lines that start a sentence.

    That is every line, unless the text is wrapped at a fixed width, as many lower-case line starts show.
    Then it is each line after a blank one.
    """
    line_breaks = [match for match in re.finditer(r"\n\s*+", text) if match.end() < len(text)]
    continued_count = sum(text[match.end()].islower() for match in line_breaks)
    is_wrapped = continued_count > _MAX_CONTINUED_LINE_SHARE * len(line_breaks)
    return [match.end() for match in line_breaks if not is_wrapped or match[0].count("\n") > 1]
