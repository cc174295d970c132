// What came and went by itself since the last action, which no capture could show.

const MOST_PASSING = 12;
/** A longer message is left out, not cut: a part of a secret could no longer be hidden. */
const LONGEST_MESSAGE = 200;
const MESSAGE_SELECTOR = "[role=alert], [role=status], [class*=toast i], [class*=snackbar i]";

/** Null from an action until the page has settled, since what changes meanwhile is that action's doing. */
let passing = null;
const watchPassing = () => (passing ??= { events: [], resting: new WeakMap() });

function notePassing(records) {
  if (!passing || passing.events.length > MOST_PASSING) return;
  for (const { type, target, attributeName, oldValue, addedNodes } of records.slice(0, 50)) {
    if (type !== "attributes") noteMessage(elementOf(addedNodes[0] ?? target));
    else if (attributeName === "class" && target.matches(CONTROL_SELECTOR)) noteRestyling(target, squeeze(oldValue));
  }
}

function noteMessage(element) {
  const holder = element?.closest?.(MESSAGE_SELECTOR);
  const text = holder && isSeen(holder) && squeeze(holder.innerText);
  if (!text || text.length > LONGEST_MESSAGE || passing.events.some((event) => event.text === text)) return;
  passing.events.push({ node: holder, text });
}

/** A control has flashed once it is back to the class that it had. */
function noteRestyling(control, before) {
  const now = squeeze(control.getAttribute("class"));
  if (now === before) return;
  if (!passing.resting.has(control)) passing.resting.set(control, before);
  else if (passing.resting.get(control) === now) passing.events.push({ node: control });
}

/** In order: the text of each message that is gone, and the place of each flash. What never stops says nothing. */
function passedEvents() {
  if (watchPassing().events.length > MOST_PASSING) return [];
  return passing.events.flatMap(({ node, text }) => {
    const isShown = node.isConnected && isSeen(node) && hasArea(intersect(rectOf(node), viewportRect()));
    if (text) return isShown && squeeze(node.innerText).includes(text) ? [] : [text];
    return isShown ? [centerOf(rectOf(node)).map(Math.round)] : [];
  });
}
