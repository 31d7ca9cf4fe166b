# The Leo Rover: skid steering, on two rockers that a differential couples.
# From its URDF (LeoRover/leo_common-ros2, MIT): masses, inertias, positions, limits and motors.
# That file fixes the rockers; here they turn, within the limits that it lists.
# Assumed: the chassis's box. Products of inertia are left out, and the antenna is in the chassis.
# The origin is on the ground, so z is a height.
chassis:
  mass: 1.586231
  size: [0.3, 0.22, 0.1]
  box_center: [0, 0, 0.155]
  center_of_mass: [-0.019662, 0.011643, 0.166028]
  inertia: [0.01042, 0.01045, 0.01817]
links:
  - &rocker
    name: rocker_l
    position: [0.00263, 0.14167, 0.15052]
    mass: 1.387336
    center_of_mass: [0.00263, 0.12821, 0.08546]
    inertia: [0.002956, 0.02924, 0.02832]
    lower: -0.24
    upper: 0.24
    damping: 0.1
  - <<: *rocker
    name: rocker_r
    position: [0.00263, -0.14167, 0.15052]
    center_of_mass: [0.00263, -0.12821, 0.08546]
couplings:
  - {link: rocker_r, follows: rocker_l, ratio: -1}
drive: skid
every_wheel:
  radius: 0.0625
  width: 0.07
  mass: 0.283642
  spin_inertia: 0.0004716
  max_torque: 2
  max_speed: 6
wheels:
  - {name: fl, parent: rocker_l, position: [0.15519, 0.17896, 0.0625]}
  - {name: fr, parent: rocker_r, position: [0.15519, -0.17896, 0.0625]}
  - {name: rl, parent: rocker_l, position: [-0.14993, 0.17896, 0.0625]}
  - {name: rr, parent: rocker_r, position: [-0.14993, -0.17896, 0.0625]}
