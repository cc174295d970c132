// Turns the walk's pieces into the tree of groups, and that tree into flat lists.
//
// A piece is a leaf {node, role, rect, ...}, a frame {node, frame}, or a group {node, kind, rect, children}.

const STRUCTURAL = new Set(["table", "list", "row", "cell", "header_cell", "dialog"]);
const LINE_BREAK = Symbol("line break");

const styleOf = (element) => `${element.localName}.${element.classList[0] ?? ""}`;
const partsOf = (element) => [...new Set([...element.children].map(styleOf))];
const commonest = (items, key) => [...Map.groupBy(items, key).values()].reduce((most, each) => (each.length > most.length ? each : most), []);

/** The siblings that are built alike, as the rows or cards of a list are. */
function rowsAmong(elements) {
  const alike = commonest(elements, styleOf);
  const shape = (element) => `${element.localName} ${partsOf(element)}`;
  const usual = commonest(alike, shape);
  if (!usual.length) return [];
  const parts = partsOf(usual[0]);
  const sharesPart = (element) => (parts.length ? partsOf(element).some((part) => parts.includes(part)) : usual.length * 2 > alike.length);
  // A row may have a badge that the others lack, or differ in class alone, as "odd" and "even" do.
  return elements.filter((element) =>
    styleOf(element) === styleOf(usual[0]) ? sharesPart(element) : parts.length > 1 && shape(element) === shape(usual[0]),
  );
}

/** Marks repeated siblings as rows, and says whether they make their parent a list. */
function markRows(children) {
  const candidates = children.filter((child) => child.outer && (child.mayBeCard || !STRUCTURAL.has(child.kind)) && !child.outer.matches("p, label, tbody, thead, fieldset"));
  if (candidates.length < 2) return false;
  const alike = new Set(rowsAmong(candidates.map((child) => child.outer)));
  const rows = candidates.filter((child) => alike.has(child.outer));
  if (rows.length < 2 || rows.length * 2 <= children.length || rows.some(isFormLine)) return false;
  // Two bare blocks of text are more often a title and its caption.
  if (rows.length === 2 && !rows[0].outer.classList.length && !rows.every((row) => row.children)) return false;
  for (const [index, row] of children.entries()) {
    if (!alike.has(row.outer)) continue;
    const isPlain = row.kind === "box" || row.kind === "line" || row.kind === "section";
    children[index] = isPlain && row.node === row.outer
      ? { ...row, kind: "row", children: row.kind === "line" ? [{ ...row, node: row.children[0].node }] : row.children }
      : { node: row.outer, kind: "row", rect: row.rect, children: [row] };
  }
  return true;
}

const isFormLine = (piece) => ENTRIES.has(piece.role) || (piece.outer.querySelector("label") && piece.children?.some((child) => ENTRIES.has(child.role)));

/** Whether a text begins where the one before it ends. Either may run over several lines. */
function meets(before, after) {
  const isAt = (end, start) => Math.abs(start.left - end.right) < 1;
  return isAt(before.lastRect, after.rect) || isAt(rectsOf(before.lastNode).at(-1), rectsOf(after.node)[0]);
}

/** Joins text that is split by markup alone, as in "Buy <mark>mi</mark>lk". */
function joinTouching(run) {
  const joined = [];
  const append = (to, { raw, rect, place }, end) => {
    Object.assign(to, { raw: to.raw + raw, rect: union(to.rect, rect), lastRect: end.rect, lastNode: end.node });
    if (place === "visible") to.place = place;
  };
  for (const piece of run) {
    const last = joined.at(-1);
    const bothText = last?.raw !== undefined && piece.raw !== undefined && last.role === piece.role;
    const sameParent = bothText && last.lastNode.parentNode === piece.node.parentNode;
    const touches = bothText && !/[\s:]$/.test(last.raw) && !/^\s/.test(piece.raw) && meets(last, piece);
    if (sameParent || touches) {
      const splitsWord = !sameParent && /\p{L}$/u.test(last.raw) && /^\p{L}/u.test(piece.raw);
      append(last, piece, piece);
      // Markup that ends within a word is a highlight, so it does not end the text before it either.
      const before = joined.at(-2);
      const runsOn = splitsWord && before?.raw !== undefined && before.lastNode.parentNode === piece.node.parentNode;
      if (runsOn) append(before, joined.pop(), piece);
    } else joined.push(piece.raw === undefined ? piece : Object.assign(piece, { lastRect: piece.rect, lastNode: piece.node }));
  }
  return joined.filter((piece) => piece.raw === undefined || (piece.label = asDrawn(piece)));
}

/** Where the page shows a text's own line breaks, as a note or a message does, they are part of what it says. */
function asDrawn({ raw, spacing }) {
  if (spacing === "collapse" || !raw.trim().includes("\n")) return squeeze(raw);
  return spacing === "preserve-breaks" ? raw.trim().split("\n").map(squeeze).join("\n") : raw.trim();
}

/** Gathers each run of inline pieces into a line. */
function intoLines(pieces) {
  const children = [];
  let run = [];
  const endRun = () => {
    const line = joinTouching(run);
    const isText = line.some((piece) => piece.raw !== undefined) && line.every((piece) => piece.role);
    if (line.length > 1 && isText) {
      children.push({ node: line[0].node, kind: "line", rect: line.map((piece) => piece.rect).reduce(union), children: line });
    } else children.push(...line);
    run = [];
  };
  for (const piece of pieces) {
    if (piece.inline) run.push(piece);
    else {
      if (run.length) endRun();
      if (piece !== LINE_BREAK) children.push(piece);
    }
  }
  if (run.length) endRun();
  return children;
}

/** The one piece that stands for a container: a group, its only child, or nothing. */
function contain(element, rect, pieces, { kind, more, shown }) {
  const children = intoLines(pieces);
  const isCell = kind === "cell" || kind === "header_cell";
  if (!children.length && !(shown && (isCell || kind === "table" || more.length))) return null;
  const isDeclared = Boolean(kind);
  if ((!kind || kind === "section") && markRows(children)) kind ??= "list";
  // Like lines with one button under them are more often an offer's details than a list of their own.
  const mayBeCard = !isDeclared && kind === "list" && children.every((child) => child.kind === "row" || child === children.at(-1)) && children.at(-1).role === "button";
  if (children.length === 1 && !STRUCTURAL.has(kind) && !more.length) return Object.assign(children[0], { inline: false, outer: element });
  if (!hasArea(rect) && children.length) rect = children.map((child) => child.rect).reduce(union);
  const span = isCell ? element.colSpan ?? Number(element.getAttribute("aria-colspan") ?? 1) : 1;
  return { node: element, outer: element, kind: kind ?? "box", rect, children, more, span, mayBeCard, prose: isProse(element, pieces) };
}

const isProse = (element, pieces) =>
  pieces.every((piece) => piece === LINE_BREAK || piece.raw !== undefined || (piece.inline && piece.role === "link")) &&
  element.querySelector(":scope > br") !== null;

/** `view` places this document in the top one. */
function flatten(root, view) {
  const listing = { elements: [], groups: [], frames: [] };
  const boxOf = ({ left, top, right, bottom }) =>
    [left * view.scale + view.x, top * view.scale + view.y, right * view.scale + view.x, bottom * view.scale + view.y].map(Math.round);
  const add = (piece, group) => {
    const ref = refOf(piece.node);
    const box = boxOf(piece.rect);
    if (piece.children) {
      const { kind, more, span, prose } = piece;
      // A line has no node of its own, so it goes by its first piece's.
      const index = listing.groups.push({ ref: kind === "line" ? `${ref}.line` : ref, kind, box, parent: group, more: more?.length ? more : undefined, span: span > 1 ? span : undefined, prose: prose || undefined }) - 1;
      for (const child of piece.children) add(child, index);
    } else if (piece.frame) {
      const { x, y, scale } = frameOrigin(piece.node);
      const inner = { x: x * view.scale + view.x, y: y * view.scale + view.y, scale: scale * view.scale, clip: boxOf(piece.clip) };
      listing.frames.push({ ref, box, group, position: listing.elements.length, view: inner, name: piece.label });
    } else {
      const { role, label, value, states, aliases, place, effect, options, detail } = piece;
      listing.elements.push({ ref, role, label, box, group, value, states, aliases, effect, options, detail, place: place === "visible" ? undefined : place });
    }
  };
  if (root) add(root);
  return listing;
}
