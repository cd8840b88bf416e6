// Random numbers that are the same on every platform, which <random>'s distributions are not.
#pragma once

#include <cmath>
#include <cstdint>
#include <random>
#include <utility>
#include <vector>

namespace gpcv {

class Random {
 public:
  // Each task takes its own `stream`, so threads do not change results.
  Random(int seed, int stream) : engine_(mix(seed, stream)) {}

  double uniform() { return (static_cast<double>(engine_() >> 11) + 0.5) * 0x1p-53; }

  double normal() {
    const double radius = std::sqrt(-2 * std::log(uniform()));
    return radius * std::cos(6.283185307179586 * uniform());
  }

  void shuffle(std::vector<int>& items) {
    for (std::size_t i = items.size(); i > 1; --i) std::swap(items[i - 1], items[engine_() % i]);
  }

 private:
  static std::mt19937_64 mix(int seed, int stream) {
    std::seed_seq sequence{seed, stream};
    return std::mt19937_64(sequence);
  }

  std::mt19937_64 engine_;
};

}  // namespace gpcv
