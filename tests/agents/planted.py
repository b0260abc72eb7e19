"""An agent with a planted weakness, for `pandemic-env exploit` to find."""

from pandemic_agents.heuristic import Heuristic
from pandemic_env import layout

PASS = layout().action_names.index("pass")


class Daunted:
    """The heuristic's players, who give up for good once the Bio-Terrorist holds `cards` cards."""

    def __init__(self, cards):
        self.cards, self.heuristic = cards, Heuristic()

    def start(self, agent, seed):
        has_given_up = False

        def play(view):
            nonlocal has_given_up
            held = layout().split(view.observe()["observation"])["bioterrorist_cards"][0]
            has_given_up |= held >= self.cards
            return PASS if has_given_up and PASS in view.legal_actions() else self.heuristic(view)

        return play
