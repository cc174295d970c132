// The program, with how often each line ran, who ran it and how that ended.

// A rewrite can give a step's id to another line, and the lines that it keeps keep their record.
const lineKey = (step, source) => `${step} ${source.trim()}`;
const visitsOf = Map.groupBy(steps, (row) => lineKey(row.step, row.title));

function showProgram(row) {
  const pane = byId("program");
  const version = (stepOf(row) ?? row).program;
  const program = run.programs[version];
  if (!program) return show(pane, html("p.quiet", {}, "The run stopped before it had a program."));
  if (pane.dataset.version !== `${version}`) {
    pane.dataset.version = version;
    const why = program.why ? `Rewritten: ${program.why}` : "";
    const heading =
      run.programs.length > 1 && html("p.quiet", {}, `Version ${version + 1} of ${run.programs.length}. ${why}`);
    show(pane, heading, program.lines.map(programLine));
  }
  const current = (stepOf(row) ?? row.children[0])?.step;
  for (const line of pane.querySelectorAll("[data-step]")) {
    if (line.classList.toggle("current", line.dataset.step === current)) reveal(line, pane);
  }
}

function programLine({ text, step }, index) {
  const visits = visitsOf.get(lineKey(step, text)) ?? [];
  const failed = visits.filter((visit) => visit.outcome === "failed");
  const counts = PERFORMERS.map((by) => [by, visits.filter((visit) => visit.by === by).length]);
  return html(
    visits.length ? "div.line.ran" : "div.line",
    {
      "data-step": step,
      title: step && !visits.length && "Not run",
      click: () => visits.length && select(nextVisit(visits, failed)),
    },
    html("span.number", {}, `${index + 1}`),
    visits.length ? sign(failed.length ? "failed" : visits.at(-1).outcome) : html("span.sign"),
    html("code", {}, text),
    counts.map(([by, count]) => count && badge(by, `${count} ${by}`)),
    failed.length && badge("failed", `${failed.length} failed`),
  );
}

/** A failure of the line, else its run in the item on show. Asked again, its next run. */
function nextVisit(visits, failed) {
  if (visits.includes(stepOf(selected))) return following(visits);
  return failed[0] ?? visits.find((visit) => visit.top === selected.top) ?? visits[0];
}
