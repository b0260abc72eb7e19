"""Sampled worlds at the end of the Player deck, where few places are left for unseen cards."""

from pathlib import Path

from pandemic_env import Game

SAMPLES = Path(__file__).parent / "samples"


def test_a_bonus_card_is_in_a_hidden_hand_if_a_mutation_event_must_be_the_last_card():
    """A team game with one Player card left, and a Bonus card that this seat has not seen."""
    game = Game.load(SAMPLES / "last_card_is_a_mutation_event.json")
    view = game.view(game.agent)
    for seed in range(50):
        assert view.sample_world(seed).view(game.agent).key() == view.key()
