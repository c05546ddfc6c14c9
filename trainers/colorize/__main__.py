import argparse
import sys
from collections.abc import Sequence
from pathlib import Path

import torch

from core_models.colorize.encoder import load_encoder
from core_models.hub import find_encoder
from trainers.colorize.task import PRESETS, ColorizeTask
from trainers.command import make_parser, run_trainer
from trainers.data import list_sources


def make_task(options: argparse.Namespace, device: torch.device) -> ColorizeTask:
    if options.preset == "worn" and not options.start:
        raise argparse.ArgumentTypeError("the worn preset needs --start, with the base preset's weights")
    sources = list_sources(options.data)
    encoder = load_encoder(find_encoder(options.encoder), device)
    if options.precision == "bf16":
        encoder.bfloat16()
    return ColorizeTask(sources, encoder, options.out / "cache", device, PRESETS[options.preset])


def main(arguments: Sequence[str] | None = None) -> int:
    parser = make_parser("trainers.colorize", "Train Colorize's head on colour photos.", list(PRESETS))
    parser.add_argument("--encoder", type=Path, metavar="FOLDER", help="holds the encoder, on an offline machine")
    return run_trainer(parser, make_task, arguments)


if __name__ == "__main__":
    sys.exit(main())
