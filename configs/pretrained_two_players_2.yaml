# The second stage of `pretrained`'s network for two players, with open or private hands.
# default.yaml explains the keys.
preset: introductory
options:
  players: 2
  reward: privileged
  mix:
    - {name: open hands, weight: 4}
    - {name: 5 Epidemics, epidemics: 5, weight: 1}
    - {name: 6 Epidemics, epidemics: 6, weight: 0.25}
    - {name: every box, epidemics: 5, expansions: [on_the_brink, in_the_lab, state_of_emergency], weight: 0.5}
    - {name: private hands, hands: private, weight: 3.5}

start_from: runs/pretrained_two_players

imitation:
  samples: 0

ppo:
  samples: 22_000_000
  minutes: null
  validations: 2
  gae_lambda: 0.9
  batch_size: 4096
  learning_rate: 9e-4
  entropy_weight: 0.003
  log_barrier_weight: 0.001

evaluation:
  validation_games: 2000
  games: 3000
