import argparse
import sys
from collections.abc import Sequence
from pathlib import Path

import torch

from trainers.command import make_parser, run_trainer
from trainers.data import list_sources
from trainers.face.task import FaceTask


def make_task(options: argparse.Namespace, device: torch.device) -> FaceTask:
    return FaceTask(list_sources(options.data), list_sources(options.scenes))


def main(arguments: Sequence[str] | None = None) -> int:
    parser = make_parser("trainers.face", "Train Repair's generator and face finder on aligned faces.", FaceTask)
    parser.add_argument("--scenes", type=Path, nargs="+", default=[], metavar="PATH", help="photos of other things")
    return run_trainer(parser, make_task, arguments)


if __name__ == "__main__":
    sys.exit(main())
