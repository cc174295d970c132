// What kind of thing an element is, and what state it is in.

const lookup = (groups) => new Map(Object.entries(groups).flatMap(([to, from]) => from.split(" ").map((key) => [key, to])));

const ARIA_ROLES = lookup({
  button: "button",
  link: "link",
  field: "textbox searchbox spinbutton",
  checkbox: "checkbox menuitemcheckbox",
  radio: "radio menuitemradio",
  switch: "switch",
  select: "combobox",
  option: "option",
  tab: "tab",
  menuitem: "menuitem",
  slider: "slider",
  item: "treeitem",
});
const INPUT_ROLES = lookup({
  button: "button submit reset image",
  checkbox: "checkbox",
  radio: "radio",
  slider: "range",
  file: "file",
});
const TAG_GROUPS = lookup({
  table: "table",
  list: "ul ol menu",
  row: "tr li",
  cell: "td",
  header_cell: "th",
  section: "section article form fieldset nav aside header footer main details",
  dialog: "dialog",
});
const ARIA_GROUPS = lookup({
  table: "table grid treegrid",
  list: "list listbox menu tree feed",
  row: "row listitem",
  cell: "cell gridcell",
  header_cell: "columnheader rowheader",
  section: "region group form navigation tabpanel radiogroup article",
  dialog: "dialog alertdialog",
});

const TOGGLES = new Set(["checkbox", "radio", "switch"]);
/** Roles whose content is a value, so that their name has to come from outside. */
const ENTRIES = new Set(["field", "select", "slider", "file"]);
/** Roles of which a page may mark one as chosen with no more than a style. */
const CHOICES = new Set(["button", "link", "item", "tab", "option", "menuitem"]);
const CONTROL_SELECTOR =
  "a[href], button, input:not([type=hidden]), select, textarea, summary, [contenteditable], [onclick], " +
  [...ARIA_ROLES.keys()].map((role) => `[role=${role}]`).join(", ");
const ENTRY_SELECTOR = "input:not([type=hidden]), select, textarea, [contenteditable], [role=textbox], [role=combobox]";

const ariaRole = (element) => element.getAttribute("role")?.trim().split(" ")[0];
const isEditor = (element) =>
  element.isContentEditable && element !== document.documentElement &&
  (element === document.body || !element.parentElement?.isContentEditable);
const isListBox = (element) => element.localName === "select" && (element.multiple || element.size > 1);
const holdsText = (element) => element.localName === "input" || element.localName === "textarea";
const groupKindOf = (element) => ARIA_GROUPS.get(ariaRole(element)) ?? TAG_GROUPS.get(element.localName);

/** The role that an element's markup declares, if it is a control. */
function declaredRole(element) {
  const aria = ARIA_ROLES.get(ariaRole(element));
  switch (element.localName) {
    case "input":
      return aria === "switch" ? aria : (INPUT_ROLES.get(element.type) ?? "field");
    case "textarea":
      return "field";
    case "select":
    case "option":
      return element.localName;
    case "button":
    case "summary":
      return aria ?? "button";
    case "a":
      return aria ?? (element.hasAttribute("href") ? "link" : undefined);
  }
  if (isEditor(element)) return "field";
  // Older markup puts the role on a wrapper around the real control.
  if (aria && aria !== "item" && ENTRIES.has(aria) && element.querySelector("input:not([type=hidden], [aria-hidden=true])")) return;
  return aria;
}

/** Whether an element with no declared role reacts to a tap by itself, and not on behalf of what it holds. */
function isTappable(element, style, parentCursor) {
  if (element === document.body || element === document.documentElement || element.control) return false;
  const points = style.cursor === "pointer" && parentCursor !== "pointer";
  const listens = element.hasAttribute("onclick") || listensFor(element, "taps");
  if (!points && !listens && !element.draggable) return false;
  if (element.localName === "img" && !points && !listens) return false;
  if (!element.firstElementChild) return true;
  if (["table", "list", "dialog"].includes(groupKindOf(element)) || element.querySelector("tr, li, form, iframe, [role=row]")) return false;
  const inner = element.querySelector(CONTROL_SELECTOR);
  if (inner && squeeze(inner.textContent) === squeeze(element.textContent)) return false;
  if (!element.draggable && groupKindOf(element) !== "row" && holdsChoices(element)) return false;
  // A bar of buttons may set the cursor for all of them.
  if (!listens && element.childElementCount > 1 && [...element.children].every((child) => listensFor(child, "taps"))) return false;
  if (points || groupKindOf(element) === "row") return heightOf(rectOf(element)) < innerHeight * 0.8;
  if (inner || element.textContent.length > 200 || rowsAmong([...element.children]).length > 2) return false;
  const pointsAlone = (child) => style.cursor !== "pointer" && getComputedStyle(child).cursor === "pointer";
  return ![...element.children].some((child) => listensFor(child, "taps") || pointsAlone(child));
}

/** Whether a tab or an option is only the frame of one link or button, which takes the tap. */
function wrapsControl(element, role) {
  if (!["tab", "menuitem", "option"].includes(role)) return false;
  const inner = element.querySelectorAll(CONTROL_SELECTOR);
  const text = squeeze(element.textContent);
  return inner.length === 1 && inner[0].matches("a[href], button") && text !== "" && squeeze(inner[0].textContent) === text;
}

/** Whether an element holds options to pick from: lines that are drawn alike, as a title and its caption are not. */
function holdsChoices(element) {
  const lines = [...element.children];
  const look = (line) => ["fontSize", "fontWeight", "color"].map((property) => getComputedStyle(line)[property]).join();
  const follows = (line, index) => rectOf(line).top >= rectOf(lines[index]).bottom - 1 && look(line) === look(lines[index]);
  return lines.length > 1 && lines.every((line) => hasWords(line.textContent)) && lines.slice(1).every(follows) && rowsAmong(lines).length === lines.length;
}

const isDisabled = (element) => element.matches(":disabled") || Boolean(element.closest("[aria-disabled=true]"));
const isPassword = (element) =>
  holdsText(element) && (element.type === "password" || getComputedStyle(element).webkitTextSecurity !== "none");

const CHOSEN_CLASS = /^(.*?)(^|[-_]+)(selected|active|current|checked|chosen|clicked|pressed|toggled)(__[\w-]+)?$/;
/** What may come before that word: a part of a page, or a library's two letters. */
const PART_NAME = /^(?!un|no|in|de)[a-z]{2}$|(^|[-_])(is|state|mui|tab|item|link|row|option|btn|button|page|day|nav|menu)$/;

/** The word by which a class says that its element is chosen: "is-active" does, "delete-selected" does not. */
function chosenWord(name, element) {
  const plain = name.replace(/([a-z])([A-Z])/g, "$1-$2").toLowerCase();
  const [, stem, joint, word, hash] = CHOSEN_CLASS.exec(plain) ?? [];
  return word && (!stem || joint.length > 1 || hash || PART_NAME.test(stem) || element.classList.contains(stem)) ? word : undefined;
}

function isMarkedChosen(element, role) {
  if (!CHOICES.has(role)) return false;
  // In a menu, the active entry is only the one under the pointer.
  const counts = (word) => word && !(word === "active" && (role === "option" || role === "menuitem"));
  const isMarked = (each) =>
    each.hasAttributes() &&
    (each.matches("[data-state=active], [data-selected=''], [data-selected=true]") ||
      (each.hasAttribute("class") && [...each.classList].some((name) => counts(chosenWord(name, each)))));
  const parent = element.parentElement;
  const isFramed = (parent?.localName === "li" || parent?.localName === "td") && parent.childElementCount === 1;
  return (isMarked(element) || (isFramed && isMarked(parent))) && !element.matches("option, [aria-selected], [aria-checked], [aria-pressed]");
}

function statesOf(element, role, focused) {
  const aria = (name) => element.getAttribute(`aria-${name}`) === "true";
  const native = element.localName === "input" && TOGGLES.has(role);
  const states = {
    checked: native ? element.checked : aria("checked") || aria("pressed"),
    selected: element.selected === true || aria("selected") || !["false", null].includes(element.getAttribute("aria-current")) || isMarkedChosen(element, role),
    disabled: isDisabled(element),
    focused: element === focused,
    expanded: aria("expanded") || (element.localName === "summary" && element.parentElement?.open),
    password: role === "field" && isPassword(element),
    readonly: role === "field" && (element.readOnly || aria("readonly")),
    multiline: role === "field" && (element.localName === "textarea" || isEditor(element)),
    drawn: isDrawing(element),
  };
  return Object.keys(states).filter((state) => states[state]);
}

/** An editor's text, with one newline for each line that a person sees. */
function editorText(editor) {
  let text = "";
  const endLine = () => text && !text.endsWith("\n") && (text += "\n");
  const read = (node) => {
    if (isText(node)) {
      const isIndentation = !node.data.trim() && !hasArea(rectOf(node)) && getComputedStyle(node.parentElement).whiteSpaceCollapse === "collapse";
      if (!isIndentation) text += node.data;
    } else if (node.localName === "br") text += "\n";
    else if (isElement(node) && node.checkVisibility()) {
      const block = !getComputedStyle(node).display.startsWith("inline");
      if (block) endLine();
      node.childNodes.forEach(read);
      if (block) endLine();
    }
  };
  editor.childNodes.forEach(read);
  return text.replace(/\n$/, "").replaceAll("\u00a0", " ").replace(/[\u200b\ufeff]/g, "");
}

/** What an entry really holds, password or not. */
function contentOf(element) {
  if (element.localName === "select") return [...element.selectedOptions].map((option) => squeeze(option.label)).join(", ");
  if (element.type === "file") return [...element.files].map((file) => file.name).join(", ");
  if (holdsText(element)) return element.value;
  if (element.isContentEditable) return editorText(element);
  return element.getAttribute("aria-valuetext") ?? element.getAttribute("aria-valuenow") ?? squeeze(element.innerText);
}

const shownValue = (element) => (isPassword(element) ? "•".repeat(element.value ? 8 : 0) : contentOf(element));

/** A link's address, unless it only stands in for a script. */
function effectOf(element) {
  const href = element.localName === "a" && element.getAttribute("href")?.trim();
  if (!href || /^(#[!/]?$|javascript:)/i.test(href) || typeof element.href !== "string") return "";
  const scripted = element.hasAttribute("onclick") || (href.startsWith("#") && listensFor(element, "taps"));
  return scripted ? "" : element.href;
}

const isSeen = (element) => element.checkVisibility({ visibilityProperty: true });

/** A terminal keeps the focus in a tiny clear field, and draws what is typed by itself. */
function isKeyCatcher(element) {
  if (!holdsText(element) || !element.matches(":focus:read-write")) return false;
  const { width, height } = rectOf(element);
  return getComputedStyle(element).opacity === "0" && Math.min(width, height) < 12;
}

/** What a person taps to work a control: the control, or what is drawn in its place. */
function faceOf(element) {
  if (isKeyCatcher(element)) return hoverHostOf(element) ?? element;
  if (element.localName !== "input" || !["checkbox", "radio", "file"].includes(element.type)) return element;
  const rect = rectOf(element);
  const style = getComputedStyle(element);
  const drawn = hasArea(rect) && rect.right + scrollX > 0 && rect.bottom + scrollY > 0 && style.clip === "auto" && style.clipPath === "none";
  if (drawn && isSeen(element) && style.opacity !== "0") return element;
  const label = [...element.labels].find((each) => isSeen(each) && hasArea(rectOf(each)));
  if (label) return label;
  // With no label, a wrapper that draws the box takes the tap.
  const wrapper = element.parentElement;
  const drawsIt = !drawn && element.type !== "file" && wrapper && getComputedStyle(wrapper).cursor === "pointer";
  return drawsIt ? wrapper : element;
}
