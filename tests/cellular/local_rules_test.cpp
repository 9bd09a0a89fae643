#include <Eigen/Core>

#include "cellular/flood.hpp"

namespace meniscus {
namespace {

using LocalRules = FloodTest;
using Table = Eigen::ArrayXXd;

/// The rules as they are stated, on whole arrays.
struct PlainRules {
  struct Faces {
    Table levelling;
    Table whole;
  };

  /// Face i lies before cell i of the first index.
  static Faces faces(const Table& h, const Table& b, const Table& p) {
    const int n = static_cast<int>(h.rows());
    Faces result{Table::Zero(n + 1, h.cols()), Table::Zero(n + 1, h.cols())};
    const Table level = h + b;
    for (int j = 0; j < h.cols(); ++j) {
      for (int i = 1; i < n; ++i) {
        const double top = std::max(b(i - 1, j), b(i, j));
        const double left = std::max(h(i - 1, j) - (top - b(i - 1, j)), 0.0);
        const double right = std::max(h(i, j) - (top - b(i, j)), 0.0);
        const int upper = left > right ? i - 1 : i;
        const int behind = std::clamp(left > right ? i - 2 : i + 1, 0, n - 1);
        const double f = h(upper, j) > 0.0 ? 1.0 - (level(upper, j) - level(behind, j)) / h(upper, j) : 1.0;
        result.levelling(i, j) = 0.2 * (left - right) * std::clamp(f, 0.5, 1.25);
        result.whole(i, j) = std::clamp(result.levelling(i, j) + 0.4 * (p(i - 1, j) + p(i, j)), -right, left);
      }
    }
    return result;
  }

  static Table before(const Table& faces) { return faces.topRows(faces.rows() - 1); }
  static Table after(const Table& faces) { return faces.bottomRows(faces.rows() - 1); }
  static Table outflow(const Table& faces) { return after(faces).max(0.0) - before(faces).min(0.0); }

  static Table inflow(const Table& faces, const Table& share) {
    const Eigen::Index n = share.rows() - 1;
    Table sum = Table::Zero(share.rows(), share.cols());
    sum.bottomRows(n) += faces.middleRows(1, n).max(0.0) * share.topRows(n);
    sum.topRows(n) -= faces.middleRows(1, n).min(0.0) * share.bottomRows(n);
    return sum;
  }

  void step() {
    const Faces x = faces(h, b, px);
    const Faces y = faces(h.transpose(), b.transpose(), py.transpose());
    const Table asked = outflow(x.whole) + outflow(y.whole).transpose();
    const Table share = (asked > h).select(h / asked, 1.0);
    shortages += (asked > h + 1e-6).count();
    h = (h - asked).max(0.0) + inflow(x.whole, share) + inflow(y.whole, share.transpose()).transpose();
    px = (h > 0.0).select((px + 1.2 * 0.5 * (before(x.levelling) + after(x.levelling))) * 0.98, 0.0);
    py = (h > 0.0).select((py + 1.2 * 0.5 * (before(y.levelling) + after(y.levelling)).transpose()) * 0.98, 0.0);
  }

  Table h, b, px, py;
  Eigen::Index shortages = 0;
};

// Two floods on wide, dry ground, so that the sweep skips blocks and rows, and takes them up again.
TEST_F(LocalRules, TheSweepGivesWhatTheRulesSay) {
  const auto ground = [](int i, int j) { return 0.3 * std::sin(0.7 * i) * std::cos(0.5 * j) + 0.004 * i; };
  write_map("ground.csv", 230, 41, ground);
  const Flood flood = run(R"(cellular: {rules: local, k1: 0.2, k2: 0.4, k3: 1.2, decay: 0.02}
domain: {size: [230, 41], spacing: 1, floor: {heightmap: ground.csv}}
initial: [{box: {min: [0, 0], max: [6, 5, 3]}}, {box: {min: [186, 26], max: [191, 29, 4], velocity: [0.1, -0.2]}}]
time: {end: 25})");

  const Table zero = Table::Zero(230, 41);
  PlainRules plain{zero, Table::NullaryExpr(230, 41, ground), zero, zero};
  plain.h.block(0, 0, 6, 5) = 3.0 - plain.b.block(0, 0, 6, 5);
  plain.h.block(186, 26, 5, 3) = 4.0 - plain.b.block(186, 26, 5, 3);
  plain.px.rightCols(20) = 0.1 * plain.h.rightCols(20);
  plain.py.rightCols(20) = -0.2 * plain.h.rightCols(20);
  Table greatest = plain.h;
  for (int step = 0; step < 25; ++step) {
    plain.step();
    greatest = greatest.max(plain.h);
  }
  EXPECT_GT(plain.shortages, 0);
  EXPECT_LT((Table::Map(flood.fields.at("depth").data(), 230, 41) - plain.h).abs().maxCoeff(), 1e-12);
  EXPECT_LT((Table::Map(flood.fields.at("greatest_depth").data(), 230, 41) - greatest).abs().maxCoeff(), 1e-12);
}

// The boxes cut through cells and overlap. Their union covers 3.25 * 4 + 2 * 2.5 - 0.75 * 1.5 = 16.875 m^2.
TEST_F(LocalRules, APoolLevelsOutToItsExactVolume) {
  const Flood flood = run(R"(cellular: {rules: local}
domain: {size: [12, 10], origin: [0, 0, -1], spacing: 1}
initial: [{pool: {level: 0}}, {box: {min: [-1, 0], max: [3.25, 4, 1]}}, {box: {min: [2.5, 2.5], max: [4.5, 5, 1]}}]
probes: [{name: top, height: [7.3, 2.9]}, {name: deep, pressure: [7.3, 2.9, -0.5]}]
time: {end: 6000})");
  EXPECT_NEAR(flood.first("volume"), 136.875, 1e-13);
  EXPECT_NEAR(flood.last("volume"), 136.875, 1e-12);
  EXPECT_NEAR(flood.probes[0], 16.875 / 120.0, 1e-12);
  EXPECT_NEAR(flood.probes[1], 1000.0 * g * (0.5 + 16.875 / 120.0), 1e-8);
  EXPECT_NEAR(flood.last("min_depth"), 136.875 / 120.0, 1e-12);
  EXPECT_NEAR(flood.last("com_x"), 6.0, 1e-11);
  EXPECT_NEAR(flood.last("potential_energy"), 1000.0 * g * 136.875 * (0.5 * 136.875 / 120.0 - 1.0), 1e-6);
}

}  // namespace
}  // namespace meniscus
