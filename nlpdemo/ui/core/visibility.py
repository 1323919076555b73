"""Shows a part of a tab only while certain choices are made. The browser does it, by CSS."""

from collections.abc import Callable, Collection, Mapping
from typing import Any

# It holds while any one of these fields has one of these values. A checkbox's is a bool.
Condition = Mapping[str, Collection[object]]


def holds(condition: Condition, fields: Mapping[str, Any]) -> bool:
    return any(fields[name] in values for name, values in condition.items())


class Visibility:
    def __init__(self, tab: str) -> None:
        self.tab = tab
        self.conditions: list[Condition] = []
        self._selected: list[tuple[Condition, str]] = []

    def restrict(self, block: Any, condition: Condition) -> None:
        if condition not in self.conditions:
            self.conditions.append(condition)
        block.elem_classes = [*(block.elem_classes or []), self._class_of(condition)]

    def restrict_selector(self, selector: str, condition: Condition) -> None:
        """For a part of the HTML that a component draws."""
        self._selected.append((condition, selector))

    def restrict_to_views(
        self, block: Any, switch: str, users: Callable[[Any], set[str]], every: set[str]
    ) -> set[str]:
        """Hide whatever the chosen view does not use, and any row or fold that this leaves empty.

        `users` names the views that use a component. It names none for a button or a heading.
        """
        inside = getattr(block, "children", [])
        views = users(block).union(
            *(self.restrict_to_views(x, switch, users, every) for x in inside)
        )
        if views and views != every:
            self.restrict(block, {switch: sorted(views)})
        return views

    def css(self) -> str:
        rules = []
        blocks = [(condition, f".{self._class_of(condition)}") for condition in self.conditions]
        for condition, selector in blocks + self._selected:
            unmet = "".join(
                f":not(:has(#{self.tab}-{name} input{_state(value)}))"
                for name, values in condition.items()
                for value in values
            )
            rules.append(f"#tab-{self.tab}{unmet} {selector} {{ display: none; }}")
        return "\n".join(rules)

    def _class_of(self, condition: Condition) -> str:
        return f"condition-{self.conditions.index(condition)}"


def _state(value: object) -> str:
    if isinstance(value, bool):
        return ":checked" if value else ":not(:checked)"
    return f'[value="{value}"]:checked'
