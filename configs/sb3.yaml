# PPO alone, from random weights, on the default game, by Stable-Baselines3's own MaskablePPO.
# It trains one side in one process, with no pool, no curriculum and no critic that sees the state.
sb3: true
optimiser: adam

imitation:
  samples: 0

# SB3's defaults, 10 epochs of minibatches of 64, suit environments whose samples are dear. Here
# a sample costs less than learning from it, so each is used once.
ppo:
  samples: 100_000_000
  minutes: 8.5
  validations: 8
  games: 256
  steps: 32
  epochs: 1
  batch_size: 512
  learning_rate: 1e-3
  gae_lambda: 0.9
  entropy_weight: 0.01
