"""A pre-norm Transformer. Beside sinusoidal positions, the encoder has a learned bias for each distance, because
neighbours in a formula matter wherever in it they stand."""

from collections.abc import Iterable
from typing import cast

import torch
from torch import Tensor, nn

from symint.neural.networks.base import Network, Shape, padding_bias

REACH = 16  # distances beyond this share one bias


class Transformer(Network):
    def __init__(self, shape: Shape) -> None:
        super().__init__(shape)
        self.encoder = nn.ModuleList(_EncoderLayer(shape) for _ in range(shape.layers))
        self.decoder = nn.ModuleList(_DecoderLayer(shape) for _ in range(shape.layers))
        self.encoder_norm = nn.LayerNorm(shape.width)
        self.decoder_norm = nn.LayerNorm(shape.width)
        # Heads start out looking left or right in turn, from the nearest tokens to all of them.
        distances = torch.arange(-REACH, REACH + 1.0)[:, None]
        heads = torch.arange(shape.heads)
        centres = 1.5 - 3.0 * (heads % 2)
        self.distance_bias = nn.Parameter(-(distances - centres).abs() * 0.8 * 0.25 ** (heads // 2))

    def encode(self, source: Tensor) -> tuple[list[Tensor], list[Tensor]]:
        positions = torch.arange(source.shape[1], device=source.device)
        distances = (positions[None] - positions[:, None]).clamp(-REACH, REACH) + REACH
        padding = padding_bias(source)[:, None]
        bias = padding + nn.functional.embedding(distances, self.distance_bias).permute(2, 0, 1)
        states = self.dropout(self.source_embedding(source) + _sinusoids(positions, self.shape.width))
        for layer in self.encoder:
            states = layer(states, bias)
        states = self.encoder_norm(states)
        layers = cast(Iterable[_DecoderLayer], self.decoder)
        memory = [part for layer in layers for part in layer.source.keys_and_values(states)]
        return [padding, *memory], [part[:, :, :0] for part in memory]

    def decode(self, units: Tensor, memory: list[Tensor], cache: list[Tensor]) -> tuple[Tensor, list[Tensor]]:
        """The memory is the padding, then keys and values for each layer; the cache is keys and values too."""
        past = cache[0].shape[2]
        seen = torch.arange(past + units.shape[1], device=units.device)
        positions = seen[past:]
        future = (seen[None] > positions[:, None]).float() * -1e4
        states = self.dropout(self.target_embedding(units) + _sinusoids(positions, self.shape.width))
        padding, *memory = memory
        extended = []
        for index, layer in enumerate(self.decoder):
            own = slice(2 * index, 2 * index + 2)
            states, layer_cache = layer(states, cache[own], future, memory[own], padding)
            extended += layer_cache
        return self.decoder_norm(states), extended


def _sinusoids(positions: Tensor, width: int) -> Tensor:
    frequencies = 200.0 ** -torch.linspace(0, 1, width // 2, device=positions.device)
    angles = positions[:, None] * frequencies
    return torch.cat([angles.sin(), angles.cos()], -1)


class _Attention(nn.Module):
    """Keys and values are (batch, heads, length, width / heads), and are computed apart so that they can be kept."""

    def __init__(self, shape: Shape) -> None:
        super().__init__()
        self.heads, self.head_width = shape.heads, shape.width // shape.heads
        self.query, self.key, self.value, self.output = (nn.Linear(shape.width, shape.width) for _ in range(4))

    def _split(self, states: Tensor) -> Tensor:
        return states.view(states.shape[0], -1, self.heads, self.head_width).transpose(1, 2)

    def keys_and_values(self, states: Tensor) -> list[Tensor]:
        return [self._split(self.key(states)), self._split(self.value(states))]

    def forward(self, states: Tensor, keys: Tensor, values: Tensor, bias: Tensor) -> Tensor:
        scores = self._split(self.query(states) * self.head_width**-0.5) @ keys.transpose(2, 3)
        mixed: Tensor = self.output(((scores + bias).softmax(-1) @ values).transpose(1, 2).flatten(2))
        return mixed


def _feed_forward(shape: Shape) -> nn.Module:
    inner = shape.expansion * shape.width
    layers = nn.LayerNorm(shape.width), nn.Linear(shape.width, inner), nn.ReLU(), nn.Linear(inner, shape.width)
    return nn.Sequential(*layers)


class _EncoderLayer(nn.Module):
    def __init__(self, shape: Shape) -> None:
        super().__init__()
        self.norm, self.attention = nn.LayerNorm(shape.width), _Attention(shape)
        self.feed_forward = _feed_forward(shape)
        self.dropout = nn.Dropout(shape.dropout)

    def forward(self, states: Tensor, bias: Tensor) -> Tensor:
        normed = self.norm(states)
        states = states + self.dropout(self.attention(normed, *self.attention.keys_and_values(normed), bias))
        result: Tensor = states + self.dropout(self.feed_forward(states))
        return result


class _DecoderLayer(nn.Module):
    def __init__(self, shape: Shape) -> None:
        super().__init__()
        self.own_norm, self.own = nn.LayerNorm(shape.width), _Attention(shape)
        self.source_norm, self.source = nn.LayerNorm(shape.width), _Attention(shape)
        self.feed_forward = _feed_forward(shape)
        self.dropout = nn.Dropout(shape.dropout)

    def forward(
        self, states: Tensor, cache: list[Tensor], future: Tensor, memory: list[Tensor], padding: Tensor
    ) -> tuple[Tensor, list[Tensor]]:
        normed = self.own_norm(states)
        cache = [torch.cat(parts, 2) for parts in zip(cache, self.own.keys_and_values(normed), strict=True)]
        states = states + self.dropout(self.own(normed, *cache, future))
        states = states + self.dropout(self.source(self.source_norm(states), *memory, padding))
        return states + self.dropout(self.feed_forward(states)), cache
