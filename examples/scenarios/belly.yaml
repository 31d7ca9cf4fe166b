# Three rovers with a dead front wheel run aground on a slope of sand. One keeps spinning its
# wheels, one backs out along its ruts, and one lifts its belly on its legs and drives on.
#   rodasolo run examples/scenarios/belly.yaml
duration: 24
terrain:
  plane: {slope_deg: 8}
soil:
  bekker: {preset: dry_sand}
rovers:
  - &rover
    name: spins
    chassis: {mass: 60, size: [0.9, 0.5, 0.2], box_center: [0, 0, 0.01]}
    links:
      - &leg {name: leg_fl, joint: prismatic, position: [0.4, 0.38, 0], lower: -0.2, upper: 0, servo: {max_speed: 0.1}}
      - {<<: *leg, name: leg_fr, position: [0.4, -0.38, 0]}
      - {<<: *leg, name: leg_rl, position: [-0.4, 0.38, 0]}
      - {<<: *leg, name: leg_rr, position: [-0.4, -0.38, 0]}
    every_wheel: {radius: 0.2, width: 0.16, mass: 2, grousers: {count: 16, height: 0.02}}
    wheels:
      - {name: fl, parent: leg_fl, position: [0.4, 0.38, 0.08]}
      - {name: fr, parent: leg_fr, position: [0.4, -0.38, 0.08]}
      - {name: rl, parent: leg_rl, position: [-0.4, 0.38, 0.08]}
      - {name: rr, parent: leg_rr, position: [-0.4, -0.38, 0.08]}
    start: {y: 1.6}
    commands:
      - &forward {speed: 0.2, wheels: &dead [{name: fr, torque: 0}]}
  - <<: *rover
    name: reverses
    start: {y: 0}
    commands:
      - *forward
      - {time: 12, speed: -0.2, wheels: *dead}
  - <<: *rover
    name: rises
    start: {y: -1.6}
    commands:
      - *forward
      - time: 12
        speed: 0.2
        wheels: *dead
        joints:
          - {name: leg_fl, position: -0.18}
          - {name: leg_fr, position: -0.12}  # This takes load off the dead wheel.
          - {name: leg_rl, position: -0.18}
          - {name: leg_rr, position: -0.18}
