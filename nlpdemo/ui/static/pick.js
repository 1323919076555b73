// A click on anything with `data-pick` reaches Python as the event "select", with that JSON.
element.addEventListener("click", (event) => {
  const target = event.target.closest("[data-pick]");
  if (target) trigger("select", { picked: JSON.parse(target.dataset.pick) });
});
