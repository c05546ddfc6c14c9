import argparse
import sys
from collections.abc import Sequence
from pathlib import Path

import torch

from core_models.errors import InputError
from trainers.command import add_resnet_option, make_parser, run_trainer
from trainers.data import Source, list_sources
from trainers.landscape.labeller import Labeller
from trainers.landscape.paper_task import PRESETS, PaperLandscapeTask
from trainers.landscape.polish_task import PRESETS as LATER_PRESETS
from trainers.landscape.polish_task import PolishTask
from trainers.landscape.task import LandscapeTask
from trainers.resnet import FrozenResNet
from trainers.task import Task


def make_task(options: argparse.Namespace, device: torch.device) -> Task:
    if options.preset not in PRESETS and options.classes != 6:
        raise argparse.ArgumentTypeError("--classes 3 is for the compact and paper presets")
    sources = list_sources(options.data)
    if options.favour:
        sources = _favouring(options.favour, sources)
    if options.preset in LATER_PRESETS:
        if not options.start or options.labels:
            raise argparse.ArgumentTypeError(f"the {options.preset} preset needs --start, and takes no --labels")
        return PolishTask(sources, FrozenResNet(options.resnet), LATER_PRESETS[options.preset])
    labeller = Labeller(options.labels, sources)
    cache = options.out / "cache" / f"{options.preset}-{labeller.fingerprint}"
    if options.preset == "base":
        return LandscapeTask(sources, labeller, FrozenResNet(options.resnet), cache)
    return PaperLandscapeTask(sources, labeller, PRESETS[options.preset], options.classes, cache)


def _favouring(listing: Path, sources: list[Source]) -> list[Source]:
    """The listed paintings again, as often as makes them about two draws in five."""
    names = set(listing.read_text("utf-8-sig", "replace").replace("\\", "/").splitlines()) - {""}
    if missing := names - {source.name for source in sources}:
        raise InputError("{listing} names {name}, which is not in the data.", listing=listing, name=min(missing))
    listed = [source for source in sources if source.name in names]
    return sources + listed * (len(sources) // (2 * len(listed) + 1))


def main(arguments: Sequence[str] | None = None) -> int:
    parser = make_parser(
        "trainers.landscape", "Train Landscape on plain paintings, which it labels.", ["base", *LATER_PRESETS, *PRESETS]
    )
    parser.add_argument("--labels", type=Path, metavar="FOLDER", help="your own label maps, named like the paintings")
    parser.add_argument(
        "--favour", type=Path, metavar="FILE", help="paintings to draw more often: a path in --data on each line"
    )
    parser.add_argument("--classes", type=int, choices=(6, 3), default=6, help="3 makes all vegetation one class")
    add_resnet_option(parser)
    return run_trainer(parser, make_task, arguments)


if __name__ == "__main__":
    sys.exit(main())
