#pragma once

#include <cstdint>
#include <map>
#include <memory_resource>
#include <optional>
#include <span>
#include <vector>

#include "meniscus/surface/transfer.hpp"

namespace meniscus {

/// An edge and its two triangles: (from, to, left_tip) and (to, from, right_tip).
struct Edge {
  int from;
  int to;
  int left;
  int right;
  int left_tip;
  int right_tip;

  Edge reversed() const { return {to, from, right, left, right_tip, left_tip}; }
};

/// Local changes to a mesh that keep it a closed manifold. It knows connections, and leaves geometry to the caller.
///
/// Each triangle lies in a tile. A vertex is editable if all its triangles are here and in one tile. Changes are made
/// between editable vertices only, so tiles never affect each other, whichever ranks hold them.
class Editor {
 public:
  /// `tiles` names the tile of each triangle.
  Editor(Mesh mesh, const std::vector<Id>& tiles);
  /// Marks as inspected the vertices that are unchanged since `take_changed`, and are editable with all their
  /// neighbours.
  Mesh finish() &&;

  const Mesh& mesh() const { return mesh_; }
  const Vertex& vertex(int v) const { return mesh_.vertices[v]; }
  const Vec3& position(int v) const { return vertex(v).position; }
  const Triangle& triangle(int t) const { return mesh_.triangles[t]; }
  /// The triangles at a vertex, in no order.
  std::span<const int> fan(int v) const { return fans_[v]; }
  bool is_editable(int v) const { return editable_[v] != 0; }
  /// That of an editable vertex.
  Id tile(int v) const { return tiles_[v]; }
  /// The editable vertices whose triangles have changed since the last call; at first, those not yet inspected.
  std::vector<int> take_changed();
  bool is_removed(int t) const { return triangle(t).corners[0] == removed; }
  /// Whether anything has been cut, bridged or wetted.
  bool has_changed_topology() const { return changed_topology_; }

  // These take an editable vertex as their first argument.
  Contact contact(int v) const { return contacts_[v] ? *contacts_[v] : find_contact(v); }
  std::optional<Edge> edge(int from, int to) const;
  bool are_neighbours(int v, int other) const;
  /// A common neighbour of an edge's ends other than its tips. An edge that has one cannot collapse.
  std::optional<int> third_neighbour(const Edge& edge) const;

  void set_vertex(int v, const Vertex& vertex);
  void set_solid(int t, SolidId solid);
  void split(const Edge& edge, const Vertex& middle);
  /// Merges `edge.from` into `edge.to`.
  void collapse(const Edge& edge);
  void flip(const Edge& edge);
  /// Hands the free triangles of a vertex on a contact line to a new vertex, and closes the gap with two on `solid`.
  void extrude(int v, const Vertex& moved, SolidId solid);
  /// Cuts along a loop of three edges and caps both sides. A cap is wet if its three neighbours wet one solid.
  void cut(const Index3& loop);
  /// Replaces the triangles of two edges that face each other with a tube, on the surfaces that `one` has.
  /// `one.from` faces `other.to`.
  void bridge(const Edge& one, const Edge& other);

 private:
  static constexpr int removed = -1;

  /// What the triangles held that an edit replaces.
  struct Amounts {
    Triangle sums = {};  ///< of the conserved fields; `swept` is less their cones
    Vec3 apex;           ///< of those
  };

  /// Before an edit: empties the triangles that it will change.
  Amounts take_amounts(std::span<const int> triangles);
  /// After it: hands that to the triangles in their place, with the volume that the edit has added.
  void share_amounts(Amounts amounts, std::span<const int> triangles);
  /// Adds to the conserved fields of the free ones among some triangles, or of all if none is free.
  void add_amounts(const Triangle& sums, std::span<const int> triangles);
  /// The last `count` triangles.
  std::vector<int> newest(int count) const;
  int add_vertex(const Vertex& vertex, Id tile);
  void add_triangle(const Index3& corners, SolidId solid);
  void remove_triangle(int t);
  void replace_corner(int t, int old_vertex, int new_vertex);
  void mark_changed(int t);
  Contact find_contact(int v) const;
  /// The triangle that holds the directed edge, or -1.
  int triangle_along(int v, int to) const;
  SolidId common_solid(const Index3& triangles) const;

  Mesh mesh_;
  std::pmr::monotonic_buffer_resource room_;  ///< for the fans
  std::pmr::vector<std::pmr::vector<int>> fans_;
  mutable std::vector<std::optional<Contact>> contacts_;  ///< as far as they have been asked for
  std::vector<Id> tiles_;
  std::map<Id, std::uint64_t> births_;  ///< by tile: counts the vertices that it adds, from a sum over those it had
  std::vector<char> editable_;
  std::vector<char> changed_;
  bool changed_topology_ = false;
};

}  // namespace meniscus
