"""SAM's two-way transformer, reordered for a few tokens and thousands of cells.

As published, each attention projects every cell. Here the projections are folded into the tokens, which is the same
arithmetic with half the multiplications. The modules and weights are those of transformers' `Sam2TwoWayTransformer`.
"""

from typing import Any

import torch
from torch import Tensor


def two_way(transformer: Any, prompts: Tensor, cells: Tensor, positions: Tensor) -> tuple[Tensor, Tensor]:
    """Return the tokens (T, C) and the cells (N, C), once each have attended to the other."""
    tokens = prompts
    for layer in transformer.layers:
        asked = (tokens if layer.skip_first_layer_pe else tokens + prompts)[None, None]
        among = layer.self_attn(asked, asked, tokens[None, None])[0][0, 0]
        tokens = layer.layer_norm1(among if layer.skip_first_layer_pe else tokens + among)
        placed = cells + positions
        seen = _tokens_to_cells(layer.cross_attn_token_to_image, tokens + prompts, placed, cells)
        tokens = layer.layer_norm2(tokens + seen)
        tokens = layer.layer_norm3(tokens + layer.mlp(tokens))
        told = _cells_to_tokens(layer.cross_attn_image_to_token, placed, tokens + prompts, tokens)
        cells = layer.layer_norm4(told.add_(cells))
    seen = _tokens_to_cells(transformer.final_attn_token_to_image, tokens + prompts, cells + positions, cells)
    return transformer.layer_norm_final_attn(tokens + seen), cells


def _tokens_to_cells(attention: Any, queries: Tensor, keys: Tensor, values: Tensor) -> Tensor:
    """The keys' bias is left out: it adds the same to all of a query's scores."""
    folded = _heads(attention, attention.q_proj(queries) * attention.scaling) @ _rows(
        attention, attention.k_proj.weight
    )
    means = (folded @ keys.T).softmax(-1) @ values
    heads = means @ _rows(attention, attention.v_proj.weight).mT
    return attention.o_proj(heads.transpose(0, 1).flatten(1) + attention.v_proj.bias)


def _cells_to_tokens(attention: Any, queries: Tensor, keys: Tensor, values: Tensor) -> Tensor:
    keys = _heads(attention, attention.k_proj(keys) * attention.scaling)
    folded, bias = (keys @ _rows(attention, each) for each in (attention.q_proj.weight, attention.q_proj.bias[:, None]))
    weights = (folded @ queries.T + bias).softmax(1)
    outputs = _heads(attention, attention.v_proj(values)) @ _rows(attention, attention.o_proj.weight.T)
    return torch.addmm(attention.o_proj.bias, weights.flatten(0, 1).T, outputs.flatten(0, 1))


def _heads(attention: Any, tokens: Tensor) -> Tensor:
    """(T, heads × D) as (heads, T, D)."""
    return tokens.unflatten(1, (attention.num_attention_heads, -1)).transpose(0, 1)


def _rows(attention: Any, weight: Tensor) -> Tensor:
    """(heads × D, C) as (heads, D, C)."""
    return weight.unflatten(0, (attention.num_attention_heads, -1))
