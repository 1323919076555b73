"""Temperature scaling: of the answers given at 80%, about 80% should be right."""

from typing import Any

import torch
from scipy.optimize import minimize_scalar
from torch import Tensor, nn

from finetune.common import training
from finetune.common.training import Example

# A few easy validation rows would ask for certainty, so a model is never made much surer.
TEMPERATURES = (0.8, 5.0)


def temperature(logits: Tensor, labels: Tensor) -> float:
    """The number to divide the logits by, for the least cross-entropy."""

    def loss(value: float) -> float:
        return float(nn.functional.cross_entropy(logits / value, labels))

    return round(float(minimize_scalar(loss, bounds=TEMPERATURES).x), 3)


@torch.no_grad()
def calibrate(model: Any, held_out: list[Example], bf16: bool) -> dict[str, Any]:
    """Fit the temperature, and divide the last layer by it, so that no reader of it has to."""
    model.eval()
    device = next(model.parameters()).device
    ran: list[Any] = []
    linear = [module for module in model.modules() if isinstance(module, nn.Linear)]
    hooks = [x.register_forward_hook(lambda layer, *_: ran.append(layer)) for x in linear]
    logits, labels = [], []
    for batch in training.batches(held_out, 1024):
        inputs = {name: x.to(device) for name, x in training.collate([batch]).items()}
        with torch.autocast(device.type, torch.bfloat16, enabled=bf16):
            logits.append(model(**inputs)["logits"].float())
        labels.append(inputs["labels"])
    for hook in hooks:
        hook.remove()
    best = temperature(torch.cat(logits), torch.cat(labels))
    for weights in ran[-1].parameters():  # whatever this architecture calls its last layer
        weights /= best
    return {"temperature": best}
