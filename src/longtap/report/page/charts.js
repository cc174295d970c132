// Time and tokens, with a bar for each item and for each model call outside one, such as the plan.

const charted = run.rows.filter((row) => row.item || row.tokens);
const FEWEST_SLOTS = 24;

function chart(title, field, describe) {
  const amount = (row) => row[field] ?? 0;
  const most = charted.reduce((most, row) => Math.max(most, amount(row)), 0);
  const caption = html("figcaption", {}, title, html("span", {}, most ? `most ${describe(most)}` : "none"));
  if (!most) return html("figure", {}, caption, html("div.unused"));
  const slots = Math.max(charted.length, FEWEST_SLOTS);
  const gap = slots > 150 ? 0 : 0.1;
  const bars = charted.map((row, x) => {
    const height = row.outcome === "failed" || amount(row) ? Math.max(5, (100 * amount(row)) / most) : 0;
    return svg(
      "g",
      { click: () => select(row) },
      svg("title", {}, `${row.title}: ${describe(amount(row))}`),
      svg("rect", { class: "slot", x, width: 1, height: 100 }),
      svg("rect", { class: `${row.by ?? ""} ${row.outcome}`, x: x + gap, width: 1 - 2 * gap, y: 100 - height, height }),
    );
  });
  const cursor = svg("rect", { class: "cursor", width: 1, height: 100, x: -2 });
  const plot = svg(
    "svg",
    { viewBox: `0 0 ${slots} 100`, preserveAspectRatio: "none", role: "img", "aria-label": title },
    cursor,
    bars,
  );
  return html("figure", {}, caption, plot);
}

function showCharts() {
  byId("charts").hidden = !charted.length;
  show(
    byId("charts"),
    chart("Time per item", "seconds", duration),
    chart("Tokens per item", "tokens", (count) => counted(count, "token")),
  );
}

function markCharts(row) {
  const x = charted.indexOf(row.top);
  for (const cursor of document.querySelectorAll(".cursor")) cursor.setAttribute("x", x < 0 ? -2 : x);
}
