// All that is known of the selected row.

const MOST_AT_FIRST = 50;
const UNSURE = "It was about to be sent, and nothing more is recorded. It may or may not have arrived.";

/** The sections keep the state that the reader gave them from row to row. */
const unfoldedSections = new Set(["Summaries", "Look-backs", "Belief", "Variables", "Model calls"]);

function showDetails(row) {
  const frame = frameAt(lastFrameOf(row));
  const belief = run.texts[row.belief];
  const calls = section(
    "Model calls",
    callsBehind(row).map((call, _, all) => modelCall(call, all.length === 1)),
  );
  show(
    byId("details"),
    account(row),
    row.call && calls,
    section("Summaries", [row.frame, row.after].filter(Boolean).map(summaries)),
    section("Look-backs", partsOf(row, "recalled").map(lookBack)),
    section("Belief", belief ? [html("pre", {}, belief)] : []),
    section("Variables", [...variablesAfter(row)].map(variable)),
    !row.call && calls,
    section(
      "Screen text",
      frame
        ? [html("p.quiet", {}, frame.location), html("pre", {}, highlighted(run.texts[frame.text], searchWords()))]
        : [],
    ),
  );
}

function section(title, content) {
  const toggle = ({ target }) => unfoldedSections[target.open ? "add" : "delete"](title);
  const attributes = { open: unfoldedSections.has(title), "aria-label": title, toggle };
  return content.length && html("details.section", attributes, html("summary", {}, title), content);
}

/** Its content is built when it is first unfolded. */
function folder(summary, build, open = false) {
  const node = html("details", { open }, html("summary", {}, summary), open && build());
  if (!open) node.addEventListener("toggle", () => fill(node, {}, [build()]), { once: true });
  return node;
}

function account(row) {
  const { action } = row;
  const step = stepOf(row);
  const place = [
    row.parent?.top.kind === "item" && row.top.title,
    step && `step ${step.step}`,
    `at ${duration(row.start)}`,
  ];
  const cost = [row.seconds >= 0.001 && `took ${duration(row.seconds)}`, row.tokens && counted(row.tokens, "token")];
  const errors = new Set([row.error, action?.error, action?.outcome === "unfinished" && `${action.title}: ${UNSURE}`]);
  return html(
    "div.account",
    {},
    html("h2", {}, sign(row.outcome), html("code", {}, row.title), badge(performerOf(row))),
    html("p.quiet", {}, [row.outcome, ...place, ...cost].filter(Boolean).join(" · ")),
    [...errors].map((error) => error && html("pre.error", {}, error)),
    [...new Set([row.note, action?.note])].map((note) => note && !row.call && html("pre", {}, note)),
    row.lines && !row.call && [html("h3", {}, "Replayed from a learned skill"), lineOutcomes(row.lines)],
  );
}

function lineOutcomes(lines) {
  return lines.map(({ source, outcome, error }) =>
    html(
      "div.outcome",
      {},
      sign(error ? "failed" : "done"),
      html("div", {}, html("code", {}, source), (error || outcome) && html("pre.quiet", {}, error || outcome)),
    ),
  );
}

function frameLink(frameNumber) {
  return html("button.link", { click: () => select(bringers.get(frameNumber)) }, `Frame ${frameNumber}`);
}

function summaries(frameNumber) {
  const { page, saw, result, by_model: byModel } = frameAt(frameNumber);
  const entry = (name, text) => text && [html("dt", {}, name), html("dd", {}, text)];
  return [
    html("h3", {}, `Frame ${frameNumber}`, byModel && badge("model")),
    html("dl", {}, entry("page", page), entry("saw", saw), entry("result", result)),
  ];
}

function lookBack({ title, recalled: { lines, frame } }) {
  return [
    html("h3", {}, html("code", {}, title), frame && frameLink(frame)),
    html("pre.recalled", {}, lines.join("\n")),
  ];
}

function variable([name, { value, changed }]) {
  const label = html(changed ? "code.name.changed" : "code.name", { title: changed && "Changed here" }, name);
  if (typeof value === "string") return html("div.variable", {}, label, html("pre", {}, value));
  const isList = Array.isArray(value);
  const entries = isList ? value.map((item, index) => [`${index + 1}`, item]) : Object.entries(value);
  const size = html("span.quiet", {}, isList ? `list of ${number(entries.length)}` : counted(entries.length, "field"));
  return html(
    "div.variable",
    {},
    folder([label, size], () => table(entries), entries.length <= (isList ? 3 : 8)),
  );
}

function table(entries) {
  const pairs = (some) => some.map(([key, text]) => [html("dt", {}, key), html("dd", {}, text)]);
  const list = html("dl", {}, pairs(entries.slice(0, MOST_AT_FIRST)));
  const showAll = ({ target }) => {
    show(list, pairs(entries));
    target.remove();
  };
  return [
    list,
    entries.length > MOST_AT_FIRST && html("button.link", { click: showAll }, `Show all ${number(entries.length)}`),
  ];
}

function modelCall(row, isOnly) {
  const { model, system, parts, reply, usage } = row.call;
  const prompt = () =>
    parts.map((part) =>
      typeof part === "string" ? html("pre.exact-text", {}, part) : storedImage(part.name, "An image in the prompt"),
    );
  return html(
    "div.exchange",
    {},
    html("h3", {}, row.title, html("span.quiet", {}, model)),
    html("p.quiet", {}, `${tokensUsed(usage)} · ${duration(row.seconds)}`),
    folder("Reply", () => html("pre.exact-text.reply", {}, reply), true),
    lineOutcomes(row.lines ?? []),
    row.note && html("pre.feedback", {}, row.note),
    folder("System prompt", () => html("pre.exact-text.system", {}, run.texts[system])),
    folder("Prompt", () => html("div.prompt", {}, prompt()), isOnly),
  );
}
