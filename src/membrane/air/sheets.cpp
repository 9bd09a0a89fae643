#include "membrane/air/sheets.hpp"

#include <algorithm>
#include <map>
#include <set>

#include "meniscus/surface/components.hpp"

namespace meniscus::membrane {
namespace {

/// Until all parts are added, `middle` is an integral over the area.
void add(Sheet& whole, const Sheet& part) {
  whole.area += part.area;
  whole.cone += part.cone;
  whole.middle += part.middle;
  whole.piece = std::max(whole.piece, part.piece);
  whole.on_solid |= part.on_solid;
  whole.on_body |= part.on_body;
}

}  // namespace

bool Sheets::are_unchanged(std::size_t old_count) const {
  std::set<int> heirs;
  std::set<int> forebears;
  for (const Lineage& lineage : lineages) {
    heirs.insert(lineage.sheet);
    forebears.insert(lineage.old_sheet);
  }
  return std::set{all.size(), lineages.size(), heirs.size(), forebears.size(), old_count}.size() == 1;
}

Sheets label_sheets(Surface& surface) {
  static_assert(Components::none == no_sheet);
  const Mesh& mesh = surface.mesh();
  const Components components = find_components(surface, [](const Triangle& triangle) { return triangle.is_free(); });
  const Vec3 apex = tank_centre(surface);
  std::map<int, Sheet> parts;
  std::map<std::array<int, 2>, double> areas;
  for (const int t : surface.owned_triangles()) {
    const Triangle& triangle = mesh.triangles[t];
    if (!triangle.is_free()) {
      for (const int v : triangle.corners) {
        if (components.of_vertex[v] != no_sheet)
          add(parts[components.of_vertex[v]], {.on_solid = true, .on_body = triangle.solid.is_body()});
      }
      continue;
    }
    const Corners x = mesh.positions(triangle);
    const Vertex& corner = mesh.vertices[triangle.corners[0]];
    const double area = area_vector(x).norm() + square(1e-9 * corner.edge_length);  // so that every sheet has some
    add(parts[components.of(triangle)], {area, cone_volume(x, apex), area * centroid(x), corner.piece});
    if (corner.sheet != no_sheet) areas[{components.of(triangle), corner.sheet}] += area;
  }
  surface.change_vertices([&](int v, Vertex& vertex) { vertex.sheet = components.of_vertex[v]; });

  Sheets sheets{std::vector<Sheet>(components.count), {}};
  for (const auto& [s, part] :
       surface.ranks().gather_all(std::vector<std::pair<int, Sheet>>(parts.begin(), parts.end()))) {
    add(sheets.all[s], part);
  }
  for (Sheet& sheet : sheets.all) sheet.middle /= sheet.area;
  const std::vector<std::pair<std::array<int, 2>, double>> mine(areas.begin(), areas.end());
  areas.clear();
  for (const auto& [pair, area] : surface.ranks().gather_all(mine)) areas[pair] += area;
  for (const auto& [pair, area] : areas) sheets.lineages.push_back({pair[0], pair[1], area});
  return sheets;
}

}  // namespace meniscus::membrane
