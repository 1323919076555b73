// The button that caused a message may be a long way below it.
const reveal = () => element.querySelector(".notice:not(.calm)")?.scrollIntoView({ block: "nearest" });
new MutationObserver(reveal).observe(element, { childList: true, subtree: true });

// Gradio would refuse too large a file in its own language. Python is told of it instead.
// theme.py defines UPLOAD_BYTES.
const tooLarge = (event) => {
  const file = event.target.files?.[0];
  const ours = element.closest(".tabitem")?.contains(event.target);
  if (!ours || !(file?.size > UPLOAD_BYTES)) return;
  event.stopPropagation();
  event.target.value = "";
  trigger("select", { picked: { name: file.name } });
};
document.addEventListener("change", tooLarge, { capture: true });
