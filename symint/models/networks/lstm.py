"""A bidirectional LSTM encoder, and an LSTM decoder with dot-product attention."""

import torch
from torch import Tensor, nn

from symint.models.networks.base import Network, Shape, padding_bias
from symint.models.vocabulary import PAD_INDEX


class LSTM(Network):
    def __init__(self, shape: Shape) -> None:
        super().__init__(shape)
        width = shape.width
        self.encoder = nn.ModuleList(_BidirectionalLayer(width) for _ in range(shape.layers))
        self.bridge = nn.Linear(width, shape.layers * width)
        between_layers = shape.dropout if shape.layers > 1 else 0.0
        self.decoder = nn.LSTM(width, width, shape.layers, batch_first=True, dropout=between_layers)
        self.query = nn.Linear(width, width, bias=False)
        self.combine = nn.Linear(2 * width, width)
        self.norm = nn.LayerNorm(width)

    def encode(self, source: Tensor) -> tuple[list[Tensor], list[Tensor]]:
        present = source[:, :, 0] != PAD_INDEX
        lengths = present.sum(1, keepdim=True)
        positions = torch.arange(source.shape[1], device=source.device)[None]
        mirror = torch.where(present, lengths - 1 - positions, positions)
        states = self.source_embedding(source)
        for layer in self.encoder:
            states = layer(self.dropout(states), mirror)
        summary = (states * present[:, :, None]).sum(1) / lengths
        cell = self.bridge(summary).view(-1, self.shape.layers, self.shape.width)
        return [states, padding_bias(source)], [cell.tanh(), cell]

    def decode(self, units: Tensor, memory: list[Tensor], cache: list[Tensor]) -> tuple[Tensor, list[Tensor]]:
        states, bias = memory
        recurrent = tuple(part.transpose(0, 1).contiguous() for part in cache)
        hidden, recurrent = self.decoder(self.dropout(self.target_embedding(units)), recurrent)
        scores = self.query(hidden) @ states.transpose(1, 2) * self.shape.width**-0.5
        context = (scores + bias).softmax(-1) @ states
        features = self.norm(self.combine(torch.cat([hidden, context], -1)).tanh())
        return self.dropout(features), [part.transpose(0, 1) for part in recurrent]


class _BidirectionalLayer(nn.Module):
    """Two one-way LSTMs. Mirroring each row within its own length keeps padding out of both, without packed
    sequences, which lose torch's fused CPU kernel."""

    def __init__(self, width: int) -> None:
        super().__init__()
        self.rightward = nn.LSTM(width, width // 2, batch_first=True)
        self.leftward = nn.LSTM(width, width - width // 2, batch_first=True)

    def forward(self, states: Tensor, mirror: Tensor) -> Tensor:
        """States are (batch, length, width); `mirror`, (batch, length), holds each position's opposite."""
        flat_mirror = mirror + torch.arange(states.shape[0], device=states.device)[:, None] * states.shape[1]

        def mirrored(tensor: Tensor) -> Tensor:
            return nn.functional.embedding(flat_mirror, tensor.flatten(0, 1))

        return torch.cat([self.rightward(states)[0], mirrored(self.leftward(mirrored(states))[0])], -1)
