import json

import safetensors.torch


def arguments(data, out, *more, steps=2, batch=1):
    return [
        *f"--steps {steps} --batch-size {batch} --device cpu".split(),
        *map(str, ["--data", data, "--out", out, *more]),
    ]


def train(main, *given, **named):
    return main(arguments(*given, **named))


def weights(out):
    return {name: tensor.tolist() for name, tensor in safetensors.torch.load_file(out / "model.safetensors").items()}


def history(out, name):
    return [json.loads(line)[name] for line in (out / "log.jsonl").read_text().splitlines()]
