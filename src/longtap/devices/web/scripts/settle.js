// Waits until the work that an action set off in this document is over. Times are in milliseconds.

/** A timer up to this long is a debounce or a transition. */
const SHORT_TIMER = 500;
const SHORT_TIMER_AT_LOAD = 150;
/** A longer one is waited for only while the page looks busy: otherwise it is there to hide a message again. */
const LONG_TIMER = 3000;
const LONGEST_ANIMATION = 1500;
/** A script's animation shows only as changes to nodes, so these get longer than an animation may take. */
const LONGEST_CHURN = LONGEST_ANIMATION + 500;
const RESTLESS_CHURN = 100;
const REST = 250;
const LONGEST_READ = 5000;
const LONGEST_READ_AT_LOAD = 3000;
const BUSY_SELECTOR = "[aria-busy=true], [role=progressbar], progress:indeterminate, [class*=spinner i], [id*=spinner i], [class~=loading], [class~=loader]";
const BUSY_WORDS = /^\W*(\p{L}+ing\b.{0,30}(…|\.\.\.)|(please wait|loading|saving)\W*)$/iu;

let changes = 0;
let lastChange = 0;
let changesAtCapture = -1;
let changesAtShot = -1;
let focusBeforeAction = null;
let onChange = () => {};
/** Set once the document has outlasted a wait for quiet, so that it does not hold up every action. */
let restless = false;
let current = { changedNodes: new Set(), downloads: 0, animations: new Set(), wasBusy: false };

function noteChange(records) {
  changes++;
  lastChange = performance.now();
  if (Array.isArray(records) && current.changedNodes.size < 50) {
    for (const record of records.slice(0, 50)) current.changedNodes.add(record.addedNodes[0] ?? record.target);
  }
  onChange();
}

const observer = new MutationObserver((records) => (noteChange(records), notePassing(records)));
const watchedRoots = new WeakSet();
function watchChanges(root) {
  if (watchedRoots.has(root)) return;
  watchedRoots.add(root);
  observer.observe(root, { subtree: true, childList: true, attributeOldValue: true, characterData: true });
  for (const type of ["scroll", "input", "transitionend", "animationend", "load", "toggle"]) {
    root.addEventListener(type, noteChange, { capture: true, passive: true });
  }
}
watchChanges(document);
globalThis.navigation?.addEventListener("navigate", (event) => event.downloadRequest !== null && current.downloads++);

const scriptsRun = !matchMedia("(scripting: none)").matches;
const sleep = (time) => new Promise((resolve) => (scriptsRun ? setTimeout(resolve, time) : resolve()));
// A frame that is out of view gets no animation frames.
const nextFrame = () => Promise.race([new Promise(requestAnimationFrame), sleep(50)]);

function markCaptured() {
  changesAtCapture = changes;
}

/** False if the page has yet to answer the action. A navigation may then be about to take it away. */
function markShot() {
  changesAtShot = changes;
  const { timers = [], requests = [] } = pendingWork() ?? {};
  return current.changedNodes.size > 0 && !requests.length && !timers.some((timer) => timer <= SHORT_TIMER);
}

const isAsShot = () => changes === changesAtShot;

function waitForChange(time) {
  if (changes !== changesAtCapture || !time) return changes !== changesAtCapture;
  return new Promise((resolve) => {
    onChange = () => resolve(true);
    setTimeout(() => resolve(false), time);
  });
}

function beginAction() {
  restless &&= performance.now() - lastChange < REST;
  focusBeforeAction = focusedElement();
  passing = null;
  current = { changedNodes: new Set(), downloads: 0, animations: new Set(document.getAnimations()), wasBusy: showsSpinner() };
  dispatchEvent(new Event("longtap:begin"));
}

/** What hooks.js knows of the present action, or null where it is not running. */
function pendingWork() {
  let work = null;
  addEventListener("longtap:work", (event) => (work = JSON.parse(event.detail)), { once: true });
  dispatchEvent(new Event("longtap:ask"));
  return work;
}

const showsSpinner = () => [...document.querySelectorAll(BUSY_SELECTOR)].some((element) => isSeen(element) && hasArea(rectOf(element)));
const newAnimations = () => document.getAnimations().filter((each) => each.playState === "running" && !current.animations.has(each));

function looksBusy() {
  const saysSo = (node) => node.isConnected && isSeen(elementOf(node) ?? document.body) && BUSY_WORDS.test(squeeze(node.textContent.slice(0, 200)));
  return (
    (!current.wasBusy && showsSpinner()) ||
    newAnimations().some((animation) => animation.effect.getComputedTiming().endTime === Infinity) ||
    [...current.changedNodes].some((node) => (isText(node) || isElement(node)) && node !== document.body && saysSo(node))
  );
}

/** A change of colour moves nothing, so only the other animations are waited for. */
function isMoving(animation) {
  const remaining = animation.effect.getComputedTiming().endTime - animation.currentTime;
  return remaining <= LONGEST_ANIMATION && !/color|shadow|background|border|outline|fill|stroke|filter|decoration/.test(animation.transitionProperty ?? "");
}

/** Nothing has been shown for the action yet, apart from its button being switched off. */
const showsNoOutcome = () => [...current.changedNodes].every((node) => node.disabled === true);

/**
 * `endless` names the requests that are known never to end. `expectsOutcome` is true after an action,
 * such as a tap, that a page normally answers visibly.
 */
async function settle(limit, endless, expectsOutcome) {
  const start = performance.now();
  let quietFrames = 0;
  let churnStart = start;
  let stirred = false;
  for (;;) {
    const before = changes;
    await nextFrame();
    const now = performance.now();
    const work = pendingWork();
    const { loading = false, timers = [], requests = [] } = work ?? {};
    const patience = (request) => (loading ? LONGEST_READ_AT_LOAD : request.reads ? LONGEST_READ : limit);
    const open = requests.filter((request) => !endless.includes(request.name));
    const shortest = Math.min(...timers);
    const waiting =
      open.some((request) => now - start < patience(request)) ||
      (now - start < LONG_TIMER + SHORT_TIMER &&
        (shortest <= (loading ? SHORT_TIMER_AT_LOAD : SHORT_TIMER) ||
          (shortest <= LONG_TIMER && (looksBusy() || (expectsOutcome && !loading && showsNoOutcome()))))) ||
      (now - start < LONGEST_ANIMATION * 2 && newAnimations().some(isMoving));

    // What was waited for may have drawn on a canvas, which changes no node.
    if (waiting) [churnStart, changesAtShot] = [now, -1];
    quietFrames = waiting || changes !== before ? 0 : quietFrames + 1;
    stirred ||= quietFrames === 0 || current.changedNodes.size > 0;
    const quiet = quietFrames >= (stirred ? 2 : 1);
    const churning = now - churnStart > (restless ? RESTLESS_CHURN : LONGEST_CHURN);
    if (quiet || churning || now - start > limit) {
      restless = churning && !quiet;
      watchPassing();
      return {
        moving: !quiet,
        inert: work !== null && !work.wrote && (loading || (!timers.length && !requests.length)),
        asleep: work !== null && (loading || !work.awake),
        endless: open.filter((request) => loading || request.reads).map((request) => request.name),
        downloads: current.downloads,
      };
    }
  }
}
