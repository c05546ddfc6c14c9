"""A recipe is the steps of a photo that hold for any photo. Its file is JSON; see docs/formats.md."""

import base64
import dataclasses
import json
from collections.abc import Iterable
from pathlib import Path
from typing import Any, Self

import imagecodecs
import msgspec
import numpy as np

from core_models.errors import InputError, OutputError
from core_models.imaging import decode_picture
from core_models.imaging.reading import open_input
from core_models.imaging.writing import open_output
from desktop_app.runtime.engines import find_weights, portable_name
from desktop_app.snapshots.photo import PhotoSnapshot, in_order
from desktop_app.snapshots.steps import STEPS, AnyStep

RECIPE_SUFFIX = ".json"
FORMAT_VERSION = 1
_MOST_BYTES = 64 * 2**20


class Recipe(msgspec.Struct, frozen=True):
    steps: tuple[AnyStep, ...] = ()
    models: dict[str, str] = {}
    """For each task that does not use its default model, a bundled name or a weights file."""

    @classmethod
    def of(cls, photo: PhotoSnapshot) -> Self:
        """A photo may have been cleaned several times; a recipe takes the last step of each kind."""
        steps = {type(step): general for step in photo.shown_steps if (general := step.for_recipe())}
        return cls(tuple(steps.values()), photo.models)


class _Header(msgspec.Struct):
    danqing_recipe: int


class _StoredStep(msgspec.Struct, forbid_unknown_fields=True):
    kind: str
    settings: dict[str, Any] = {}


class _Stored(_Header, forbid_unknown_fields=True):
    steps: list[_StoredStep]
    models: dict[str, str] = {}


def write_recipe(recipe: Recipe, path: Path) -> None:
    """Write the recipe with no path in it. It replaces only another recipe."""
    if path.is_file() and path.stat().st_size:
        try:
            _read_text(path)
        except InputError as error:
            raise OutputError("{name} is not a recipe, and is never replaced.", name=path.name) from error
    steps = [
        _StoredStep(_kind_name(type(step)), msgspec.to_builtins(step.settings, enc_hook=_encode))
        for step in recipe.steps
    ]
    stored = _Stored(FORMAT_VERSION, steps, {task: portable_name(model) for task, model in recipe.models.items()})
    with open_output(path) as file:
        file.write(msgspec.json.format(msgspec.json.encode(stored)) + b"\n")


def read_recipe(path: Path, known_weights: Iterable[Path] = ()) -> Recipe:
    """Read a recipe, or raise InputError. Its weights are looked for among the known ones, and beside it."""
    text, version = _read_text(path)
    if version > FORMAT_VERSION:
        raise InputError("{name} was made by a newer Danqing; upgrade to use it.", name=path.name)
    try:
        stored = msgspec.json.decode(text, type=_Stored)
        steps = [_step(each) for each in stored.steps]
        if not steps or len(set(map(type, steps))) < len(steps):
            raise ValueError("it needs at least one step, and each kind at most once")
    except (ValueError, msgspec.DecodeError) as error:
        raise InputError(
            "{name} is not a valid recipe: {cause}.", name=path.name, cause=str(error).rstrip(".")
        ) from error
    known = [*known_weights, *path.parent.glob("*.safetensors")]
    models = {task: find_weights(portable_name(name), known) for task, name in stored.models.items()}
    if missing := [name for name in models.values() if "@" in name and not Path(name).is_file()]:
        raise InputError(
            "{name} needs the weights {weights}; put that file beside it.", name=path.name, weights=missing[0]
        )
    return Recipe(in_order(steps), models)


def _read_text(path: Path) -> tuple[str, int]:
    """Return the file's text and its format's version."""
    with open_input(path) as file:
        data = file.read(_MOST_BYTES + 1)
    try:
        text = data.decode(json.detect_encoding(data))  # Notepad and PowerShell add a byte order mark.
        return text, msgspec.json.decode(text, type=_Header).danqing_recipe
    except (ValueError, msgspec.DecodeError, RecursionError) as error:
        if b'"danqing_recipe"' in data[:200]:
            raise InputError("{name} is not a valid recipe: {cause}.", name=path.name, cause=error) from error
        raise InputError("{name} is not a Danqing recipe.", name=path.name) from error


def _step(stored: _StoredStep) -> AnyStep:
    kinds: dict[str, Any] = {_kind_name(kind): kind for kind in STEPS if kind.flag}
    if stored.kind not in kinds:
        raise ValueError(f"“{stored.kind}” is none of the steps {', '.join(kinds)}")
    kind = kinds[stored.kind]
    if unknown := stored.settings.keys() - {field.name for field in dataclasses.fields(kind.settings_type())}:
        raise ValueError(f"the step “{stored.kind}” has no setting “{min(unknown)}”")
    return kind(settings=msgspec.convert(stored.settings, kind.settings_type(), dec_hook=_decode)).for_recipe()


def _kind_name(kind: type[AnyStep]) -> str:
    return str(kind.__struct_config__.tag)


def _encode(value: np.ndarray | np.generic) -> object:
    if isinstance(value, np.generic):
        return value.item()
    return base64.b64encode(imagecodecs.png_encode(np.ascontiguousarray(value))).decode()


def _decode(_kind: type, value: Any) -> np.ndarray:
    try:
        return decode_picture(base64.b64decode(value, validate=True), "").interleaved()
    except InputError as error:
        raise ValueError("its reference photo is damaged") from error
