#include "random_scene.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>

#include "meniscus/core/id.hpp"
#include "meniscus/core/vec.hpp"

namespace meniscus {
namespace {

/// Draws a liquid, a tank six radii wide, a speed, and then what moves in it. Places are given in radii.
class Composer : Dice {
 public:
  using Dice::Dice;

  RandomScene compose() {
    using Maker = void (Composer::*)();
    constexpr std::array<std::pair<const char*, Maker>, 7> kinds = {{{"drop on floor", &Composer::drop_on_floor},
                                                                     {"drop into pool", &Composer::drop_into_pool},
                                                                     {"drops collide", &Composer::drops_collide},
                                                                     {"body into pool", &Composer::body_into_pool},
                                                                     {"body comes up", &Composer::body_comes_up},
                                                                     {"drop on body", &Composer::drop_on_body},
                                                                     {"block hits wall", &Composer::block_hits_wall}}};
    const auto& [kind, make] = kinds[seed_ % kinds.size()];
    const std::string tank = tank_text();
    (this->*make)();
    // Long enough to cross the tank, or for the drop to swing through a period.
    const double end = radius_ / speed_ * std::min(8.0, 0.5 + 2.2 * std::sqrt(weber_));
    return {kind, tank + contents_ + fmt::format("time: {{end: {:.4g}}}\n", end), weber_, radius_};
  }

 private:
  static std::string text(const Vec3& v) { return fmt::format("[{:.5g}, {:.5g}, {:.5g}]", v.x(), v.y(), v.z()); }
  std::string place(const Vec3& in_radii) const { return text(radius_ * in_radii); }
  Vec3 near_axis(double z) { return {between(2.7, 3.3), between(2.7, 3.3), z}; }
  /// The scene's speed, up to 35 degrees off an axis.
  Vec3 heading(const Vec3& axis) {
    const Vec3 aside{between(-0.4, 0.4), between(-0.4, 0.4), between(-0.4, 0.4)};
    return speed_ * (axis + tangential(aside, axis)).normalized();
  }

  std::string tank_text() {
    const double viscosity = log_between(0.003, 0.1) * std::sqrt(density_ * tension_ * radius_);  // by Ohnesorge
    const double gravity = between(0.0, 1.0) < 0.25 ? 0.0 : 9.81;
    const double spacing = radius_ / std::round(between(3.0, 4.49));
    const double walls = any_angle();
    const double floor = any_angle();
    const bool slip = between(0.0, 1.0) < 0.7;
    return fmt::format(
        "model: membrane\nliquid: {{density: {}, viscosity: {:.4g}, surface_tension: {}}}\ngravity: {}\n"
        "domain:\n  size: [{size}, {size}, {size}]\n  spacing: {spacing}\n  walls: {{contact_angle: {walls:.0f}, slip: "
        "true}}\n"
        "  floor: {{contact_angle: {floor:.0f}, slip: {slip}}}\n",
        density_, viscosity, tension_, gravity, fmt::arg("size", 6.0 * radius_), fmt::arg("spacing", spacing),
        fmt::arg("walls", walls), fmt::arg("floor", floor), fmt::arg("slip", slip));
  }

  void add_drop(const Vec3& centre, double size, const Vec3& velocity) {
    contents_ += fmt::format("  - drop: {{center: {}, radius: {:.5g}, velocity: {}}}\n", place(centre), size * radius_,
                             text(velocity));
  }
  /// With an odd seed it has two bubbles, which may touch each other, a side, a body or the open air.
  void add_pool(double level) {
    contents_ += fmt::format("  - pool: {{level: {:.5g}}}\n", level * radius_);
    for (int bubble = 0; bubble < 2 * (seed_ % 2); ++bubble) {
      const Vec3 centre{between(0.5, 5.5), between(1.5, 4.5), between(0.0, 0.6) * level};
      contents_ +=
          fmt::format("  - bubble: {{center: {}, radius: {:.5g}}}\n", place(centre), between(0.5, 1.1) * radius_);
    }
  }
  /// A ball or a capsule, within `size` radii of its centre.
  void add_body(const Vec3& centre, double size, const std::string& more) {
    const double r = size * radius_;
    const std::string shape = between(0.0, 1.0) < 0.7
                                  ? fmt::format("sphere: {{radius: {:.5g}}}", r)
                                  : fmt::format("capsule: {{radius: {:.5g}, length: {:.5g}}}", 0.6 * r, 0.8 * r);
    const double angle = any_angle();
    const double turn = between(0.0, 180.0);
    contents_ += fmt::format(
        "bodies:\n  - {{name: body, shape: {{{}}}, contact_angle: {:.0f}, position: {},\n"
        "     rotation: {{axis: [1, 2, 3], angle: {:.0f}}}, {}}}\n",
        shape, angle, place(centre), turn, more);
  }
  void add_thrown_body(const Vec3& centre, const Vec3& axis, double lightest, double heaviest) {
    const double density = density_ * log_between(lightest, heaviest);
    const Vec3 velocity = heading(axis);
    add_body(centre, 1.0, fmt::format("density: {:.4g}, velocity: {}", density, text(velocity)));
  }
  void add_falling_drop(double z) {
    const Vec3 centre = near_axis(z);
    add_drop(centre, 1.0, heading(-Vec3::UnitZ()));
  }

  void drop_on_floor() { add_falling_drop(1.3); }
  void drop_into_pool() {
    const double level = between(0.8, 3.0);
    add_pool(level);
    add_falling_drop(level + 1.4);
  }
  void drops_collide() {
    const double size = between(0.6, 1.0);
    const double aside = between(0.0, 0.8) * (1.0 + size);
    add_drop({1.8, 3.0 - 0.5 * aside, 3.0}, 1.0, 0.5 * speed_ * Vec3::UnitX());
    add_drop({3.2 + size, 3.0 + 0.5 * aside, 3.2}, size, -0.5 * speed_ * Vec3::UnitX());
  }
  void body_into_pool() {
    const double level = between(2.5, 3.3);
    add_pool(level);
    add_thrown_body(near_axis(level + 1.3), -Vec3::UnitZ(), 0.7, 8.0);
  }
  void body_comes_up() {
    add_pool(between(2.8, 3.3));
    add_thrown_body(near_axis(1.4), Vec3::UnitZ(), 0.3, 4.0);
  }
  void drop_on_body() {
    add_falling_drop(4.5);
    const Vec3 centre = near_axis(2.2);
    add_body(centre, between(0.7, 1.0), "lock: all");
  }
  void block_hits_wall() {
    const Vec3 corner{between(3.0, 5.0), between(2.0, 7.0), between(1.0, 2.5)};
    contents_ += fmt::format("  - box: {{min: {}, max: {}, velocity: {}}}\n", place({1.0, 0.0, 0.0}), place(corner),
                             text(speed_ * Vec3::UnitX()));
  }

  double radius_ = 1.2e-5 * std::round(log_between(40.0, 250.0));
  double density_ = std::round(between(700.0, 1300.0));
  double tension_ = 1e-3 * std::round(between(20.0, 75.0));
  double weber_ = log_between(1.0, 200.0);
  double speed_ = std::sqrt(weber_ * tension_ / (density_ * radius_));
  std::string contents_ = "initial:\n";
};

}  // namespace

RandomScene violent_scene(int seed) { return Composer(seed).compose(); }

}  // namespace meniscus
