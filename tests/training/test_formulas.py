"""The papers' parts, on inputs with known answers. Those that the app runs too are in core/test_models.py."""

import math

import numpy as np
import pytest
import safetensors.torch
import torch
from torch import nn

from core_models.errors import ModelError
from core_models.layers.region_norm import LearnedRegionNorm
from core_models.papers.lin_uspa_net import USpaConfig, USpaNet
from core_models.papers.zhang_dense_net import DenseColorNet, DenseConfig
from tests.pictures import noise, portrait, saved
from trainers.adversarial import gradient_penalty
from trainers.batches import make_batch, on_device
from trainers.colorize_dense import task as dense
from trainers.colorize_global import task as fused
from trainers.data import list_sources
from trainers.face import paper_task as face
from trainers.lab_photos import LabPhotos
from trainers.metrics import chroma_entropy, coarseness, colorfulness
from trainers.vgg import FrozenVgg


def batch_for(task):
    return on_device(make_batch(task.examples, np.random.default_rng(0), 4, False), torch.device("cpu"))


def gradient(loss, module):
    parts = torch.autograd.grad(loss, list(module.parameters()), retain_graph=True, materialize_grads=True)
    return torch.cat([part.flatten() for part in parts])


def test_the_penalty_of_a_linear_critic_and_its_gradient():
    slope = torch.tensor([3.0, 4.0]).view(1, 2, 1, 1).requires_grad_()
    penalty = gradient_penalty(lambda images: (images * slope).sum((1, 2, 3)), *torch.randn(2, 6, 2, 1, 1))
    penalty.backward()
    assert penalty.item() == pytest.approx((5 - 1) ** 2)
    assert slope.grad.flatten().tolist() == pytest.approx([8 * 3 / 5, 8 * 4 / 5])


def test_generator_and_critic_each_get_their_own_loss_alone(photos):
    task = fused.GlobalTask(list_sources([photos]), fused.PRESETS["compact"], True, True, True)
    total, losses = task(batch_for(task))
    own = {
        task.network: losses["l1"] + 1e-4 * losses["adversarial"],
        task.critic: 10 * losses["penalty"] - losses["wasserstein"],
    }
    for player, loss in own.items():
        assert torch.allclose(gradient(total, player), gradient(loss, player), atol=1e-7)
    assert (
        gradient(losses["adversarial"], task.network).any() and not gradient(losses["adversarial"], task.critic).any()
    )


def test_grey_sepia_and_dark_photos_are_filtered_out(tmp_path):
    tones = portrait()[..., :1].repeat(3, 2)
    for name, rgb in {
        "colour": portrait(),
        "grey": tones,
        "dark": portrait() // 3,
        "tinted": tones // 2 + np.uint8([40, 20, 0]),
    }.items():
        saved(tmp_path / f"{name}.png", rgb)
    pools = LabPhotos(list_sources([tmp_path]), 32).pools
    assert [source.name for pool in pools for source in pool.sources if pool.get(source)] == ["colour.png"]


def test_the_dense_stream_ends_with_383_channels_and_fuses_447():
    with torch.device("meta"):
        network = DenseColorNet(DenseConfig()).eval()
        assert network.detail_stream(torch.zeros(1, 1, 256, 256)).shape == (1, 383, 256, 256)
    assert (network.fuse[-1].in_channels, network.fuse[-1].out_channels) == (447, 128)


def test_each_dense_loss_trains_its_own_stream_alone(photos):
    task = dense.DenseTask(list_sources([photos]), dense.PRESETS["compact"])
    losses = task(batch_for(task) | {"class": torch.tensor([0.0, 1, -1, 0])})[1]
    streams = task.network.detail_stream, task.network.class_stream
    assert [[bool(gradient(losses[name], stream).any()) for stream in streams] for name in ("colour", "class")] == [
        [True, False],
        [False, True],
    ]


def test_the_class_loss_is_floored_and_ignores_unlabelled_images():
    logits = torch.tensor([[0, math.log(3)], [0, 99], [5, 0]])
    assert dense.class_loss(logits, torch.tensor([0, 0, -1])).item() == pytest.approx(
        (math.log(4) + math.log(1e10)) / 2
    )
    assert dense.class_loss(logits, torch.tensor([-1, -1, -1])).item() == 0


def test_learned_region_norm_splits_where_its_response_passes_0_8():
    norm = LearnedRegionNorm().requires_grad_(False)
    for weight in norm.parameters():
        weight.zero_()
    norm.respond.weight[0, 0, 3, 3] = 1  # The response is the sigmoid of the mean, which passes 0.8 at 1.386.
    assert norm(torch.tensor([[[[0.3, 1.3, 1.5, 9]]]])).flatten().tolist() == pytest.approx([-1, 1, -1, 1], abs=1e-3)


def test_the_face_losses_have_the_papers_labels_and_weights(photos):
    class Pixels(nn.Module):
        def forward(self, rgb):
            return [100 * rgb]

    task = face.PaperFaceTask(list_sources([photos]), [], face.PRESETS["compact"], "patch", Pixels())
    task.discriminator = nn.Conv2d(3, 1, 1)
    nn.init.zeros_(task.discriminator.weight)
    nn.init.constant_(task.discriminator.bias, math.log(4))  # Whatever it sees, it says 0.8.
    total, losses = task(batch_for(task))
    as_real, as_fake = (-label * math.log(0.8) - (1 - label) * math.log(0.2) for label in (0.9, 0.1))
    assert (losses["adversarial"].item(), losses["discriminator"].item()) == pytest.approx(
        (as_real, (as_real + as_fake) / 2)
    )
    wanted = losses["l1"] + 0.1 * as_real + 1e-4 * (losses["style"] + losses["perceptual"]) + losses["discriminator"]
    assert total.item() == pytest.approx(wanted.item(), rel=1e-5)
    assert face.gram(torch.tensor([[[[1.0, 2]], [[3, 4]]]])).flatten().tolist() == [5 / 4, 11 / 4, 11 / 4, 25 / 4]


def test_the_style_loss_is_a_mean_over_layers_and_the_perceptual_loss_a_sum(photos):
    task = face.PaperFaceTask(list_sources([photos]), [], face.PRESETS["compact"], "patch", lambda rgb: [rgb])
    batch = batch_for(task)
    one = task(batch)[1]
    task.features = lambda rgb: [rgb, 2 * rgb]  # The second layer's Gram matrices are four times the first's.
    two = task(batch)[1]
    assert [(two[name] / one[name]).item() for name in ("style", "perceptual")] == pytest.approx([(1 + 4) / 2, 1 + 2])


def test_vgg_is_loaded_from_a_file_with_the_published_names(tmp_path):
    layers = []
    for stage, count in enumerate((2, 2, 4, 4, 4), 1):
        for index in range(count):
            layers += [nn.Conv2d(8 * stage if index else 8 * (stage - 1) or 3, 8 * stage, 3, padding=1), nn.ReLU()]
        layers.append(nn.MaxPool2d(2))
    published = nn.ModuleDict({"features": nn.Sequential(*layers)})
    safetensors.torch.save_file(published.state_dict(), tmp_path / "vgg.safetensors")
    rgb = torch.rand(1, 3, 32, 32)
    mean, std = torch.tensor([[0.485, 0.456, 0.406], [0.229, 0.224, 0.225]])[..., None, None]
    tapped = FrozenVgg(tmp_path / "vgg.safetensors")(rgb)
    assert [stage.shape[1:3] for stage in tapped] == [(8, 32), (16, 16), (24, 8), (32, 4), (40, 2)]
    assert torch.allclose(tapped[-1], published["features"][:30]((rgb - mean) / std))
    with pytest.raises(ModelError, match=r"is not the model\.safetensors of timm/vgg19"):
        FrozenVgg(saved(tmp_path / "a.png", noise((4, 4))))


def test_u_spa_net_has_the_papers_size():
    with torch.device("meta"):
        network = USpaNet(USpaConfig())
    assert sum(weight.numel() for weight in network.parameters()) == pytest.approx(118.26e6, rel=0.02)
    assert (len(network.down), len(network.up)) == (8, 7)


def test_metrics():
    red_and_green = np.uint8([[[255, 0, 0], [0, 255, 0]]])
    assert colorfulness(red_and_green) == pytest.approx(255 + 0.3 * 127.5)
    assert (chroma_entropy(red_and_green), chroma_entropy(noise((9, 9, 1)).repeat(3, 2))) == (1, 0)
    for side in (2, 4, 8):
        stripes = np.uint8(np.arange(128) // side % 2 * 255)[None].repeat(128, 0)
        assert coarseness(stripes)[64, 64] == side
