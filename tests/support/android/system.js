// What Android adds to an app: the keyboard, a spinner's pop-up, touch, and events that tell of a change.

const TEXT_FIELD =
  "textarea, input:not([type=checkbox], [type=radio], [type=hidden], [type=submit], [type=button], [type=range])";
const KEYBOARD_SHARE = 0.38;
let keyboard = null;

const keyboardTop = () => (keyboard ? Math.round(innerHeight * (1 - KEYBOARD_SHARE)) : innerHeight);
const focusedField = () => (document.activeElement?.matches(TEXT_FIELD) ? document.activeElement : null);
const changed = () => dispatchEvent(new Event("windowupdate"));

// It covers the app. The window shrinks only when the field itself would be hidden.
function showKeyboard(field) {
  if (!keyboard) {
    keyboard = document.documentElement.appendChild(document.createElement("div"));
    keyboard.style.cssText = `position: fixed; inset: ${keyboardTop()}px 0 0; background: #ccd; z-index: 99`;
  }
  if (field.getBoundingClientRect().bottom > keyboardTop()) {
    document.body.style.height = `${keyboardTop()}px`;
    field.scrollIntoView({ block: "center" });
  }
}

function hideKeyboard() {
  keyboard.remove();
  keyboard = null;
  document.body.style.height = "";
}

function showChoices(select) {
  const popup = document.body.appendChild(document.createElement("dialog"));
  const list = popup.appendChild(document.createElement("ul"));
  popup.style.cssText = "width: 240px; max-height: 60vh; overflow-y: auto; margin: auto";
  for (const option of select.options) {
    const row = list.appendChild(document.createElement("li"));
    row.textContent = option.text;
    row.style.padding = "12px";
    row.onclick = () => {
      select.value = option.value;
      popup.close();
      for (const type of ["input", "change"]) select.dispatchEvent(new Event(type, { bubbles: true }));
    };
  }
  popup.onclose = () => popup.remove();
  popup.showModal();
}

const scrolls = (element, axis) =>
  (element === document.scrollingElement || /auto|scroll/.test(getComputedStyle(element)[`overflow${axis}`])) &&
  (axis === "Y" ? element.scrollHeight > element.clientHeight + 1 : element.scrollWidth > element.clientWidth + 1);

// A finger on the keyboard types, whatever lies behind it.
const hitsKeyboard = (y) => y >= keyboardTop() && document.execCommand("insertText", false, "q");

window.standIn = {
  // Null if the system took the touch. Otherwise the address that the view leads to, or "".
  touch(x, y, isLong) {
    const view = document.elementFromPoint(x, y);
    if (hitsKeyboard(y) || !view) return null;
    if (isLong) view.dispatchEvent(new MouseEvent("contextmenu", { bubbles: true }));
    if (view.closest("select")) return showChoices(view.closest("select")) ?? null;
    return view.closest("a")?.href ?? "";
  },

  swipe(x, y, left, top) {
    if (hitsKeyboard(y)) return;
    const axis = Math.abs(top) > Math.abs(left) ? "Y" : "X";
    let view = document.elementFromPoint(x, y);
    while (view && !scrolls(view, axis)) view = view.parentElement;
    if (view) view.scrollBy({ left, top, behavior: "instant" });
    else dispatchEvent(new CustomEvent("swipe", { detail: { left, top } }));
  },

  setText(text) {
    const field = focusedField();
    if (!field || field.readOnly) return false;
    field.value = field.maxLength < 0 ? text : text.slice(0, field.maxLength);
    for (const type of ["input", "change"]) field.dispatchEvent(new Event(type, { bubbles: true }));
    return true;
  },

  hasKeyboard: () => keyboard !== null,

  // What Back does before it leaves a screen.
  closeFront() {
    const dialog = document.querySelector(":modal");
    if (keyboard) hideKeyboard();
    else if (dialog) dialog.close();
    else return false;
    return true;
  },

  nextChange: (milliseconds) =>
    new Promise((resolve) => {
      addEventListener("windowupdate", () => resolve(true), { once: true });
      setTimeout(resolve, milliseconds, false);
    }),
};

// In touch mode a button takes no focus, so the field keeps it and the keyboard stays.
addEventListener("mousedown", (event) => event.target.closest("a, button") && event.preventDefault(), true);
addEventListener("click", () => focusedField()?.readOnly === false && showKeyboard(focusedField()));
addEventListener("scroll", changed, true);
addEventListener("input", changed, true);
new MutationObserver(() => {
  if (keyboard && !focusedField()) hideKeyboard();
  changed();
}).observe(document, { subtree: true, childList: true, attributes: true, characterData: true });
