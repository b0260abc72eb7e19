# PPO alone, from random weights, on the default game, with a curriculum. Games start at first where
# a win is near, and the start moves back until every game starts from the real deal. Each start has
# newly shuffled decks. Validation and evaluation play only whole, ordinary games.
imitation:
  samples: 0

curriculum:
  agent: heuristic # Games start from the last turns of its won games, and then from earlier ones.
  games: 200
  # Half of the starts come from these, the easiest first. Each may also be the path of a file.
  positions:
    - # The last cure is in hand, two cities from the research station.
      players:
        - {city: new_york, hand: [paris, essen, milan, madrid, london]}
        - {city: lima}
      diseases: {yellow: cured, black: cured, red: cured}
      cubes: {tokyo: {red: 2}, cairo: {black: 2}, lagos: {yellow: 2}, paris: {blue: 2}}
    - # Two cures are left, and each player needs one more card.
      players:
        - {city: atlanta, hand: [paris, essen, milan, madrid]}
        - {city: miami, hand: [tokyo, osaka, seoul, manila]}
      diseases: {yellow: cured, black: cured}
      cubes: {sydney: {red: 3}, cairo: {black: 2}, lagos: {yellow: 2}, chicago: {blue: 3}}
  share: 0.75 # Of PPO's games, the share that starts from the curriculum at first.
  until: 0.5 # The fraction of PPO's budget by which every game starts from the deal.

ppo: # As in scratch.yaml.
  samples: 1_000_000_000
  minutes: 9
  validations: 5
  steps: 32
  gae_lambda: 0.93
  keep_share: 0.4
  learning_rate: 2e-3
  entropy_weight: 0.01
  log_barrier_weight: 0.005
