import argparse
import sys
from collections.abc import Sequence

import torch

from core_models.colorize.encoder import load_encoder
from core_models.hub import find_encoder
from trainers.colorize.affinity import AffinityTask
from trainers.colorize.examples import EncodedPhotos
from trainers.colorize.task import PRESETS, ColorizeTask
from trainers.command import add_encoder_option, make_parser, run_trainer
from trainers.data import list_sources
from trainers.task import Task


def make_task(options: argparse.Namespace, device: torch.device) -> Task:
    if options.preset != "base" and not options.start:
        raise argparse.ArgumentTypeError(
            f"the {options.preset} preset needs --start, with the weights of the stage before"
        )
    sources = list_sources(options.data)
    encoder = load_encoder(find_encoder(options.encoder), device)
    if options.precision == "bf16":
        encoder.bfloat16()
    if options.preset == "affinity":
        worn_share = PRESETS["worn"].worn_share
        return AffinityTask(EncodedPhotos(sources, encoder, options.out / "cache", device, worn_share, is_fine=True))
    return ColorizeTask(sources, encoder, options.out / "cache", device, PRESETS[options.preset])


def main(arguments: Sequence[str] | None = None) -> int:
    parser = make_parser("trainers.colorize", "Train Colorize's head on colour photos.", [*PRESETS, "affinity"])
    add_encoder_option(parser)
    return run_trainer(parser, make_task, arguments)


if __name__ == "__main__":
    sys.exit(main())
