import argparse
import sys
from collections.abc import Sequence

import torch

from trainers.colorize_global.task import PRESETS, GlobalTask
from trainers.command import make_parser, run_trainer
from trainers.data import list_sources


def make_task(options: argparse.Namespace, device: torch.device) -> GlobalTask:
    return GlobalTask(
        list_sources(options.data), PRESETS[options.preset], options.fusion, options.attention, options.gan
    )


def main(arguments: Sequence[str] | None = None) -> int:
    parser = make_parser("trainers.colorize_global", "Train Wan et al.'s colorizer on colour photos.", list(PRESETS))
    for part in ("fusion", "attention", "gan"):
        parser.add_argument(f"--no-{part}", dest=part, action="store_false", help="for the paper's ablations")
    return run_trainer(parser, make_task, arguments)


if __name__ == "__main__":
    sys.exit(main())
