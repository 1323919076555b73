"""The operations that a Transformer is made of. Each runs on all the tokens, and keeps the working
for one of them."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field

import torch
from torch import Tensor

from nlpdemo.models.engines.protocol import Array

SHOWN_TERMS = 3  # of a long sum. The others are kept only as their total


@dataclass(frozen=True)
class Term:
    """One row of a step's working."""

    name: str
    values: Array
    factor: float = 1.0  # what the row is multiplied by
    source: int = 0  # the row of the matrix, or the token, that it is. For a total, how many


@dataclass(frozen=True)
class Step:
    name: str
    operation: str  # the method of `Recorder` that made it
    values: Array  # (numbers,), or (heads, numbers) inside attention
    terms: list[Term] = field(default_factory=list)  # of a step outside the heads
    heads: list[list[Term]] = field(default_factory=list)  # the terms of each head
    facts: dict[str, float] = field(default_factory=dict)  # such as a mean, or a matrix's size


class Recorder:
    def __init__(self, position: int) -> None:
        self.position = position  # of the token that is followed
        self.stages: list[list[Step]] = [[]]  # the embedding, each block, and the output

    def begin_stage(self, x: Tensor) -> None:
        self.stages.append([Step("input", "input", self._own(x))])

    def look_up(self, name: str, table: Tensor, rows: Sequence[int]) -> Tensor:
        facts = {"row": rows[self.position], "rows": len(table)}
        return self._keep(name, "look_up", table[rows], [], **facts)

    def add(self, name: str, **parts: Tensor) -> Tensor:
        terms = [Term(part, self._own(x)) for part, x in parts.items()]
        return self._keep(name, "add", torch.stack(list(parts.values())).sum(0), terms)

    def norm(self, x: Tensor, gain: Tensor, bias: Tensor, epsilon: float) -> Tensor:
        mean = x.mean(-1, keepdim=True)
        deviation = (x.var(-1, correction=0, keepdim=True) + epsilon).sqrt()
        standard = (x - mean) / deviation
        terms = [Term("x", self._own(x)), Term("standard", self._own(standard))]
        terms += [Term("gain", _copy(gain)), Term("bias", _copy(bias))]
        facts = {"mean": mean[self.position].item(), "deviation": deviation[self.position].item()}
        return self._keep("norm", "norm", standard * gain + bias, terms, **facts)

    def linear(self, name: str, x: Tensor, matrix: Tensor, bias: Tensor | None) -> Tensor:
        """x W + b, where W is (inputs, outputs). Each number of x multiplies one row of W."""
        product, own = x @ matrix, x[self.position]
        terms = _largest_terms("row", own, matrix, product[self.position])
        terms += [] if bias is None else [Term("bias", _copy(bias))]
        result = product if bias is None else product + bias
        return self._keep(name, "linear", result, terms, rows=len(matrix))

    def activate(self, x: Tensor, function: Callable[[Tensor], Tensor]) -> Tensor:
        positive = int((x[self.position] > 0).sum())
        terms = [Term("x", self._own(x))]
        return self._keep("gelu", "activate", function(x), terms, positive=positive)

    def attend(self, qkv: Tensor, heads: int, causal: bool) -> Tensor:
        """softmax(q · k / √d) v in each head. The heads' results are joined end to end."""
        count, at = len(qkv), self.position
        queries, keys, values = qkv.view(count, 3, heads, -1).permute(1, 2, 0, 3)
        size = queries.shape[-1]  # each of the three is (heads, tokens, size)
        dots = queries @ keys.mT  # (heads, asking token, other token)
        scores = dots / size**0.5
        if causal:
            scores = scores.masked_fill(torch.ones(count, count).triu(1).bool(), -torch.inf)
        weights = scores.softmax(-1)
        mixed: Tensor = weights @ values

        scoring = [
            [Term("dot", _copy(dots[head, at])), Term("score", _copy(scores[head, at]))]
            for head in range(heads)
        ]
        seen = at + 1 if causal else count
        sums = [
            _largest_terms("value", weights[head, at, :seen], values[head], mixed[head, at])
            for head in range(heads)
        ]
        self.stages[-1] += [
            Step("weights", "weigh", _copy(weights[:, at]), heads=scoring, facts={"size": size}),
            Step("mix", "mix", _copy(mixed[:, at]), heads=sums),
        ]
        return mixed.transpose(0, 1).flatten(1)

    def softmax(self, logits: Tensor) -> Tensor:
        terms = [Term("logit", self._own(logits))]
        return self._keep("softmax", "softmax", logits.double().softmax(-1), terms)

    def _keep(self, name: str, by: str, x: Tensor, terms: list[Term], **facts: float) -> Tensor:
        self.stages[-1].append(Step(name, by, self._own(x), terms, facts=facts))
        return x

    def _own(self, x: Tensor) -> Array:
        return _copy(x[self.position])


def _largest_terms(name: str, factors: Tensor, rows: Tensor, total: Tensor) -> list[Term]:
    """Of the sum of factor × row: the terms with the largest factors, and the rest as one."""
    largest = factors.abs().topk(min(SHOWN_TERMS, len(factors))).indices.tolist()
    terms = [Term(name, _copy(rows[i]), factors[i].item(), i) for i in largest]
    rest = total - factors[largest] @ rows[largest]
    others = len(factors) - len(terms)
    return [*terms, Term("rest", _copy(rest), source=others)] if others else terms


def _copy(x: Tensor) -> Array:
    """A view would keep every token's numbers in memory, or the whole file of weights."""
    values: Array = x.numpy().copy()
    return values
