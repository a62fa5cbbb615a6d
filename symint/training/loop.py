"""The training loop. It knows nothing of integrals, and needs no Ray."""

import math
import time
from collections.abc import Callable, Iterator, Sequence
from dataclasses import asdict, dataclass
from typing import Any

import numpy as np
import torch
from torch import Tensor, nn

from symint.errors import InputError
from symint.neural.networks import Network, TorchBackend
from symint.neural.search import Backend
from symint.neural.vocabulary import PAD_INDEX, START_INDEX
from symint.training.examples import Batch, Example, batches
from symint.training.settings import Settings

WARM_UP = 0.05  # share of the steps
LABEL_SMOOTHING = 0.02  # keeps the runners-up in a sensible order for beam search


@dataclass(frozen=True)
class Epoch:
    number: int
    training_loss: float
    validation_loss: float
    validation_accuracy: float
    seconds: float

    @property
    def merit(self) -> tuple[float, float]:
        return self.validation_accuracy, -self.validation_loss


class Trainer:
    """Trains with AdamW under a warm-up and a linear decay, and keeps the weights of the epoch that validates best.

    All randomness in an epoch comes from the seed and the epoch's number, so a resumed run repeats an unbroken one.
    """

    def __init__(
        self,
        network: Network,
        settings: Settings,
        training: Sequence[Example],
        validation: Sequence[Example],
        accuracy: Callable[[Backend], float],
    ) -> None:
        self.device = torch.device("cuda" if torch.cuda.is_available() else "cpu")
        self.network = network.to(self.device)
        self.settings, self.training, self.validation, self.accuracy = settings, training, validation, accuracy
        matrices = [module.weight for module in network.modules() if isinstance(module, nn.Linear)]
        matrices += [weight for name, weight in network.named_parameters() if "weight_" in name]  # the LSTMs'
        others = [weight for weight in network.parameters() if not any(weight is matrix for matrix in matrices)]
        groups: list[dict[str, Any]] = [{"params": matrices}, {"params": others, "weight_decay": 0.0}]
        self.optimizer = torch.optim.AdamW(groups, betas=(0.9, 0.98), weight_decay=settings.weight_decay, fused=True)
        # Mixed precision on a GPU. On a CPU, the scaler and `autocast` do nothing.
        self.scaler = torch.GradScaler(enabled=self.device.type == "cuda")
        self.trained_on: dict[str, Any] = {}
        self.history: list[Epoch] = []
        self.best_weights: dict[str, Tensor] = {}

    @property
    def best(self) -> Epoch:
        return max(self.history, key=lambda epoch: epoch.merit)

    def run(self) -> Iterator[Epoch]:
        """Trains the epochs that remain, and yields after each."""
        for number in range(len(self.history) + 1, self.settings.epochs + 1):
            started = time.perf_counter()
            training_loss = self._train(number)
            validation_loss = self._validation_loss()
            if not math.isfinite(training_loss + validation_loss):
                raise InputError("diverged", f"training diverged in epoch {number}: lower the learning rate")
            accuracy = self.accuracy(TorchBackend(self.network))
            epoch = Epoch(number, training_loss, validation_loss, accuracy, time.perf_counter() - started)
            self.trained_on = {"device": self.device.type, "threads": torch.get_num_threads()}
            self.history.append(epoch)
            if self.best is epoch:
                self.best_weights = {name: weight.cpu().clone() for name, weight in self.network.state_dict().items()}
            yield epoch

    def _train(self, number: int) -> float:
        random = np.random.default_rng([self.settings.seed, number])
        torch.manual_seed(int(random.integers(2**32)))
        self.network.train()
        epoch = list(batches(self.training, self.settings.batch_size, random))
        total = torch.zeros((), device=self.device)
        for step, batch in enumerate(epoch):
            progress = (number - 1 + (step + 0.5) / len(epoch)) / self.settings.epochs
            for group in self.optimizer.param_groups:
                group["lr"] = self.settings.learning_rate * min(progress / WARM_UP, (1 - progress) / (1 - WARM_UP))
            loss = self._loss(batch, LABEL_SMOOTHING)
            self.optimizer.zero_grad()
            torch.autograd.backward(self.scaler.scale(loss))
            self.scaler.unscale_(self.optimizer)
            nn.utils.clip_grad_norm_(self.network.parameters(), self.settings.clip, foreach=True)
            self.scaler.step(self.optimizer)
            self.scaler.update()
            total += loss.detach()
        return float(total) / len(epoch)

    def _validation_loss(self) -> float:
        self.network.eval()
        with torch.inference_mode():
            losses = [
                float(self._loss(batch, 0.0)) for batch in batches(self.validation, 128, np.random.default_rng(0))
            ]
        return sum(losses) / len(losses)

    def _loss(self, batch: Batch, smoothing: float) -> Tensor:
        source, target = (torch.from_numpy(part).to(self.device) for part in batch)
        previous = torch.cat([torch.full_like(target[:, :1], START_INDEX), target[:, :-1]], 1)
        with torch.autocast(self.device.type, enabled=self.scaler.is_enabled()):
            logits = self.network(source, previous).flatten(0, 2).float()
        return nn.functional.cross_entropy(logits, target.flatten(), ignore_index=PAD_INDEX, label_smoothing=smoothing)

    def state_dict(self) -> dict[str, Any]:
        return {
            "network": self.network.state_dict(),
            "optimizer": self.optimizer.state_dict(),
            "history": [asdict(epoch) for epoch in self.history],
            "best_weights": self.best_weights,
            "trained_on": self.trained_on,
        }

    def load_state_dict(self, state: dict[str, Any]) -> None:
        self.network.load_state_dict(state["network"])
        self.optimizer.load_state_dict(state["optimizer"])
        self.history = [Epoch(**epoch) for epoch in state["history"]]
        self.best_weights, self.trained_on = state["best_weights"], state["trained_on"]
