// What the run was, how it ended and what it cost.

const UNENDED = {
  running: "The run was still going when this report was written.",
  interrupted: "The process ended before the run did. To go on: longtap resume",
};

function showHeader() {
  const { summary } = run;
  const status = summary.status.replace("_", " ");
  const started = new Date(summary.started * 1000).toLocaleString([], { dateStyle: "medium", timeStyle: "short" });
  const ending = UNENDED[summary.status] ?? (summary.reason || summary.answer);
  document.title = `${summary.name} (${status}), longtap report`;
  show(
    byId("header"),
    html(
      "div.heading",
      {},
      html(`span.status.${summary.status}`, {}, status),
      html("h1", { title: summary.name, dir: "auto" }, summary.name),
      html("span.quiet", {}, `${started} · ${summary.run}`),
      html("button", { click: switchTheme, title: "Light or dark", "aria-label": "Light or dark" }, "◐"),
    ),
    html(
      "div.totals",
      {},
      totals(summary).map((text) => html("span", {}, text)),
      performerTotals(),
    ),
    ending && html(`p.ending.${summary.status}`, { dir: "auto" }, ending),
  );
}

function totals({ passes, actions, seconds, model_calls: calls, usage }) {
  const items = Object.entries(passes).map(([outcome, count]) => `${counted(count, "item")} ${outcome}`);
  const cost = calls ? [counted(calls, "model call"), tokensUsed(usage)] : ["no model used"];
  return [...items, counted(actions, "action"), duration(seconds), ...cost];
}

function tokensUsed({ input_tokens: input = 0, cached_tokens: cached, output_tokens: output = 0, estimated }) {
  return `${estimated ? "about " : ""}${number(input)} tokens in${cached ? ` (${number(cached)} cached)` : ""}, ${number(output)} out`;
}

function performerTotals() {
  const badges = PERFORMERS.map((by) => badge(by, `${number(steps.filter((step) => step.by === by).length)} ${by}`));
  return html("span.performers", {}, "Steps", badges);
}

function switchTheme() {
  const { style } = document.documentElement;
  const isDark = style.colorScheme ? style.colorScheme === "dark" : matchMedia("(prefers-color-scheme: dark)").matches;
  style.colorScheme = isDark ? "light" : "dark";
}
