#include "membrane/air/regions.hpp"

#include <algorithm>
#include <cmath>
#include <map>
#include <set>

#include "membrane/air/plumb_lines.hpp"
#include "meniscus/core/disjoint_sets.hpp"

namespace meniscus::membrane {
namespace {

/// Says whether the way between two near points is all air.
class Sight {
 public:
  Sight(const Mesh& mesh, const Solids& solids, const Domain& domain)
      : mesh_(mesh), solids_(solids), domain_(domain), tree_(boxes_of(mesh)) {}

  bool is_clear(const Vec3& from, const Vec3& to) const {
    return !meets_liquid(from, to) && !meets_body(solids_, domain_, from, to);
  }

 private:
  static std::vector<Bounds> boxes_of(const Mesh& mesh) {
    std::vector<Bounds> boxes = {Bounds(Vec3::Zero())};  // so that there is one
    boxes.resize(std::max(mesh.triangles.size(), boxes.size()));
    for (std::size_t t = 0; t < mesh.triangles.size(); ++t) {
      const Corners x = mesh.positions(mesh.triangles[t]);
      boxes[t] = Bounds(x[0]).extend(x[1]).extend(x[2]);
    }
    return boxes;
  }

  bool meets_liquid(const Vec3& from, const Vec3& to) const {
    if (mesh_.triangles.empty()) return false;
    bool meets = false;
    tree_.visit_overlapping(Bounds(from).extend(to), [&](int t) {
      const Corners x = mesh_.positions(mesh_.triangles[t]);
      if (meets || cone_volume(x, from) * cone_volume(x, to) > 0.0) return;
      Vec3 turns;
      for (int i = 0; i < 3; ++i) turns[i] = (x[i] - from).cross(x[(i + 1) % 3] - from).dot(to - from);
      meets = turns.minCoeff() >= 0.0 || turns.maxCoeff() <= 0.0;
    });
    return meets;
  }

  const Mesh& mesh_;
  const Solids& solids_;
  const Domain& domain_;
  BoxTree tree_;
};

/// Unites this rank's spans of air with each other and with the sheets. The sheets are its first members.
class Flood {
 public:
  Flood(const Surface& surface, const std::vector<RigidBody>& bodies, int sheets, const Case& setup)
      : surface_(surface),
        domain_(setup.domain),
        sheets_(sheets),
        solids_(setup, bodies),
        lines_(surface, bodies, solids_, domain_),
        sight_(surface.mesh(), solids_, domain_),
        sets_(sheets + lines_.spans().size()),
        first_name_(surface.ranks().offset(std::ssize(lines_.spans()))) {
    for (int s = 0; s < std::ssize(lines_.spans()); ++s) {
      const Column& line = lines_.spans()[s].line;
      if (!is_mine(line)) continue;
      for (const Column& next : {Column{line[0] + 1, line[1]}, Column{line[0], line[1] + 1}}) {
        for (auto [other, end] = lines_.spans_of(next); other < end; ++other) link(s, other);
      }
    }
    for (const Triangle& triangle : surface.mesh().triangles) {
      if (triangle.is_free()) attach(triangle);
    }
  }

  /// The same name on two ranks stands for one sheet.
  using Tie = std::array<Id, 2>;

  /// Pairs of names that are in one region. Collective.
  std::vector<Tie> ties() {
    struct Border {
      Column line;
      double z;
      Id name;
    };
    std::set<Tie> ties;
    for (int sheet = 0; sheet < sheets_; ++sheet) {
      if (name(sheet) != sheet) ties.insert({sheet, name(sheet)});
    }
    Mail<Border> outbox;
    for (int s = 0; s < std::ssize(lines_.spans()); ++s) {
      const auto& [line, low, high] = lines_.spans()[s];
      if (!is_mine(line))
        outbox[surface_.partition().owner(PlumbLines::column_of(line))].push_back(
            {line, 0.5 * (low + high), name(sheets_ + s)});
    }
    for (const auto& [rank, borders] : surface_.ranks().exchange(std::move(outbox))) {
      for (const Border& border : borders) {
        if (const std::optional<int> s = lines_.span_at(border.line, border.z))
          ties.insert({border.name, name(sheets_ + *s)});
      }
    }
    return {ties.begin(), ties.end()};
  }

  /// This rank's part of the air under each name.
  std::vector<std::pair<Id, AirRegion>> parts() {
    std::map<Id, AirRegion> parts;
    for (int s = 0; s < std::ssize(lines_.spans()); ++s) {
      const PlumbLines::Span& span = lines_.spans()[s];
      if (!is_mine(span.line)) continue;
      AirRegion& part = parts[name(sheets_ + s)];
      part.volume += lines_.area(span.line) * (span.high - span.low);
      for (const SolidId side : tank_sides) part.sides |= reaches(span, side) ? 1 << side.number() : 0;
    }
    return {parts.begin(), parts.end()};
  }

 private:
  bool is_mine(const Column& line) const {
    const Column column = PlumbLines::column_of(line);
    return surface_.partition().mine().contains(column[0], column[1]);
  }

  bool reaches(const PlumbLines::Span& span, SolidId side) const {
    if (side.axis() == 2) return (side.is_upper() ? span.high : span.low) == side.coordinate(domain_.bounds());
    return span.line[side.axis()] == (side.is_upper() ? PlumbLines::per_cell * domain_.cells[side.axis()] - 1 : 0);
  }

  Id name(int member) {
    const int root = sets_.find(member);
    return root < sheets_ ? root : first_name_ + root;
  }

  /// Looks across at every half cell of the heights that two spans share, since a wall between them may have a hole.
  void link(int one, int other) {
    const PlumbLines::Span& a = lines_.spans()[one];
    const PlumbLines::Span& b = lines_.spans()[other];
    const double low = std::max(a.low, b.low);
    const double high = std::min(a.high, b.high);
    if (high <= low || sets_.find(sheets_ + one) == sets_.find(sheets_ + other)) return;
    const int looks = static_cast<int>(std::ceil(PlumbLines::per_cell * (high - low) / domain_.finest_resolution()));
    for (int look = 0; look < looks; ++look) {
      const double z = std::lerp(high, low, (look + 0.5) / looks);
      if (sight_.is_clear(lines_.point(a.line, z), lines_.point(b.line, z)))
        return sets_.unite(sheets_ + one, sheets_ + other);
    }
  }

  /// Joins a triangle's sheet to the span that lies before it.
  void attach(const Triangle& triangle) {
    const Corners x = surface_.mesh().positions(triangle);
    const Vec3 out = domain_.resolution(x[0]) / PlumbLines::per_cell * area_vector(x).normalized();
    const Vec3 before = centroid(x) + out;
    const Column line = lines_.nearest_line(before);
    const std::optional<int> span = is_mine(line) ? lines_.span_at(line, before.z()) : std::nullopt;
    const int sheet = surface_.mesh().vertices[triangle.corners[0]].sheet;
    if (!span || sets_.find(sheet) == sets_.find(sheets_ + *span)) return;
    if (sight_.is_clear(centroid(x) + 1e-3 * out, lines_.point(line, before.z()))) sets_.unite(sheet, sheets_ + *span);
  }

  const Surface& surface_;
  const Domain& domain_;
  int sheets_;
  Solids solids_;
  PlumbLines lines_;
  Sight sight_;
  DisjointSets sets_;
  Id first_name_;
};

}  // namespace

AirRegions find_air_regions(const Scene& scene, int sheets, const Case& setup) {
  const Surface surface(scene.surface.partition(), scene.surface.owned_part());
  Flood flood(surface, scene.bodies, sheets, setup);
  const std::vector<Flood::Tie> ties = surface.ranks().gather_all(flood.ties());
  const std::vector<std::pair<Id, AirRegion>> parts = surface.ranks().gather_all(flood.parts());

  std::map<Id, int> numbers;
  const auto number = [&](Id name) { return numbers.try_emplace(name, numbers.size()).first->second; };
  for (int sheet = 0; sheet < sheets; ++sheet) number(sheet);
  DisjointSets wholes(sheets + 2 * ties.size() + parts.size());
  for (const auto& [one, other] : ties) wholes.unite(number(one), number(other));

  AirRegions regions;
  for (int sheet = 0; sheet < sheets; ++sheet) {
    const int first = wholes.find(sheet);
    regions.of_sheet.push_back(first == sheet ? static_cast<int>(regions.all.size()) : regions.of_sheet[first]);
    if (first == sheet) regions.all.emplace_back();
  }
  for (const auto& [name, part] : parts) {
    const int sheet = wholes.find(number(name));
    if (sheet >= sheets) continue;
    regions.all[regions.of_sheet[sheet]].volume += part.volume;
    regions.all[regions.of_sheet[sheet]].sides |= part.sides;
  }
  return regions;
}

}  // namespace meniscus::membrane
