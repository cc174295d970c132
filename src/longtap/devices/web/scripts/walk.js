// One pass over the flat tree, which finds the controls and text and says where each is.

/** Among this many siblings, one that is out of view is skipped whole. Elsewhere it may hold a fixed overlay. */
const LONG_LIST = 40;
const NOWHERE = { left: 0, top: 0, right: 0, bottom: 0 };
const EVERYWHERE = { left: -Infinity, top: -Infinity, right: Infinity, bottom: Infinity };
const PICTURES = new Set(["img", "svg", "canvas", "video"]);
/** A smaller canvas is an icon. */
const SMALLEST_DRAWING = 4000;
const isDrawing = (element) => element.localName === "canvas" && element.clientWidth * element.clientHeight >= SMALLEST_DRAWING;

class Walk {
  /** With `everything`, also lists what is off screen, covered or waiting for a hover. */
  constructor(everything, screen) {
    this.everything = everything;
    this.screen = screen;
    this.whole = true;
    this.focused = focusedElement();
    this.showsOnHover = hoverTest();
  }

  // `scope` is what an element inherits from those around it:
  //   clip       the part of the screen it can be seen in
  //   bounds     what is outside these can never be seen, even by scrolling
  //   holder     the clip and bounds for an absolutely positioned element
  //   spoken     its text is already some control's name
  //   hoverRect  it is hidden until the pointer is here
  //   wrapper    the tab or option whose role and states its control takes
  //   onBoard    it is in a drawing that takes taps
  run() {
    const limits = { clip: this.screen, bounds: EVERYWHERE };
    const pieces = [];
    if (document.documentElement) this.visit(document.documentElement, { ...limits, holder: limits }, pieces);
    return pieces.find((piece) => piece !== LINE_BREAK);
  }

  visit(element, outer, pieces) {
    const tag = element.localName;
    if (UNSHOWN_TAGS.has(tag)) return;
    if (tag === "br") return void pieces.push(LINE_BREAK);
    const style = getComputedStyle(element);
    const { display, position } = style;
    const face = tag === "input" || tag === "textarea" ? faceOf(element) : element;
    const scope = { ...outer, cursor: style.cursor, hidden: style.visibility !== "visible" };
    if (position === "fixed") Object.assign(scope, { clip: this.screen, bounds: viewportRect() });
    else if (position === "absolute" && face === element) Object.assign(scope, outer.holder);

    if (face !== element) scope.hidden = false;
    else if (!this.enter(element, style, scope, outer)) return;

    const rect = scope.hoverRect ?? rectOf(face);
    const inline = display === "contents" || display.startsWith("inline") || face !== element;
    if (tag === "iframe" || tag === "frame") return this.addFrame(element, rect, scope, pieces);

    const role = this.roleOf(element, style, scope, outer);
    const kind = groupKindOf(element);
    const own = [];
    const isCell = kind === "cell" || kind === "header_cell";
    if (role && !scope.hidden) {
      this.addControl(element, face, role, rect, scope, own);
      const isLeaf = !element.firstElementChild || (ENTRIES.has(role) && !isListBox(element));
      if (isLeaf && !kind && !shadowOf(element)) return void pieces.push(...own.map((piece) => Object.assign(piece, { inline, outer: inline ? undefined : element })));
      // A table's cells keep their text, even where the row is one big button.
      scope.spoken = !(kind === "row" && element.querySelector("td, [role=cell], [role=gridcell]"));
      scope.inControl = role !== "item";
      scope.onBoard = role === "item" && isBoard(element, rect);
    } else if (!scope.hidden && (outer.onBoard ? SHAPES.has(tag) : inline && !scope.spoken && isSwatch(element) && hasWords(element.nextSibling?.textContent ?? ""))) {
      this.addShape(element, rect, scope, own);
    } else if (PICTURES.has(tag) && !scope.hidden) {
      this.addPicture(element, rect, scope, own);
      if (tag !== "svg") return void pieces.push(...own.map((piece) => Object.assign(piece, { inline })));
    }
    if (tag === "label" && this.namesControl(element)) scope.spoken = scope.inLabel = true;
    if (/^h[1-6]$/.test(tag) || ariaRole(element) === "heading") scope.heading = true;

    const more = scope.hoverRect ? [] : this.narrow(element, style, rect, scope);
    if (position !== "static" || style.transform !== "none") scope.holder = { clip: scope.clip, bounds: scope.bounds };
    this.visitChildren(element, style, scope, own);

    const flows = display === "contents" || display === "inline" || (inline && own.every((piece) => piece.inline) && own.length < 2);
    if (flows && !kind && !more.length) {
      for (const piece of own) pieces.push(piece);
      return;
    }
    const shown = !scope.hidden && !scope.hoverRect && (this.everything || (isCell ? this.inRowOnScreen(rect, outer) : hasArea(intersect(rect, outer.clip))));
    const piece = contain(element, rect, own, { kind, more, shown });
    if (piece && inline && piece.role) piece.inline = true;
    if (piece || !inline) pieces.push(piece ?? LINE_BREAK);
  }

  roleOf(element, style, scope, outer) {
    const role = declaredRole(element);
    if (wrapsControl(element, role)) return void (scope.wrapper = element);
    if (outer.wrapper) return role === "link" ? declaredRole(outer.wrapper) : role;
    return role ?? (!outer.inControl && !isDrawing(element) && isTappable(element, style, outer.cursor) ? "item" : undefined);
  }

  /** Whether there can be anything to see in an element. Notes in `scope` if that takes a hover. */
  enter(element, style, scope, outer) {
    // Pages lay a clear native control over their own drawing of one.
    const clear = style.opacity === "0" && !element.matches("input:is([type=checkbox], [type=radio], [type=file], [type=range]), select");
    const absent = style.display === "none" || clear;
    if ((absent || (scope.hidden && !outer.hidden)) && this.showsOnHover(element)) {
      const host = hoverHostOf(element);
      if (!host) return false;
      this.whole = false;
      scope.hoverRect ??= rectOf(host);
    } else if (absent) return false;
    if (scope.hoverRect) {
      scope.hidden = false;
      return this.everything;
    }
    return style.clip === "auto" || !/^rect\((0|1)px, (0|1)px/.test(style.clip);
  }

  /** Applies an element's overflow to what it holds. Returns the sides on which it can scroll. */
  narrow(element, style, rect, scope) {
    if (style.overflow === "visible" || style.display === "inline" || style.display === "contents" || lendsOverflow(element)) return [];
    const along = (test) => ({
      ...EVERYWHERE,
      ...(test(style.overflowX) && { left: rect.left, right: rect.right }),
      ...(test(style.overflowY) && { top: rect.top, bottom: rect.bottom }),
    });
    scope.clip = intersect(scope.clip, along((overflow) => overflow !== "visible"));
    const more = sidesWithMore(element, style);
    // Some pages scroll a box with hidden overflow by script, so only a shut one hides its content for good.
    if (!hasArea(intersect(along((overflow) => overflow !== "visible"), { left: -1e9, top: -1e9, right: 1e9, bottom: 1e9 }))) scope.bounds = NOWHERE;
    else if (more.length && hasArea(intersect(rect, scope.bounds))) scope.bounds = EVERYWHERE;
    return more;
  }

  visitChildren(element, style, scope, pieces) {
    notePossibleHost(element);
    const shadow = shadowOf(element);
    if (shadow) watchChanges(shadow);
    if (style.contentVisibility === "hidden") return;
    let children = childrenOf(element);
    if (element.localName === "details" && !element.open) children = children.filter((child) => child.localName === "summary");
    const prunes = !this.everything && children.length > LONG_LIST;
    for (const child of children) {
      if (isText(child)) this.addText(child, element, scope, pieces, style.whiteSpaceCollapse);
      else if (!isElement(child)) continue;
      else if (prunes && this.isOutOfView(child, scope)) this.whole = false;
      else this.visit(child, scope, pieces);
    }
  }

  isOutOfView(element, scope) {
    const rect = rectOf(element);
    return hasArea(rect) && (rect.top > scope.clip.bottom || rect.bottom < scope.clip.top) && getComputedStyle(element).position !== "fixed";
  }

  /** Cells to the side are kept, so that the others stay under their headings. */
  inRowOnScreen(rect, scope) {
    return rect.bottom > scope.clip.top && rect.top < scope.clip.bottom;
  }

  namesControl(label) {
    const control = label.control;
    if (!control || !isSeen(faceOf(control)) || control.localName === "button" || !declaredRole(control)) return false;
    return label.closest("td, th") === control.closest("td, th") && tiedName(control) === textIn(label, (node) => node.matches("button"));
  }

  /** Where a node is, or null if it is not to be listed. `target` is the element a pointer would meet. */
  placeOf(node, target, rect, scope) {
    if (scope.hoverRect) return "hover";
    if (!hasArea(intersect(rect, scope.bounds))) return null;
    let place = "offscreen";
    const seen = intersect(rect, scope.clip);
    if (hasArea(seen)) place = this.isUncovered(node, target, seen) ? "visible" : "covered";
    else if (rect.right + scrollX < -500 || (rect.bottom + scrollY < -500 && scope.clip === this.screen)) {
      // Far out where no scrolling goes is where pages put text for screen readers.
      if (scope.clip === this.screen && getComputedStyle(target).direction === "ltr") return null;
    }
    if (place === "visible") return place;
    this.whole = false;
    return this.everything ? place : null;
  }

  isUncovered(node, target, seen) {
    const parts = rectsOf(node);
    for (const part of parts.length > 1 ? parts.map((each) => intersect(each, seen)) : [seen]) {
      for (const [x, y] of pointsIn(part)) {
        const hit = elementAt(x, y);
        if (reaches(hit, target) || ((isText(node) || isDrawing(node)) && hit && showsThrough(hit, target))) return true;
      }
    }
    return false;
  }

  addText(node, parent, scope, pieces, spacing) {
    if (scope.spoken || scope.hidden || scope.hoverRect) return;
    if (!node.data.trim()) {
      const last = pieces.at(-1);
      if (last?.raw !== undefined) last.raw += node.data;
      return;
    }
    const rect = rectOf(node);
    const place = this.placeOf(node, parent, rect, scope);
    if (!place) return;
    pieces.push({ node, role: scope.heading ? "heading" : "text", raw: node.data, spacing, rect, place, inline: true });
  }

  addPicture(element, rect, scope, pieces) {
    const states = isDrawing(element) ? ["drawn"] : undefined;
    if ((scope.spoken && !states) || scope.hoverRect) return;
    const label = ariaName(element) || pictureName(element) || titleOf(element);
    const place = (label || element.localName === "canvas") && this.placeOf(element, element, rect, scope);
    if (place) pieces.push({ node: element, role: "image", label, rect, place, states, inline: true });
  }

  addShape(element, rect, scope, pieces) {
    const place = !scope.hoverRect && this.placeOf(element, element, rect, scope);
    const detail = place && detailOf(element, "image", rect, []);
    if (detail) pieces.push({ node: element, role: "image", label: "", rect, place, detail, inline: true });
  }

  addControl(element, face, role, rect, scope, pieces) {
    if (!hasArea(rect)) rect = drawnRect(face);
    const place = this.placeOf(face, face, rect, scope);
    if (!place) return;
    const [label = "", ...aliases] = namesOf(element, role);
    if (role === "item" && !label && widthOf(rect) * heightOf(rect) > (innerWidth * innerHeight) / 2) return;
    const states = statesOf(element, role, this.focused);
    if (scope.wrapper) states.push(...statesOf(scope.wrapper, role, this.focused));
    const handle = role === "item" && place === "visible" && handleOf(element);
    pieces.push({
      node: element, role, label, rect: handle ? rectOf(handle) : rect, place, inline: true,
      aliases: aliases.length ? aliases : undefined,
      states: states.length ? states : undefined,
      value: ENTRIES.has(role) && !isKeyCatcher(element) ? shownValue(element) : undefined,
      detail: (place === "visible" && detailOf(element, role, rect, states)) || undefined,
      effect: effectOf(element) || undefined,
      options: element.localName === "select" ? [...element.options].filter((option) => !option.hidden).map((option) => squeeze(option.label)) : undefined,
    });
  }

  addFrame(element, rect, scope, pieces) {
    if (scope.hidden || scope.hoverRect || !hasArea(intersect(rect, scope.bounds))) return;
    const clip = intersect(rect, scope.clip);
    if (!hasArea(clip) && !this.everything) return void (this.whole = false);
    const before = textBefore(element);
    const label = (before && isCaption(before) && before.text) || ariaName(element) || titleOf(element) || before?.text || "";
    pieces.push({ node: element, frame: true, rect, clip, label });
  }
}

/** The extent of a control that has no size itself, because what it holds floats or is positioned. */
function drawnRect(element) {
  const rects = [...element.children].map(rectOf).filter(hasArea);
  return rects.length ? rects.reduce(union) : NOWHERE;
}

/** Text can be read under an element that draws nothing there, such as a link stretched over its card. */
function showsThrough(hit, target) {
  const paints = (element) => {
    const { opacity, backgroundColor, backgroundImage, position } = getComputedStyle(element);
    const opaque = backgroundColor !== "rgba(0, 0, 0, 0)" || backgroundImage !== "none" || PICTURES.has(element.localName);
    return position === "fixed" || element.localName === "iframe" || (opaque && opacity !== "0");
  };
  return !isInert(target) && holds(closest(hit, (element) => holds(element, target) || paints(element)), target);
}

/** `view` is null for the top document. */
function capture(everything, view) {
  const toLocal = ([left, top, right, bottom]) => ({
    left: (left - view.x) / view.scale,
    top: (top - view.y) / view.scale,
    right: (right - view.x) / view.scale,
    bottom: (bottom - view.y) / view.scale,
  });
  const walk = new Walk(everything, view ? intersect(toLocal(view.clip), viewportRect()) : viewportRect());
  const listing = flatten(walk.run(), view ?? { x: 0, y: 0, scale: 1 });
  markCaptured();
  return {
    ...listing,
    document: DOCUMENT_ID,
    url: location.href,
    title: document.title,
    size: [innerWidth, innerHeight],
    more: document.documentElement ? sidesWithMore(pageScroller()) : [],
    whole: everything || walk.whole,
    hosts: possibleHosts.length,
    passed: passedEvents(),
  };
}

/** For each point of a frame's document, whether this document lets it be seen. */
function uncoveredInFrame(ref, points) {
  const frame = nodeOf(ref);
  const { x, y, scale } = frameOrigin(frame);
  return points.map((point) => elementAt(x + point[0] * scale, y + point[1] * scale) === frame);
}
