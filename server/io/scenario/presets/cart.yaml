# A 12 kg test cart on four struts, whose motion has closed-form answers. It models no real rover.
# On Earth its struts sag 29.43 mm, which leaves its centre of mass 0.20 m high.
chassis: {mass: 12, size: [0.6, 0.4, 0.1]}
every_wheel:
  radius: 0.1
  width: 0.08
  mass: 0
  spin_inertia: 0.001
  max_torque: 20
  suspension: {stiffness: 1000, damping: 60, travel: 0.08}
wheels:
  - {name: fl, position: [0.3, 0.25, -0.13]}
  - {name: fr, position: [0.3, -0.25, -0.13]}
  - {name: rl, position: [-0.3, 0.25, -0.13]}
  - {name: rr, position: [-0.3, -0.25, -0.13]}
