from torch import Tensor, nn
from torch.nn import functional


def conv_block(inputs: int, outputs: int, stride: int = 1, dilation: int = 1) -> nn.Sequential:
    """3×3 convolution, batch norm, ReLU. At inference each output depends on its neighbourhood alone."""
    return nn.Sequential(
        nn.Conv2d(inputs, outputs, 3, stride, dilation, dilation, bias=False),
        nn.BatchNorm2d(outputs),
        nn.ReLU(inplace=True),
    )


def upsample(features: Tensor) -> Tensor:
    return functional.interpolate(features, scale_factor=2, mode="bilinear")


def pixel_shuffle(features: Tensor) -> Tensor:
    """(N, 4C, H, W) to (N, C, 2H, 2W). Unlike torch's, its gradient stays channels-last, which trains faster."""
    count, channels, height, width = features.shape
    blocks = features.permute(0, 2, 3, 1).reshape(count, height, width, 2, channels // 2)
    return blocks.transpose(2, 3).reshape(count, 2 * height, 2 * width, channels // 4).permute(0, 3, 1, 2)
