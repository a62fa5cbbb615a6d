"""The policy's network: the sum of its features' embeddings, and a few residual layers."""

import torch
from torch import Tensor, nn

from symint.models.networks.base import Learner
from symint.models.policy import APPLIES, CHOICE, COST, ROWS
from symint.models.vocabulary import PAD_INDEX

APPLIES_WEIGHT, COST_WEIGHT = 0.3, 0.03  # of each rule that was tried, in the loss


class PolicyNetwork(Learner):
    columns = 1

    def __init__(self, buckets: int, rules: int, width: int, layers: int, dropout: float) -> None:
        super().__init__()
        self.table, self.dropout = nn.Embedding(buckets, width), dropout
        nn.init.normal_(self.table.weight, std=0.02)  # so that a feature which training never met says little
        self.layers = nn.ModuleList(
            nn.Sequential(nn.LayerNorm(width), nn.Linear(width, 2 * width), nn.ReLU(), nn.Linear(2 * width, width))
            for _ in range(layers)
        )
        self.output = nn.Linear(width, ROWS * (rules + 1))

    def encode(self, source: Tensor) -> tuple[list[Tensor], list[Tensor]]:
        """Turns features of shape (batch, length, 1) into scores of shape (batch, ROWS, rules + 1).

        Dropout hides whole features.
        """
        present = nn.functional.dropout((source != PAD_INDEX).float(), self.dropout, self.training)
        hidden = (self.table(source[:, :, 0]) * present).sum(1)
        for layer in self.layers:
            hidden = hidden + layer(hidden)
        choice, *others = self.output(hidden).view(source.shape[0], ROWS, -1).unbind(1)
        return [torch.stack([choice.log_softmax(-1), *others], 1)], []

    def loss(self, source: Tensor, target: Tensor, smoothing: float, teacher_forcing: bool) -> Tensor:
        """The target has the scores' shape. `CHOICE` marks the right choice, or all where that is unknown.
        In the other rows, a negative number is unknown."""
        scores = self.encode(source)[0][0].float()
        choice = -(scores[:, CHOICE] + (target[:, CHOICE] - 1) * 1e4).logsumexp(-1)
        applies = nn.functional.binary_cross_entropy_with_logits(
            scores[:, APPLIES], target[:, APPLIES].clamp(min=0), (target[:, APPLIES] >= 0).float(), reduction="none"
        )
        # Poisson's loss aims at the mean, which a few slow cases rightly raise.
        costs = target[:, COST].clamp(min=0)
        cost = (scores[:, COST].exp() - costs * (scores[:, COST] + 1) + costs.xlogy(costs)) * (target[:, COST] >= 0)
        return (choice + APPLIES_WEIGHT * applies.sum(-1) + COST_WEIGHT * cost.sum(-1)).mean()
