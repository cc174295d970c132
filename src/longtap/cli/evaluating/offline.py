"""`longtap eval` on recorded episodes."""

from contextlib import suppress
from pathlib import Path
from typing import Annotated, Any, cast

from typer import Argument, Context, Option

from longtap.cli import options as o
from longtap.cli import settings_options as so
from longtap.cli.evaluating.shared import Images, Limit, Output, Split, counting
from longtap.cli.terminal import output, output_json
from longtap.core.errors import InputError

_METRICS = {
    "type": "Type",
    "gr": "GR",
    "sr": "SR",
    "op_f1": "Op.F1",
    "ele_acc": "Ele.Acc",
    "partial_match": "Partial match",
    "episode_sr": "Whole episodes",
}


def offline(
    context: Context,
    paths: Annotated[list[Path], Argument(metavar="PATH", help="The data set's files, or its folder.")],
    model: o.ModelName = None,
    base_url: o.BaseUrl = None,
    predictions: Annotated[
        Path | None, Option(metavar="FILE", help="Score this file, one JSON object a step, with no model.")
    ] = None,
    rules: Annotated[str | None, Option(metavar="NAME", help="The rule set. The result names it.")] = None,
    history: so.History = "",
    summarizer: so.Summarizer = None,
    summarizer_url: so.Server = None,
    form: Annotated[
        str | None, Option(metavar="NAME", help="Ask in a GUI model's own form, such as qwen2.5-vl, or in: steps.")
    ] = None,
    elements: Annotated[bool, Option("--elements", help="Show the model the screen's elements too.")] = False,
    images: Images = None,
    split: Split = None,
    limit: Limit = None,
    workers: Annotated[int, Option(min=1, max=256, metavar="N", help="Episodes that are asked about at once.")] = 8,
    folder: Output = None,
    as_json: o.Json = False,
) -> None:
    """Score a model, or a file of predictions, on recorded episodes."""
    from longtap.evaluation.offline.selection import Selection, score_predictions

    selection = Selection(context.info_name or "", tuple(path.absolute() for path in paths), images, split, limit)
    if predictions:
        if model or base_url or history or summarizer or form or elements or folder:
            raise InputError("--predictions uses no model and writes nothing, so it takes no options for those.")
        report = score_predictions(selection, predictions, rules)
    else:
        import asyncio

        from longtap.api.defaults import choose_model, server_of
        from longtap.evaluation.offline.running import OWN_FORM, Candidate, score_model

        name, server = choose_model(model, base_url)
        if name is None:
            raise InputError("Say what to score: --model PROVIDER:NAME, or --predictions FILE.")
        form = form or _default_form(selection.benchmark, name) or OWN_FORM
        mode = cast(Any, history or ("full" if form == OWN_FORM else "actions"))
        helper_server = server_of(summarizer, summarizer_url, name, server)
        candidate = Candidate(name, server, mode, elements, summarizer, helper_server, form)
        with counting("steps") as advance:
            report = asyncio.run(score_model(selection, candidate, rules, workers, folder, advance))
    output_json(report) if as_json else output(_text(report))


def _default_form(benchmark: str, model: str) -> str | None:
    """A GUI model points in the frame that it was trained on, whatever it is told."""
    from longtap.evaluation.datasets import DATASETS
    from longtap.models.gui_forms import form_of

    with suppress(InputError):
        return form_of(model).name if DATASETS[benchmark].grounding else None
    return None


def _text(report: dict[str, Any]) -> str:
    from longtap.evaluation.markdown import percent, table

    metrics = list(report["intervals"])
    rows = [["", "Steps", *(_METRICS.get(metric, metric.capitalize()) for metric in metrics)]]
    for name, score in {"all": report, **report["groups"]}.items():
        cells = (percent(score[each], score["intervals"][each]) if each in score else "" for each in metrics)
        rows.append([name, score["steps"], *cells])
    lines = [
        f"{report['benchmark']}, by the rules {report['rules']}: {report['rules_summary']}.\n",
        table(rows),
        f"\nPercent, with 95% intervals. {report['unreadable']:,} missing or unreadable predictions count as wrong.",
        *report["notes"],
    ]
    return "\n".join([*lines, *(_cost(report) if "model" in report else [])])


def _cost(report: dict[str, Any]) -> list[str]:
    about = "about " if report["usage"].get("estimated") else ""
    distance = f", {report['look_back_distance']:.1f} frames back on average" if report["look_back_distance"] else ""
    return [
        f"{report['model']}, form {report['form']}, history {report['history']}: {report['model_calls']:,} calls, "
        f"a mean context of {about}{report['context_tokens']:,.0f} tokens.",
        f"It looked back at {report['look_back_rate']:.1%} of the steps{distance}.",
        *([f"{report['too_long']:,} requests did not fit the model."] if report["too_long"] else []),
        f"Replies and results: {report['folder']}",
    ]
