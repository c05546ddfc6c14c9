from torch import Tensor, nn
from torch.nn import functional


def conv_block(inputs: int, outputs: int, stride: int = 1, dilation: int = 1) -> nn.Sequential:
    """3×3 convolution, batch norm, ReLU. At inference each output depends on its neighbourhood alone."""
    return nn.Sequential(
        nn.Conv2d(inputs, outputs, 3, stride, dilation, dilation, bias=False),
        nn.BatchNorm2d(outputs),
        nn.ReLU(inplace=True),
    )


class HalvingStack(nn.ModuleList):
    """A U-Net's encoder, which halves the size down to one pixel.

    4×4 stride-2 convolutions with LeakyReLU, and batch norm on all but the first and the last.
    """

    def __init__(self, inputs: int, size: int, first: int, widest: int) -> None:
        widths = [min(first << level, widest) for level in range(size.bit_length() - 1)]
        super().__init__(
            nn.Sequential(
                nn.Conv2d([inputs, *widths][level], width, 4, 2, 1),
                nn.BatchNorm2d(width) if 0 < level < len(widths) - 1 else nn.Identity(),
                nn.LeakyReLU(0.2),
            )
            for level, width in enumerate(widths)
        )
        skips = widths[-2::-1]
        joined = [widths[-1], *(2 * skip for skip in skips)]
        self.bottom_width, self.top_width = joined[0], joined[-1]
        # Each step up takes the channels from below to those of its skip, and then joins the two.
        self.way_up = list(zip(joined[:-1], skips, strict=True))

    def forward(self, features: Tensor) -> list[Tensor]:
        """Return the features after each halving, the largest first."""
        levels = []
        for layer in self:
            features = layer(features)
            levels.append(features)
        return levels


def doubling_conv(inputs: int, outputs: int) -> nn.Sequential:
    """Bilinear upsampling and a 4×4 convolution: unlike a transposed one, it leaves no chequer pattern."""
    return nn.Sequential(
        nn.Upsample(scale_factor=2, mode="bilinear"), nn.ZeroPad2d((1, 2, 1, 2)), nn.Conv2d(inputs, outputs, 4)
    )


def upsample(features: Tensor) -> Tensor:
    """Double the height and width, bilinearly."""
    return functional.interpolate(features, scale_factor=2, mode="bilinear")


def pixel_shuffle(features: Tensor) -> Tensor:
    """Rearrange (N, 4C, H, W) to (N, C, 2H, 2W). Unlike torch's, its gradient stays channels-last, for speed."""
    count, channels, height, width = features.shape
    blocks = features.permute(0, 2, 3, 1).reshape(count, height, width, 2, channels // 2)
    return blocks.transpose(2, 3).reshape(count, 2 * height, 2 * width, channels // 4).permute(0, 3, 1, 2)
