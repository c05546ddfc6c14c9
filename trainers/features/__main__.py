import argparse
import sys
from collections.abc import Sequence
from pathlib import Path

import torch

from trainers.command import add_resnet_option, make_parser, run_trainer
from trainers.data import list_sources
from trainers.features.examples import LANDMARKS, FeatureExamples
from trainers.features.task import FeatureTask, SharpenTask
from trainers.task import Task

PRESETS = {"base": FeatureTask, "sharpen": SharpenTask}


def make_task(options: argparse.Namespace, device: torch.device) -> Task:
    if options.preset == "sharpen" and not options.start:
        raise argparse.ArgumentTypeError("the sharpen preset needs --start, with the base preset's weights")
    return PRESETS[options.preset](
        FeatureExamples(list_sources(options.data), list_sources(options.old)), options.resnet
    )


def main(arguments: Sequence[str] | None = None) -> int:
    parser = make_parser(
        "trainers.features", f"Train the flow that draws eyes, noses and mouths. Needs {LANDMARKS}.", list(PRESETS)
    )
    parser.add_argument("--old", type=Path, nargs="+", default=[], metavar="PATH", help="old portraits")
    add_resnet_option(parser)
    return run_trainer(parser, make_task, arguments)


if __name__ == "__main__":
    sys.exit(main())
