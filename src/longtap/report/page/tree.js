// The execution tree. A row's children are built when it is first unfolded.

const KIND_SIGNS = { call: "◆", recall: "↶", look: "○" };

function gist({ call, lines }) {
  const failed = lines?.find((line) => line.error);
  return failed ? `${SIGNS.failed} ${failed.source}` : call?.reply.slice(0, 200);
}

function treeRow(row) {
  const click = (event) => {
    const toggles = row === selected || event.target.matches(".twisty");
    if (toggles) toggle(row);
    else select(row);
  };
  row.node = html(
    `div.row.${row.kind}.${row.outcome}`,
    {
      id: `node-${row.index}`,
      role: "treeitem",
      "aria-level": row.level + 1,
      "aria-expanded": row.children.length > 0 && "false",
      click,
    },
    html("span.twisty"),
    row.kind in KIND_SIGNS ? html(`span.sign.${row.kind}`, {}, KIND_SIGNS[row.kind]) : sign(row.outcome),
    html("span.title", { title: row.title }, row.title, html("span.quiet", {}, row.note ?? gist(row))),
    row.kind !== "call" && row.by !== "exact" && badge(row.by),
    html("span.time", {}, row.seconds >= 0.001 && duration(row.seconds)),
  );
  row.indent = row.kind === "step" ? Math.max(row.level, row.depth ?? 0) : row.parent ? row.parent.indent + 1 : 0;
  row.node.style.setProperty("--indent", Math.min(row.indent, 8));
  return row.node;
}

function setUnfolded(row, unfolded) {
  if (!row.children.length) return;
  if (unfolded && !row.group) {
    row.group = html("div", { role: "group" }, row.children.map(treeRow));
    row.node.after(row.group);
  }
  if (row.group) row.group.hidden = !unfolded;
  row.node.setAttribute("aria-expanded", unfolded);
}

/** The rows that were unfolded only to show the selection, and fold again when it leaves. */
let passedThrough = [];

function toggle(row) {
  passedThrough = passedThrough.filter((other) => other !== row);
  setUnfolded(row, !row.group || row.group.hidden);
}

function markTree(row) {
  const path = [];
  for (let above = row; above; above = above.parent) path.unshift(above);
  for (const left of passedThrough) if (!path.includes(left)) setUnfolded(left, false);
  passedThrough = path.filter((above) => passedThrough.includes(above) || !above.group || above.group.hidden);
  for (const above of path) setUnfolded(above, true);
  byId("tree").querySelector("[aria-selected]")?.removeAttribute("aria-selected");
  row.node.setAttribute("aria-selected", "true");
  byId("tree").setAttribute("aria-activedescendant", row.node.id);
  reveal(row.node, byId("tree"));
}
