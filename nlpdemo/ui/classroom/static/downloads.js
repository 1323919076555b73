// "Download" lists what the tab is showing: its tables as CSV, and its plots and drawings as PNG.
const make = (tag, properties, ...children) => {
  const node = Object.assign(document.createElement(tag), properties);
  node.append(...children);
  return node;
};
const save = (blob, download) => make("a", { href: URL.createObjectURL(blob), download }).click();
const visible = (root, selector) => [...root.querySelectorAll(selector)].filter((x) => x.checkVisibility());

// A spreadsheet would run a cell that begins with one of = + - @, unless it is just a number.
const cell = (node) => {
  const text = (node.innerText ?? "").replace(/\s+/g, " ").trim();
  if (/^[-−+]?[\d,]*\.?\d+%?$/.test(text)) return `"${text.replace("−", "-")}"`;
  return `"${(/^[=+\-@＝＋－＠]/.test(text) ? `'${text}` : text).replaceAll('"', '""')}"`;
};
const rowsOf = (table) => {
  if (table.rows) return [...table.rows].filter((row) => !row.matches(".reasons")).map((row) => [...row.cells]);
  const cells = [...table.children].filter((x) => !x.matches(".bar")); // a ranking: name, bar, figure
  return cells.flatMap((x, i) => (i % 2 ? [] : [[x, cells[i + 1]]]));
};
const csv = (table) => {
  const lines = rowsOf(table).map((row) => row.map(cell).join(","));
  return new Blob([`\ufeff${lines.join("\r\n")}\r\n`], { type: "text/csv" });
};

// A card is HTML, so it is drawn through an SVG that holds a copy with its styles written out.
const styleOf = (node, pseudo) => {
  const style = getComputedStyle(node, pseudo);
  if (pseudo && style.content === "none") return "";
  return [...style].filter((x) => !/^(--|overflow-[xy]|overflow-block|overflow-inline)/.test(x)).map((x) => `${x}:${style.getPropertyValue(x)}`).join(";");
};
const png = async (card) => {
  card.classList.add("unfolded"); // for the moment, so that nothing is behind a scroll bar
  const copy = card.cloneNode(true), rules = new Map();
  const copies = [copy, ...copy.querySelectorAll("*")];
  [card, ...card.querySelectorAll("*")].forEach((node, i) => {
    const own = `{${styleOf(node)};&::before{${styleOf(node, "::before")}}&::after{${styleOf(node, "::after")}}}`;
    if (!rules.has(own)) rules.set(own, `s${rules.size}`);
    copies[i].setAttribute("class", rules.get(own));
  });
  copy.style.margin = 0;
  copy.append(make("style", {}, [...rules].map(([own, name]) => `.${name}${own}`).join("")));
  const { offsetWidth: width, offsetHeight: height } = card;
  card.classList.remove("unfolded");
  const inside = new XMLSerializer().serializeToString(copy);
  const svg = `<svg xmlns="http://www.w3.org/2000/svg" width="${width}" height="${height}"><foreignObject width="100%" height="100%">${inside}</foreignObject></svg>`;
  const image = make("img", { src: `data:image/svg+xml,${encodeURIComponent(svg)}` });
  await image.decode();
  const canvas = make("canvas", { width: 2 * width, height: 2 * height });
  canvas.getContext("2d").drawImage(image, 0, 0, canvas.width, canvas.height);
  return new Promise((done) => canvas.toBlob(done));
};

// Gradio keeps Plotly to itself, so the plot's own camera button does the work.
const savePlot = (plot, filename) => {
  plot._context.toImageButtonOptions = { filename, scale: 2 };
  plot.querySelector(".modebar-btn").click();
};

element.addEventListener("click", ({ target }) => {
  if (!target.matches("[data-downloads]")) return;
  const tab = element.closest(".tabitem"), words = target.dataset, name = `nlpdemo-${tab.id.slice(4)}`;
  const button = (label, onclick) => make("button", { className: "choice small", onclick }, label);
  const row = (title, ...buttons) =>
    make("p", { className: "listed download-row" }, make("span", { className: "clip" }, title), make("span", { className: "pager" }, ...buttons));
  const cards = visible(tab, ".card").map((card, i) => {
    const tables = visible(card, "table, .ranking");
    return row(
      card.querySelector(":scope > h2")?.firstChild.textContent.trim() || `${words.result} ${i + 1}`,
      ...tables.map((table, k) => button(words.table + (tables[1] ? ` ${k + 1}` : ""), () => save(csv(table), `${name}-${i + 1}.csv`))),
      button(words.picture, async () => save(await png(card), `${name}-${i + 1}.png`)),
    );
  });
  const plots = visible(tab, ".js-plotly-plot").map((plot, i) =>
    row(`${words.plot} ${i + 1}`, button(words.picture, () => savePlot(plot, `${name}-plot-${i + 1}`))),
  );
  const heading = make("h2", { className: "large" }, target.textContent, button(words.close, () => dialog.close()));
  const content = make("section", {}, heading, ...plots, ...cards, make("p", { className: "note" }, words.note));
  const dialog = make("dialog", { ariaLabel: target.textContent, onclose: () => holder.remove() }, content);
  const holder = make("div", { className: "output" }, dialog);
  dialog.onclick = (event) => event.target === dialog && dialog.close();
  tab.append(holder);
  dialog.showModal();
});
