// Scrolling containers: which way they can go, and moving them.

const SCROLLING = new Set(["auto", "scroll", "overlay"]);
const pageScroller = () => document.scrollingElement ?? document.documentElement;

/** The body's overflow belongs to the viewport, unless the root has one of its own. */
const lendsOverflow = (element) =>
  element === document.documentElement ||
  (element === document.body && getComputedStyle(document.documentElement).overflow === "visible");

function sidesWithMore(element, style) {
  const isPage = element === pageScroller();
  if (isPage) style = getComputedStyle(document.body && lendsOverflow(document.body) ? document.body : document.documentElement);
  const scrolls = (overflow) => SCROLLING.has(overflow) || (isPage && overflow === "visible");
  const sides = [];
  const addAxis = (position, range, reversed, before, after) => {
    const offset = position < 0 || (reversed && position === 0) ? position + range : position;
    if (offset > 1) sides.push(before);
    if (range - offset > 1) sides.push(after);
  };
  if (scrolls(style.overflowY)) {
    const reversed = !isPage && style.flexDirection === "column-reverse";
    addAxis(element.scrollTop, element.scrollHeight - element.clientHeight, reversed, "up", "down");
  }
  if (scrolls(style.overflowX)) {
    addAxis(element.scrollLeft, element.scrollWidth - element.clientWidth, style.direction === "rtl", "left", "right");
  }
  return sides;
}

const canScroll = (element, side) =>
  (element === pageScroller() || !lendsOverflow(element)) && sidesWithMore(element, getComputedStyle(element)).includes(side);
const windowOf = (scroller) => (scroller === pageScroller() ? viewportRect() : intersect(rectOf(scroller), viewportRect()));

/** The container that a person means by "the page" when the document itself stays still. */
function mainScroller(side) {
  const area = (element) => widthOf(windowOf(element)) * heightOf(windowOf(element));
  const hits = [...pointsIn(viewportRect())].map(([x, y]) => elementAt(x, y));
  const scrollers = hits.map((hit) => closest(hit, (element) => canScroll(element, side))).filter(Boolean);
  return scrollers.sort((a, b) => area(b) - area(a))[0];
}

/** How much of a scroller's height is not behind bars stuck to its top and bottom. */
function clearHeight(scroller) {
  const view = windowOf(scroller);
  const step = heightOf(view) / 20;
  const isStuck = (element) => ["fixed", "sticky"].includes(getComputedStyle(element).position) && !holds(element, scroller);
  let clear = 0;
  for (let y = view.top + step / 2; y < view.bottom; y += step) {
    if (!closest(elementAt(centerOf(view)[0], y), isStuck)) clear += step;
  }
  return clear || heightOf(view);
}

/** Moves by less than one view. Returns false if nothing here can scroll that way. */
function scroll(ref, side) {
  beginAction();
  const start = ref ? elementOf(nodeOf(ref)) : null;
  const inner = start && closest(start, (element) => canScroll(element, side) || (element === start && scrollsAtAll(element)));
  const scroller = inner ?? (canScroll(pageScroller(), side) ? pageScroller() : !start && mainScroller(side));
  if (!scroller) return false;
  if (heightOf(windowOf(scroller)) < Math.min(scroller.clientHeight, innerHeight) / 2) {
    scroller.scrollIntoView({ block: "nearest", inline: "nearest", behavior: "instant" });
  }
  const sign = side === "up" || side === "left" ? -1 : 1;
  const by = side === "up" || side === "down" ? { top: sign * 0.8 * clearHeight(scroller) } : { left: sign * 0.8 * widthOf(windowOf(scroller)) };
  scroller.scrollBy({ ...by, behavior: "instant" });
  return true;
}

const scrollsAtAll = (element) => !lendsOverflow(element) && sidesWithMore(element, getComputedStyle(element)).length > 0;
