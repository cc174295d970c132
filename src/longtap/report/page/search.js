// Finds rows by what they say, and by the text of the frame that they brought.

const MOST_LISTED = 200;
const fold = (text) => text.normalize("NFKD").replace(/\p{M}/gu, "").toLowerCase();
const foldings = new Map();
let hits = [];

function folded(text) {
  if (!foldings.has(text)) foldings.set(text, fold(text));
  return foldings.get(text);
}

function textsOf(row) {
  const frame = bringers.get(lastFrameOf(row)) === row ? frameAt(lastFrameOf(row)) : {};
  const own = [row.title, row.note, row.error, row.action?.title, row.call?.reply, row.recalled?.lines.join("\n")];
  return [...own, run.texts[frame.text], frame.saw, frame.result, frame.location].filter(Boolean);
}

const searchWords = () => fold(byId("search").value).split(/\s+/).filter(Boolean);

/** The line that holds all the words. */
function matchIn(row, words) {
  const holds = (text) => words.every((word) => folded(text).includes(word));
  return textsOf(row)
    .filter(holds)
    .flatMap((text) => text.split("\n"))
    .find(holds);
}

function search() {
  const words = searchWords();
  hits = words.length ? rows.filter((row) => matchIn(row, words)) : [];
  byId("tree").hidden = words.length > 0;
  byId("hits").hidden = !words.length;
  byId("found").textContent = words.length ? `${number(hits.length)} found` : "";
  const more = hits.length > MOST_LISTED && html("p.quiet", {}, "Enter goes on through the rest.");
  show(
    byId("hits"),
    hits.slice(0, MOST_LISTED).map((row) => hitRow(row, words)),
    more,
  );
  markHits(selected);
  markTree(selected);
}

function hitRow(row, words) {
  const line = matchIn(row, words);
  const start = Math.max(0, folded(line).indexOf(words[0]) - 24);
  return html(
    "div.hit",
    { id: `hit-${row.index}`, click: () => select(row) },
    html(
      "div.quiet",
      {},
      [`frame ${lastFrameOf(row)}`, row.parent && row.top.title, row.title].filter(Boolean).join(" · "),
    ),
    html("div", {}, start > 0 && "…", highlighted(line.slice(start, start + 200), words)),
  );
}

function highlighted(text, words) {
  return text
    .split(/(\s+)/)
    .map((piece) => (words.some((word) => fold(piece).includes(word)) ? html("mark", {}, piece) : piece));
}

function markHits(row) {
  byId("hits").querySelector(".current")?.classList.remove("current");
  const node = byId(`hit-${row.index}`);
  if (!node) return;
  node.classList.add("current");
  reveal(node, byId("hits"));
}
