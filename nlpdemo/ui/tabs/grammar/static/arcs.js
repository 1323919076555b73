// Dependency arcs that are a little too wide are drawn smaller. Any wider, they turn on their side.
const SMALLEST = 0.8;
const fit = () => {
  const arcs = element.querySelector(".arcs"), room = arcs?.parentElement.clientWidth;
  if (!room) return;
  const share = Math.min((room - 2) / parseFloat(arcs.style.getPropertyValue("--width")), 1);
  element.toggleAttribute("data-down", share < SMALLEST);
  element.style.setProperty("--fit", share < SMALLEST ? 1 : share);
};
new MutationObserver(fit).observe(element, { childList: true, subtree: true, characterData: true });
new ResizeObserver(() => requestAnimationFrame(fit)).observe(element);
