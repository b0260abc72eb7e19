"""A batch as one side sees it, with frozen policies in the other seats."""

from __future__ import annotations

from typing import TYPE_CHECKING, TypeAlias

import numpy as np
from gymnasium.error import ResetNeeded
from numpy.typing import NDArray

from pandemic_env.envs.driver import WAIT, Actions, BatchDriver, Masks, Observations
from pandemic_env.envs.seating import find_side, frozen_seats, names_of
from pandemic_env.errors import IllegalMoveError, OptionError
from pandemic_env.formats.spelling import normalise
from pandemic_env.policies import Policies

if TYPE_CHECKING:
    from pandemic_env.envs.batch import Batch, Finished

Rewards: TypeAlias = NDArray[np.float32]
Dones: TypeAlias = NDArray[np.bool_]

MOST_UNSEEN_GAMES = 1000


class SideBatch:
    """Shows a learner only its own decisions, and pays it only its own side's rewards.

    A step returns once every row waits for the learner again. Its rewards hold all that the side
    earned in the meantime, up to the end of the game. A game that ends before the learner's first
    decision is no episode, and is not reported.
    """

    def __init__(
        self,
        batch: Batch,
        side: str = "players",
        policies: Policies | None = None,
        seed: int | None = 0,
    ) -> None:
        self.batch = batch
        self.side = find_side(batch.mix, side)
        self.sides = names_of(normalise(side))  # The learner's in any game, one in each.
        self.finished: list[Finished] = []
        self.substituted: list[int] = []
        self._driver = BatchDriver(batch, frozen_seats(batch.mix, side, policies), seed)
        self._mix, self._policies = batch.mix, dict(policies or {})
        self._own_columns = np.isin(batch.SIDES, self.sides).astype(np.float32)
        self._deciders = batch.agents
        self._started = False
        # Earned in a new game before the learner's first decision, and paid with that decision.
        self._owed: Rewards = np.zeros(batch.size, np.float32)

    @property
    def seats(self) -> list[str]:
        """The seats that the learner may be asked to play."""
        return [agent for agent in self._mix.agents if agent not in self._driver.policies]

    def reset(self, seed: int | None = None) -> tuple[Observations, Masks]:
        """Deal new games. A seed replaces both the batch's and the policies'."""
        self._follow_mix()
        observations, masks = self.batch.reset(seed=seed)
        self._driver.reset(seed)
        self._owed[:] = 0
        self.finished, self.substituted, self._started = [], [], True
        rewards = np.zeros(self.batch.size, np.float32)
        return self._play_others(observations, masks, rewards, np.ones(self.batch.size, np.bool_))

    def step(self, actions: Actions) -> tuple[Observations, Masks, Rewards, Dones]:
        if not self._started:
            raise ResetNeeded("call reset() before step()")
        if WAIT in np.ravel(actions):
            raise IllegalMoveError(f"{WAIT} is no action: only the rows of a Batch can wait")
        self._follow_mix()
        deciders = self.batch.agents
        observations, masks, all_rewards, dones = self.batch.step(actions)
        self._deciders = deciders
        self.finished = list(self.batch.finished)
        self.substituted = self.batch.substituted
        rewards = all_rewards @ self._own_columns + self._owed
        if self._driver.policies:
            self._owed[:] = 0
            self._driver.forget(self.finished)
            observations, masks = self._play_others(observations, masks, rewards, dones)
        return observations, masks, rewards, dones

    @property
    def asked(self) -> NDArray[np.bool_]:
        """The rows in which the learner decides now."""
        return self._driver.is_free[self.batch.agents]

    def step_once(
        self, actions: Actions, observations: Observations, masks: Masks
    ) -> tuple[Observations, Masks, Rewards, Dones]:
        """Use this instead of `step` to take one decision in each row, whoever's it is.

        No row then waits for another's frozen seats, so their batches stay large. `actions` are
        for the `asked` rows, which may wait. Pass the arrays that the last call returned.
        """
        if self._driver.policies and (own := self._driver.decide(observations, masks)) is not None:
            actions = np.where(own == WAIT, actions, own)
        observations, masks, all_rewards, dones = self.batch.step(actions)
        self.finished = self.batch.finished
        self._driver.forget(self.finished)
        return observations, masks, all_rewards @ self._own_columns, dones

    def won(self, record: Finished) -> bool:
        """Whether the learner's side won one of the games in `finished`."""
        result = record.game.result
        return result is not None and any(side in result.winning_sides for side in self.sides)

    def final_agent(self, record: Finished) -> str:
        """The seat in which the learner last decided, in one of the games in `finished`."""
        return self.batch.AGENTS[int(self._deciders[record.row])]

    def final_observation(self, record: Finished) -> Observations:
        """The end of one of the games in `finished`, as the learner's last seat sees it."""
        return record.game.observe(self.final_agent(record))["observation"]

    def _follow_mix(self) -> None:
        """Fill the seats that `batch.set_mix` has added, before any of its games is dealt."""
        if (mix := self.batch.mix) is not self._mix:
            places = (*mix.agents, *mix.sides)
            given = {key: each for key, each in self._policies.items() if normalise(key) in places}
            self._driver.add(frozen_seats(mix, self.sides[0], given))
            self._mix = mix

    def _play_others(
        self, observations: Observations, masks: Masks, rewards: Rewards, dones: Dones
    ) -> tuple[Observations, Masks]:
        """Step until the learner decides in every row, adding to `rewards` and `dones`."""
        unseen = np.zeros(self.batch.size, np.intp)
        while (actions := self._driver.decide(observations, masks)) is not None:
            observations, masks, all_rewards, ended = self.batch.step(actions)
            earned = all_rewards @ self._own_columns
            rewards[~dones] += earned[~dones]
            self._owed[dones] += earned[dones]
            self._owed[ended] = 0
            self._driver.forget(self.batch.finished)
            self.finished += [record for record in self.batch.finished if not dones[record.row]]
            unseen += ended & dones
            dones |= ended
            if unseen.max() >= MOST_UNSEEN_GAMES:
                raise never_asked(self.side)
        return observations, masks


def never_asked(side: str) -> OptionError:
    return OptionError(
        f"{MOST_UNSEEN_GAMES} games in a row ended before the learner on the side {side} decided"
    )
