#include <fmt/format.h>

#include "sections.hpp"

namespace meniscus::input {
namespace {

Wetting slipping() {
  Wetting wetting;
  wetting.slip = true;
  return wetting;
}

double read_width(const Entry& entry, SolidId solid, const Domain& domain) {
  const double width = entry.number(quantity::length, Range::positive);
  if (width > domain.size()[solid.axis()]) fail_outside(entry, "is wider than the tank", domain);
  return width;
}

/// `wall` is what a wall has where the entry is silent.
Side read_side(const Entry& entry, SolidId solid, ModelKind model, const std::optional<Wetting>& wall,
               const Domain& domain) {
  using Kind = Side::Kind;
  Side side{Kind::wall, {}, entry.path()};
  if (entry["kind"].is_given()) {
    side.kind = static_cast<Kind>(entry["kind"].keyword({"wall", "mirror", "absorbing", "reservoir"}));
  }
  if (model != ModelKind::membrane && side.kind != Kind::wall && side.kind != Kind::mirror) {
    entry["kind"].fail("only the membrane model has such a side; give wall or mirror");
  }
  if (side.kind != Kind::absorbing) entry["width"].refuse("is that of an absorbing side; give kind: absorbing");
  if (side.kind != Kind::reservoir) entry["pressure"].refuse("is that of a reservoir; give kind: reservoir");
  switch (side.kind) {
    case Kind::wall: side.wetting = read_wetting(entry, model, wall); break;
    case Kind::mirror:
      for (const std::string_view key : with_wetting_keys({})) {
        entry[key].refuse("a mirror has slip and a right angle; leave this out, or give kind: wall");
      }
      side.wetting = slipping();
      break;
    case Kind::absorbing:
      if (solid.axis() == 2) entry["kind"].fail("waves on the surface never reach the floor or the lid; give wall");
      side.wetting = read_wetting(entry, model, slipping());
      side.width = read_width(entry["width"], solid, domain);
      break;
    case Kind::reservoir:
      side.wetting = read_wetting(entry, model, Wetting());
      side.pressure = entry["pressure"].or_number(0.0).table(quantity::pressure, Range::any);
      break;
  }
  return side;
}

}  // namespace

Words with_side_keys(Words keys) {
  keys.insert(keys.end(), {"kind", "width", "pressure"});
  return with_wetting_keys(keys);
}

void read_sides(const Entry& entry, ModelKind model, Domain& domain) {
  entry["walls"].expect_keys(with_wetting_keys({}));
  const Wetting walls = read_wetting(entry["walls"], model);
  domain.sides.fill({Side::Kind::wall, walls});
  const Entry floor = entry["floor"];
  domain.sides[tank_floor.number()] = read_side(floor, tank_floor, model, std::nullopt, domain);
  if (domain.side(tank_floor).kind != Side::Kind::wall) floor["heightmap"].refuse("needs a floor of kind: wall");

  const Entry sides = entry["sides"];
  if (!sides.is_given()) return;
  Words names(side_names.begin(), side_names.end());
  std::erase(names, side_names[tank_floor.number()]);
  sides.expect_keys(names);
  for (const SolidId side : tank_sides) {
    const std::string_view name = side_names[side.number()];
    if (side == tank_floor || !sides[name].is_given()) continue;
    sides[name].expect_keys(with_side_keys({}));
    domain.sides[side.number()] = read_side(sides[name], side, model, walls, domain);
  }
}

}  // namespace meniscus::input
