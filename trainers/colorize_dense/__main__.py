import argparse
import sys
from collections.abc import Sequence

import torch

from trainers.colorize_dense.task import PRESETS, DenseTask
from trainers.command import make_parser, run_trainer
from trainers.data import list_sources


def make_task(options: argparse.Namespace, device: torch.device) -> DenseTask:
    return DenseTask(list_sources(options.data), PRESETS[options.preset])


def main(arguments: Sequence[str] | None = None) -> int:
    description = "Train Zhang et al.'s colorizer on colour photos. A subfolder's name is a class label."
    return run_trainer(make_parser("trainers.colorize_dense", description, list(PRESETS)), make_task, arguments)


if __name__ == "__main__":
    sys.exit(main())
