"""What PPO learns from a fixed number of samples: our trainer beside stock MaskablePPO.

python benchmarks/ppo_learning.py [--seeds N] [--rollouts N]

For each seed, every trainer starts from the same random MLP on the 4-player standard game.
A network's score is its mean return on the same unseen deals, as it samples its actions.
"""

from typing import Annotated, Final

import numpy as np
import torch
import typer
from rich.console import Console
from rich.progress import track
from rich.table import Table
from scipy import stats

from pandemic_agents.networks.legal import MaskedCategorical
from pandemic_agents.networks.policy import torch_threads
from pandemic_env import Batch
from timing.ppo import STOCK, names, new_trainer

# Short rollouts and many updates, so that there is learning to compare within seconds.
SETTINGS: Final = (
    "ppo={games: 128, steps: 8, batch_size: 256, learning_rate: 2e-3, gae_lambda: 0.9}",
)
UNTRAINED: Final = "Before training"
GAMES: Final = 512
UNSEEN: Final = 2**40


@torch.inference_mode()
def score(network: torch.nn.Module, seed: int) -> float:
    """The mean return of the first game in each row of a batch."""
    torch.manual_seed(seed)
    batch = Batch("standard", size=GAMES, seed=UNSEEN + seed, reward="survival")
    (observations, masks), total = batch.reset(), 0.0
    playing = np.ones(GAMES, np.bool_)
    while playing.any():
        legal = torch.tensor(masks[playing])
        logits, _ = network(torch.tensor(observations[playing]), legal)
        actions = np.full(GAMES, -1)
        actions[playing] = MaskedCategorical(logits, legal).sample()[0].numpy()
        observations, masks, rewards, dones = batch.step(actions)
        total += float(rewards[:, Batch.SIDES.index("players")].sum())
        playing &= ~dones
    return total / GAMES


def scores_for(rollouts: int, seed: int) -> tuple[dict[str, float], int]:
    """Each trainer's score, and the number of samples that each trained on."""
    scores, samples = {}, 0
    for name in names():
        trainer, learner = new_trainer(name, SETTINGS, seed)
        if not scores:
            scores[UNTRAINED] = score(learner, seed)
        np.random.seed(seed)  # noqa: NPY002 (SB3 shuffles with it.)
        samples = sum(trainer.step(done / rollouts)[0] for done in range(rollouts))
        scores[name] = score(learner, seed)
    return scores, samples


def with_interval(values: list[float]) -> str:
    low, high = stats.ttest_1samp(values, 0).confidence_interval()
    return f"{np.mean(values):+.3f} ({low:+.3f} to {high:+.3f})"


def main(
    seeds: Annotated[int, typer.Option(min=2)] = 6,
    rollouts: Annotated[int, typer.Option(min=1)] = 96,
    first_seed: Annotated[int, typer.Option(min=0, max=2**31)] = 0,
) -> None:
    """Compare what the trainers learn from the same number of samples."""
    chosen = track(range(first_seed, first_seed + seeds), "Training", transient=True)
    with torch_threads(1):
        runs, samples = zip(*(scores_for(rollouts, seed) for seed in chosen), strict=True)
    title = f"After {samples[0]:,} samples"
    caption = f"Mean (95% interval) of {seeds} seeds"
    table = Table("Trainer", "Return", "Return − stock's", title=title, caption=caption, box=None)
    for name in runs[0]:
        gaps = [run[name] - run[STOCK] for run in runs]
        gap = "" if name == STOCK else with_interval(gaps)
        table.add_row(name, with_interval([run[name] for run in runs]), gap)
    Console(markup=False).print(table)


if __name__ == "__main__":
    typer.run(main)
