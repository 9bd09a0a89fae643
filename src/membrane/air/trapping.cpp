#include "membrane/air/trapping.hpp"

#include <algorithm>
#include <map>
#include <set>

#include "membrane/air/regions.hpp"
#include "membrane/air/room.hpp"
#include "membrane/air/sheets.hpp"
#include "membrane/ports/port.hpp"
#include "membrane/solids.hpp"
#include "meniscus/core/disjoint_sets.hpp"

namespace meniscus::membrane {
namespace {

/// That of a ball whose radius is an edge.
double least_volume(const Case& setup, const Vec3& place) { return 4.0 * cube(open_edge_length(setup, place)); }

// One pressure all over a piece does nothing to it, so air matters only where a piece faces it on two sheets, or has
// a port. A bubble that the case asks for is always looked for.
bool may_be_trapped(const std::vector<Sheet>& sheets, const Case& setup) {
  if (has_ports(setup) || std::ranges::any_of(setup.initial, &InitialLiquid::is_bubble)) return true;
  std::set<int> pieces;
  return std::ranges::any_of(
      sheets, [&](const Sheet& sheet) { return sheet.is_bubble() || !pieces.insert(sheet.piece).second; });
}

/// A region of air, with the sums over its sheets.
struct Space {
  AirRegion region;
  Sheet bounds = {};
  bool is_open = false;

  double volume() const { return bounds.is_bubble() ? -bounds.cone : region.volume; }
};

// The lid is not sealed where it meets a wall or a body. If that lets no air out, any that spans the tank is open.
void find_open_air(std::vector<Space>& spaces, const Domain& domain) {
  for (Space& space : spaces) {
    const auto lets_out = [&](SolidId side) {
      return side != tank_lid && space.region.touches(side) && domain.side(side).kind != Side::Kind::mirror;
    };
    space.is_open =
        space.region.touches(tank_lid) && (space.bounds.on_body || std::ranges::any_of(tank_sides, lets_out));
  }
  if (std::ranges::any_of(spaces, &Space::is_open)) return;
  for (Space& space : spaces) {
    space.is_open =
        std::ranges::all_of(tank_sides, [&](SolidId side) { return side.axis() == 2 || space.region.touches(side); });
  }
}

/// Also gives the space that each sheet faces. Collective.
std::vector<Space> find_spaces(const Scene& scene, const std::vector<Sheet>& sheets, const Case& setup,
                               std::vector<int>& of_sheet) {
  const AirRegions regions = find_air_regions(scene, static_cast<int>(sheets.size()), setup);
  of_sheet = regions.of_sheet;
  std::vector<Space> spaces;
  for (const AirRegion& region : regions.all) spaces.push_back({region});
  for (std::size_t s = 0; s < sheets.size(); ++s) {
    Sheet& bounds = spaces[of_sheet[s]].bounds;
    bounds.area += sheets[s].area;
    bounds.cone += sheets[s].cone;
    bounds.middle += sheets[s].area / bounds.area * (sheets[s].middle - bounds.middle);
    bounds.on_solid |= sheets[s].on_solid;
    bounds.on_body |= sheets[s].on_body;
  }
  find_open_air(spaces, setup.domain);
  // A bubble stays one until its sheet has joined another, even if it shows through the film above it.
  for (std::size_t s = 0; s < sheets.size(); ++s) {
    if (!sheets[s].is_bubble() || !spaces[of_sheet[s]].is_open) continue;
    of_sheet[s] = static_cast<int>(spaces.size());
    spaces.push_back({{}, sheets[s]});
  }
  return spaces;
}

/// The old pockets and the new spaces that have some surface in common, directly or through others.
struct Family {
  bool is_open = false;  ///< whether any of that surface faces the open air, or did
  double volume = 0.0;
  double earlier_volume = 0.0;
  double room = 0.0;
  double gas = 0.0;  ///< V P^(1 / exponent), which adds up
  double new_volume = 0.0;
};

/// What each space would be as a pocket. Adds the volume of the old pockets that have vanished to `dropped`.
std::vector<Pocket> inherit(const TrappedAir& old, const std::vector<Space>& spaces, const std::vector<int>& of_sheet,
                            const std::vector<Lineage>& lineages, const Air& air, double ambient, double& dropped) {
  const int count = static_cast<int>(spaces.size());
  DisjointSets kin(spaces.size() + old.pockets.size());
  std::vector<double> areas(count, 0.0);
  std::vector<double> overpressures(count, 0.0);  // integrals over those
  std::vector<char> was_open(count, 0);
  for (const auto& [sheet, old_sheet, area] : lineages) {
    const int space = of_sheet[sheet];
    const int pocket = old.of_sheet[old_sheet];
    areas[space] += area;
    was_open[space] |= pocket == no_pocket ? 1 : 0;
    if (pocket == no_pocket) continue;
    kin.unite(space, count + pocket);
    overpressures[space] += area * (old.pockets[pocket].pressure - ambient);
  }
  std::map<int, Family> families;
  for (int s = 0; s < count; ++s) {
    Family& family = families[kin.find(s)];
    family.is_open |= spaces[s].is_open || was_open[s] != 0 || areas[s] == 0.0;
    family.new_volume += spaces[s].volume();
  }
  for (int p = 0; p < std::ssize(old.pockets); ++p) {
    const Pocket& pocket = old.pockets[p];
    Family& family = families[kin.find(count + p)];
    family.volume += pocket.volume;
    family.earlier_volume += pocket.earlier_volume;
    family.room += pocket.room;
    family.gas += pocket.volume * std::pow(pocket.pressure, 1.0 / air.exponent);
    if (family.new_volume == 0.0) dropped += pocket.volume;
  }

  std::vector<Pocket> pockets;
  for (int s = 0; s < count; ++s) {
    const Family& family = families[kin.find(s)];
    const double volume = spaces[s].volume();
    if (family.is_open || volume == 0.0) {
      pockets.push_back({ambient + (areas[s] > 0.0 ? overpressures[s] / areas[s] : 0.0), volume, volume, volume});
      continue;
    }
    const double share = volume / family.new_volume;
    pockets.push_back({std::pow(family.gas / family.volume, air.exponent), share * family.volume,
                       share * family.earlier_volume, spaces[s].bounds.is_bubble() ? volume : share * family.room});
  }
  return pockets;
}

bool has_a_pocket_dwindled(const TrappedAir& air, const Sheets& sheets, const Case& setup) {
  return std::ranges::any_of(sheets.lineages, [&](const Lineage& lineage) {
    const int pocket = air.of_sheet[lineage.old_sheet];
    return pocket != no_pocket && air.pockets[pocket].volume < least_volume(setup, sheets.all[lineage.sheet].middle);
  });
}

}  // namespace

double trap_air(Scene& scene, const Case& setup, double ambient, Search search) {
  if (!setup.air.can_be_trapped) return 0.0;
  collect_swept_volumes(scene);
  const Sheets sheets = label_sheets(scene.surface);
  const TrappedAir old = std::exchange(scene.air, {{}, std::vector(sheets.all.size(), no_pocket)});
  if (search == Search::if_sheets_changed && sheets.are_unchanged(old.of_sheet.size()) &&
      !has_a_pocket_dwindled(old, sheets, setup)) {
    scene.air.pockets = old.pockets;
    for (const Lineage& lineage : sheets.lineages) scene.air.of_sheet[lineage.sheet] = old.of_sheet[lineage.old_sheet];
    return 0.0;
  }
  if (old.empty() && !may_be_trapped(sheets.all, setup)) return 0.0;

  std::vector<int> of_sheet;
  const std::vector<Space> spaces = find_spaces(scene, sheets.all, setup, of_sheet);
  double dropped = 0.0;
  const std::vector<Pocket> pockets = inherit(old, spaces, of_sheet, sheets.lineages, setup.air, ambient, dropped);
  std::vector<int> kept(spaces.size(), no_pocket);
  for (std::size_t s = 0; s < spaces.size(); ++s) {
    if (spaces[s].is_open) continue;
    if (pockets[s].volume >= least_volume(setup, spaces[s].bounds.middle)) {
      kept[s] = static_cast<int>(scene.air.pockets.size());
      scene.air.pockets.push_back(pockets[s]);
    } else if (pockets[s].pressure != ambient) {  // or else it never was a pocket
      dropped += pockets[s].volume;
    }
  }
  for (std::size_t s = 0; s < of_sheet.size(); ++s) scene.air.of_sheet[s] = kept[of_sheet[s]];
  return dropped;
}

bool may_have_moved_a_lid(const std::vector<RigidBody>& before, const Scene& after, const Domain& domain) {
  if (after.air.of_sheet.size() < 2) return false;
  const auto marks_passed = [&](const RigidBody& body) -> Vec6 {
    constexpr double off_round_numbers = 0.318;
    const Bounds box = body.bounds(0.0);
    return (stacked(box.min(), box.max()).array() / domain.finest_resolution() + off_round_numbers).floor();
  };
  return !std::ranges::equal(before, after.bodies, {}, marks_passed, marks_passed);
}

}  // namespace meniscus::membrane
