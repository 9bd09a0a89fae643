#pragma once

#include "editor.hpp"
#include "meniscus/surface/remesh.hpp"

namespace meniscus {

inline constexpr double crowded = 0.25;  ///< in target lengths: nothing on a solid may stay closer than this

/// Whether the angles at the two tips over an edge are wide enough for a flip.
bool has_wide_angles(const std::array<Vec3, 2>& ends, const Vec3& tip, const Vec3& other_tip,
                     const RemeshLimits& limits);

/// The serial part of remeshing: splits, collapses, flips and smoothing, each at one vertex.
class Remesher {
 public:
  Remesher(Editor& editor, const Surroundings& surroundings, const RemeshLimits& limits)
      : editor_(editor), surroundings_(surroundings), limits_(limits) {}

  void split_long_edges(int v);
  void collapse_short_edges(int v);
  /// Merges a vertex into a contact line that is about to run over it.
  void clear_contact_line(int v);
  void flip_edges(int v);
  void centre(int v);

  /// Moves a vertex half way to the centre of its neighbours on the same surfaces, whatever that does to the volume.
  void smooth(int v);
  /// Removes the shortest edge of a triangle that can go, unless it is long enough to split. Returns whether the mesh
  /// changed.
  bool coarsen(int t);

 private:
  static constexpr double sound_enough = 0.5;  ///< the soundness below which a change is refused unless it is forced

  Vec3 curved_middle(const Edge& edge) const;

  bool may_collapse(const Edge& edge) const;
  bool cuts_a_ridge(const Edge& edge) const;
  bool stretches_an_edge(const Edge& edge) const;
  bool shorten(const Edge& edge, bool forced);
  bool open_loop(const Edge& edge, int third);
  bool is_in_the_way(const Vec3& tip, const Contact& contact, SolidId solid, int from, int to) const;
  bool is_needless(const Edge& edge, const Vertex& middle, const Contact& contact) const;
  void merge_into_line(const Edge& edge);
  bool should_flip(const Edge& edge) const;
  ShortList<int, 3> seam_neighbours(int v) const;
  Vec3 offset_from_centre(int v, const Contact& contact) const;

  Editor& editor_;
  const Surroundings& surroundings_;
  const RemeshLimits& limits_;
};

}  // namespace meniscus
