// A click on anything with `data-pick` reaches Python as the event "select", with that JSON.
element.addEventListener("click", (event) => {
  const target = event.target.closest("[data-pick]");
  if (!target) return;
  const picked = JSON.parse(target.dataset.pick);
  if (picked.tool === "share") picked.page = location.origin + location.pathname;
  if (picked.close) element.closest(".tabitem").querySelector(".tools button").focus();
  trigger("select", { picked });
});
// A token in running text is a span, since a button could not wrap or keep its spaces.
element.addEventListener("keydown", (event) => {
  if (!["Enter", " "].includes(event.key) || !event.target.matches("[role=button]")) return;
  event.preventDefault();
  event.target.click();
});
