"""A corpus that is read once for several consumers."""

from collections.abc import Callable, Generator, Iterable, Sequence
from contextlib import closing
from dataclasses import replace
from functools import partial
from typing import Any, TypeVar

from ..model import Document
from ..pipeline.corpus import Corpus
from ..pipeline.input_groups import DocumentResult

T = TypeVar("T")
Callback = Callable[[Document], Any]


class SharedPassCorpus(Corpus):
    """`corpus`, in which the first pass also runs `callbacks` and stores their results.

    The next pass with one of `callbacks` gets those results, and reads nothing. The copies that
    `replace_options` returns share them. No callback may modify its document.
    """

    def __init__(self, corpus: Corpus, callbacks: Iterable[Callback]) -> None:
        vars(self).update(vars(corpus))
        self._pending_callbacks = list(callbacks)
        self._stored_results: dict[Callback, list[DocumentResult[Any]]] = {}

    def iter_results(
        self, process_document: Callable[[Document], T], *, parallel: bool = True
    ) -> Generator[DocumentResult[T], None, None]:
        if process_document in self._stored_results:
            yield from self._stored_results.pop(process_document)
            return
        stored: dict[Callback, list[DocumentResult[Any]]] = {
            callback: [] for callback in self._pending_callbacks if callback != process_document
        }
        self._pending_callbacks.clear()
        run_callbacks = partial(_run_callbacks, [process_document, *stored])
        with closing(super().iter_results(run_callbacks, parallel=parallel)) as results:
            for result in results:
                for callback_index, callback_results in enumerate(stored.values(), 1):
                    callback_results.append(_select_result(result, callback_index))
                yield _select_result(result, 0)
        self._stored_results.update(stored)


def _run_callbacks(callbacks: Sequence[Callback], document: Document) -> list[Any]:
    return [callback(document) for callback in callbacks]


def _select_result(result: DocumentResult[Any], callback_index: int) -> DocumentResult[Any]:
    return replace(result, results=[values[callback_index] for values in result.results])
