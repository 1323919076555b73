"""Muon for a network's inner matrices and AdamW for the rest, as the one optimiser of a `Trainer`.

A small Transformer that is trained from nothing learns much faster this way than by AdamW alone.
"""

from typing import Any

import torch
from torch.optim import AdamW, Muon, Optimizer


class MuonAndAdam(Optimizer):
    def __init__(self, model: torch.nn.Module, rate: float, decay: float) -> None:
        tables = {id(m.weight) for m in model.modules() if isinstance(m, torch.nn.Embedding)}
        inner = [p for p in model.parameters() if p.dim() == 2 and id(p) not in tables]
        others = [p for p in model.parameters() if p.dim() != 2 or id(p) in tables]
        super().__init__(inner + others, {})
        self.parts: list[Optimizer] = [
            Muon(inner, rate, weight_decay=decay, adjust_lr_fn="match_rms_adamw"),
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
