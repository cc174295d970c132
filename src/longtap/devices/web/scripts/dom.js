// Handles, geometry and the flat tree. The files beside this one share its scope (see world.py).

/** An action cannot be carried out, for a reason fit to show a user. */
class Refusal extends Error {}

const DOCUMENT_ID = [...crypto.getRandomValues(new Uint32Array(2))].map((part) => part.toString(36)).join("");
const numbers = new WeakMap();
const nodes = new Map();
let lastNumber = 0;

function refOf(node) {
  let number = numbers.get(node);
  if (!number) {
    numbers.set(node, (number = ++lastNumber));
    nodes.set(number, new WeakRef(node));
  }
  return `${DOCUMENT_ID}.${number}`;
}

function nodeOf(ref) {
  const [id, number] = ref.split(".");
  const node = id === DOCUMENT_ID && nodes.get(Number(number))?.deref();
  if (!node?.isConnected) throw new Refusal("is no longer on the page");
  return node;
}

// Scripts cannot reach a closed shadow root, so the walk names likely hosts and world.py looks inside.
const closedRoots = new WeakMap();
const examinedHosts = new WeakSet();
const possibleHosts = [];
const PLAIN_HOSTS = new Set(["div", "span", "section", "aside", "article", "main", "nav", "header", "footer", "p", "body"]);

function notePossibleHost(element) {
  const likely = element.localName.includes("-") || (PLAIN_HOSTS.has(element.localName) && isBlank(element));
  if (!likely || element.shadowRoot || examinedHosts.has(element)) return;
  // An empty, flat element may yet be given a root, as a consent banner's is.
  if (element.localName.includes("-") ? element.matches(":defined") : element.offsetHeight) examinedHosts.add(element);
  possibleHosts.push(element);
}

const isBlank = (element) => !element.firstElementChild && !element.textContent.trim();
const takePossibleHosts = () => possibleHosts.splice(0);

function adoptRoot(root) {
  closedRoots.set(root.host, root);
  examinedHosts.add(root.host);
}

const shadowOf = (element) => element.shadowRoot ?? closedRoots.get(element);
const isText = (node) => node.nodeType === Node.TEXT_NODE;
const isElement = (node) => node.nodeType === Node.ELEMENT_NODE;
const elementOf = (node) => (isText(node) ? parentOf(node) : node);

function childrenOf(element) {
  const assigned = element.localName === "slot" ? element.assignedNodes() : [];
  if (assigned.length) return assigned;
  const children = [];
  for (let child = (shadowOf(element) ?? element).firstChild; child; child = child.nextSibling) children.push(child);
  return children;
}

function parentOf(node) {
  const closed = node.parentElement && closedRoots.get(node.parentElement);
  const slot = closed ? [...closed.querySelectorAll("slot")].find((s) => s.assignedNodes().includes(node)) : node.assignedSlot;
  return slot ?? node.parentElement ?? node.parentNode?.host ?? null;
}

function closest(node, test) {
  while (node && !(isElement(node) && test(node))) node = parentOf(node);
  return node;
}

const holds = (outer, inner) => Boolean(closest(inner, (element) => element === outer));

function focusedElement() {
  let element = document.activeElement;
  while (element && shadowOf(element)?.activeElement) element = shadowOf(element).activeElement;
  return element;
}

function elementAt(x, y) {
  let element = document.elementFromPoint(x, y);
  for (let inner; element && (inner = shadowOf(element)?.elementFromPoint(x, y)) && inner !== element; ) {
    if (!holds(element, inner)) break;
    element = inner;
  }
  return element;
}

/** Whether the page's own world has a listener of this kind on the element (see hooks.js). */
const listensFor = (element, kind) => !element.dispatchEvent(new Event(`longtap:${kind}`, { cancelable: true }));

const squeeze = (text) => (text ?? "").replace(/[\u200b\u00ad\ufeff]/g, "").replace(/\s+/g, " ").trim();

const scratchRange = new Range();
function measurable(node) {
  if (!isText(node)) return node;
  scratchRange.selectNodeContents(node);
  return scratchRange;
}
const rectOf = (node) => measurable(node).getBoundingClientRect();
const rectsOf = (node) => [...measurable(node).getClientRects()];

const viewportRect = () => ({ left: 0, top: 0, right: innerWidth, bottom: innerHeight });
const widthOf = (rect) => rect.right - rect.left;
const heightOf = (rect) => rect.bottom - rect.top;
const hasArea = (rect) => widthOf(rect) > 1 && heightOf(rect) > 1;
const centerOf = (rect) => [(rect.left + rect.right) / 2, (rect.top + rect.bottom) / 2];

const intersect = (a, b) => ({
  left: Math.max(a.left, b.left),
  top: Math.max(a.top, b.top),
  right: Math.min(a.right, b.right),
  bottom: Math.min(a.bottom, b.bottom),
});

const union = (a, b) => ({
  left: Math.min(a.left, b.left),
  top: Math.min(a.top, b.top),
  right: Math.max(a.right, b.right),
  bottom: Math.max(a.bottom, b.bottom),
});

/** Places to try within a rectangle, the centre first. */
function* pointsIn(rect) {
  if (!hasArea(rect)) return;
  for (const [across, down] of [[0.5, 0.5], [0.15, 0.5], [0.85, 0.5], [0.5, 0.15], [0.5, 0.85], [0.04, 0.1], [0.96, 0.9]]) {
    yield [rect.left + widthOf(rect) * across, rect.top + heightOf(rect) * down];
  }
}

/** Whether a pointer over `hit` is over `element`, as the page's user would see it. */
function reaches(hit, element) {
  if (!hit) return false;
  if (holds(element, hit)) return true;
  if (element.labels && [...element.labels].some((label) => holds(label, hit))) return true;
  return holds(hit, element) && getComputedStyle(element).pointerEvents === "none" && !isInert(element);
}

const isInert = (element) => Boolean(closest(element, (outer) => outer.inert));

/** Where a frame's document sits in this one. */
function frameOrigin(frame) {
  const rect = rectOf(frame);
  const style = getComputedStyle(frame);
  const scale = rect.width / frame.offsetWidth || 1;
  return {
    x: rect.left + (frame.clientLeft + parseFloat(style.paddingLeft)) * scale,
    y: rect.top + (frame.clientTop + parseFloat(style.paddingTop)) * scale,
    scale,
  };
}
