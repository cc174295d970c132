// Finds the elements that a style sheet shows only under the pointer.

const revealingRules = new WeakMap();

function revealingSelectors(rules, outer = "") {
  return [...rules].flatMap((rule) => {
    const selector = rule.selectorText?.replaceAll("&", `:is(${outer})`) ?? outer;
    const inner = rule.cssRules?.length ? revealingSelectors(rule.cssRules, selector) : [];
    if (!rule.style || !selector.includes(":hover")) return inner;
    const { display, visibility, opacity } = rule.style;
    if (!(display && display !== "none") && visibility !== "visible" && !(Number(opacity) > 0)) return inner;
    const hovered = selector.split(/,(?![^(]*\))/).filter((part) => part.includes(":hover") && !part.includes("::"));
    return [...inner, ...hovered.map((part) => part.replace(/(?<!\\):hover/g, ":is(*)"))];
  });
}

function selectorsOf(sheet) {
  let rules;
  try {
    rules = sheet.cssRules;
  } catch {
    return []; // A sheet from another origin cannot be read. Its controls appear after a real hover.
  }
  if (revealingRules.get(sheet)?.count !== rules.length) {
    const selectors = revealingSelectors(rules).filter((selector) => CSS.supports(`selector(${selector})`));
    revealingRules.set(sheet, { count: rules.length, selectors });
  }
  return revealingRules.get(sheet).selectors;
}

/** A test for hidden elements, valid until the style sheets change. */
function hoverTest() {
  const byRoot = new Map();
  return (element) => {
    const root = element.getRootNode();
    if (!byRoot.has(root)) byRoot.set(root, [...root.styleSheets, ...root.adoptedStyleSheets].flatMap(selectorsOf).join(","));
    return byRoot.get(root) !== "" && !element.hidden && element.style?.display !== "none" && element.matches(byRoot.get(root));
  };
}

/** The nearest thing that is drawn, which is where the pointer must go to bring a hidden element out. */
const hoverHostOf = (element) =>
  closest(element, (outer) => outer.checkVisibility({ visibilityProperty: true, opacityProperty: true }) && hasArea(rectOf(outer)));
