// Builds the page. Text only ever enters it as text nodes, never as markup.

const byId = (id) => document.getElementById(id);

function fill(node, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === "function") node.addEventListener(name, value);
    else if (value !== undefined && value !== false) node.setAttribute(name, value);
  }
  for (const child of children.flat(Infinity)) if (child) node.append(child);
  return node;
}

/** `html("div.a.b", {title, click}, ...children)`. Children that are empty are left out. */
function html(selector, attributes = {}, ...children) {
  const [tag, ...classes] = selector.split(".");
  return fill(document.createElement(tag), { class: classes.join(" ") || undefined, ...attributes }, children);
}

function svg(tag, attributes = {}, ...children) {
  return fill(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);
}

function show(node, ...children) {
  node.replaceChildren();
  fill(node, {}, children);
}

/** Scrolls `pane` alone, where `scrollIntoView` would also move a narrow page. */
function reveal(node, pane) {
  const inner = node.getBoundingClientRect();
  const outer = pane.getBoundingClientRect();
  const margin = Math.min(2 * inner.height, outer.height / 4);
  pane.scrollTop += Math.min(0, inner.top - outer.top - margin) || Math.max(0, inner.bottom - outer.bottom + margin);
}

const number = (value) => value.toLocaleString("en");
const counted = (count, noun) => `${number(count)} ${noun}${count === 1 ? "" : "s"}`;

function duration(seconds = 0) {
  if (seconds < 1) return `${Math.round(seconds * 1000)} ms`;
  if (seconds < 60) return `${seconds.toFixed(1)} s`;
  const minutes = Math.floor(seconds / 60);
  return minutes < 60
    ? `${minutes} min ${Math.floor(seconds % 60)} s`
    : `${Math.floor(minutes / 60)} h ${minutes % 60} min`;
}

const SIGNS = { done: "✓", failed: "✕", skipped: "–", replanned: "↻", unfinished: "?", paused: "‖" };
const sign = (outcome) =>
  html(`span.sign.${outcome}`, { title: outcome, role: "img", "aria-label": outcome }, SIGNS[outcome]);
const badge = (by, text = by) => by && html(`span.badge.${by}`, { title: by }, text);
