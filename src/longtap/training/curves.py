"""Plots a training's log."""

from pathlib import Path

from matplotlib.figure import Figure

_TITLES = {"loss": "Loss", "reward": "Mean reward", "right": "Share of right replies", "kl": "KL to the reference"}


def plot_curves(log: list[dict[str, float]], file: Path) -> None:
    names = [name for name in _TITLES if name in log[0]]
    figure = Figure((4 * len(names), 3), layout="constrained")
    for axes, name in zip(figure.subplots(1, len(names), squeeze=False)[0], names, strict=True):
        axes.plot([each["step"] for each in log], [each[name] for each in log])
        axes.set(title=_TITLES[name], xlabel="Step")
    figure.savefig(file)
