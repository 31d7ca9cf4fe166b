// The rover of the particle soil's benchmarks.
#pragma once

namespace rodasolo {

// 100 kg on four wheels, whose rims move at 1 m/s.
inline constexpr const char* kBenchmarkRover = R"({chassis: {mass: 100, size: [1.2, 0.8, 0.3]},
    every_wheel: {radius: 0.25, width: 0.2, spin_inertia: 0.6, max_torque: 60,
                  suspension: {frequency: 1.5, damping_ratio: 0.5}},
    wheels: [{position: [0.6, 0.6, -0.4]}, {position: [0.6, -0.6, -0.4]},
             {position: [-0.6, 0.6, -0.4]}, {position: [-0.6, -0.6, -0.4]}],
    commands: [{wheel_speed: 4}]})";

}  // namespace rodasolo
