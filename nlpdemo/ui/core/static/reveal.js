// On a phone the cards stand one under another, so the one that a tap changes is brought into view.
// The button names it in `data-reveals`, and the card has that name in `data-part`.
let changed;
const reveal = () => changed && element.querySelector(changed)?.scrollIntoView({ block: "nearest" });
element.addEventListener("click", ({ target }) => {
  const button = target.closest("[data-reveals]"), card = `[data-part="${button?.dataset.reveals}"]`;
  changed = button && element.querySelector(card).offsetTop > button.closest(".card").offsetTop && card;
  if (button?.ariaPressed === "true") reveal(); // it is open already, so nothing will be redrawn
});
new MutationObserver(() => {
  reveal();
  changed = null;
}).observe(element, { childList: true, subtree: true, characterData: true });
