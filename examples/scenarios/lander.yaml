# A lander touches down on the Moon at 2 m/s, drifting sideways on a slope among loose rocks.
#   rodasolo run examples/scenarios/lander.yaml --csv lander.csv
duration: 5
gravity: moon
terrain:
  plane: {slope_deg: 5}
  rocks: {count: 25, diameter: 0.9, size: [8, 8], clear_radius: 1.8, loose: true}
soil:
  bekker: {preset: lunar}
rovers:
  - preset: lander
    start: {drop: 0.1, velocity: [0.5, 0, -2]}
