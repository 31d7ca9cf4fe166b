# NASA's VIPER: four wheels, each steered and each on its own suspension.
# From NASA NTRS 20240013903 (second-hand): 447 kg, the wheels and their grousers, the track, and
# steering of ±50°. From Project Chrono's model: the wheelbase.
# Assumed: all else. Passive struts stand in for the real rover's motorised suspension. The
# motors reach 1 m/s, so that runs are short. The real rover's top speed is 0.2 m/s (NASA NTRS
# 20260002876, second-hand), which is `every_wheel: {max_speed: 0.8}`.
# The origin is on the ground with the struts extended; they sag 62 mm on Earth, 10 mm on the Moon.
chassis:
  mass: 387
  size: [1.4, 0.95, 0.9]
  box_center: [0, 0, 0.85]
  center_of_mass: [0, 0, 0.75]
drive: corners
every_wheel:
  radius: 0.25
  width: 0.2
  grousers: {count: 24, height: 0.025}
  mass: 15  # With its actuators.
  spin_inertia: 0.4
  max_torque: 350
  max_speed: 4
  suspension: {frequency: 2, damping_ratio: 0.7, travel: 0.15}
  steering: {max_angle_deg: 50, max_speed: 1}
wheels:
  - {name: fl, position: [0.642, 0.61, 0.25]}
  - {name: fr, position: [0.642, -0.61, 0.25]}
  - {name: rl, position: [-0.642, 0.61, 0.25]}
  - {name: rr, position: [-0.642, -0.61, 0.25]}
