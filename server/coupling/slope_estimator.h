// Estimates a soil's slopes from successive answers, by recursive regression with forgetting.
//
// Between two answers the wheel moves by x (depth, speed), and the force changes by
//   y = θ·x + noise.
// With e = y - θ·x, a scale s for each slope, and the noise's variance σ², an answer updates
//   θᵢ ← θᵢ + e sᵢ² xᵢ / (Σ sⱼ² xⱼ² + w σ²).
// This is a Kalman filter's update, with each slope uncertain by its own scale. On a smooth soil σ
// is near 0, and it is Broyden's secant update, which learns a stiff spring from one answer. Where
// the force ripples, a small move explains little, and θ drifts back to its prior instead. σ² is
// the running mean of the part of e² that the update left unexplained.
#pragma once

#include <Eigen/Core>
#include <algorithm>
#include <cmath>

#include "base/math.h"
#include "coupling/tuning.h"

namespace rodasolo {

template <int N>
struct SlopeEstimator {
  using Vector = Eigen::Array<double, N, 1>;

  struct Sample {
    Vector motion;            // x.
    double force_change = 0;  // y.
    double force_scale = 0;   // The size of the force, which bounds σ.
    double noise_weight = 0;  // w.
  };

  double Predict(const Vector& motion) const { return (slopes * motion).sum(); }

  void Update(const Sample& sample, const Vector& prior, const Vector& scale) {
    const double error = sample.force_change - Predict(sample.motion);
    const Vector effect = scale * sample.motion;
    const double signal = effect.square().sum();
    const double total = signal + sample.noise_weight * noise_variance +
                         Square(kTuning.min_noise * sample.force_scale);
    if (!(total > 0)) return;
    slopes = (slopes + error / total * scale * effect).max(0.0);
    // Only an answer that is itself noisy forgets. Otherwise the memory of a chatter would erase
    // the slope that has just ended it.
    const double noise = sample.noise_weight * std::min(noise_variance, Square(error));
    slopes += kTuning.forgetting * noise / total * (prior - slopes);
    AddNoise((1 - signal / total) * Square(error), sample.force_scale);
  }

  void AddNoise(double squared_error, double force_scale) {
    noise_variance = std::min(std::lerp(squared_error, noise_variance, kTuning.noise_memory),
                              Square(kTuning.max_noise * force_scale));
  }

  Vector slopes = Vector::Zero();  // θ; none is negative.
  double noise_variance = 0;       // σ².
};

}  // namespace rodasolo
