# League self-play: the players and the Bio-Terrorist imitate the heuristic, and then train in turn
# against it and each other's frozen earlier generations. default.yaml explains the keys.
preset: bioterrorist # Or team.
options:
  players: 3 # He counts as one.
  reward: survival

opponent: heuristic # It is in every pool, and a generation must beat the last against it.
start_from: pretrained # For the players alone. PPO teaches nothing to players who hardly ever win.

league:
  generations: 2
  pool_size: 3
  rival_ppo: # His games have fewer decisions, and each takes longer to reach.
    samples: 650_000
    games: 512
    steps: 64
    batch_size: 512
    learning_rate: 6e-4

imitation: # For each side's generation 0.
  samples: 200_000
  minutes: null
  validations: 1
  round_samples: 24_576
  games: 64

ppo: # For each later generation.
  samples: 1_500_000
  games: 512
  minutes: null
  validations: 1
