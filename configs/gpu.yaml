# PPO from random weights on one or more CUDA GPUs. default.yaml explains the keys.
# The games step in worker processes while the GPU acts, so give it 8 or more cores for each GPU.
# These sizes follow from reasoning and from runs on a CPU. They have not been tuned on a GPU.
device: cuda
compile: true

network:
  city: 64
  trunk: 384
  action: 96

imitation:
  samples: 0

ppo:
  samples: 1_000_000_000
  minutes: 30
  validations: 10
  games: 16_384
  steps: 64 # A rollout takes 3.8 GB of the GPU's memory.
  batch_size: 8192
  learning_rate: 1e-3
  entropy_weight: 0.01
  log_barrier_weight: 0.005
