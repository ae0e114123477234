"""Checks the tree in HEAD and the graph in DEPS."""

import re
from collections import defaultdict
from functools import lru_cache

from corpus_tools.messages import join_names, quote_value
from corpus_tools.reading.source import Source

from ..columns import ConllRow
from ..tag_sets import UNIVERSAL_RELATIONS
from . import rules

_EDGE_PATTERN = r"((?:0|[1-9]\d{0,8})(?:\.[1-9]\d{0,8})?):(([a-z]+)(?::[^\s:]+){0,3})"


def check_tree(words: list[ConllRow], source: Source, *, has_single_root: bool) -> None:
    """Report unknown heads and cycles among `words` and, if `has_single_root`, a second root."""
    heads = {row[0]: row[6].strip() for _, row in words}
    lines = {row[0]: line for line, row in words}
    visits = {"0": "0"}  # the word from which each word was first reached
    for word_id, head in heads.items():
        if head and head != "0" and head not in heads:
            message, hint = f"HEAD is {quote_value(head)}", f"write 0 or a word id up to {len(words)}"
            source.report(rules.UNKNOWN_HEAD, lines[word_id], message, hint, value=head)
        current = word_id
        while current not in visits and current in heads:
            visits[current], current = word_id, heads[current]
        if visits.get(current) == word_id and heads[current] != "0":
            cycle = [current]
            while heads[cycle[-1]] != current:
                cycle.append(heads[cycle[-1]])
            message = (
                f"the heads of words {join_names(cycle)} form a cycle"
                if cycle[1:]
                else f"word {current} is its own head"
            )
            source.report(rules.MALFORMED_TREE, lines[current], message, "correct HEAD", value=heads[current])
    if has_single_root and len(roots := [word_id for word_id, head in heads.items() if head == "0"]) > 1:
        message = f"words {join_names(roots)} have HEAD 0"
        source.report(rules.MALFORMED_TREE, lines[roots[1]], message, "a sentence has one root", value="0")


def check_graph(nodes: list[ConllRow], source: Source) -> None:
    """Report what is wrong with the DEPS of `nodes`, which are the words and the empty nodes."""
    node_ids = {"0", *(row[0] for _, row in nodes)}
    dependents: dict[str, list[str]] = defaultdict(list)
    is_valid = True
    for line, row in nodes:
        heads, problem = _parse_edges(row[8])
        for head in heads:
            dependents[head].append(row[0])
            if head == row[0]:
                problem = "makes the node its own head"
            elif head not in node_ids:
                problem = f"has the unknown head {head}"
        if problem:
            is_valid, hint = False, "write pairs such as 2:nsubj|4:obj, sorted by head"
            source.report(
                rules.MALFORMED_DEPS, line, f"DEPS {quote_value(row[8])} {problem}", hint, value=row[8]
            )
    pending = ["0"]
    while pending:
        node_ids.discard(node_id := pending.pop())
        pending += dependents.pop(node_id, ())
    if is_valid and (unreachable := [(line, row[0]) for line, row in nodes if row[0] in node_ids]):
        message = f"DEPS does not connect {join_names(node_id for _, node_id in unreachable)} to a root"
        source.report(rules.MALFORMED_DEPS, unreachable[0][0], message, "give every node a head in DEPS")


@lru_cache(maxsize=1 << 14)
def _parse_edges(cell: str) -> tuple[tuple[str, ...], str | None]:
    """Return the heads in the DEPS `cell`, and what is wrong with it."""
    heads, sort_keys = [], []
    cell = "".join(cell.split())
    for edge in [] if cell in ("", "_") else cell.split("|"):
        if not (match := re.fullmatch(_EDGE_PATTERN, edge)) or edge != edge.lower():
            return (), "is not a list of head:relation pairs in lower case"
        if match[3] not in UNIVERSAL_RELATIONS and match[3] != "ref":
            return (), f"has the unknown relation {match[3]}"
        heads.append(match[1])
        sort_keys.append((tuple(map(int, match[1].split("."))), match[2]))
    return tuple(heads), None if sort_keys == sorted(set(sort_keys)) else "is not sorted, or repeats a pair"
