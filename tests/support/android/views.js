// The page as uiautomator2 dumps an app: Android's views, only those that can be seen, cut to their visible part.

const CLICKABLE = "a[href], button, summary, [role=button], [role=tab], [role=option], [role=menuitem]";
const TOGGLE = "[type=checkbox], [type=radio], [role=checkbox], [role=radio], [role=switch]";
const FLAGS = ["checkable", "checked", "clickable", "enabled", "focusable", "focused", "scrollable", "long-clickable",
  "password", "selected", "visible-to-user"];

const cut = (a, b) => ({
  left: Math.max(a.left, b.left), top: Math.max(a.top, b.top),
  right: Math.min(a.right, b.right), bottom: Math.min(a.bottom, b.bottom),
});
const isSeen = (box) => box.right - box.left >= 1 && box.bottom - box.top >= 1 && box.top < keyboardTop();
const view = (type, box, rest = {}) => ({ type: type.includes(".") ? type : `android.widget.${type}`, box, ...rest });
const labelOf = (control) => control.labels?.[0]?.innerText.trim() || control.ariaLabel || "";
const isClickable = (element) => element.matches(CLICKABLE) || !!element.onclick || !!element.ondblclick;

function viewsOf(node, clip) {
  if (node.nodeType === Node.TEXT_NODE) return textView(node, clip);
  if (!(node instanceof HTMLElement) || node.ariaHidden === "true") return [];
  const style = getComputedStyle(node);
  if (style.display === "contents") return childViews(node, clip);
  const box = cut(node.getBoundingClientRect(), clip);
  if (style.display === "none" || style.visibility === "hidden" || !isSeen(box)) return [];
  const made = control(node, box) ?? [container(node, box, style.overflow === "visible" ? clip : box)];
  return made.filter(Boolean).map((each) => ({ enabled: !node.matches(":disabled"), ...each }));
}

function textView(node, clip) {
  const range = document.createRange();
  range.selectNode(node);
  const box = cut(range.getBoundingClientRect(), clip);
  const keepsLines = getComputedStyle(node.parentElement).whiteSpace.startsWith("pre");
  const text = (keepsLines ? node.data : node.data.replace(/[ \t\n]+/g, " ")).trim();
  return text && isSeen(box) ? [view("TextView", box, { text })] : [];
}

const childViews = (element, clip) => [...element.childNodes].flatMap((child) => viewsOf(child, clip));

function control(element, box) {
  const desc = element.ariaLabel ?? "";
  if (element.matches(TEXT_FIELD)) {
    const hint = labelOf(element) || element.placeholder.trim();
    const password = element.type === "password";
    const text = (password ? "•".repeat(element.value.length) : element.value) || hint;
    return [view("EditText", box, { text, hint, password, clickable: true, focused: element === focusedField() })];
  }
  if (element.control?.matches(`${TEXT_FIELD}, [role=combobox]`)) return [];
  if (element.role === "combobox") {
    return [view("Spinner", box, { text: element.innerText, hint: labelOf(element), clickable: true })];
  }
  if (element.control?.matches(TOGGLE)) return [toggle(element.control, box, { text: labelOf(element.control) })];
  if (element.matches(TOGGLE)) {
    return element.labels?.length ? [] : [toggle(element, box, { desc, text: element.innerText.trim() })];
  }
  if (element.matches("select")) {
    const children = [view("TextView", box, { text: element.selectedOptions[0]?.text })];
    return [view("Spinner", box, { desc, children, clickable: true })];
  }
  if (element.matches("progress, [role=progressbar]")) return [view("ProgressBar", box, { desc })];
  if (element.matches("img")) return [view("ImageView", box, { desc: element.alt })];
  if (element.matches("canvas")) return [view("android.view.SurfaceView", box)];
  return null;
}

function toggle(element, box, names) {
  const kind = element.role ?? element.type;
  const checked = element.checked ?? element.ariaChecked === "true";
  const type = { radio: "RadioButton", switch: "Switch" }[kind] ?? "CheckBox";
  return view(type, box, { ...names, checked, checkable: true, clickable: true });
}

function container(element, box, clip) {
  const children = childViews(element, clip);
  const only = children.length === 1 ? children[0] : null;
  const isBareText = only?.type.endsWith("TextView") && !only.clickable;
  if (isClickable(element)) {
    const selected = element.ariaSelected === "true" || element.ariaPressed === "true" || !!element.ariaCurrent;
    const shared = { clickable: true, selected, desc: element.ariaLabel, "long-clickable": !!element.oncontextmenu };
    const isButton = element.matches("button, [role=button]");
    if (!children.length && isButton) return view("ImageButton", box, shared);
    if (isBareText && !element.querySelector("div")) {
      return view(isButton ? "Button" : "TextView", box, { ...shared, text: only.text });
    }
    return view("LinearLayout", box, { ...shared, children });
  }
  if (scrolls(element, "Y")) return scroller(box, children);
  if (scrolls(element, "X")) return view("HorizontalScrollView", box, { children, scrollable: true });
  if (element.matches("ul, ol")) return view("androidx.recyclerview.widget.RecyclerView", box, { children });
  if (element.matches("li") ? only?.clickable : isBareText && element.childElementCount === 0) return only;
  return children.length ? view("LinearLayout", box, { children }) : null;
}

function scroller(box, children) {
  const list = children.length === 1 && children[0].type.endsWith("RecyclerView") && children[0];
  return list ? { ...list, box, scrollable: true } : view("ScrollView", box, { children, scrollable: true });
}

function appWindow(screen) {
  // Android lists no window that lies behind a modal one.
  const dialog = [...document.querySelectorAll(":modal")].pop();
  const box = dialog ? cut(dialog.getBoundingClientRect(), screen) : screen;
  const content = dialog ? viewsOf(dialog, box) : childViews(document.body, box);
  const children = !dialog && scrolls(document.scrollingElement, "Y") ? [scroller(box, content)] : content;
  return view("FrameLayout", box, { children: [view("FrameLayout", box, { id: "android:id/content", children })] });
}

function keyboardWindow(screen) {
  const box = { ...screen, top: keyboardTop() };
  const width = screen.right / 10;
  const children = [..."qwertyuiop"].map((desc, n) =>
    view("FrameLayout", { ...box, left: n * width, right: (n + 1) * width }, { desc, clickable: true }));
  return view("FrameLayout", box, { children: [view("FrameLayout", box, { id: "android:id/inputArea", children })] });
}

function toXml(node, index, owner, density) {
  const escape = (text) => String(text ?? "").replace(/[&<>"\n\r\t]/g, (c) => `&#${c.charCodeAt(0)};`);
  const [left, top, right, bottom] = ["left", "top", "right", "bottom"].map((s) => Math.round(node.box[s] * density));
  const flags = { enabled: true, focusable: node.clickable, "visible-to-user": true, ...node };
  const attributes = {
    index, text: node.text, "resource-id": node.id, class: node.type, package: owner, "content-desc": node.desc,
    ...Object.fromEntries(FLAGS.map((flag) => [flag, !!flags[flag]])),
    bounds: `[${left},${top}][${right},${bottom}]`, "drawing-order": index, hint: node.hint, "display-id": 0,
  };
  const head = Object.entries(attributes).map(([name, value]) => `${name}="${escape(value)}"`).join(" ");
  const inner = (node.children ?? []).map((child, number) => toXml(child, number, owner, density)).join("");
  return inner ? `<node ${head}>\r\n${inner}</node>\r\n` : `<node ${head} />\r\n`;
}

standIn.hierarchy = async (owners, density, rotation) => {
  // An app answers on its main thread, so not before its screen is built.
  if (document.readyState === "loading") await new Promise((resolve) => addEventListener("DOMContentLoaded", resolve));
  const screen = { left: 0, top: 0, right: innerWidth, bottom: innerHeight };
  const app = Object.keys(owners.apps).find((name) => location.href.startsWith(owners.apps[name]));
  const clock = view("TextView", { left: 20, top: 2, right: 70, bottom: 22 }, { text: "9:30" });
  const windows = [
    [view("FrameLayout", owners.locked ? screen : { ...screen, bottom: 24 }, { children: [clock] }), "com.android.systemui"],
    !owners.locked && [appWindow(screen), app ?? (location.href === owners.home ? owners.launcher : "com.android.chrome")],
    keyboard && [keyboardWindow(screen), owners.keyboard],
  ];
  const roots = windows.filter(Boolean).map(([root, owner]) => toXml(root, 0, owner, density));
  const declaration = "<?xml version='1.0' encoding='UTF-8' standalone='yes' ?>";
  return `${declaration}\r\n<hierarchy rotation="${rotation}">\r\n${roots.join("")}</hierarchy>`;
};
