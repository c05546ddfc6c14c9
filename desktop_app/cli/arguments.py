import argparse
import dataclasses
import re
from collections.abc import Sequence
from functools import partial
from pathlib import Path
from typing import Any

from core_models.colorize.settings import ColorSettings
from core_models.landscape.raster import SCALES
from core_models.landscape.settings import PaintSettings
from core_models.settings import Setting, settings_of
from desktop_app.snapshots.steps import STEPS, AnyStep
from desktop_app.snapshots.steps.clean import CleanStep


def verb_parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser("danqing")
    verbs = parser.add_subparsers(dest="verb", required=True)

    def add_verb(name: str, description: str, uses_model: bool = True) -> argparse.ArgumentParser:
        verb = verbs.add_parser(name, description=description)
        verb.add_argument("inputs", nargs="+", type=Path, metavar="IN", help="files or folders")
        verb.add_argument("-o", "--out", required=True, metavar="OUT", help="a file for one input, else a folder")
        verb.add_argument("--format", choices=("png", "tiff", "jpeg", "webp"), help="default: that of the input or OUT")
        verb.add_argument("--overwrite", action="store_true", help="replace existing results")
        if uses_model:
            verb.add_argument("--model", metavar="NAME|PATH", help="a name from “danqing models”, or a weights file")
        if name != "label":
            verb.add_argument("--device", type=_device, default="auto", help="auto, cpu, cuda[:N] or mps")
        return verb

    colorize = add_verb("colorize", "Colorize grey or sepia photos.")
    colorize.add_argument("--hints", type=Path, help="a JSON file, or a folder of them matched by stem")
    _add_settings(colorize, ColorSettings)
    restore = add_verb("restore", "Run the named steps on photos, and export photo projects as they were saved.", False)
    restore.add_argument("--recipe", type=Path, metavar="FILE", help="steps saved by the window; flags add to them")
    restore.add_argument("--split", action="store_true", help="give each print on a scan its own, straightened result")
    for kind in STEPS:
        if kind.flag:
            restore.add_argument(f"--{kind.flag}", action="store_true", help=f"add the step “{kind.title}”")
            _add_settings(restore, kind.settings_type())
    repair = add_verb("repair", "Fill the parts of photos that a mask marks in white, or their dust and scratches.")
    repair.add_argument("--mask", type=Path, help="an image, or a folder of them matched by stem")
    repair.add_argument("--clean", action="store_true", help="find dust and scratches, and remove them")
    repair.add_argument("--seed", type=_seed, default=0, metavar="N", help="another candidate for what the mask hides")
    _add_settings(repair, CleanStep.settings_type())
    paint = add_verb("paint", "Paint landscapes from label maps, or from projects with their own settings.")
    _add_settings(paint, PaintSettings)
    paint.add_argument("--like", nargs="+", type=Path, metavar="PAINTING", help="paint with these pictures' brushwork")
    paint.add_argument("--scale", type=int, choices=SCALES, default=1, help="the same picture at 150, 300 or 600 ppi")
    paint.add_argument(
        "--from", dest="painting", type=Path, help="change this real painting as its label map, IN, has been changed"
    )
    for verb in (colorize, repair, restore, paint):
        verb.add_argument("--encoder", type=Path, metavar="FOLDER", help="made by “danqing models fetch --to”")
    add_verb("label", "Make the label maps of paintings.", uses_model=False)
    models = verbs.add_parser("models", description="List the models, or fetch what they need for offline use.")
    models.add_argument("action", nargs="?", choices=["fetch"])
    models.add_argument("--to", type=Path, metavar="FOLDER", help="also copy the downloads here, for another machine")
    shortcut = verbs.add_parser("shortcut", description="Add Danqing to the desktop's menu, with its icon.")
    shortcut.add_argument("--remove", action="store_true", help="take it out again")
    return parser


def _seed(text: str) -> int:
    if not re.fullmatch(r"[0-9]{1,9}", text):
        raise argparse.ArgumentTypeError("must be a whole number from 0 to 999999999")
    return int(text)


def _device(text: str) -> str:
    if not re.fullmatch(r"auto|cpu|mps|cuda(:[0-9]+)?", text):
        raise argparse.ArgumentTypeError("must be auto, cpu, cuda, cuda:N or mps")
    return text


def given_settings(options: argparse.Namespace, kind: type) -> dict[str, Any]:
    """Return the values of the flags that the user gave for a dataclass of settings."""
    values = {setting.name: getattr(options, setting.name, None) for setting in settings_of(kind)}
    return {name: value for name, value in values.items() if value is not None}


def step_from_flags(options: argparse.Namespace, kind: Any, base: AnyStep | None = None) -> AnyStep:
    settings = dataclasses.replace((base or kind()).settings, **given_settings(options, kind.settings_type()))
    return kind(settings=settings)


def named_steps(options: argparse.Namespace, recipe: Sequence[AnyStep] = ()) -> tuple[AnyStep, ...]:
    """Return the recipe's steps, and those whose own flag or one of whose settings the user gave. Flags outrank it."""
    steps = {type(step): step for step in recipe}
    for kind in STEPS:
        if kind.flag and (getattr(options, kind.flag, False) or given_settings(options, kind.settings_type())):
            steps[kind] = step_from_flags(options, kind, steps.get(kind))
    return tuple(steps.values())


def _add_settings(verb: argparse.ArgumentParser, kind: type) -> None:
    for setting in settings_of(kind):
        flag, limits = "--" + setting.name.replace("_", "-"), _limits(setting)
        text = f"{setting.label}: {limits}; default {setting.default}".replace("%", "%%")
        metavar = "N" if setting.low is not None else "VALUE"
        verb.add_argument(flag, type=partial(_parse, setting), metavar=metavar, help=text)


def _limits(setting: Setting) -> str:
    if setting.low is not None:
        return f"from {setting.low} to {setting.high}"
    return " or ".join(setting.choices) or ("a colour such as #efe6d2" if setting.is_color else "true or false")


def _parse(setting: Setting, text: str) -> Any:
    try:
        return setting.parse(text)
    except ValueError as error:
        raise argparse.ArgumentTypeError(f"must be {_limits(setting)}") from error
