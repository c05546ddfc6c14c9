import argparse
import re
from collections.abc import Callable
from pathlib import Path

from core_models import __version__
from core_models.landscape.settings import SEEDS, STYLES

VERBS = ("colorize", "repair", "paint", "label", "models")


def window_parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        "danqing",
        usage=f"danqing [FILE]\n       danqing {{{','.join(VERBS)}}} ...",
        description="Open the window, or run a verb without one. “danqing VERB --help” tells more.",
    )
    parser.add_argument("file", nargs="?", type=Path, metavar="FILE", help="an image or a project")
    parser.add_argument("--version", action="version", version=f"Danqing {__version__}")
    return parser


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
            verb.add_argument("--device", type=_device, default="auto", help="auto, cpu, cuda[:N] or mps")
        return verb

    colorize = add_verb("colorize", "Colorize grey or sepia photos.")
    colorize.add_argument("--hints", type=Path, help="a JSON file, or a folder of them matched by stem")
    colorize.add_argument("--saturation", type=_between(float, 0, 2), default=1.0, help="0 to 2; default 1")
    colorize.add_argument("--warmth", type=_between(float, -1, 1), default=0.0, help="-1 to 1; default 0")
    colorize.add_argument("--encoder", type=Path, metavar="FOLDER", help="made by “danqing models fetch --to”")
    repair = add_verb("repair", "Fill the parts of photos that a mask marks in white.")
    repair.add_argument("--mask", type=Path, required=True, help="an image, or a folder of them matched by stem")
    paint = add_verb("paint", "Paint landscapes from label maps or landscape projects.")
    paint.add_argument("--seed", type=_between(int, 0, SEEDS - 1), metavar="N", help="default: the project's, or 0")
    paint.add_argument("--style", choices=STYLES, help="default: the project's, or light-crimson")
    add_verb("label", "Make the label maps of paintings.", uses_model=False)
    models = verbs.add_parser("models", description="List the models, or fetch what they need for offline use.")
    models.add_argument("action", nargs="?", choices=["fetch"])
    models.add_argument("--to", type=Path, metavar="FOLDER", help="also copy the encoder here, for another machine")
    return parser


def _device(text: str) -> str:
    if not re.fullmatch(r"auto|cpu|mps|cuda(:[0-9]+)?", text):
        raise argparse.ArgumentTypeError("must be auto, cpu, cuda, cuda:N or mps")
    return text


def _between(kind: Callable[[str], float], low: float, high: float) -> Callable[[str], float]:
    def number(text: str) -> float:
        if not low <= (value := kind(text)) <= high:
            raise argparse.ArgumentTypeError(f"must be from {low} to {high}")
        return value

    return number
