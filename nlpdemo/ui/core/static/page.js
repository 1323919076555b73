// The header's switches set an attribute on the page, and static/projector.css does the rest.
const root = document.documentElement;
const mark = () => {
  for (const button of element.querySelectorAll("[data-switch]"))
    button.setAttribute("aria-pressed", root.hasAttribute(`data-${button.dataset.switch}`));
};
element.addEventListener("click", ({ target }) => {
  if (!target.dataset.switch) return;
  root.toggleAttribute(`data-${target.dataset.switch}`);
  mark();
  window.dispatchEvent(new Event("resize")); // for the plots
});
new MutationObserver(mark).observe(element, { childList: true, characterData: true, subtree: true });
mark();

// Gradio reports a slider only when the mouse lets go of it.
const MOVES = /^(Arrow|Page|Home|End)/;
document.addEventListener("keyup", ({ target, key }) => {
  const inSlider = target.matches?.("input") && target.closest(".block")?.querySelector("input[type=range]");
  if (inSlider && (target === inSlider ? MOVES.test(key) : /^(Enter|ArrowUp|ArrowDown)$/.test(key)))
    inSlider.dispatchEvent(new PointerEvent("pointerup", { bubbles: true }));
});
