// Shows when the server is out of reach or wants a password again, and carries the visitor's
// inputs over the reload that follows. ui/core/recovery.py keeps `nlpdemo.inputs` up to date, and
// theme.py defines KEPT_INPUTS.
const EVERY = 4000, PATIENCE = 10000; // milliseconds
const root = document.documentElement, { app_id: server } = window.gradio_config;
const tabs = () => [...document.querySelectorAll("#tabs > .tabitem")];
const openTab = () => tabs().find((tab) => tab.checkVisibility());
let interrupted = false; // a request has failed, so the page may never draw its answer

// Gradio tells of a failed request only by a message of its own, in English.
const toasts = () => [...document.querySelectorAll(".toast-body.error")].map((toast) => toast.textContent);
const isInterrupted = () => (interrupted ||= toasts().some((text) => /Connection (Lost|errored out)/.test(text)));

let lastLost = -Infinity;
const show = (state) => {
  lastLost = Date.now();
  if (state === root.dataset.connection) return;
  root.dataset.connection = state;
  if (window.parent !== window) element.scrollIntoView(); // a Space's frame is as tall as the page
};

const ask = (route) =>
  fetch(new URL(`gradio_api/${route}`, location.href), { cache: "no-store", signal: AbortSignal.timeout(PATIENCE) });

let checking = false;
const check = async () => {
  if (checking || document.hidden) return;
  checking = true;
  const touched = document.querySelectorAll("[data-touched]");
  try {
    const { app_id: answering } = await (await ask("app_id")).json();
    if (answering === server && !isInterrupted()) {
      delete root.dataset.connection;
      for (const tab of touched) delete tab.dataset.touched;
    } else if ((await ask("login_check")).status === 401) show("signed-out");
    else {
      show("lost");
      return location.reload();
    }
  } catch {
    show("lost");
  }
  checking = false;
};
setInterval(check, EVERY);
for (const name of ["online", "offline"]) window.addEventListener(name, check);
document.addEventListener("visibilitychange", check);

// A tab whose inputs have changed since the server last answered has results that are out of date.
const CONTROLS = "[data-pick]:not(.tools *, .lesson *), .onward, button.primary, [id$=-upload]";
document.addEventListener("input", ({ target }) => target.closest(".tabitem")?.toggleAttribute("data-touched", true));
document.addEventListener("click", ({ target }) => {
  if (target.closest(CONTROLS)) target.closest(".tabitem")?.toggleAttribute("data-touched", true);
  // The news that the connection is back stays until the visitor goes on.
  if (document.querySelector("#link-notice .calm")) root.toggleAttribute("data-noticed", true);
});

new MutationObserver(() => {
  if (interrupted || !toasts().length) return;
  if (isInterrupted()) show("lost");
  openTab()?.toggleAttribute("data-touched", true);
  check();
}).observe(document.querySelector(".toast-wrap") ?? document.body, { childList: true, subtree: true });

element.addEventListener("click", ({ target }) => target.matches("button") && location.reload());

const keep = () => {
  // After such a message Gradio reloads the page by itself, perhaps before `check` has run, or
  // just after it has found the server again.
  if (!root.dataset.connection && !isInterrupted() && Date.now() - lastLost > 3 * PATIENCE) return;
  // Gradio stops reporting changes once it has lost the server, but typing goes on.
  const inputs = { ...nlpdemo.inputs };
  for (const id in inputs) {
    const box = document.querySelector(`#${id} [data-testid=textbox]`);
    if (box) inputs[id] = box.value;
  }
  const switches = ["projector", "controls"].filter((name) => root.hasAttribute(`data-${name}`));
  const kept = { inputs, switches, tab: openTab()?.id.replace("tab-", ""), visit: nlpdemo.visit, server };
  sessionStorage.setItem(KEPT_INPUTS, JSON.stringify(kept));
};
window.addEventListener("pagehide", keep); // Safari on a phone has no "beforeunload"
window.addEventListener("beforeunload", (event) => {
  try {
    keep();
  } catch {
    event.preventDefault(); // the browser has no room for so much text, so it asks before leaving
  }
});
