import argparse
import sys
from collections.abc import Sequence
from pathlib import Path

import torch

from trainers.command import add_resnet_option, make_parser, run_trainer
from trainers.data import list_sources
from trainers.landscape.labeller import Labeller
from trainers.landscape.paper_task import PRESETS, PaperLandscapeTask
from trainers.landscape.task import LandscapeTask
from trainers.resnet import FrozenResNet
from trainers.task import Task


def make_task(options: argparse.Namespace, device: torch.device) -> Task:
    if options.preset == "shipped" and options.classes != 6:
        raise argparse.ArgumentTypeError("--classes 3 is for the compact and paper presets")
    sources = list_sources(options.data)
    labeller = Labeller(options.labels, sources)
    cache = options.out / "cache" / f"{options.preset}-{labeller.fingerprint}"
    if options.preset == "shipped":
        return LandscapeTask(sources, labeller, FrozenResNet(options.resnet), cache)
    return PaperLandscapeTask(sources, labeller, PRESETS[options.preset], options.classes, cache)


def main(arguments: Sequence[str] | None = None) -> int:
    parser = make_parser(
        "trainers.landscape", "Train Landscape on plain paintings, which it labels.", ["shipped", *PRESETS]
    )
    parser.add_argument("--labels", type=Path, metavar="FOLDER", help="your own label maps, named like the paintings")
    parser.add_argument("--classes", type=int, choices=(6, 3), default=6, help="3 makes all vegetation one class")
    add_resnet_option(parser)
    return run_trainer(parser, make_task, arguments)


if __name__ == "__main__":
    sys.exit(main())
