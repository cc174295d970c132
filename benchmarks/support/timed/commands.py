"""The commands that look, check and plan, those of memory, and those that take no input."""

from longtap.memory import exchange
from longtap.memory.catalog import Kept
from longtap.memory.entries import Rule

from .. import stock_job
from .bench import require, stand_in


def inspecting(bench):
    url = bench.site.url
    bench.write_long_inputs()
    bench.time("check", "long.steps --data rows=many.xlsx")
    with stand_in(stock_job.reply) as server:
        bench.time("plan", f"count --web {url} --data rows=many.xlsx {server.options}")
    bench.time("look", f"--web {url}/all")
    bench.time("look --file", "dump.xml")
    (bench.folder / "table.steps").write_text("read table -> stock\nanswer {stock}")
    bench.time("run (read table)", f"table.steps --web {url}/all --output stock.xlsx")


def memory(bench):
    """With 150 N rules."""
    articles = stock_job.articles(150 * bench.size)
    rules = (Rule(f"Count {each['remark']} first", each["code"], app="a.b") for each in articles)
    (bench.folder / "rules.json").write_bytes(exchange.export(Kept(at, rule, 0) for at, rule in enumerate(rules)))
    bench.time("memory import", "rules.json")
    added = bench.time("memory add", "Recount --app a.b").stdout.strip()
    bench.time("memory list")
    bench.time("memory show", added)
    bench.time("memory export", "out.json")
    bench.time("memory forget", added)
    bench.time("memory forget --all")
    require(bench.time("memory list (empty)", "--json").result["entries"], [], "Left in memory")


def without_input(bench):
    bench.time("--help")
    bench.time("--version")
    bench.time("demo")
    with stand_in(lambda request: "red") as server:
        bench.time("doctor", server.options)
    # With its input closed, the server starts and ends.
    bench.time("mcp", f"--web {bench.site.url}")
