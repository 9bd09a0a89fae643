#pragma once

#include <optional>
#include <span>
#include <vector>

#include "membrane/solids.hpp"

namespace meniscus::membrane {

/// The air along upright lines, four to each of this rank's columns. One more row of them lies beyond its upper sides.
class PlumbLines {
 public:
  /// A stretch of a line that is in neither the liquid nor a solid.
  struct Span {
    Column line;
    double low;
    double high;
  };

  static constexpr int per_cell = 2;

  /// The surface must be on the ranks of its columns.
  PlumbLines(const Surface& surface, const std::vector<RigidBody>& bodies, const Solids& solids, const Domain& domain);

  const std::vector<Span>& spans() const { return spans_; }
  /// The indices of a line's spans, from the first up to but excluding the second. Another rank's line has none.
  std::array<int, 2> spans_of(const Column& line) const;
  std::optional<int> span_at(const Column& line, double z) const;

  Vec3 point(const Column& line, double z) const;
  Column nearest_line(const Vec3& point) const;
  /// The part of the floor that a line stands for.
  double area(const Column& line) const;
  static Column column_of(const Column& line) { return {line[0] / per_cell, line[1] / per_cell}; }

 private:
  /// Where a line enters something that is not air, or leaves it.
  struct Crossing {
    int line;
    double z;
    int entered;  ///< 1 or -1
  };

  int index(const Column& line) const {
    return (line[0] - lines_.begin[0]) * lines_.width(1) + line[1] - lines_.begin[1];
  }
  template <class Visit>
  void for_each_line_in(const Bounds& box, Visit visit) const;
  void cross_liquid(const Mesh& mesh, std::vector<Crossing>& crossings) const;
  void cross_slivers(const Mesh& mesh, const Solids& solids, std::vector<Crossing>& crossings) const;
  void cross_body(int body, const Bounds& box, const Solids& solids, std::vector<Crossing>& crossings) const;
  void add_spans(const Column& line, std::span<const Crossing> crossings);

  const Domain& domain_;
  Lattice lattice_;
  Rectangle lines_;
  std::vector<Span> spans_;
  std::vector<int> first_spans_;
};

/// In cells. A thinner wall or layer of air may be missed.
inline constexpr double least_thickness = 0.02;

/// Whether the straight way between two points passes through a body.
bool meets_body(const Solids& solids, const Domain& domain, const Vec3& from, const Vec3& to);

}  // namespace meniscus::membrane
