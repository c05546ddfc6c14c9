import argparse
import sys
from collections.abc import Sequence

import torch

from core_models.hub import fetch
from trainers.command import add_resnet_option, make_parser, run_trainer
from trainers.data import list_sources
from trainers.landscape.task import LandscapeTask
from trainers.resnet import RESNET, FrozenResNet


def make_task(options: argparse.Namespace, device: torch.device) -> LandscapeTask:
    sources = list_sources(options.data)
    return LandscapeTask(sources, FrozenResNet(options.resnet or fetch(RESNET)), options.out / "cache")


def main(arguments: Sequence[str] | None = None) -> int:
    parser = make_parser("trainers.landscape", "Train Landscape on plain paintings, which it labels.", LandscapeTask)
    add_resnet_option(parser)
    return run_trainer(parser, make_task, arguments)


if __name__ == "__main__":
    sys.exit(main())
