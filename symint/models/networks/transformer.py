"""A pre-norm Transformer. Beside sinusoidal positions, the encoder can learn a bias for each distance, because
neighbours in a formula matter wherever in it they stand."""

from collections.abc import Iterable
from typing import cast

import torch
from torch import Tensor, nn

from symint.models.networks.base import Network, Shape, UnitEmbedding, padding_bias

CROWDING = 4.0  # the logarithm of the most times that a key is counted in training
HIDDEN = -1e4  # added to an attention score; finite, so that half precision holds it


class Transformer(Network):
    def __init__(self, shape: Shape) -> None:
        super().__init__(shape)
        self.encoder = nn.ModuleList(_EncoderLayer(shape) for _ in range(shape.layers))
        self.decoder = nn.ModuleList(_DecoderLayer(shape) for _ in range(shape.layers))
        self.encoder_norm = nn.LayerNorm(shape.width)
        self.decoder_norm = nn.LayerNorm(shape.width)
        # Heads start out looking left or right in turn, from the nearest tokens to all of them.
        distances = torch.arange(-shape.reach, shape.reach + 1.0)[:, None]
        heads = torch.arange(shape.heads)
        centres = 1.5 - 3.0 * (heads % 2)
        self.distance_bias = nn.Parameter(-(distances - centres).abs() * 0.8 * 0.25 ** (heads // 2))

    def encode(self, source: Tensor) -> tuple[list[Tensor], list[Tensor]]:
        places = torch.arange(source.shape[1], device=source.device)
        padding = padding_bias(source)[:, None]
        bias = padding + self._bias(places[None] - places[:, None]) if self.shape.reach else padding
        states = self._embed(self.source_embedding, source, places)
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
        places = seen[past:]
        future = (seen[None] > places[:, None]).float() * HIDDEN
        states = self._embed(self.target_embedding, units, places)
        padding, *memory = memory
        extended = []
        for index, layer in enumerate(self.decoder):
            own = slice(2 * index, 2 * index + 2)
            states, layer_cache = layer(states, cache[own], future, memory[own], padding)
            extended += layer_cache
        return self.decoder_norm(states), extended

    def _bias(self, distances: Tensor) -> Tensor:
        """Shape (heads, length, length). Distances beyond the reach share the bias at its edge."""
        reach = self.shape.reach
        bias = nn.functional.embedding(distances.clamp(-reach, reach) + reach, self.distance_bias).permute(2, 0, 1)
        return bias + ((distances < -reach) | (distances > 0)).float() * HIDDEN if self.shape.local else bias

    def _embed(self, embedding: UnitEmbedding, units: Tensor, places: Tensor) -> Tensor:
        if self.shape.given_positions:
            states = embedding(units[:, :, :-1]) + _sinusoids(units[:, :, -1], self.shape.width, 10_000.0)
        else:
            states = embedding(units) + _sinusoids(places, self.shape.width, 200.0)
        dropped: Tensor = self.dropout(states)
        return dropped


def _sinusoids(positions: Tensor, width: int, span: float) -> Tensor:
    """The slowest wave turns by one radian over `span` positions."""
    frequencies = span ** -torch.linspace(0, 1, width // 2, device=positions.device)
    angles = positions.unsqueeze(-1) * frequencies
    return torch.cat([angles.sin(), angles.cos()], -1)


class _Attention(nn.Module):
    """Keys and values are (batch, heads, length, width / heads), and are computed apart so that they can be kept."""

    def __init__(self, shape: Shape, focus: int = 0) -> None:
        super().__init__()
        self.focus = focus
        self.heads, self.head_width = shape.heads, shape.width // shape.heads
        self.query, self.key, self.value, self.output = (nn.Linear(shape.width, shape.width) for _ in range(4))

    def _split(self, states: Tensor) -> Tensor:
        return states.view(states.shape[0], -1, self.heads, self.head_width).transpose(1, 2)

    def keys_and_values(self, states: Tensor) -> list[Tensor]:
        return [self._split(self.key(states)), self._split(self.value(states))]

    def forward(self, states: Tensor, keys: Tensor, values: Tensor, bias: Tensor) -> Tensor:
        scores = self._split(self.query(states) * self.head_width**-0.5) @ keys.transpose(2, 3) + bias
        # In a long source, many characters that deserve little attention would together drown the few that matter.
        # So a focused head trains as if each key stood there a random number of times, and then keeps only the best.
        if self.focus and self.training:
            scores = scores + CROWDING * torch.rand_like(scores[:, :, :1])
        elif self.focus:
            scores = scores + (scores < scores.topk(self.focus).values[:, :, :, -1:]).float() * HIDDEN
        mixed: Tensor = self.output((scores.softmax(-1) @ values).transpose(1, 2).flatten(2))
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
        self.source_norm, self.source = nn.LayerNorm(shape.width), _Attention(shape, shape.focus)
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
