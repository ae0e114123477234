"""The translatable text of the rating page."""

import tomllib
from importlib.resources import files
from typing import Any

from ...exceptions import DataError
from ...messages import suggest_choice
from ...model.genericity import DIMENSIONS
from ...options import StrPath
from ..word_lists import read_text_file

Instructions = dict[str, Any]
INSTRUCTIONS_FILE = "instructions.toml"


def read_page_asset(name: str) -> str:
    return files(__package__).joinpath("page", name).read_text("utf-8")


def read_instructions(path: StrPath | None) -> tuple[Instructions, str]:
    """Return the English instructions with the overrides in `path`, and the text of the file used."""
    text = read_page_asset(INSTRUCTIONS_FILE)
    instructions = tomllib.loads(text)
    if path is not None:
        text = read_text_file(path)
        try:
            _apply_overrides(instructions, tomllib.loads(text), f"{path}: ")
        except tomllib.TOMLDecodeError as error:
            raise DataError(f"{path} is not TOML: {error}") from None
    for task in DIMENSIONS:
        if len(instructions[task]["labels"]) < 2:
            raise DataError(f"{path}: {task}.labels needs a label for each end of the scale")
    return instructions, text


def _apply_overrides(instructions: Instructions, overrides: Instructions, error_prefix: str) -> None:
    """Update `instructions` recursively, checking the name and type of each of `overrides`."""
    for name, value in overrides.items():
        if name not in instructions:
            raise DataError(f"{error_prefix}{name} is unknown: {suggest_choice(name, list(instructions))}")
        if isinstance(instructions[name], dict):
            if not isinstance(value, dict):
                raise DataError(f"{error_prefix}{name} must be a table, under [{name}]")
            _apply_overrides(instructions[name], value, f"{error_prefix}{name}.")
        elif isinstance(instructions[name], list):
            instructions[name] = value if isinstance(value, list) else [value]
            if not all(isinstance(element, str) for element in instructions[name]):
                raise DataError(f"{error_prefix}{name} must be a list of quoted strings")
        elif isinstance(value, str):
            instructions[name] = value
        else:
            raise DataError(f"{error_prefix}{name} must be a quoted string")
