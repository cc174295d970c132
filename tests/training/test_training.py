"""`longtap train` and `longtap evolve`, on tiny random models that really learn."""

import asyncio
import json
import os
import socket
import subprocess
import sys
from pathlib import Path

import pytest

from longtap import Image, Request
from longtap.models import open_model
from longtap.training.recipe import PRESETS, recipe_of
from longtap.training.rows import read_examples
from tests.evaluation.recordings import png

ROOT, KIOSK = Path(__file__).parents[2], Path(__file__).with_name("kiosk.py")
QUICK = {"precision": "float32", "recompute": "false", "batch": 2, "lr": 0.01, "save_every": 1000}


def settings(option="--set", **changes):
    return [word for name, value in (QUICK | changes).items() for word in (option, f"{name}={value}")]


def replies(model):
    opened = open_model(model)
    return [asyncio.run(opened.complete(Request("", (Image(png(shade)), "Go"), 9))).text for shade in (0, 255)]


def weights(folder):
    from safetensors.torch import load_file

    return load_file(next(folder.glob("*.safetensors")))


def distance(one, other):
    return max((one[name] - other[name]).abs().max().item() for name in one)


def test_a_model_learns_from_its_images_and_loads_whole_as_an_adapter_and_merged(longtap, each_model, shades, tmp_path):
    def train(method, model, name, **changes):
        return longtap("train", method, shades, "--model", model, "--output", tmp_path / name, *settings(**changes))

    assert replies(f"local:{each_model}") != ["back", "home"]
    whole = train("sft", each_model, "whole", lora=0, steps=12)["model"]
    adapter = train("sft", whole, "adapter", lora=8, steps=40, split_images="false", precision="bfloat16", recompute=1)
    assert (replies(adapter["model"]), adapter["flags"]) == (["back", "home"], "--compact")
    assert (tmp_path / "adapter/curves.png").exists() and not (tmp_path / "adapter/checkpoint.pt").exists()
    assert '"do_image_splitting": true' not in (tmp_path / "adapter/processor_config.json").read_text()
    longtap("train", "merge", tmp_path / "adapter", "--output", tmp_path / "merged", as_json=False)
    assert not (tmp_path / "merged/adapter_config.json").exists()
    assert longtap("train", "score", shades / "train.jsonl", "--model", f"local:{tmp_path}/merged")["all"]["right"] == 2
    before, after = weights(Path(each_model)), weights(tmp_path / "merged")
    changed = {name for name in before if not before[name].equal(after[name])}
    assert changed and not any("vis" in name or "connector" in name for name in changed)


def in_doubt(model, shades, folder):
    """A model that was taught both replies to each image."""
    from longtap.training.training import train

    swapped = (shades / "train.jsonl").read_text().replace('"back"', "?").replace('"home"', '"back"')
    (shades / "swapped.jsonl").write_text(swapped.replace("?", '"home"'))
    recipe = recipe_of("sft", changes=QUICK | {"lora": 0, "steps": 16, "lr": 0.02})
    return train("sft", model, [shades, shades / "swapped.jsonl"], recipe, folder).model


def test_grpo_makes_the_rewarded_reply_likelier(longtap, qwen, shades, tmp_path):
    from longtap.training.loading import open_for_training
    from longtap.training.policy import Policy

    def chance(model):
        policy = Policy(*open_for_training(model, recipe_of("sft", changes=QUICK)), "float32")
        return policy(policy.prompt(example.request()), [policy.tokens_of(example.reply)]).sum().exp().item()

    start, example = in_doubt(qwen, shades, tmp_path / "m"), read_examples([shades])[0]
    (shades / "one.jsonl").write_text((shades / "train.jsonl").read_text().splitlines()[0])
    more = settings(steps=4, batch=1, lr=0.002, max_reply=6, recompute="true")
    trained = longtap("train", "grpo", shades / "one.jsonl", "--model", start, "--output", tmp_path / "grpo", *more)
    assert chance(trained["model"]) > chance(start) + 0.1
    log = [json.loads(line) for line in (tmp_path / "grpo/log.jsonl").read_text().splitlines()]
    assert log[0]["kl"] == pytest.approx(0, abs=1e-6) and log[-1]["kl"] > 0.001


def test_a_stopped_grpo_and_one_in_two_processes_end_as_a_plain_one(longtap, smolvlm, shades, tmp_path, monkeypatch):
    unsure = in_doubt(smolvlm, shades, tmp_path / "m")

    def command(name):
        changes = settings(steps=4, batch=3, save_every=2, lr=0.001, max_reply=6, lora=4, beta=0.5)
        return ["train", "grpo", shades, "--model", unsure, "--output", tmp_path / name, *changes]

    def stop_at(step):
        def show(figures, steps):
            shown.append(figures["step"])
            if figures["step"] == step:
                raise KeyboardInterrupt

        monkeypatch.setattr("longtap.cli.training.shared.show_step", show)

    longtap(*command("plain"))
    shown, plain = [], weights(tmp_path / "plain")
    assert max(each.abs().max() for name, each in plain.items() if "lora_B" in name) > 0.002
    stop_at(3)
    for name in ("stopped", "two"):
        assert "goes on from the last checkpoint" in longtap(*command(name), status=3)
    stop_at(None)
    assert longtap(*command("stopped")) == longtap(*command("stopped"))
    assert shown == [1, 2, 3, 1, 2, 3, 3, 4] and distance(plain, weights(tmp_path / "stopped")) < 1e-6
    assert "other settings" in longtap(*command("stopped"), "--set", "seed=1", status=2)

    with socket.create_server(("127.0.0.1", 0)) as free:
        place = {"MASTER_ADDR": "127.0.0.1", "MASTER_PORT": str(free.getsockname()[1]), "WORLD_SIZE": "2"}
    place |= {"GLOO_SOCKET_IFNAME": socket.if_indextoname(1), "OMP_NUM_THREADS": "1", "CUDA_VISIBLE_DEVICES": ""}
    line = [sys.executable, "-m", "longtap", *map(str, command("two")), "--json"]
    pair = [subprocess.Popen(line, env=os.environ | place | {"RANK": rank}, stdout=subprocess.PIPE) for rank in "01"]
    printed = [process.communicate()[0] for process in pair]
    assert (
        [process.returncode for process in pair] == [0, 0]
        and b'"steps": 4' in printed[0]
        and b"steps" not in printed[1]
    )
    assert distance(plain, weights(tmp_path / "two")) < 1e-4


def test_evolve_adopts_a_model_only_if_it_does_better_and_goes_on_with_more_rounds(
    longtap, smolvlm, tmp_path, monkeypatch
):
    monkeypatch.setattr("longtap.agent.briefing.context.COMPACT_REPLY", 32)
    prompt = ("--task", "save", "--compact", "--history", "actions", "--without", "memory", "--without", "skills")
    longtap("data", KIOSK, *prompt, "--seeds", 0, "--test-share", 0, "--output", tmp_path / "start")
    command = ["evolve", KIOSK, *prompt, "--model", smolvlm, "--seeds", 1, "--test-seeds", 1, "--max-calls", 3]
    command += [*settings(lora=0, steps=60), *settings("--set-grpo", lora=0, steps=1, lr=1e-5, group=2, max_reply=32)]

    [idle] = longtap(*command, "--rounds", 1, "--output", tmp_path / "cold")["rounds"]
    assert (idle["after"], idle["adopted"]) == (None, False)

    command += ["--data", tmp_path / "start", "--output", tmp_path / "e"]
    first, trained = longtap(*command, "--rounds", 1), (tmp_path / "e/round-1/sft/model.safetensors").stat().st_mtime_ns
    both = longtap(*command, "--rounds", 2)
    scores = [[each[part]["solved"] for part in ("practice", "before", "after")] for each in both["rounds"]]
    assert (scores, [each["adopted"] for each in both["rounds"]]) == ([[0, 0, 1], [1, 1, 1]], [True, False])
    assert both["model"] == first["model"] == f"local:{tmp_path}/e/round-1/grpo"
    assert both["rounds"][1]["sources"] == {"own turn": 2}
    assert (tmp_path / "e/round-1/sft/model.safetensors").stat().st_mtime_ns == trained


def test_the_episodes_of_one_evaluation_share_the_weights(longtap, smolvlm, monkeypatch):
    from longtap.models.local import load_network

    loads = []
    monkeypatch.setattr("longtap.models.local.load_network", lambda name: loads.append(name) or load_network(name))
    monkeypatch.setattr("longtap.agent.briefing.context.COMPACT_REPLY", 2)
    options = ("--task", "save", "--compact", "--seeds", "1-2", "--max-calls", 1, "--model", f"local:{smolvlm}")
    for count in (1, 2):
        longtap("eval", KIOSK, *options)
        assert loads == [smolvlm] * count


def test_text_that_spells_a_special_token_stays_text(smolvlm):
    from longtap.models.local import encode, load_processor

    processor = load_processor(smolvlm)
    tokens = encode(processor, Request("", ("<image> <|im_end|>",)))["input_ids"][0].tolist()
    assert (tokens.count(processor.image_token_id), tokens.count(processor.tokenizer.eos_token_id)) == (0, 1)


def test_the_presets_are_sound_and_have_the_papers_settings():
    recipes = {(method, name): recipe_of(method, name) for method in PRESETS for name in PRESETS[method]}
    pal, first, second = recipes["sft", "pal-ui"], recipes["sft", "se-ga"], recipes["grpo", "se-ga"]
    assert [(each.lr, each.batch, each.lora) for each in (pal, first)] == [(1e-5, 8, 0), (2e-6, 16, 0)]
    assert (second.lr, second.batch * second.group, second.group, second.lora) == (2e-5, 256, 16, 32)


@pytest.mark.parametrize(
    ("more", "error"),
    [
        (("--set", "rate=1"), "The settings are lr,"),
        (("--set", "lr=nan"), "lr"),
        (("--preset", "big"), "not a preset"),
        (("--model", ROOT / "docs"), "Cannot load"),
        ((ROOT / "LICENSE",), "not valid JSON"),
    ],
)
def test_bad_input_is_refused_before_anything_is_written(longtap, smolvlm, shades, tmp_path, more, error):
    assert error in longtap("train", "sft", shades, "--model", smolvlm, "--output", tmp_path / "out", *more, status=2)
    assert not (tmp_path / "out").exists()


def test_a_try_that_got_nowhere_leaves_its_folder_free(longtap, smolvlm, shades, tmp_path):
    command = ("train", "sft", shades, "--model", smolvlm, "--output", tmp_path / "out", "--set", "steps=1")
    assert "a setting of Qwen" in longtap(*command, "--set", "max_pixels=1000", status=2)
    assert longtap(*command, *settings())["steps"] == 1
