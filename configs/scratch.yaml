# PPO alone, from random weights, on the default game. Random play never wins, so all that PPO
# has to follow at first is the shaped reward.
imitation:
  samples: 0

ppo:
  samples: 10_000_000
  minutes: 7.5
  validations: 8
  steps: 32
  batch_size: 512
  learning_rate: 1e-3
  gae_lambda: 0.9
  entropy_weight: 0.005
