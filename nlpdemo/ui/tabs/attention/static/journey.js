// A click on a vector's picture asks for the numbers under the pointer. It runs before pick.js.
element.addEventListener("click", (event) => {
  const picture = event.target.closest(".vector");
  if (!picture) return;
  const box = picture.getBoundingClientRect(), count = (name) => Number(picture.style.getPropertyValue(name));
  const row = Math.floor(((event.clientY - box.top) / box.height) * count("--rows"));
  const column = Math.floor(((event.clientX - box.left) / box.width) * count("--columns"));
  const page = Math.floor((row * count("--columns") + column) / picture.dataset.perPage);
  picture.dataset.pick = JSON.stringify({ ...JSON.parse(picture.dataset.pick), page });
}, true);

// On a phone the cards stand one under another, so the one that a tap changes is brought into view.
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
