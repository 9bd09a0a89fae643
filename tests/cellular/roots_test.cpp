#include "cellular/roots.hpp"

#include <gtest/gtest.h>

#include "cellular/shallow_kernels.hpp"

namespace meniscus::cellular {
namespace {

TEST(Roots, KeepTheirStatedErrorsAtEveryScale) {
  EXPECT_EQ(rough_root(0.0), 0.0);
  for (int k = -30000; k <= 30000; ++k) {
    const double x = std::pow(10.0, 1e-3 * k);
    ASSERT_NEAR(rough_root(x) / std::sqrt(x), 1.0, 2e-5) << x;
    ASSERT_LE(root_from_below(x), std::sqrt(x)) << x;
    ASSERT_NEAR(inverse_cube_root<1>(x) * std::cbrt(x), 1.0, 2e-5) << x;
    ASSERT_NEAR(inverse_cube_root<2>(x) * std::cbrt(x), 1.0, 1e-15) << x;
    const Fraction factor = friction_factor(x);
    ASSERT_NEAR(factor.numerator / factor.denominator * (0.5 + std::sqrt(0.25 + x)), 1.0, 2e-10) << x;
  }
}

}  // namespace
}  // namespace meniscus::cellular
