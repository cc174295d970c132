// What a person sees of an element that its name and states do not say. It may change, so it is never a label.

const SHAPES = new Set(["circle", "ellipse", "rect", "polygon", "line"]);
const MOST_SHAPES = 30;
const HUES = [[15, "red"], [45, "orange"], [70, "yellow"], [165, "green"], [195, "cyan"], [260, "blue"], [285, "purple"], [335, "magenta"], [361, "red"]];
const CORNERS = { 3: "triangle", 5: "pentagon", 6: "hexagon" };

/** Red, green and blue, or null for what is clear or no plain colour. */
function channelsOf(colour) {
  const [red, green, blue, alpha] = /^rgba?\((.*)\)$/.exec(colour)?.[1].split(",").map(Number) ?? [];
  return red === undefined || alpha === 0 ? null : [red, green, blue];
}

function colourName([red, green, blue]) {
  const [least, most] = [Math.min(red, green, blue), Math.max(red, green, blue)];
  const lightness = (least + most) / 510;
  if (most - least < 12) return lightness < 0.15 ? "black" : lightness > 0.93 ? "white" : "grey";
  const hue = ((Math.atan2(Math.sqrt(3) * (green - blue), 2 * red - green - blue) * 180) / Math.PI + 360) % 360;
  return (lightness < 0.22 ? "dark " : lightness > 0.72 ? "light " : "") + HUES.find(([end]) => hue < end)[1];
}

const sizeOf = (rect) => `${Math.round(widthOf(rect))}×${Math.round(heightOf(rect))}`;

function shapeName(element, rect) {
  if (element.localName === "rect") return Math.abs(widthOf(rect) - heightOf(rect)) < 1 ? "square" : "rectangle";
  if (element.localName === "polygon") return CORNERS[element.points.length] ?? "polygon";
  return element.localName === "path" ? "shape" : element.localName;
}

function shapeDetail(element, rect) {
  const { fill, stroke, fontSize } = getComputedStyle(element);
  const paint = (element.localName !== "line" && channelsOf(fill)) || channelsOf(stroke);
  const size = element.localName === "text" ? `of size ${Math.round(parseFloat(fontSize))}` : sizeOf(rect);
  return [paint && colourName(paint), shapeName(element, rect), size].filter(Boolean).join(" ");
}

/** An empty box whose colour is set on the element itself stands for that colour, as in a legend or a palette. */
const isSwatch = (element) => !element.firstChild && Boolean(element.style?.backgroundColor) && !element.matches("input, textarea, img, canvas, video");

function swatchDetail(element) {
  const channels = channelsOf(getComputedStyle(element).backgroundColor);
  return channels && `${colourName(channels)} #${channels.map((each) => each.toString(16).padStart(2, "0")).join("")}`;
}

/** A drawing with few shapes, each of which a person may want to point at. */
const isBoard = (element, rect) =>
  element.localName === "svg" && widthOf(rect) * heightOf(rect) >= SMALLEST_DRAWING && element.querySelectorAll("*").length <= MOST_SHAPES;

function inputDetail(input) {
  if (input.type === "range") return `from ${Number(input.min)} to ${Number(input.max || 100)}`;
  return SET_DIRECTLY.has(input.type) && `takes a value such as ${FORMAT_EXAMPLES[input.type]}`;
}

const HANDLE_SELECTOR = "[role=slider], [tabindex][class*=slider i]:is([class*=handle i], [class*=thumb i])";

/** For a slider of the page's own making, of which either the handle or the track may be what takes taps. */
const handleOf = (element) => [element, element.firstElementChild, element.lastElementChild].find((each) => each?.matches(HANDLE_SELECTOR));

function sliderDetail(element) {
  const handle = handleOf(element);
  if (!handle) return;
  const [knob, track] = [rectOf(handle), rectOf(parentOf(handle))];
  const keys = "after a tap, arrow keys move it";
  const [start, end] = widthOf(track) > heightOf(track) ? ["left", "right"] : ["top", "bottom"];
  const length = track[end] - track[start];
  if (length < 2 * (knob[end] - knob[start])) return keys;
  const share = ((knob[start] + knob[end]) / 2 - track[start]) / length;
  return `${Math.round(100 * share)}% from the ${start} of a track ${sizeOf(track)}; ${keys}`;
}

/** Whether it is the one of a set of choices that is styled apart, which is all that marks the chosen tab on some pages. */
function standsOut(element) {
  const set = element.parentElement?.children ?? [];
  if (set.length < 3 || set.length > 12) return false;
  const markup = (each) => `${each.getAttribute("class")} ${each.getAttribute("style")}`;
  const [other, ...rest] = [...set].filter((each) => each !== element);
  const alike = (each) => each.localName === element.localName && markup(each) === markup(other);
  if (markup(element) === markup(other) || ![other, ...rest].every(alike) || element.closest("td")) return false;
  const look = (each) => ["backgroundColor", "color", "borderBottomColor", "fontWeight"].map((name) => getComputedStyle(each)[name]).join();
  return look(element) !== look(other.matches(":hover") ? rest[0] : other);
}

function detailOf(element, role, rect, states) {
  if (isKeyCatcher(element)) return "takes keys, and shows them elsewhere";
  if (element.localName === "input") return inputDetail(element);
  if (element.localName === "select") return element.multiple && "takes several";
  if (element.localName === "textarea") {
    const sides = sidesWithMore(element, getComputedStyle(element));
    return sides.length > 0 && `scrolls ${sides.join(" or ")}`;
  }
  if (element instanceof SVGGeometryElement || element instanceof SVGTextElement) return shapeDetail(element, rect);
  if (isSwatch(element)) return swatchDetail(element);
  if (isBoard(element, rect)) return `drawing ${sizeOf(rect)}`;
  if (role === "menuitem" && element.matches("[aria-haspopup]:not([aria-haspopup=false])")) return "has a submenu";
  const isUnmarked = CHOICES.has(role) && states.every((state) => state === "focused");
  return sliderDetail(element) || (isUnmarked && standsOut(element) && "highlighted");
}
