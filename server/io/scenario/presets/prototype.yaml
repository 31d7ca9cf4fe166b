# The rover of the Godot raycast prototype, on real struts.
# From the prototype: a 12 kg box of 2.4 × 1.6 × 0.6 m; four rays of 0.5 m that push with 80 N, and
# damp with 8 N·s, per ray length; 25 N of drive a wheel; the front pair steering ±25°. Its grip was
# that of ground with friction 1.2.
# Assumed: each ray ends in a massless wheel of radius 0.1 m. Only the upper half of the box
# collides, since the whole would rest 16 mm above the ground.
chassis:
  mass: 12
  inertia: [2.92, 6.12, 8.32]
  size: [2.4, 1.6, 0.3]
  box_center: [0, 0, 0.15]
drive: ackermann
every_wheel:
  radius: 0.1
  width: 0.1
  mass: 0
  spin_inertia: 0.001
  max_torque: 2.5
  probe: ray
  suspension: {stiffness: 160, damping: 16, travel: 0.4}
wheels:
  - {name: fl, position: [1, 0.7, -0.4], steering: {max_angle_deg: 25}}
  - {name: fr, position: [1, -0.7, -0.4], steering: {max_angle_deg: 25}}
  - {name: rl, position: [-1, 0.7, -0.4]}
  - {name: rr, position: [-1, -0.7, -0.4]}
