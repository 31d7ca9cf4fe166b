# A tracked rover lowers its blade into sand, pushes up a berm, lifts the blade and backs away.
#   rodasolo run examples/scenarios/berm.yaml --csv berm.csv
duration: 16
soil:
  bekker: {preset: dry_sand}
rovers:
  - preset: tracked
    belt: {grouser_height: 0.015}
    links:
      - name: blade
        joint: prismatic
        position: [0.7, 0, 0.25]
        mass: 5
        servo: {max_speed: 0.1}
        colliders: [{box: [0.02, 1.1, 0.3]}]
    commands:
      - {time: 0, brake: 1}
      - {time: 1, speed: 0.25, joints: [{name: blade, position: -0.1}]}
      - {time: 10, speed: 0.1, joints: [{name: blade, position: 0.1}]}
      - {time: 12, speed: -0.3}
