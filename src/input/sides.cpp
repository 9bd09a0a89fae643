#include "sections.hpp"

namespace meniscus::input {
namespace {

Side read_side(const Entry& entry, ModelKind model, const Wetting& walls) {
  const std::string path = "domain.sides." + entry.key();
  entry.expect_keys(with_wetting_keys({"kind"}));
  const auto kind = static_cast<Side::Kind>(entry["kind"].or_text("wall").keyword({"wall", "mirror"}));
  if (kind == Side::Kind::wall) return {kind, read_wetting(entry, model, walls), path};
  for (const std::string_view key : with_wetting_keys({})) {
    entry[key].refuse("a mirror has slip and a right angle; leave this out, or give kind: wall");
  }
  Side mirror{kind, {}, path};
  mirror.wetting.slip = true;
  return mirror;
}

}  // namespace

void read_sides(const Entry& entry, ModelKind model, Domain& domain) {
  entry["walls"].expect_keys(with_wetting_keys({}));
  const Wetting walls = read_wetting(entry["walls"], model);
  domain.sides.fill({Side::Kind::wall, walls});
  domain.sides[tank_floor.number()] = {Side::Kind::wall, read_wetting(entry["floor"], model), "domain.floor"};

  const Entry sides = entry["sides"];
  if (!sides.is_given()) return;
  Words names(side_names.begin(), side_names.end());
  std::erase(names, side_names[tank_floor.number()]);
  sides.expect_keys(names);
  for (const SolidId side : tank_sides) {
    const std::string_view name = side_names[side.number()];
    if (side != tank_floor && sides[name].is_given())
      domain.sides[side.number()] = read_side(sides[name], model, walls);
  }
}

}  // namespace meniscus::input
