// What a person would call a control.

const UNSHOWN_TAGS = new Set(["script", "style", "noscript", "template", "head", "datalist", "title", "desc", "defs"]);
const LONGEST_LABEL = 80;
const hasWords = (text) => /[\p{L}\p{N}]/u.test(text);

/** The separate texts in an element, without what entries hold. `skip` leaves out further parts. */
function textsIn(element, skip = () => false) {
  if (!element.firstElementChild && !shadowOf(element) && element.localName !== "slot") {
    return [squeeze(element.textContent)].filter(Boolean);
  }
  const rendered = element.checkVisibility();
  const texts = [""];
  const read = (node) => {
    if (isText(node)) texts[texts.length - 1] += node.data;
    if (!isElement(node) || UNSHOWN_TAGS.has(node.localName)) return;
    const style = getComputedStyle(node);
    if (style.display === "none" || (rendered && style.visibility !== "visible" && isSeen(element))) return;
    const flows = style.display === "inline" || style.display === "contents";
    const apart = !flows || node.localName === "br" || parseFloat(style.marginLeft) + parseFloat(style.marginRight) > 0;
    if (apart) texts.push("");
    if (!node.matches("select, textarea") && !skip(node, style)) childrenOf(node).forEach(read);
    if (apart) texts.push("");
  };
  childrenOf(element).forEach(read);
  return texts.map(squeeze).filter(Boolean);
}

const textIn = (element, skip) => textsIn(element, skip).join(" ");
/** Icon fonts draw a word such as "delete" as a picture. */
const isLigature = (_, style) => /material (icons|symbols)/i.test(style.fontFamily);

function ariaName(element) {
  const root = element.getRootNode();
  const sources = (element.getAttribute("aria-labelledby") ?? "").split(/\s+/).map((id) => id && root.getElementById(id));
  const named = sources.filter((source) => source && source !== element).map((source) => textIn(source));
  return squeeze(named.join(" ")) || squeeze(element.getAttribute("aria-label"));
}

function pictureName(element) {
  const pictures = [element, ...element.querySelectorAll("img, svg, [aria-label], [title]")];
  const nameOf = (picture) =>
    picture.getAttribute("alt") || (picture !== element && (picture.getAttribute("aria-label") || picture.getAttribute("title"))) ||
    (picture.localName === "svg" && picture.querySelector("title")?.textContent) || "";
  return squeeze(pictures.map(nameOf).find(Boolean));
}

function generatedText(element) {
  const text = (side) => /^"(.*)"$/.exec(getComputedStyle(element, side).content)?.[1] ?? "";
  return squeeze((text("::before") + text("::after")).replace(/\p{Co}/gu, ""));
}

const FILLER_WORDS = new Set(
  ("btn button icon icons ico fa fas far fab fal bi mdi glyphicon glyph material svg img image link js ui tc ng el is has id " +
    "sm md lg xl xs small large primary secondary default outline outlined solid regular light dark invisible active " +
    "form control input field text wrapper container item inner flex inline block left right center pull float " +
    "widget state corner highlighted valid invalid pristine dirty touched untouched scope binding empty pointer cursor rounded border hover focus").split(" "),
);

const DIRECTION = /[-_](up|down|prev|previous|next|plus|minus|increase|decrease|increment|decrement)$/;

/** The classes that may name an element, without those that come and go with its state. */
function namingClasses(element) {
  const isNoise = (name) => /[\d:[_]|^(css|sc|bg|text|items|justify)-/.test(name.replaceAll("__", "-")) || chosenWord(name, element);
  const names = [...(element?.classList ?? [])].filter((name) => !isNoise(name));
  // A pair of arrows shares every class but the one that says which way.
  const directed = (each) => [...(each?.classList ?? [])].find((name) => DIRECTION.test(name));
  const own = directed(element);
  const isPaired = names.includes(own) && [element.previousElementSibling, element.nextElementSibling].some((each) => (directed(each) ?? own) !== own);
  return isPaired ? [own, ...names] : names;
}

/** The meaning in a class, id or file name, such as "destroy" or "fa-trash". */
function codeName(element) {
  const icon = element.querySelector("i, svg, img, span, use");
  const fileName = (node) => node?.getAttribute("src")?.match(/^(?!data:).*?([\w-]+)\.\w+(\?|$)/)?.[1];
  const attributes = ["name", "data-action", "data-icon", "data-testid"].map((name) => element.getAttribute(name));
  const sprite = element.querySelector("use")?.href.baseVal.split("#")[1];
  for (const code of [...attributes, ...namingClasses(icon), sprite, ...namingClasses(element), element.getAttribute("id"), fileName(element), fileName(icon)]) {
    const words = (code ?? "").replace(/([a-z])([A-Z])/g, "$1 $2").toLowerCase().split(/[^a-z]+/);
    const meaningful = words.filter((word) => word.length > 1 && /[aeiouy]/.test(word) && !FILLER_WORDS.has(word));
    if (meaningful.length) return [...meaningful, ...(/-([a-z])$/.exec(code)?.slice(1) ?? [])].join(" ");
  }
  return "";
}

/** The closest text among a node's siblings on one side. Null if another entry or button comes first. */
function textBeside(node, side) {
  for (let sibling = node[side]; sibling; sibling = sibling[side]) {
    if (isText(sibling)) {
      const text = squeeze(sibling.data);
      if (hasWords(text)) return { text, source: sibling };
    } else if (isElement(sibling) && sibling.checkVisibility()) {
      if (sibling.localName === "br" && side === "nextSibling") return null;
      if (sibling.matches(`${ENTRY_SELECTOR}, button, table, ul, ol`) || sibling.querySelector(`${ENTRY_SELECTOR}, button`)) return null;
      if (sibling.control || sibling.querySelector("label[for]")?.control) return null;
      const labels = sibling.querySelectorAll("label");
      // A block of several captions, a table or a widget with its value is about something else.
      if (labels.length > 1 || (!labels.length && sibling.querySelector("table, output, [role=slider], [class*=slider][tabindex]"))) return null;
      const texts = textsIn(labels[0] ?? sibling);
      if (hasWords(texts.join(""))) return { text: texts.join(" "), source: sibling };
    }
  }
}

const isCaption = ({ text, source }) => /[:：]\s*\*?$/.test(text) || ["label", "th", "td", "dt", "legend"].includes(source.localName);

/** An instruction or a message above a control is no name for it, and may well differ on the next visit. */
const isSentence = (found) => Boolean(found) && !isCaption(found) && !isText(found.source) && /(\S+ ){3}.*[.!…]["”]?$/.test(found.text);

/** A caption under an entry or floating over it, in a wrapper that the two have to themselves. */
function captionAfter(element) {
  const next = element.nextElementSibling;
  const isLabel = next?.matches("label, [class*=label i], [class*=caption i]") && !next.matches("[class*=error i], [class*=invalid i]");
  return isLabel && element.parentElement?.querySelectorAll(ENTRY_SELECTOR).length === 1 ? textBeside(element, "nextSibling")?.text : "";
}

/** The text before or above an entry, looking outward for as long as the entry comes first in its container. */
function textBefore(element) {
  for (let node = element, depth = 0; node && node !== document.body && depth < 5; node = parentOf(node), depth++) {
    if (node.localName === "tr") return captionAbove(element);
    const found = textBeside(node, "previousSibling");
    if (found !== undefined) return found && found.text.length <= LONGEST_LABEL ? found : null;
  }
}

function captionAbove(element) {
  const cell = element.closest("td, th");
  const above = cell?.parentElement.previousElementSibling?.cells?.[cell.cellIndex];
  const text = above && !above.querySelector(CONTROL_SELECTOR) ? textIn(above) : "";
  return hasWords(text) && text.length <= LONGEST_LABEL ? { text, source: above } : null;
}

/** The heading of the column that an entry stands in, where the table has a row of headings. */
function columnName(element) {
  const cell = element.closest("td");
  const headings = cell?.closest("table")?.rows[0];
  if (!headings || headings === cell.parentElement || headings.cells.length !== cell.parentElement.cells.length) return "";
  const isHeadings = headings.parentElement.localName === "thead" || [...headings.cells].every((each) => each.localName === "th");
  return isHeadings && headings.cells.length > 1 ? textIn(headings.cells[cell.cellIndex]) : "";
}

const labelPicture = (label) => squeeze(label.querySelector("img[alt]:not(button *)")?.alt);
const tiedName = (element) =>
  [...(element.labels ?? [])].map((label) => textIn(label, (node) => node.matches("button"))).find(Boolean) ??
  [...(element.labels ?? [])].map(labelPicture).find(Boolean);
const titleOf = (element) => squeeze(element.getAttribute("title"));

function entryNames(element) {
  const hint = squeeze(element.getAttribute("placeholder") ?? element.getAttribute("aria-placeholder") ?? element.getAttribute("data-placeholder"));
  const given = [tiedName(element), ariaName(element)];
  if (given.some(Boolean)) return [...given, hint, titleOf(element)];
  const column = columnName(element);
  const before = column || isKeyCatcher(element) ? null : textBefore(element);
  const own = [hint, titleOf(element)];
  const caption = isSentence(before) || (before && !isCaption(before) && hint) ? "" : before?.text;
  const names = [column, caption, ...own, !column && !caption && captionAfter(element)];
  const code = element.type === "search" ? "search" : codeName(element);
  return names.some(Boolean) ? [...names, element.getAttribute("name") && code] : [code, code && before?.text];
}

function toggleNames(element) {
  const given = [tiedName(element), textIn(element), ariaName(element), titleOf(element)];
  if (given.slice(0, 3).some(Boolean)) return given;
  const after = textBeside(element, "nextSibling");
  const column = columnName(element);
  const row = element.closest("li, tr, [role=row], [role=listitem]");
  // The text beside a row's checkbox is the row's own, unless it runs on from the box as a caption does.
  if (after && (!row || isText(after.source) || row.localName === "tr")) return [after.text, titleOf(element)];
  const before = column ? null : textBefore(element);
  return [titleOf(element), column, before && (isCaption(before) || !(row || isSentence(before))) && before.text, codeName(element)];
}

function contentNames(element, role) {
  if (element.localName === "input") {
    const fallback = { submit: "Submit", reset: "Reset" }[element.type];
    return [squeeze(element.getAttribute("alt")), squeeze(element.value), ariaName(element), titleOf(element), !element.value && (fallback ?? codeName(element))];
  }
  const ownTexts = textsIn(element, (node, style) => isLigature(node, style) || (role === "item" && isNested(node)));
  const text = ownTexts.join(" ");
  const described = [ariaName(element), tiedName(element), pictureName(element), titleOf(element)];
  if (hasWords(text)) return [text, ...(ownTexts.length > 1 ? ownTexts : []), ...described];
  const drawn = generatedText(element);
  const names = [...described, textIn(element).replaceAll("_", " "), drawn].filter((name) => name && hasWords(name));
  const symbol = (text || drawn).replace(/\p{Co}/gu, "");
  // A symbol in the markup, such as "+", is what people say. One drawn by a style sheet is an icon.
  return names.length ? [...names, symbol] : text && symbol ? [symbol, codeName(element)] : [codeName(element), symbol];
}

const isNested = (node) => node.matches("button, [role=button], [role=group], ul, ol");

/** Every name of a control, the best first. */
function namesOf(element, role) {
  const names = ENTRIES.has(role) ? entryNames(element) : TOGGLES.has(role) ? toggleNames(element) : contentNames(element, role);
  return [...new Set(names.filter(Boolean))];
}
