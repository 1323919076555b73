// A key pressed on a selected cell opens Gradio's editor only a frame later, and would be lost.
const tab = element.closest(".tabitem");
const inTable = (event) => event.target.closest("#generation-rules");
let early = "";
tab.addEventListener("keydown", (event) => {
  const letter = event.key.length === 1 && !event.ctrlKey && !event.metaKey;
  const onCell = inTable(event) && !event.target.matches("textarea, input");
  if (onCell && letter && (early || event.key !== " ")) early += event.key;
}, { capture: true });
tab.addEventListener("mousedown", () => { early = ""; }, { capture: true });
tab.addEventListener("focusin", (event) => {
  const editor = event.target;
  if (!early || !inTable(event) || !editor.matches("textarea")) return;
  editor.setRangeText(early, editor.value.length, editor.value.length, "end");
  editor.dispatchEvent(new Event("input", { bubbles: true }));
  early = "";
});
