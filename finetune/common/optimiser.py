"""Muon for a network's inner matrices and AdamW for the rest, as the one optimiser of a `Trainer`.

A small Transformer that is trained from nothing learns much faster this way than by AdamW alone.
"""

from typing import Any

import torch
from torch import Tensor
from torch.optim import AdamW, Optimizer

MOMENTUM = 0.95


def orthogonalised(matrices: Tensor) -> Tensor:
    """Five Newton-Schulz steps, which bring every singular value of each matrix close to 1."""
    if matrices.shape[-2] > matrices.shape[-1]:
        return orthogonalised(matrices.mT).mT
    x: Tensor = matrices / matrices.norm(dim=(-2, -1), keepdim=True).clamp(min=1e-7)
    for _ in range(5):
        gram = x @ x.mT
        x = 3.4445 * x + (2.0315 * gram @ gram - 4.7750 * gram) @ x
    return x


class Muon(Optimizer):
    """As torch's, but in float32: its bfloat16 is ten times slower on a CPU that lacks the type."""

    def __init__(self, matrices: list[Any], rate: float, decay: float) -> None:
        super().__init__(matrices, {"lr": rate, "weight_decay": decay})

    @torch.no_grad()
    def step(self, closure: Any = None) -> Any:
        (group,) = self.param_groups
        for shape in {weights.shape for weights in group["params"]}:  # a GPU takes these at once
            alike = [weights for weights in group["params"] if weights.shape == shape]
            gradients = torch.stack([weights.grad for weights in alike])
            state = self.state[alike[0]]
            average = state.setdefault("momentum_buffers", torch.zeros_like(gradients))
            average.lerp_(gradients, 1 - MOMENTUM)
            updates = orthogonalised(gradients.lerp(average, MOMENTUM))
            size = group["lr"] * 0.2 * max(shape) ** 0.5  # as large as AdamW's
            for weights, update in zip(alike, updates, strict=True):
                weights.mul_(1 - group["lr"] * group["weight_decay"]).sub_(update, alpha=size)


class MuonAndAdam(Optimizer):
    def __init__(self, model: torch.nn.Module, rate: float, decay: float) -> None:
        tables = {id(m.weight) for m in model.modules() if isinstance(m, torch.nn.Embedding)}
        inner = [p for p in model.parameters() if p.dim() == 2 and id(p) not in tables]
        others = [p for p in model.parameters() if p.dim() != 2 or id(p) in tables]
        super().__init__(inner + others, {})
        self.parts: list[Optimizer] = [
            Muon(inner, rate, decay),
            AdamW(others, rate, betas=(0.9, 0.98), weight_decay=0.0),
        ]
        self._share_groups()

    def step(self, closure: Any = None) -> Any:
        for part in self.parts:
            part.step()

    def state_dict(self) -> dict[str, Any]:
        return {str(i): part.state_dict() for i, part in enumerate(self.parts)}

    def load_state_dict(self, state_dict: dict[str, Any]) -> None:
        for i, part in enumerate(self.parts):
            part.load_state_dict(state_dict[str(i)])
        self._share_groups()

    def _share_groups(self) -> None:
        """The schedule sets the rate in these groups, so they must be the parts' own."""
        self.param_groups = [group for part in self.parts for group in part.param_groups]
