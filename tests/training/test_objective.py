"""GRPO's loss and gradient against a plain computation and against TRL."""

import math
from statistics import fmean, stdev

import pytest

from longtap.training.recipe import recipe_of
from longtap.training.reward import Reward
from longtap.training.rows import read_examples

LOW, HIGH, BETA, TEMPERATURE = 0.2, 0.3, 0.1, 0.8
SETTINGS = {"precision": "float32", "lora": 0, "group": 4, "batch": 2, "beta": BETA, "temperature": TEMPERATURE}


def learning(model, **changes):
    from longtap.training.grpo import Grpo
    from longtap.training.learner import Learner, join_processes

    learner = Learner(model, recipe_of("grpo", changes=SETTINGS | changes), join_processes())
    return learner, Grpo(learner)


def nudge(learner, seed):
    import torch

    torch.manual_seed(seed)
    with torch.no_grad():
        for weight in learner.weights.values():
            weight += 0.02 * torch.randn_like(weight)


def with_gradient(learner, loss):
    import torch

    return loss.item(), torch.cat(
        [each.flatten() for each in torch.autograd.grad(loss, list(learner.weights.values()))]
    )


def assert_equal(ours, theirs):
    assert ours[0] == pytest.approx(theirs[0], rel=1e-4)
    assert (ours[1] - theirs[1]).norm() < 1e-4 * theirs[1].norm()


def plain_scores(learner, request, reply, temperature=TEMPERATURE):
    """The model's own forward pass over one prompt with its pixels and one reply."""
    import torch

    from longtap.models.local import encode

    inputs = dict(encode(learner.policy.processor, request))
    start, added = inputs["input_ids"].shape[1], torch.tensor([reply])
    for name, more in {"input_ids": added, "attention_mask": added * 0 + 1, "mm_token_type_ids": added * 0}.items():
        if name in inputs:
            inputs[name] = torch.cat([inputs[name], more], 1)
    scores = (learner.policy.network(**inputs, use_cache=False).logits[0] / temperature).log_softmax(-1)
    return [scores[start - 1 + place, token] for place, token in enumerate(reply)]


@pytest.mark.parametrize("lora", [0, 4])
def test_loss_and_gradient_equal_a_plain_computation(each_model, shades, lora):
    learner, grpo = learning(each_model, lora=lora)
    requests = [example.request() for example in read_examples([shades])]
    texts = [("back", "home", "back", "scroll down"), ("a", "done", 'tap "A"', "no")]
    replies = [list(map(learner.policy.tokens_of, group)) for group in texts]
    rewards = [
        [Reward(1, 1, 1), Reward(1), Reward(1, 1, 1), Reward()],
        [Reward(), Reward(1), Reward(1, 1, 0.5), Reward()],
    ]

    def all_scores():
        return [
            [plain_scores(learner, q, reply) for reply in group] for q, group in zip(requests, replies, strict=True)
        ]

    reference = all_scores()
    nudge(learner, 1)
    old, tokens = all_scores(), sum(len(reply) for group in replies for reply in group)
    groups = [
        grpo.group_of(learner.policy.prompt(q), *rest) for q, *rest in zip(requests, replies, rewards, strict=True)
    ]
    for group in groups:
        grpo.loss(group, HIGH, tokens)
    nudge(learner, 2)

    objective, ratios = 0, []
    for g, group in enumerate(all_scores()):
        totals = [reward.total for reward in rewards[g]]
        for i, reply in enumerate(group):
            advantage = (totals[i] - fmean(totals)) / (stdev(totals) + 1e-4)
            for t, score in enumerate(reply):
                ratio, against = (score - old[g][i][t].item()).exp(), (reference[g][i][t].item() - score).exp()
                clipped = max(1 - LOW, min(ratio, 1 + HIGH))
                objective += min(ratio * advantage, clipped * advantage) - BETA * (against - against.log() - 1)
                ratios.append(ratio.item())
    assert min(ratios) < 1 - LOW and max(ratios) > 1 + HIGH, "both clips must be in play"
    ours = with_gradient(learner, sum(grpo.loss(group, HIGH, tokens) for group in groups))
    assert_equal(ours, with_gradient(learner, -objective / tokens))


def test_loss_and_gradient_equal_those_of_trl(smolvlm, shades, tmp_path, monkeypatch):
    trl, datasets = pytest.importorskip("trl"), pytest.importorskip("datasets")
    learner, grpo = learning(smolvlm)
    rewards = [Reward(1, 1, share) for share in (0, 1, 0.5, 0.2, 0.9, 0.9, 0.1, 0)]
    monkeypatch.chdir(shades)
    monkeypatch.setattr("huggingface_hub.constants.HF_HUB_DISABLE_TELEMETRY", True)
    # As docs/training.md loads it.
    rows = datasets.Dataset.from_json("train.jsonl", cache_dir=str(tmp_path / "cache"))
    rows = rows.cast_column("images", datasets.List(datasets.Image()))
    config = trl.GRPOConfig(
        str(tmp_path / "trl"),
        per_device_train_batch_size=8,
        num_generations=4,
        num_iterations=2,
        max_completion_length=6,
        loss_type="dapo",
        epsilon=LOW,
        epsilon_high=HIGH,
        beta=BETA,
        temperature=TEMPERATURE,
        use_bias_correction_kl=False,
        bf16=False,
        use_cpu=True,
        report_to="none",
    )
    policy = learner.policy
    trainer = trl.GRPOTrainer(
        policy.network, lambda **_: [each.total for each in rewards], config, rows, processing_class=policy.processor
    )
    trainer.current_gradient_accumulation_steps = 1
    nudge(learner, 1)
    trainer.model.train()
    batch = trainer._generate_and_score_completions([rows[number // 4] for number in range(8)])
    written = zip(batch["completion_ids"], batch["completion_mask"], strict=True)
    replies = [tuple(tokens[mask.bool()].tolist()) for tokens, mask in written]
    groups = [
        grpo.group_of(policy.prompt(example.request()), replies[first : first + 4], rewards[first : first + 4])
        for first, example in zip((0, 4), read_examples([shades]), strict=True)
    ]
    tokens = sum(map(len, replies))
    for group in groups:
        grpo.loss(group, HIGH, tokens)
    nudge(learner, 2)

    ours = with_gradient(learner, sum(grpo.loss(group, HIGH, tokens) for group in groups))
    assert_equal(ours, with_gradient(learner, trainer.compute_loss(trainer.model, batch)))


def test_the_upper_clip_follows_a_cosine_through_a_training(smolvlm, shades, tmp_path):
    """In the authors' code it is linear, and is worked out only once."""
    from longtap.training.training import train

    clips = []
    recipe = recipe_of("grpo", changes={"steps": 5, "batch": 1, "group": 2, "max_reply": 2, "passes": 1})
    train("grpo", smolvlm, [shades], recipe, tmp_path / "out", lambda figures, _: clips.append(figures["clip"]))
    assert clips == pytest.approx([0.3, 0.25 + 0.05 * math.sqrt(0.5), 0.25, 0.25 - 0.05 * math.sqrt(0.5), 0.2])


def test_each_drawn_token_comes_from_the_model_given_its_own_reply_so_far(each_model, shades, monkeypatch):
    import torch

    learner, _ = learning(each_model)
    request, chances, draw = read_examples([shades])[0].request(), [], torch.multinomial

    def draw_from_few(rows, count, generator):
        """So that replies share their beginnings, part, and end at different lengths."""
        chances.append(rows)
        few = torch.tensor([10, 11, learner.policy.processor.tokenizer.eos_token_id])
        return few[draw(torch.tensor([[2.0, 2.0, 1.0]] * len(rows)), count, generator=generator)]

    monkeypatch.setattr(torch, "multinomial", draw_from_few)
    replies = learner.policy.sample(learner.policy.prompt(request), 8, 4, TEMPERATURE, seed=1)
    assert len(set(map(len, replies))) > 2
    for place, rows in enumerate(chances):
        for row, reply in zip(rows, (reply for reply in replies if len(reply) > place), strict=True):
            plain = [plain_scores(learner, request, (*reply[:place], token))[-1].item() for token in (10, 11)]
            assert (row[10] / row[11]).log().item() == pytest.approx(plain[0] - plain[1], abs=1e-3)


def test_sft_has_its_loss_on_the_reply_alone(each_model, shades):
    from longtap.training.sft import Sft

    learner, _ = learning(each_model, batch=1)
    example, tokenizer = read_examples([shades])[0], learner.policy.processor.tokenizer
    reply = tokenizer.encode("back<|im_end|>")
    plain = -sum(plain_scores(learner, example.request(), reply, temperature=1)) / len(reply)
    assert_equal(with_gradient(learner, Sft(learner).loss(example)), with_gradient(learner, plain))
