#include <fmt/format.h>

#include <array>

#include "meniscus/core/vec.hpp"
#include "random_scene.hpp"

namespace meniscus {
namespace {

/// Draws a liquid from water to thick oil, and a cubic tank of 16 cells that is about four capillary lengths wide.
/// Lengths are given in cells.
class Laboratory : Dice {
 public:
  using Dice::Dice;

  RandomScene set_up() {
    using Maker = void (Laboratory::*)();
    constexpr std::array<std::pair<const char*, Maker>, 8> kinds = {
        {{"cuvette", &Laboratory::cuvette},
         {"drop by walls", &Laboratory::drop_by_walls},
         {"dipped plates", &Laboratory::dipped_plates},
         {"float by a wall", &Laboratory::float_by_a_wall},
         {"post in puddle", &Laboratory::post_in_puddle},
         {"drop on a post", &Laboratory::drop_on_a_post},
         {"bridge", &Laboratory::bridge},
         {"log across tank", &Laboratory::log_across_tank}}};
    const auto& [kind, make] = kinds[seed_ % kinds.size()];
    (this->*make)();
    const double walls = any_angle();
    const double floor = any_angle();
    const bool slip = between(0.0, 1.0) < 0.5;
    const bool settle = between(0.0, 1.0) < 0.25;
    const double length = 4.0 * cell_;
    const double end = 4.0 * std::max(std::sqrt(density_ * cube(length) / tension_), viscosity_ * length / tension_);
    return {kind, fmt::format("model: membrane\nliquid: {{density: {}, viscosity: {:.3g}, surface_tension: {}}}\n"
                              "domain:\n  size: {}\n  spacing: {}\n  walls: {{contact_angle: {}, slip: {}}}\n"
                              "  floor: {{contact_angle: {}, slip: {}}}\ninitial: [{}]\nbodies: [{}]\n"
                              "time: {{end: {:.4g}, settle: {}}}\n",
                              density_, viscosity_, tension_, metres({16.0, 16.0, 16.0}), cell_, walls, slip, floor,
                              slip, liquid_, bodies_, end, settle)};
  }

 private:
  std::string metres(const Vec3& cells) const {
    return fmt::format("[{:.12g}, {:.12g}, {:.12g}]", cell_ * cells.x(), cell_ * cells.y(), cell_ * cells.z());
  }
  Vec3 near_axis(double z) { return {between(7.0, 9.0), between(7.0, 9.0), z}; }
  double pour(double low, double high) {
    const double level = between(low, high);
    liquid_ = fmt::format("{{pool: {{level: {:.6g}}}}}", level * cell_);
    return level;
  }
  void place_drop(const Vec3& centre, double radius) {
    liquid_ = fmt::format("{{drop: {{center: {}, radius: {:.6g}}}}}", metres(centre), radius * cell_);
  }
  std::string box(const Vec3& size) const { return "box: {size: " + metres(size) + "}"; }
  std::string cylinder(double radius, double length) const {
    return fmt::format("cylinder: {{radius: {:.12g}, length: {:.12g}}}", radius * cell_, length * cell_);
  }
  std::string post(double radius, double height) {
    return between(0.0, 1.0) < 0.5 ? cylinder(radius, height) : box({2.0 * radius, 2.0 * radius, height});
  }
  /// It reaches `radius` from its centre along each axis.
  std::string lump(double radius) {
    return between(0.0, 1.0) < 0.4 ? fmt::format("sphere: {{radius: {:.12g}}}", radius * cell_)
                                   : post(radius, 2.0 * radius);
  }
  std::string free_weight() { return fmt::format("density: {:.0f}", density_ * log_between(0.2, 8.0)); }
  void add_body(const std::string& shape, const Vec3& centre, const std::string& more = "lock: all") {
    bodies_ += fmt::format("\n  {{name: body{}, shape: {{{}}}, position: {}, contact_angle: {}, {}}},", count_++, shape,
                           metres(centre), any_angle(), more);
  }

  void cuvette() { pour(2.0, 7.0); }
  void drop_by_walls() {
    const Vec3 centre{between(0.0, 4.0), between(0.0, 8.0), between(0.0, 3.0)};
    place_drop(centre, between(3.5, 5.5));
  }
  void dipped_plates() {
    const double tip = pour(4.0, 7.0) - 2.0;
    const double offset = between(1.3, 3.0);
    for (const double x : {8.0 - offset, 8.0 + offset}) add_body(box({1.6, 8.0, 16.0}), {x, 8.0, tip + 8.0});
  }
  void float_by_a_wall() {
    const double level = pour(5.0, 8.0);
    const double radius = between(2.0, 3.5);
    const Vec3 centre{radius + std::max(between(-1.0, 4.0), 0.0), between(6.0, 10.0), level + between(-1.0, 1.5)};
    const std::string shape = lump(radius);
    add_body(shape, centre, free_weight());
  }
  void post_in_puddle() {
    pour(1.5, 4.0);
    const double radius = between(2.5, 4.0);
    const std::string shape = lump(radius);
    const Vec3 centre = near_axis(radius);
    add_body(shape, centre, between(0.0, 1.0) < 0.5 ? "lock: all" : free_weight());
  }
  void drop_on_a_post() {
    add_body(post(4.0, 4.0), {8.0, 8.0, 2.0});
    place_drop(near_axis(between(5.0, 6.5)), 3.2);
  }
  void bridge() {
    const double gap = between(2.0, 4.0);
    place_drop({8.0, 8.0, 0.5 * gap}, 0.5 * gap + between(1.5, 2.5));
    const std::string shape = lump(4.5);
    add_body(shape, near_axis(gap + 4.5));
  }
  void log_across_tank() {
    const double level = pour(5.0, 8.0);
    const std::string shape = cylinder(between(2.0, 3.0), 16.0);
    const Vec3 centre{between(6.0, 10.0), 8.0, level + between(-1.0, 1.0)};
    add_body(shape, centre, "rotation: {axis: [1, 0, 0], angle: 90}, " + free_weight());
  }

  double density_ = std::round(between(780.0, 1260.0));
  double tension_ = 1e-3 * std::round(between(17.0, 75.0));
  double viscosity_ = 1e-3 * std::max(log_between(0.1, 1000.0), 1.0);
  double cell_ = 1e-5 * std::round(1e5 * between(0.18, 0.3) * std::sqrt(tension_ / (9.81 * density_)));
  std::string liquid_;
  std::string bodies_;
  int count_ = 0;
};

}  // namespace

RandomScene quiet_scene(int seed) { return Laboratory(seed).set_up(); }

}  // namespace meniscus
