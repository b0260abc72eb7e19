# PPO alone, from random weights, on the default game. A baseline for work on exploration:
# random play never wins, so all that PPO has to follow at first is the shaped reward.
imitation:
  samples: 0

ppo:
  samples: 10_000_000
  minutes: 8
  validations: 8
  batch_size: 512
  learning_rate: 1e-3
  entropy_weight: 0.005
