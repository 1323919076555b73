// What the server draws here opens over the page. Its `data-opened` differs each time.
let shown = null;
const open = () => {
  const dialog = element.querySelector("dialog");
  if (!dialog || dialog.dataset.opened === shown) return;
  shown = dialog.dataset.opened;
  dialog.close();
  dialog.showModal();
};
new MutationObserver(open).observe(element, { childList: true, subtree: true, attributeFilter: ["data-opened"] });

element.addEventListener("click", ({ target }) => {
  if (target.matches("dialog, [data-shut]")) target.closest("dialog").close();
  if (!target.matches("[data-copy]")) return;
  // The Clipboard API needs HTTPS, which a room's network does not have.
  getSelection().selectAllChildren(element.querySelector(".copied"));
  if (document.execCommand("copy")) target.textContent = target.dataset.copy;
});
