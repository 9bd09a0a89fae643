// Runs the membrane model's scenes of docs/gallery.md, and checks that each shows what its case says.

#include "examples.hpp"

namespace meniscus {
namespace {

double apart(const std::vector<BodyReport>& bodies, std::size_t one, std::size_t other) {
  return (bodies[one].position - bodies[other].position).head<2>().norm();
}

/// The furthest that any body is from its nearest neighbour.
double loneliest(const std::vector<BodyReport>& bodies) {
  double furthest = 0.0;
  for (std::size_t b = 0; b < bodies.size(); ++b) {
    double nearest = HUGE_VAL;
    for (std::size_t other = 0; other < bodies.size(); ++other) {
      if (other != b) nearest = std::min(nearest, apart(bodies, b, other));
    }
    furthest = std::max(furthest, nearest);
  }
  return furthest;
}

TEST(Scenes, FilmThickness) {
  for (const double cells : {0.0, 0.5, 1.0, 10.0}) {
    const double h = cells * 0.125 * mm;
    const Study study = example("film_thickness", {fmt::format("membrane.thickness={}", h), "time.end=30 ms"});
    const double exact = std::sqrt(8.0 * sigma / (rho * cube(mm) * (1.0 + 2.0 * h / mm)));
    expect_within(fmt::format("error of the frequency under {} cells", cells),
                  fitted_rate(study.time, study.probe, 0.5 * pi / exact).imag() / exact - 1.0, 0.03);
  }
}

TEST(Scenes, PaperclipAndSoap) {
  const Study study = example("paperclip_and_soap");
  EXPECT_GT(study.body.front().position.z(), 5 * mm);
  EXPECT_LT(study.body.back().position.z(), 0.5 * mm);
}

TEST(Scenes, Pushpins) {
  const Study study = example("pushpins");
  EXPECT_NEAR(loneliest(study.bodies.back()), 6 * mm, 0.4 * mm);
  for (const BodyReport& pin : study.bodies.back()) EXPECT_GT(pin.position.z(), 3.5 * mm);
}

TEST(Scenes, Cheerios) {
  const Study study = example("cheerios");
  EXPECT_GT(loneliest(study.bodies.front()), 6.5 * mm);
  EXPECT_NEAR(loneliest(study.bodies.back()), 5 * mm, 0.1 * mm);
}

TEST(Scenes, HeavyAndLight) {
  const Study study = example("heavy_and_light");
  EXPECT_GT(apart(study.bodies.back(), 0, 1), 2.0 * apart(study.bodies.front(), 0, 1));
}

TEST(Scenes, Leaf) {
  const Study study = example("leaf");
  EXPECT_NEAR(study.body.back().position.z(), 7.2 * mm, 0.3 * mm);
  EXPECT_EQ(study.last("pieces"), 1);
}

TEST(Scenes, Cherries) {
  const Study study = example("cherries");
  EXPECT_GT(study.bodies.back()[0].position.z(), 17 * mm);
  EXPECT_LT(study.bodies.back()[1].position.z(), 5 * mm);
}

TEST(Scenes, Boat) {
  const Study study = example("boat");
  EXPECT_GT(study.body.back().position.x(), 85 * mm);
  EXPECT_NEAR(study.body.back().position.z(), study.body.front().position.z(), 0.5 * mm);
  EXPECT_GT(study.bodies.back()[1].position.y(), study.bodies.front()[1].position.y() + 0.5 * mm);
  EXPECT_LT(study.bodies.back()[2].position.y(), study.bodies.front()[2].position.y() - 0.5 * mm);
}

TEST(Scenes, WaterStrider) {
  const Study study = example("water_strider");
  const double lengths = (study.body.back().position.x() - study.body.front().position.x()) / (16.5 * mm);
  show("its own lengths rowed", lengths);
  EXPECT_GT(lengths, 1.0);
  EXPECT_GT(study.body.back().position.z(), 5 * mm);
}

}  // namespace
}  // namespace meniscus
