"""Loads default options from `corpus-tools.toml`, or from `[tool.corpus-tools]` in `pyproject.toml`."""

import os
from collections.abc import Collection, Iterable, Mapping
from pathlib import Path
from typing import Any

import click

from ..exceptions import UsageError
from ..messages import suggest_choice

ARGUMENTS_KEY = "corpus_tools.arguments"
"""The key of the command line's arguments in `click.Context.meta`."""

# The file may come with a downloaded corpus, so it may not send, overwrite or disclose data.
COMMAND_LINE_ONLY = (
    "scheduler",
    "output",
    "force",
    "keep-ids",
    "allow-loss",
    "post-to",
    "completion-url",
    "worksheet",
    "model",
    "send-to",
    "keep-column",
    "keep",
)
_NAME_OR_PATH_OPTIONS = ("inventory", "scheme")


def load_defaults(name: str, group: click.Group, ctx: click.Context) -> dict[str, Any]:
    """Return the defaults of the command `name`: the top-level keys that it accepts, then its own table."""
    if not (file := _find_config_file()):
        return {}
    settings = _parse_toml(file)
    if file.name == "pyproject.toml":
        settings = settings.get("tool", {}).get("corpus-tools", {})
    return _build_default_map(file, settings, group, ctx, name)


def _find_config_file() -> Path | None:
    working_directory = Path.cwd()
    for directory in (working_directory, *working_directory.parents):
        for name in ("corpus-tools.toml", "pyproject.toml"):
            file = Path(os.path.relpath(directory / name))
            if file.is_file() and (name != "pyproject.toml" or b"tool.corpus-tools" in file.read_bytes()):
                return file
        if (directory / ".git").exists():
            break
    return None


def _parse_toml(file: Path) -> dict[str, Any]:
    import tomllib

    try:
        return tomllib.loads(file.read_text(encoding="utf-8-sig"))
    except (tomllib.TOMLDecodeError, UnicodeError, RecursionError) as error:
        raise UsageError(f"{file}: {error}") from error


def _build_default_map(
    file: Path, settings: Mapping[str, Any], group: click.Group, ctx: click.Context, name: str
) -> dict[str, Any]:
    command = group.get_command(ctx, name)
    assert command is not None
    shared = {key: value for key, value in settings.items() if not isinstance(value, dict)}
    command_settings = settings[name] if isinstance(settings.get(name), dict) else {}
    names = group.list_commands(ctx)
    _check_keys(file, settings.keys() - shared.keys(), names, "command")
    parameters = get_parameters(command)
    if not shared.keys() <= parameters.keys():
        _check_keys(file, shared, _collect_option_names(group, ctx), "option")
    if isinstance(command, click.Group):
        option_names = _collect_option_names(command, ctx)
        inherited = {key: value for key, value in shared.items() if key in option_names}
        return {
            command_name: _build_default_map(file, inherited | command_settings, command, ctx, command_name)
            for command_name in command.list_commands(ctx)
        }
    _check_keys(file, command_settings, parameters, "option")
    applicable = {key: value for key, value in (shared | command_settings).items() if key in parameters}
    return {
        parameters[key].name or key: _convert_value(file, key, value, parameters[key])
        for key, value in applicable.items()
    }


def _collect_option_names(command: click.Command | None, ctx: click.Context) -> set[str]:
    """Return the option names of `command` or, for a group, of its commands at any depth."""
    if not isinstance(command, click.Group):
        return set(get_parameters(command))
    subcommands = (command.get_command(ctx, name) for name in command.list_commands(ctx))
    return {name for subcommand in subcommands for name in _collect_option_names(subcommand, ctx)}


def get_parameters(command: click.Command | None) -> dict[str, click.Parameter]:
    """Return the parameters of `command` by option name. The optional PATH of `schema` takes no default."""
    parameters = command.params if command else []
    configurable = [
        parameter for parameter in parameters if parameter.required or isinstance(parameter, click.Option)
    ]
    return {max(parameter.opts, key=len).removeprefix("--"): parameter for parameter in configurable}


def _check_keys(file: Path, keys: Iterable[str], known: Collection[str], noun: str) -> None:
    if unknown := [key for key in keys if key not in known]:
        raise UsageError(
            f"{file}: there is no {noun} {unknown[0]}: {suggest_choice(unknown[0], sorted(known))}"
        )


def _convert_value(file: Path, key: str, value: Any, parameter: click.Parameter) -> Any:
    if key in COMMAND_LINE_ONLY:
        raise UsageError(f"{file}: --{key} can only be given on the command line")
    is_multiple = parameter.multiple or parameter.nargs == -1
    if isinstance(value, list) and not is_multiple:
        raise UsageError(f"{file}: {key} takes one value, not a list")
    values = [str(element) for element in (value if isinstance(value, list) else [value])]
    if isinstance(parameter.type, click.Path) or key in _NAME_OR_PATH_OPTIONS:
        paths = [file.parent / element for element in values]
        values = [
            element if key in _NAME_OR_PATH_OPTIONS and not path.exists() else str(path)
            for element, path in zip(values, paths, strict=True)
        ]
    return values if is_multiple else values[0]
