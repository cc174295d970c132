// The selection, and the keys and buttons that move it.

let selected;

function select(row) {
  if (!row) return;
  selected = row;
  for (const view of [showProgram, markTree, markHits, markCharts, showScreens, showDetails]) view(row);
  history.replaceState(null, "", `#row-${row.index}`);
}

const later = (some) => some.find((row) => row.index > selected.index);
const earlier = (some) => some.findLast((row) => row.index < selected.index);
const following = (some) => later(some) ?? some[0];
const preceding = (some) => earlier(some) ?? some.at(-1);
const framed = [...bringers.values()];

const MOVES = {
  ArrowDown: () => later(rows),
  ArrowUp: () => earlier(rows),
  ArrowRight: () => later(framed),
  ArrowLeft: () => earlier(framed),
  "]": () => later(run.rows),
  "[": () => earlier(run.rows),
  f: () => following(failures),
  F: () => following(failures),
  Home: () => rows[0],
  End: () => rows.at(-1),
};

function onSearchKey({ key, shiftKey }) {
  if (key === "ArrowUp" || (key === "Enter" && shiftKey)) select(preceding(hits));
  else if (key === "ArrowDown" || key === "Enter") select(following(hits));
  else if (key === "Escape") {
    byId("search").value = "";
    search();
    byId("tree").focus();
  } else return false;
  return true;
}

function onPageKey({ key, target }) {
  if (key in MOVES) select(MOVES[key]());
  else if (key === "/") byId("search").select();
  else if (key === "?") byId("keys").showModal();
  else if (key === "Enter" && !target.matches("button, summary")) toggle(selected);
  else return false;
  return true;
}

function onKey(event) {
  // AltGr, which some keyboards need for brackets, comes as Control with Alt.
  if (event.ctrlKey !== event.altKey || event.metaKey || event.isComposing || document.querySelector("dialog[open]"))
    return;
  if ((event.target === byId("search") ? onSearchKey : onPageKey)(event)) event.preventDefault();
}

const linkedRow = () => rows[location.hash.match(/^#row-(\d+)$/)?.[1]];

function start() {
  show(byId("tree"), run.rows.map(treeRow));
  const controls = {
    previous: { click: () => select(earlier(framed)) },
    next: { click: () => select(later(framed)) },
    failure: { click: () => select(following(failures)), hidden: !failures.length },
    scrubber: { input: ({ target }) => select(bringers.get(target.valueAsNumber)), max: run.frames.length },
    help: { click: () => byId("keys").showModal() },
    search: { input: search },
    zoom: { click: () => byId("zoom").close() },
    keys: { click: () => byId("keys").close() },
  };
  for (const [id, attributes] of Object.entries(controls)) fill(byId(id), attributes, []);
  addEventListener("keydown", onKey);
  addEventListener("hashchange", () => select(linkedRow()));
  select(linkedRow() ?? openingRow());
}

showHeader();
showCharts();
if (rows.length) start();
else show(document.querySelector("main"), html("p.quiet", {}, "Nothing has happened in this run."));
