import argparse
import sys
from collections.abc import Sequence
from pathlib import Path

import torch

from trainers.command import add_resnet_option, make_parser, run_trainer
from trainers.data import list_sources
from trainers.features.examples import LANDMARKS, WHISKERS, FeatureExamples, read_whiskers
from trainers.features.task import FeatureTask, MoustacheTask, SharpenTask
from trainers.task import Task

PRESETS = "base", "sharpen", "moustache"


def make_task(options: argparse.Namespace, device: torch.device) -> Task:
    if options.preset != "base" and not options.start:
        raise argparse.ArgumentTypeError(
            f"the {options.preset} preset needs --start, with the weights of the one before"
        )
    examples = FeatureExamples(list_sources(options.data), list_sources(options.old), read_whiskers(options.whiskers))
    if options.preset == "moustache":
        return MoustacheTask(examples.hidden_lip)
    return (FeatureTask if options.preset == "base" else SharpenTask)(examples, options.resnet)


def main(arguments: Sequence[str] | None = None) -> int:
    parser = make_parser(
        "trainers.features", f"Train the flow that draws eyes, noses and mouths. Needs {LANDMARKS}.", PRESETS
    )
    parser.add_argument("--old", type=Path, nargs="+", default=[], metavar="PATH", help="old portraits")
    parser.add_argument(
        "--whiskers", type=Path, default=WHISKERS, metavar="CSV", help="which faces have a moustache, or a beard alone"
    )
    add_resnet_option(parser)
    return run_trainer(parser, make_task, arguments)


if __name__ == "__main__":
    sys.exit(main())
