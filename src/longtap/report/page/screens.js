// The screenshots: the frame that an action was aimed at, with the action drawn on it, and the frame that followed.

const HEADINGS = { up: [0, -1], down: [0, 1], left: [-1, 0], right: [1, 0] };

function showScreens(row) {
  const { action } = row;
  const recalled = row.recalled?.frame;
  const last = lastFrameOf(row);
  let figures = [row.frame && figure(row.frame, action ? action.title : row.after ? "at the start" : "", action?.mark)];
  if (row.after) figures.push(figure(row.after, action ? "after" : "at the end"));
  else if (recalled) figures.unshift(figure(recalled, "recalled"));
  // The screen that it failed on is the one to see first.
  if (row.outcome === "failed" && row.after && !action) figures = [figure(last, "when it failed")];
  const [width, height] = frameAt(last)?.size ?? [1, 1];
  byId("screens").className = height > width ? "upright" : "wide";
  show(byId("screens"), last ? figures : html("p.quiet", {}, "No screen had been seen yet."));
  byId("scrubber").value = last;
  byId("position").textContent = `${number(last)} / ${number(run.frames.length)}`;
}

function figure(frameNumber, caption, mark) {
  const zoom = () => {
    show(byId("zoom"), shot(frameNumber, mark));
    byId("zoom").showModal();
  };
  const [width, height] = frameAt(frameNumber).size;
  const node = html(
    "figure",
    { "data-frame": frameNumber },
    html("figcaption", { title: caption }, html("b", {}, `Frame ${frameNumber}`), caption),
    fill(shot(frameNumber, mark), { click: zoom }, []),
  );
  node.style.setProperty("--ratio", width / height);
  return node;
}

function shot(frameNumber, mark) {
  const { image, size, text } = frameAt(frameNumber);
  const asText = () =>
    html("pre.unshot", {}, html("p.quiet", {}, "No screenshot in this report. The frame's text:"), run.texts[text]);
  const node = html(
    "div.shot",
    {},
    image ? storedImage(image, `Frame ${frameNumber}`, asText) : asText(),
    mark && drawing(mark, size),
  );
  node.style.setProperty("--ratio", size[0] / size[1]);
  return node;
}

function drawing({ label, box, point, destination, direction }, [width, height]) {
  const unit = Math.max(width, height) / 90;
  const [left, top, right, bottom] = box ?? [0, 0, width, height];
  const shapes = [
    box && svg("rect", { class: "target", x: left, y: top, width: right - left, height: bottom - top, rx: unit / 3 }),
  ];
  if (direction) {
    const middle = [
      (Math.max(left, 0) + Math.min(right, width)) / 2,
      (Math.max(top, 0) + Math.min(bottom, height)) / 2,
    ];
    const along = (reach) => middle.map((value, axis) => value + reach * unit * HEADINGS[direction][axis]);
    shapes.push(arrow(along(-8), along(8), unit));
  }
  if (point && label !== "type") shapes.push(svg("circle", { cx: point[0], cy: point[1], r: unit }));
  if (point && destination) shapes.push(arrow(point, destination, unit));
  const [x, y] = box ?? point ?? [width / 2 - label.length * unit, height / 2];
  return svg(
    "svg",
    { class: "drawing", viewBox: `0 0 ${width} ${height}` },
    shapes,
    !direction && tag(label, x, y, unit, [width, height]),
  );
}

function arrow([x1, y1], [x2, y2], unit) {
  const angle = Math.atan2(y2 - y1, x2 - x1);
  const barb = (turn) => `${x2 - 3 * unit * Math.cos(angle + turn)} ${y2 - 3 * unit * Math.sin(angle + turn)}`;
  return svg("path", { d: `M${x1} ${y1}L${x2} ${y2}M${barb(0.5)}L${x2} ${y2}L${barb(-0.5)}` });
}

/** The action's name, above its target and inside the frame. */
function tag(label, x, y, unit, [frameWidth, frameHeight]) {
  const [width, height] = [(label.length * 1.3 + 1.6) * unit, 3 * unit];
  const left = Math.max(0, Math.min(x, frameWidth - width));
  const top = Math.max(0, Math.min(y - height - unit / 3, frameHeight - height));
  return svg(
    "g",
    { class: "tag", transform: `translate(${left} ${top})` },
    svg("rect", { width, height, rx: unit / 2 }),
    svg("text", { x: width / 2, y: height / 2, "font-size": 2 * unit }, label),
  );
}
