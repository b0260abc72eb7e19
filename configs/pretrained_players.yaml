# The first stage of `pretrained`'s network for the players: it imitates the heuristic in every mode
# and challenge of the board game. default.yaml explains the keys.
preset: introductory
options:
  reward: privileged
  mix: # An entry has 4 players and 4 Epidemics unless it says otherwise.
    - {name: 2 players, players: 2, weight: 2}
    - {name: 3 players, players: 3}
    - {name: standard, preset: standard, weight: 2}
    - {name: heroic, preset: heroic}
    - {name: 5 players and every box, players: 5, expansions: [on_the_brink, in_the_lab, state_of_emergency], weight: 0.5}
    - {name: solo, preset: solo, weight: 1.5}
    - {name: 2 players with private hands, players: 2, hands: private}
    - {name: virulent_strain, preset: virulent_strain}
    - {name: mutation, preset: mutation}
    - {name: worldwide_panic, preset: worldwide_panic}
    - {name: lab, preset: lab, weight: 2.5}
    - {name: quarantines, preset: quarantines}
    - {name: hinterlands, preset: hinterlands}
    - {name: emergency_events, preset: emergency_events}
    - {name: superbug, preset: superbug, weight: 2}
    - {name: against the Bio-Terrorist, preset: bioterrorist, weight: 2}
    - {name: 2 teams, preset: team, weight: 1.5}

side: players # And team 0 in the team game.
opponent: heuristic

network: {architecture: 2, city: 48, trunk: 256, action: 64}

imitation:
  samples: 3_500_000
  minutes: null
  validations: 2
  round_samples: 98_304
  games: 256
  memory: 500_000
  learning_rate: 3e-3

ppo:
  samples: 0

evaluation:
  validation_games: 600
  games: 1500
