import argparse
import sys
from collections.abc import Sequence
from pathlib import Path

import torch

from core_models.colorize.encoder import load_encoder
from core_models.hub import find_encoder
from trainers.colorize.task import ColorizeTask
from trainers.command import make_parser, run_trainer
from trainers.data import list_sources


def make_task(options: argparse.Namespace, device: torch.device) -> ColorizeTask:
    sources = list_sources(options.data)
    return ColorizeTask(sources, load_encoder(find_encoder(options.encoder), device), options.out / "cache", device)


def main(arguments: Sequence[str] | None = None) -> int:
    parser = make_parser("trainers.colorize", "Train Colorize's head on colour photos.")
    parser.add_argument("--encoder", type=Path, metavar="FOLDER", help="holds the encoder, on an offline machine")
    return run_trainer(parser, make_task, arguments)


if __name__ == "__main__":
    sys.exit(main())
