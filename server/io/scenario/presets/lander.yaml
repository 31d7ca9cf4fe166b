# A 200 kg lander with no wheels. Each of its four legs is a vertical spring and damper that ends in
# a round footpad. All is assumed; it models no real lander.
# The origin is on the ground with the legs extended; they sag 55 mm on Earth, 9 mm on the Moon, and
# have 0.7 of critical damping. The pads press with 6.9 kPa on Earth, 1.1 kPa on the Moon.
chassis:
  mass: 180
  size: [1.2, 1.2, 0.7]
  box_center: [0, 0, 0.85]
  center_of_mass: [0, 0, 0.8]
links:
  - &leg
    name: leg_fl
    joint: prismatic
    position: [0.9, 0.9, 0.02]
    mass: 5
    inertia: [0.1, 0.1, 0.06]
    lower: 0
    upper: 0.25
    stiffness: 8000
    damping: 840
    colliders: [{cylinder: [0.15, 0.04]}]
  - {<<: *leg, name: leg_fr, position: [0.9, -0.9, 0.02]}
  - {<<: *leg, name: leg_rl, position: [-0.9, 0.9, 0.02]}
  - {<<: *leg, name: leg_rr, position: [-0.9, -0.9, 0.02]}
