"""The command line that all trainers share."""

import argparse
import logging
import sys
from collections.abc import Callable, Sequence
from pathlib import Path

import torch

from core_models.device import choose_device
from core_models.errors import DanqingError
from trainers.loop import CHECKPOINT, Run, Trainer
from trainers.resnet import RESNET
from trainers.task import Task

INTERRUPTED = 130


def make_parser(module: str, description: str, task: type[Task]) -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(f"python -m {module}", description=description)
    add = parser.add_argument
    add("--data", type=Path, nargs="+", required=True, metavar="PATH", help="image folders or zips")
    add("--out", type=Path, required=True, metavar="DIR", help="gets model.safetensors, a checkpoint and samples")
    add("--steps", type=_positive(int), default=task.default_steps, metavar="N", help="default: %(default)s")
    add("--minutes", type=_positive(float), metavar="M", help="finish after this long, if that comes first")
    add("--batch-size", type=_positive(int), default=task.default_batch_size, metavar="N", help="default: %(default)s")
    add("--seed", type=int, default=0, metavar="N")
    add("--save-every", type=_positive(int), default=250, metavar="N", help="steps between checkpoints")
    add("--device", default="auto", help="auto, cpu, cuda[:N] or mps")
    add("--resume", action="store_true", help="continue the run in --out")
    return parser


def add_resnet_option(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--resnet", type=Path, metavar="FILE", help=f"the weights of {RESNET}, on an offline machine")


def _positive(kind: Callable[[str], float]) -> Callable[[str], float]:
    def number(text: str) -> float:
        if not (value := kind(text)) > 0:
            raise argparse.ArgumentTypeError("must be above zero")
        return value

    return number


def run_trainer(
    parser: argparse.ArgumentParser,
    make_task: Callable[[argparse.Namespace, torch.device], Task],
    arguments: Sequence[str] | None,
) -> int:
    options = parser.parse_args(arguments)
    out = options.out
    if options.seed < 0:
        parser.error("--seed must not be negative")
    if options.resume and not (out / CHECKPOINT).is_file():
        parser.error(f"{out} holds no checkpoint to resume")
    if not options.resume and any((out / name).exists() for name in (CHECKPOINT, "model.safetensors")):
        parser.error(f"{out} already holds a run: add --resume, or choose another --out")
    logging.basicConfig(format="%(message)s")
    logging.getLogger("trainers").setLevel(logging.INFO)
    try:
        device = choose_device(options.device)
        torch.manual_seed(options.seed)
        task = make_task(options, device)
        names = [path.name for path in options.data]
        run = Run(
            out, options.steps, options.minutes, options.batch_size, options.seed, options.save_every, device, names
        )
        trainer = Trainer(task, run)
        if options.resume:
            trainer.resume()
        out.mkdir(parents=True, exist_ok=True)
        return 0 if trainer.train() else INTERRUPTED
    except (DanqingError, OSError) as error:
        print(error, file=sys.stderr)
        return 1
