// Gets an element ready for real input, and does the few things that input events cannot.

const SET_DIRECTLY = new Set(["date", "time", "datetime-local", "month", "week", "color", "range"]);
const PAST_THE_MIDDLE = 12;
const TILE_PADDING = 64;

/** A point where a tap lands on the node itself and on no other control inside it. */
function clearPoint(node) {
  const element = elementOf(node);
  const rects = rectsOf(node).filter(hasArea);
  let fallback;
  for (const rect of rects.length ? rects : [drawnRect(element)]) {
    for (const [x, y] of pointsIn(intersect(rect, viewportRect()))) {
      const hit = elementAt(x, y);
      const isCardLink = isText(node) && hit?.matches(CONTROL_SELECTOR) && showsThrough(hit, element);
      if (!reaches(hit, element) && !isCardLink) continue;
      const control = closest(hit, (each) => each === element || each.matches(CONTROL_SELECTOR));
      if (control === element || control === element.control || !holds(element, control)) return [x, y];
      if (!element.control && element.matches?.(CONTROL_SELECTOR)) fallback ??= [x, y];
    }
  }
  return fallback;
}

function describeCover(node) {
  const hit = elementAt(...centerOf(intersect(rectOf(node), viewportRect())));
  const cover = hit && !holds(hit, node) && (closest(hit, (each) => squeeze(each.innerText)) ?? hit);
  const text = cover && !holds(cover, node) ? squeeze(cover.innerText).slice(0, 60) : "";
  return text ? `is covered by "${text}"` : "is covered";
}

/** Scrolls until `find` gives a point. The later alignments get out from under sticky bars. */
async function bringIntoReach(node, find) {
  let point = find();
  for (const block of ["center", "end", "start"]) {
    if (point) break;
    elementOf(node).scrollIntoView({ block, inline: "center", behavior: "instant" });
    if (isText(node) && !find()) scrollBy({ top: centerOf(rectOf(node))[1] - innerHeight / 2, behavior: "instant" });
    await nextFrame();
    await nextFrame();
    if (!node.isConnected) throw new Refusal("is no longer on the page");
    point = find();
  }
  if (!point) throw new Refusal(describeCover(node));
  return point;
}

/** Where to put the pointer. With `waking`, that only brings the element out, and it must be aimed at again. */
async function aim(ref, mustBeEnabled) {
  const node = nodeOf(ref);
  // A tap on a slider's track would move it.
  const face = isText(node) ? node : faceOf(handleOf(node) ?? node);
  const element = elementOf(face);
  if (mustBeEnabled && isDisabled(elementOf(node))) throw new Refusal("is disabled");
  const showsOnHover = hoverTest();
  const drawn = element.checkVisibility({ visibilityProperty: true, opacityProperty: true });
  // An icon that swaps its picture under the pointer has no size until the new one has loaded.
  const swaps = getComputedStyle(element).content.startsWith("url(") && !element.matches(":hover");
  const waking = swaps || (!drawn && Boolean(closest(element, showsOnHover)) && !hoverHostOf(element)?.matches(":hover"));
  if (!waking && !isSeen(element) && getComputedStyle(element).display !== "contents") throw new Refusal("is not shown");
  const target = waking ? hoverHostOf(element) : face;
  if (!target) throw new Refusal("is not shown");
  beginAction();
  return { point: await bringIntoReach(target, () => clearPoint(target)), waking };
}

/** Carries a point out of a frame into this document. */
function aimThroughFrame(ref, [innerX, innerY]) {
  const frame = nodeOf(ref);
  const place = () => {
    const { x, y, scale } = frameOrigin(frame);
    return [x + innerX * scale, y + innerY * scale];
  };
  beginAction();
  if (place()[1] < 0 || place()[1] > innerHeight) scrollBy({ top: place()[1] - innerHeight / 2, behavior: "instant" });
  return bringIntoReach(frame, () => (elementAt(...place()) === frame ? place() : null));
}

function isBoxed(node) {
  const { backgroundColor, borderBottomWidth } = getComputedStyle(elementOf(node));
  return !isText(node) && (backgroundColor !== "rgba(0, 0, 0, 0)" || borderBottomWidth !== "0px");
}

/**
 * The corners of a drag onto an element. A sortable list makes room only once the pointer is past the middle of a whole
 * tile, wherever its text stands. It chooses the side by the last movement, so that runs along a row or a column.
 */
function wayOnto(ref, [fromX, fromY]) {
  let tile = nodeOf(ref);
  const [text, tallest] = [squeeze(tile.textContent), heightOf(rectOf(tile)) + TILE_PADDING];
  const wraps = (outer) => outer instanceof HTMLElement && squeeze(outer.textContent) === text && heightOf(rectOf(outer)) <= tallest;
  while (text && !tile.matches?.(CONTROL_SELECTOR) && !isBoxed(tile) && wraps(parentOf(tile))) tile = parentOf(tile);
  const rect = intersect(rectOf(tile), viewportRect());
  const past = (middle, start, length) => middle + Math.sign(middle - start) * Math.min(PAST_THE_MIDDLE, length / 4);
  const [middleX, middleY] = centerOf(rect);
  const [x, y] = [past(middleX, fromX, widthOf(rect)), past(middleY, fromY, heightOf(rect))];
  const [inColumn, inRow] = [rect.left < fromX && fromX < rect.right, rect.top < fromY && fromY < rect.bottom];
  if (inColumn !== inRow) return [inColumn ? [fromX, y] : [x, fromY]];
  return [[x, fromY], [x, y]];
}

async function reveal(ref) {
  const node = nodeOf(ref);
  beginAction();
  const face = isText(node) ? parentOf(node) : faceOf(node);
  (hoverHostOf(face) ?? face).scrollIntoView({ block: "center", inline: "nearest", behavior: "instant" });
}

function announceChange(element) {
  element.dispatchEvent(new Event("input", { bubbles: true, composed: true }));
  element.dispatchEvent(new Event("change", { bubbles: true }));
}

/** How text gets into a field: "set" for the browser's own pickers, "keys" if it judges each key, else "insert". */
function typingMethod(ref) {
  const field = nodeOf(ref);
  if (!isElement(field) || !(["field", "slider", "select", undefined].includes(declaredRole(field)) && field.localName !== "select")) {
    throw new Refusal("is not a field");
  }
  if (field.readOnly && !field.hasAttribute("onfocus")) throw new Refusal("is read-only");
  if (field.localName === "input" && SET_DIRECTLY.has(field.type)) return "set";
  return !declaredRole(field) || listensFor(field, "keys") || field.hasAttribute("onkeydown") || field.hasAttribute("onkeypress") ? "keys" : "insert";
}

let typingInto = null;

/** Selects all of the field that the tap gave the focus to. Some widgets hand it on to a field of their own. */
function selectContent(ref) {
  const editable = (element) => element && declaredRole(element) === "field" && (holdsText(element) || element.isContentEditable);
  const focused = focusedElement();
  const tapped = nodes.get(Number(ref.split(".")[1]))?.deref();
  typingInto = editable(tapped) && tapped.isConnected && (focused === focusBeforeAction || !editable(focused)) ? tapped : focused;
  if (!editable(typingInto) || (typingInto !== tapped && typingInto === focusBeforeAction && !holds(tapped, typingInto))) {
    throw new Refusal("does not take text");
  }
  typingInto.focus({ preventScroll: true });
  if (focusedElement() !== typingInto && document.designMode !== "on") throw new Refusal("does not take the focus");
  if (holdsText(typingInto)) typingInto.select();
  else getSelection().selectAllChildren(typingInto);
  return { multiline: typingInto.localName !== "input", empty: contentOf(typingInto) === "", limit: typingInto.maxLength ?? -1 };
}

/** Null if the field has left the page, or passes on what it is given. */
const typedText = () => (typingInto?.isConnected && !isKeyCatcher(typingInto) ? contentOf(typingInto) : null);

const FORMAT_EXAMPLES = { date: "2031-12-24", time: "18:30", "datetime-local": "2031-12-24T18:30", month: "2031-12", week: "2031-W52", color: "#ff8800", range: "5" };

function setValue(ref, text) {
  const field = nodeOf(ref);
  const trial = Object.assign(document.createElement("input"), { type: field.type });
  const clock = /^(\d\d?):(\d\d)(:\d\d)?\s*(?:([ap])\.?m\.?)?$/i.exec(text.trim());
  const hour = clock && (clock[4] ? (clock[1] % 12) + (/p/i.test(clock[4]) ? 12 : 0) : clock[1]);
  const wanted = clock ? `${String(hour).padStart(2, "0")}:${clock[2]}${clock[3] ?? ""}` : text.trim();
  trial.value = wanted;
  const fits = field.type === "range" ? wanted !== "" && !isNaN(wanted) : field.type === "color" ? trial.value === wanted.toLowerCase() : trial.value || !wanted;
  if (!fits) throw new Refusal(`takes a value such as ${FORMAT_EXAMPLES[field.type]}, not "${text}"`);
  typingInto = field;
  field.focus({ preventScroll: true });
  field.value = wanted;
  announceChange(field);
}

function choose(ref, text) {
  const select = nodeOf(ref);
  if (select.localName !== "select") throw new Refusal("is not a native select; tap it, then tap the option");
  const named = [...select.options].filter((option) => squeeze(option.label) === squeeze(text));
  const option = named.find((each) => !each.matches(":disabled"));
  if (!option) throw new Refusal(named.length ? `has the option "${text}" disabled` : `has no option "${text}"`);
  select.focus({ preventScroll: true });
  if (option.selected) return;
  option.selected = true;
  announceChange(select);
}

const isFileInput = (ref) => nodeOf(ref).type === "file";
