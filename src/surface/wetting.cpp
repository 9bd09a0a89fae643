#include "topology.hpp"

#include <algorithm>

#include "local_shape.hpp"

namespace meniscus {

void wet_triangles(Editor& editor, const Surroundings& surroundings, int v) {
  if (!editor.is_editable(v)) return;
  Contact reached = editor.contact(v);
  if (!reached.free) return;
  reached.add(editor.vertex(v).touching);
  for (const SolidId solid : reached.solids) {
    if (surroundings.contact_angles(solid).repels()) continue;
    const auto is_on_solid = [&](int corner) {
      return editor.is_editable(corner) &&
             (editor.vertex(corner).touching == solid || editor.contact(corner).solids.contains(solid));
    };
    for (const int t : editor.fan(v)) {
      const Triangle& triangle = editor.triangle(t);
      if (!triangle.is_free() || !std::all_of(triangle.corners.begin(), triangle.corners.end(), is_on_solid)) continue;
      const Corners corners = editor.mesh().positions(triangle);
      constexpr double facing = 0.5;  // within 60 degrees
      if (area_vector(corners).normalized().dot(into_solid(surroundings, solid, corners)) > facing) {
        editor.set_solid(t, solid);
      }
    }
  }
}

}  // namespace meniscus
