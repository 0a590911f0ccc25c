"use strict";
// Sorts, filters and opens the table's rows. Foreign text only ever becomes text nodes.

const FIRST_ROWS = 100;
const details = JSON.parse(document.getElementById("details").textContent);
const table = document.getElementById("rows");
const nameFilter = document.getElementById("filter");
const verdictFilter = document.getElementById("verdict-filter");
const showAll = document.getElementById("show-all");
const rows = Array.from(table.tBodies[0].rows, (line, index) => ({
  line,
  index,
  name: line.cells[0].textContent.toLowerCase(),
  stored: line.cells[0].title.toLowerCase(),
  opened: null,
}));
let limit = FIRST_ROWS;

function element(tag, className, ...children) {
  const node = document.createElement(tag);
  node.className = className;
  node.append(...children);
  return node;
}

function duration(seconds) {
  const units = [["ns", 1e9], ["µs", 1e6], ["ms", 1e3]];
  const [unit, factor] = units.find(([, each]) => seconds * each < 999.95) ?? ["s", 1];
  return `${(seconds * factor).toPrecision(4)} ${unit}`;
}

// The layout of a row's details is that of row_details.py.
function detailsOf(index) {
  const [reason, limits, causes, excerpts, command, step, base, head] = details.rows[index];
  const seconds = (steps) => steps.map((each) => each * step);
  return {
    reason: details.texts[reason],
    limits: details.texts[limits],
    causes: causes.map((cause) => details.texts[cause]),
    excerpts: excerpts.map((parts) => parts.map((part) => details.texts[part])),
    command: details.texts[command],
    sides: [["base", seconds(base)], ["head", seconds(head)]].filter(([, all]) => all.length),
  };
}

function processStrips(sides) {
  const strips = element("div", "processes");
  const all = sides.flatMap(([, figures]) => figures);
  if (!all.length) return strips;
  const [low, high] = [Math.min(...all), Math.max(...all)];
  for (const [side, figures] of sides) {
    const dots = figures.map((seconds) => {
      const dot = element("i", "");
      dot.style.left = `${high > low ? (100 * (seconds - low)) / (high - low) : 50}%`;
      dot.title = duration(seconds);
      return dot;
    });
    const title = `${side}, ${figures.length} process${figures.length === 1 ? "" : "es"}`;
    strips.append(element("span", "", title), element("span", `strip ${side}`, ...dots));
  }
  const ends = [low, high].map((seconds) => element("span", "", duration(seconds)));
  strips.append(element("span", "ends", ...ends));
  return strips;
}

// Where the clipboard is closed to the page, the command is left selected.
function withCopyButton(command) {
  const button = element("button", "", "Copy");
  button.addEventListener("click", () => {
    const code = command.querySelector("code");
    getSelection().selectAllChildren(code);
    navigator.clipboard?.writeText(code.textContent).then(
      () => (button.textContent = "Copied"),
      () => (button.textContent = "Selected"),
    );
  });
  command.append(button);
  return command;
}

function openedLine(row) {
  const { reason, limits, causes, excerpts, command, sides } = detailsOf(row.index);
  const account = element("div", "account");
  if (reason) account.append(element("p", "reason", reason));
  if (causes.length) {
    account.append(element("ul", "causes", ...causes.map((cause) => element("li", "", cause))));
  }
  for (const [title, lines] of excerpts) {
    account.append(element("p", "quiet", `${title}:`), element("pre", "excerpt", lines));
  }
  if (sides.length) account.append(processStrips(sides));
  for (const [side, figures] of sides) {
    account.append(element("p", "quiet", `${side}: ${figures.map(duration).join(", ")}`));
  }
  if (limits) account.append(element("p", "quiet", limits));
  if (command) {
    const parts = [element("span", "", "Reproduce"), element("code", "", command)];
    account.append(withCopyButton(element("div", "command", ...parts)));
  }
  if (!account.children.length) account.append(element("p", "quiet", "Nothing more is recorded."));
  const cell = element("td", "", account);
  cell.colSpan = row.line.cells.length;
  return element("tr", `opened ${row.line.className}`, cell);
}

function toggle(row) {
  row.opened?.remove();
  row.opened = row.opened ? null : openedLine(row);
  if (row.opened) row.line.after(row.opened);
  row.line.querySelector("button").setAttribute("aria-expanded", Boolean(row.opened));
}

function show() {
  const words = nameFilter.value.toLowerCase().split(/\s+/);
  // A skipped row has no figures, so it shows only when it is asked for, by verdict or by name.
  const hasVerdict = ({ className }) =>
    verdictFilter.value
      ? className === verdictFilter.value
      : className !== "skipped" || nameFilter.value;
  const matching = rows.filter(
    (row) =>
      words.every((word) => row.name.includes(word) || row.stored.includes(word)) &&
      hasVerdict(row.line),
  );
  const lines = document.createDocumentFragment();
  for (const row of matching.slice(0, limit)) {
    lines.append(row.line, ...(row.opened ? [row.opened] : []));
  }
  table.tBodies[0].replaceChildren(lines);
  document.getElementById("shown").value = `${matching.length} of ${rows.length}`;
  showAll.hidden = matching.length <= limit;
  showAll.textContent = `Show all ${matching.length}`;
}

// Figures sort largest first, and rows without one stay last either way.
function sortBy(heading) {
  const column = heading.cellIndex;
  const before = heading.getAttribute("aria-sort");
  const ascending = before ? before === "descending" : column < 2;
  for (const other of heading.parentElement.cells) other.removeAttribute("aria-sort");
  heading.setAttribute("aria-sort", ascending ? "ascending" : "descending");
  const sign = ascending ? 1 : -1;
  const names = new Intl.Collator("en", { numeric: true });
  for (const row of rows) row.key = Number(row.line.cells[column].dataset.key);
  rows.sort((a, b) =>
    column === 0
      ? sign * names.compare(a.name, b.name)
      : isNaN(a.key) - isNaN(b.key) || sign * (a.key - b.key) || a.index - b.index,
  );
  show();
}

for (const row of rows) row.line.addEventListener("click", () => toggle(row));
for (const heading of table.tHead.rows[0].cells) {
  heading.addEventListener("click", () => sortBy(heading));
}
for (const link of document.querySelectorAll("a[data-verdict]")) {
  link.addEventListener("click", () => {
    verdictFilter.value = link.dataset.verdict;
    nameFilter.value = "";
    show();
  });
}
for (const place of document.querySelectorAll("[data-processes]")) {
  place.append(processStrips(detailsOf(place.dataset.processes).sides));
}
document.querySelectorAll(".command").forEach(withCopyButton);
nameFilter.addEventListener("input", show);
verdictFilter.addEventListener("change", show);
showAll.addEventListener("click", () => {
  limit = Infinity;
  show();
});
document.querySelector(".controls").hidden = false;
show();
