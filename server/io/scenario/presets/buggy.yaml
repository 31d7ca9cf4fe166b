# A 500 kg off-road buggy with four-wheel drive: an open differential in front, a limited-slip one
# behind, and about 30 kW.
# The tyres' slip curves are those of Jolt Physics 5.5. All else is assumed; it models no real car.
# The origin is on the ground with the struts extended; they sag 0.11 m on Earth.
chassis:
  mass: 420
  size: [2.6, 1.2, 0.5]
  box_center: [0, 0, 0.7]
  center_of_mass: [0, 0, 0.65]
drive: ackermann
every_wheel:
  radius: 0.33
  width: 0.25
  mass: 20
  spin_inertia: 1.2
  max_torque: 300
  torque_curve: [[0, 1], [25, 1], [35, 0.71], [50, 0.5], [75, 0.33], [85, 0]]
  brake_torque: 900
  suspension: {frequency: 1.5, damping_ratio: 0.5, travel: 0.3}
  tyre:
    along: [[0, 0], [0.06, 1.2], [0.2, 1]]
    across_deg: [[0, 0], [3, 1.2], [20, 1]]
wheels:
  - {name: fl, position: [1.1, 0.8, 0.33], steering: {max_angle_deg: 35}}
  - {name: fr, position: [1.1, -0.8, 0.33], steering: {max_angle_deg: 35}}
  - {name: rl, position: [-1.1, 0.8, 0.33]}
  - {name: rr, position: [-1.1, -0.8, 0.33]}
differentials:
  - {wheels: [fl, fr]}
  - {wheels: [rl, rr], lock_torque: 50}
anti_roll_bars:  # The stiffer one is in front, so that it understeers.
  - {wheels: [fl, fr], stiffness: 5000}
  - {wheels: [rl, rr], stiffness: 2500}
