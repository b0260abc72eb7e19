# The fourth stage of `pretrained`'s general network: like the third, with more games that have the
# expansions' roles and Events. default.yaml explains the keys.
preset: introductory
options:
  reward: privileged
  mix: # An entry has 4 players and 4 Epidemics unless it says otherwise.
    - {name: 2 players, players: 2, weight: 0.2}
    - {name: 3 players, players: 3, weight: 0.3}
    - {name: 3 players and On the Brink, players: 3, expansions: [on_the_brink], weight: 0.2}
    - {name: introductory, weight: 0.3}
    - {name: In the Lab's roles and Events, expansions: [in_the_lab], weight: 0.4}
    - {name: standard, preset: standard, weight: 2.5}
    - {name: heroic, preset: heroic, weight: 1}
    - {name: legendary, preset: legendary, weight: 0.2}
    - {name: 5 players and every box, players: 5, expansions: [on_the_brink, in_the_lab, state_of_emergency], weight: 0.1}
    - {name: solo, preset: solo, weight: 0.3}
    - {name: virulent_strain, preset: virulent_strain, weight: 1.5}
    - {name: mutation, preset: mutation, weight: 1.5}
    - {name: worldwide_panic, preset: worldwide_panic}
    - {name: quarantines, preset: quarantines}
    - {name: hinterlands, preset: hinterlands, weight: 1.5}
    - {name: emergency_events, preset: emergency_events, weight: 1.5}
    - {name: superbug, preset: superbug, weight: 1.5}
    - {name: 2 teams, preset: team, weight: 0.4}
    - {name: 3 teams, preset: team, players: 6, weight: 0.05}

side: players # And team 0 in the team game.
opponent: heuristic
start_from: runs/pretrained_players_3

imitation:
  samples: 0

ppo:
  samples: 54_000_000
  minutes: null
  validations: 3
  steps: 48
  gae_lambda: 0.88
  batch_size: 3072
  learning_rate: 1.1e-3
  entropy_weight: 0.003
  log_barrier_weight: 0.001

evaluation:
  validation_games: 1000
  games: 1000
