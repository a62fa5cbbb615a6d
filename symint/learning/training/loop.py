"""The training loop. It knows nothing of the task, and needs no Ray."""

import math
import time
from collections.abc import Iterator
from dataclasses import asdict, dataclass
from typing import Any

import numpy as np
import torch
from torch import Tensor, nn

from symint.caching import cached_property
from symint.errors import InputError
from symint.learning.training.course import Batch, Course
from symint.learning.training.devices import mixes_precision, training_device
from symint.learning.training.settings import Settings
from symint.models.networks import Learner, TorchBackend

WARM_UP = 0.05  # share of the steps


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
    """Trains under a warm-up and a linear decay, and keeps the weights of the epoch that validates best.

    All randomness in an epoch comes from the seed and the epoch's number, so a resumed run repeats an unbroken one.
    """

    def __init__(self, course: Course, gpu: bool | None = None) -> None:
        self.course = course
        self.settings = settings = course.plan.settings
        self.device = training_device(gpu)
        torch.manual_seed(settings.seed)
        self.network = course.new_network().to(self.device)
        self._saved_optimizers: list[dict[str, Any]] = []
        self._is_mixed = mixes_precision(self.device, settings.bfloat16)
        # On a CPU, the scaler does nothing.
        self.scaler = torch.GradScaler(enabled=self.device.type == "cuda")
        self.trained_on: dict[str, Any] = {}
        self.history: list[Epoch] = []
        self.best_weights: dict[str, Tensor] = {}

    @cached_property
    def optimizers(self) -> list[torch.optim.Optimizer]:
        """Made when first used: that loads torch's compiler, for two seconds, and an export needs none."""
        optimizers = _optimizers(self.network, self.settings)
        for optimizer, saved in zip(optimizers, self._saved_optimizers, strict=False):
            optimizer.load_state_dict(saved)
        return optimizers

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
            accuracy = self.course.validation_accuracy(TorchBackend(self.network))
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
        epoch = self.course.training_batches(random)
        total = torch.zeros((), device=self.device)
        for step, batch in enumerate(epoch):
            progress = (number - 1 + (step + 0.5) / len(epoch)) / self.settings.epochs
            for group in (group for optimizer in self.optimizers for group in optimizer.param_groups):
                group["lr"] = self.settings.learning_rate * min(progress / WARM_UP, (1 - progress) / (1 - WARM_UP))
            loss = self._loss(batch, self.settings.label_smoothing, self.settings.teacher_forcing)
            self._update(loss)
            total += loss.detach()
        return float(total) / len(epoch)

    def _update(self, loss: Tensor) -> None:
        self.network.zero_grad()
        torch.autograd.backward(self.scaler.scale(loss))
        for optimizer in self.optimizers:
            self.scaler.unscale_(optimizer)
        norm = nn.utils.clip_grad_norm_(self.network.parameters(), self.settings.clip, foreach=True)
        # Clipping spreads an overflow to every gradient, and the scaler would skip only the optimiser that had it.
        if not self.scaler.is_enabled() or norm.isfinite():
            for optimizer in self.optimizers:
                self.scaler.step(optimizer)
        self.scaler.update()

    def _validation_loss(self) -> float:
        self.network.eval()
        with torch.inference_mode():
            losses = [float(self._loss(batch)) for batch in self.course.validation_batches()]
        return sum(losses) / len(losses)

    def _loss(self, batch: Batch, smoothing: float = 0.0, teacher_forcing: bool = True) -> Tensor:
        source, target = (torch.from_numpy(part).to(self.device) for part in batch)
        # Autocast's cache would hand the second pass weights that were cast without their gradients.
        with torch.autocast(self.device.type, enabled=self._is_mixed, cache_enabled=False):
            return self.network.loss(source, target, smoothing, teacher_forcing)

    def state_dict(self) -> dict[str, Any]:
        return {
            "network": self.network.state_dict(),
            "optimizers": [optimizer.state_dict() for optimizer in self.optimizers],
            "scaler": self.scaler.state_dict(),
            "history": [asdict(epoch) for epoch in self.history],
            "best_weights": self.best_weights,
            "trained_on": self.trained_on,
        }

    def load_state_dict(self, state: dict[str, Any]) -> None:
        self.network.load_state_dict(state["network"])
        self._saved_optimizers = state["optimizers"]
        if state.get("scaler"):  # a checkpoint from a CPU has none
            self.scaler.load_state_dict(state["scaler"])
        self.history = [Epoch(**epoch) for epoch in state["history"]]
        self.best_weights, self.trained_on = state["best_weights"], state["trained_on"]


def _optimizers(network: Learner, settings: Settings) -> list[torch.optim.Optimizer]:
    """Makes the optimisers. Only matrices decay.

    Muon, if it is asked for, takes the hidden ones, and AdamW has all the rest.
    """
    matrices = [module.weight for module in network.modules() if isinstance(module, nn.Linear)]
    matrices += [weight for name, weight in network.named_parameters() if "weight_" in name]  # the LSTMs'
    others = [weight for weight in network.parameters() if not any(weight is matrix for matrix in matrices)]
    optimizers: list[torch.optim.Optimizer] = []
    if settings.muon:
        hidden = [matrix for matrix in matrices if matrix is not network.output.weight]
        # Scaled to the size of AdamW's steps, so that the two share a learning rate.
        optimizers.append(torch.optim.Muon(hidden, weight_decay=settings.weight_decay, adjust_lr_fn="match_rms_adamw"))
        matrices = [network.output.weight]
    groups: list[dict[str, Any]] = [{"params": matrices}, {"params": others, "weight_decay": 0.0}]
    return [torch.optim.AdamW(groups, betas=(0.9, 0.98), weight_decay=settings.weight_decay, fused=True), *optimizers]
