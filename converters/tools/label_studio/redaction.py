"""Reduce what a task says about a project's members to their ids and their answers."""

from typing import Any

from corpus_tools.reading.source import Source
from corpus_tools.writing.pseudonyms import make_pseudonym

from ...common.json_extras import JsonObject
from ..common.rater_details import remove_rater_details
from .constants import ANNOTATIONS_KEY

_PUBLIC_TASK_KEYS = ("id", "data", "meta", ANNOTATIONS_KEY, "completions", "predictions")
_PUBLIC_ANNOTATION_KEYS = ("id", "result", "was_cancelled", "skipped", "ground_truth", "completed_by")


def redact_task(task: JsonObject, annotations: list[JsonObject], source: Source) -> None:
    """Delete what is not published from `task` and its `annotations`, and count it in `source`.

    An e-mail address that is a user's only identifier is replaced with a pseudonym.
    """
    remove_rater_details(task, _PUBLIC_TASK_KEYS, source)
    for annotation in annotations:
        remove_rater_details(annotation, _PUBLIC_ANNOTATION_KEYS, source)
        if type(user := annotation.get("completed_by")) is dict:
            user["id"] = _pseudonymise_address(user.get("email") if user.get("id") is None else user["id"])
            remove_rater_details(user, ("id",), source)
        elif user is not None:
            annotation["completed_by"] = _pseudonymise_address(user)


def _pseudonymise_address(user_id: Any) -> Any:
    return make_pseudonym(user_id) if type(user_id) is str and "@" in user_id else user_id
