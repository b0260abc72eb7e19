# Trains one network across variants: each game draws one entry of the mix by its weight.
# default.yaml explains the other keys.
preset: introductory
options:
  players: 2
  reward: survival
  mix: # An entry's own preset and options come before those above. A weight is 1 unless given.
    - {weight: 3}
    - {players: 3}
    - {players: 4}
    - {preset: standard}
    - {expansions: [on_the_brink, in_the_lab, state_of_emergency], name: all roles and Events}
    - {preset: virulent_strain}
    - {preset: mutation}
    - {preset: worldwide_panic}
    - {preset: lab}
    - {preset: quarantines}
    - {preset: hinterlands}
    - {preset: emergency_events}
    - {preset: superbug}
    - {preset: bioterrorist, players: 3}
    - {preset: solo, players: 1}
    - {preset: team, players: 4}

side: players # And team 0 in the team game.
opponent: heuristic

imitation:
  samples: 12_000_000
  minutes: 22
  validations: 6

ppo:
  minutes: 6

evaluation:
  games: 3600 # About 200 for each entry.
