# NASA's Curiosity: a rocker-bogie with a differential, and four steered corners.
# From Heverly et al. 2013 (second-hand): 899 kg, the wheels and their grousers, the tracks.
# From Project Chrono's model: the axles' x.
# Assumed: all else. Each bogie's pivot is mid-way between its wheels, and the rocker's is where the
# six loads are equal. The motors reach 1 m/s, so that runs are short. The real rover's top speed is
# about 4 cm/s, which is `every_wheel: {max_speed: 0.16}`.
# The origin is on the ground, so z is a height.
chassis:
  mass: 709
  size: [1.9, 1.2, 0.55]
  box_center: [-0.037, 0, 0.935]  # The belly is 0.66 m high.
  center_of_mass: [-0.037, 0, 1]
  inertia: [160, 290, 330]  # More than the box's, for the mast, the arm and the generator.
links:
  - &rocker
    name: rocker_l
    position: [-0.037, 0.8, 0.88]
    mass: 25
    center_of_mass: [-0.037, 0.9, 0.7]
    inertia: [1, 7, 7]
    lower: -0.5
    upper: 0.5
    damping: 20
  - {<<: *rocker, name: rocker_r, position: [-0.037, -0.8, 0.88], center_of_mass: [-0.037, -0.9, 0.7]}
  - &bogie
    name: bogie_l
    parent: rocker_l
    position: [-0.626, 0.9, 0.6]
    mass: 10
    center_of_mass: [-0.626, 1, 0.5]
    inertia: [0.3, 1.2, 1.2]
    lower: -0.8
    upper: 0.8
    damping: 10
  - <<: *bogie
    name: bogie_r
    parent: rocker_r
    position: [-0.626, -0.9, 0.6]
    center_of_mass: [-0.626, -1, 0.5]
couplings:
  - {link: rocker_r, follows: rocker_l, ratio: -1}
drive: corners
every_wheel:
  radius: 0.25
  width: 0.4
  grousers: {count: 24, height: 0.0075}
  mass: 20  # With its actuators.
  spin_inertia: 0.6
  max_torque: 680
  max_speed: 4
wheels:
  - name: fl
    parent: rocker_l
    position: [1.095, 1.063, 0.25]
    steering: &corner {max_angle_deg: 85, max_speed: 1}
  - {name: fr, parent: rocker_r, position: [1.095, -1.063, 0.25], steering: *corner}
  - {name: ml, parent: bogie_l, position: [-0.089, 1.194, 0.25]}
  - {name: mr, parent: bogie_r, position: [-0.089, -1.194, 0.25]}
  - {name: rl, parent: bogie_l, position: [-1.163, 1.063, 0.25], steering: *corner}
  - {name: rr, parent: bogie_r, position: [-1.163, -1.063, 0.25], steering: *corner}
