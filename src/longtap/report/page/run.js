// The run's data, and the questions that the views ask of it. report/shapes.py describes the fields.

const run = JSON.parse(document.getElementById("data").textContent);
const PERFORMERS = ["exact", "skill", "model"];

/** Every row, in the order in which it happened. */
const rows = [];

function adopt(row, parent) {
  Object.assign(row, { index: rows.length, parent, top: parent?.top ?? row, level: parent ? parent.level + 1 : 0 });
  row.outcome ??= "done";
  row.program ??= 0;
  row.children ??= [];
  rows.push(row);
  // A step of one action needs no second row to say the same.
  if (row.kind === "step" && row.children.length === 1 && row.children[0].kind === "action") {
    row.action = row.children.pop();
    row.action.outcome ??= "done";
  }
  if (row.kind === "action") row.action = row;
  for (const child of row.children) adopt(child, row);
  if (row.kind === "item") row.by = PERFORMERS.findLast((by) => row.children.some((step) => step.by === by));
}
for (const row of run.rows) adopt(row, null);

const steps = rows.filter((row) => row.kind === "step");
const failures = steps.filter((row) => row.outcome === "failed");

const frameAt = (number) => run.frames[number - 1];
const lastFrameOf = (row) => row.after ?? row.frame;
const stepOf = (row) => (row.kind === "step" ? row : row.parent && stepOf(row.parent));

/** For each frame's number, the row that brought it. */
const bringers = new Map();
for (const row of rows) {
  if (row.kind === "look") bringers.set(row.frame, row);
  else if (row.action?.after) bringers.set(row.action.after, row);
}

function openingRow() {
  let row = { children: run.rows };
  for (const index of run.opening) row = row.children[index];
  return run.opening.length ? row : undefined;
}

/** The variables once `row` is over, each as its value and whether the row changed it. */
function variablesAfter(row) {
  const variables = new Map();
  run.changes.slice(0, row.changes[1]).forEach(({ how, name, value = "" }, index) => {
    const changed = index >= row.changes[0];
    if (how === "reset") variables.clear();
    else if (how === "unset") variables.delete(name);
    else if (how === "set") variables.set(name, { value: Array.isArray(value) ? [...value] : value, changed });
    else {
      const items = variables.get(name)?.value ?? [];
      for (const item of value) items.push(item);
      variables.set(name, { value: items, changed });
    }
  });
  return variables;
}

/** The rows with `field` that belong to `row`: itself, or its own. */
const partsOf = (row, field) => (row[field] ? [row] : row.children.flatMap((child) => partsOf(child, field)));

/** The model calls behind a row. For an action or a look-back, the turn that asked for it. */
function callsBehind(row) {
  if (row.call || row.parent?.kind !== "step") return partsOf(row, "call");
  return row.parent.children.filter((other) => other.index < row.index && other.call?.purpose === "turn").slice(-1);
}

/** A step that the model finished may have begun exactly, or as a skill. */
function performerOf(row) {
  if (row.kind !== "action" && row.kind !== "recall") return row.by;
  if (callsBehind(row).length) return "model";
  return row.parent?.lines || row.parent?.by === "skill" ? "skill" : "exact";
}
