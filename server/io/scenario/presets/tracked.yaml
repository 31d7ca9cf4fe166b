# A 120 kg tracked rover. Each track is a smooth belt, 0.15 m wide, around five sprung road wheels,
# and has 0.84 m on the ground. All is assumed; it models no real rover.
# The origin is on the ground with the struts extended; they sag 28 mm on Earth.
chassis:
  mass: 100
  size: [0.9, 0.6, 0.25]
  box_center: [0, 0, 0.305]
  center_of_mass: [0, 0, 0.28]
drive: tracks
every_wheel:
  radius: 0.1
  width: 0.15
  mass: 2
  max_torque: 20
  max_speed: 20
  suspension: {frequency: 3, damping_ratio: 0.7, travel: 0.08}
wheels:
  - {name: l1, position: [0.42, 0.42, 0.1]}
  - {name: r1, position: [0.42, -0.42, 0.1]}
  - {name: l2, position: [0.21, 0.42, 0.1]}
  - {name: r2, position: [0.21, -0.42, 0.1]}
  - {name: l3, position: [0, 0.42, 0.1]}
  - {name: r3, position: [0, -0.42, 0.1]}
  - {name: l4, position: [-0.21, 0.42, 0.1]}
  - {name: r4, position: [-0.21, -0.42, 0.1]}
  - {name: l5, position: [-0.42, 0.42, 0.1]}
  - {name: r5, position: [-0.42, -0.42, 0.1]}
