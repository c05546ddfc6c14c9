from torch import Tensor

_MEAN = (0.485, 0.456, 0.406)
_STD = (0.229, 0.224, 0.225)


def imagenet_normalised(images: Tensor) -> Tensor:
    """Map grey or RGB in 0-1 to the three channels that networks pretrained on ImageNet expect."""
    mean, std = (images.new_tensor(values).view(3, 1, 1) for values in (_MEAN, _STD))
    return (images - mean) / std
