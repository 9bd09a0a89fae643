#include "meniscus/io/frame_series.hpp"

#include <fmt/core.h>

#include <numeric>
#include <string>
#include <utility>

#include "hdf5_file.hpp"
#include "xdmf.hpp"

namespace meniscus {
namespace {

namespace fs = std::filesystem;

/// The values in a list of triples, end to end.
template <class Value, class Triple>
std::span<const Value> flattened(const std::vector<Triple>& triples) {
  static_assert(sizeof(Triple) == 3 * sizeof(Value));
  return {reinterpret_cast<const Value*>(triples.data()), 3 * triples.size()};
}

/// Writes one series' arrays to its group of a frame's file, and returns the XDMF that describes them.
class GroupWriter {
 public:
  GroupWriter(Hdf5Writer& file, const Communicator& ranks, std::string file_name, std::string group)
      : file_(file), ranks_(ranks), file_name_(std::move(file_name)), group_(std::move(group)) {}

  std::string operator()(const MeshFrame& mesh) {
    const xdmf::Array points = write("points", rows(mesh.points.size(), 3), flattened<double>(mesh.points));
    const xdmf::Array corners =
        write("triangles", rows(mesh.triangles.size(), 3), flattened<std::int64_t>(mesh.triangles));
    std::string text = xdmf::triangles(points, corners);
    for (const Attribute& data : mesh.point_data) {
      text += write_attribute(data, xdmf::Center::node, rows(mesh.points.size(), data.components));
    }
    for (const Attribute& data : mesh.triangle_data) {
      text += write_attribute(data, xdmf::Center::cell, rows(mesh.triangles.size(), data.components));
    }
    return corners.extents.front() > 0 ? text : xdmf::nothing();
  }

  std::string operator()(const ParticleFrame& cloud) {
    const std::size_t count = cloud.points.size();
    std::vector<std::int64_t> numbers(count);
    std::iota(numbers.begin(), numbers.end(), ranks_.offset(std::ssize(numbers)));
    const xdmf::Array points = write("points", rows(count, 3), flattened<double>(cloud.points));
    std::string text = xdmf::particles(points, write<std::int64_t>("numbers", rows(count, 1), numbers));
    for (const Attribute& data : cloud.point_data) {
      text += write_attribute(data, xdmf::Center::node, rows(count, data.components));
    }
    return points.extents.front() > 0 ? text : xdmf::nothing();
  }

  std::string operator()(const GridFrame& grid) {
    std::string text = xdmf::grid(grid.origin, grid.spacing, grid.block.cells);
    for (const Attribute& data : grid.cell_data) {
      text += write_attribute(data, xdmf::Center::cell, Slab::grid(grid.block, data.components));
    }
    return text;
  }

 private:
  Slab rows(std::size_t count, int width) const { return Slab::stacked_rows(ranks_, count, width); }

  template <class Value>
  xdmf::Array write(const std::string& name, const Slab& slab, std::span<const Value> values) {
    const std::string dataset = fmt::format("/{}/{}", group_, name);
    file_.write(dataset, slab, values);
    return {file_name_ + ":" + dataset, {slab.whole.begin(), slab.whole.end()}};
  }

  std::string write_attribute(const Attribute& data, xdmf::Center center, const Slab& slab) {
    const std::string name = (center == xdmf::Center::node ? "point_data/" : "cell_data/") + data.name;
    return xdmf::attribute(data.name, data.components, center, write<double>(name, slab, data.values));
  }

  Hdf5Writer& file_;
  Communicator ranks_;
  std::string file_name_;
  std::string group_;
};

}  // namespace

void write_frames(const ResultsFolder& folder, const Communicator& ranks, const Moment& moment,
                  const std::vector<Frame>& frames) {
  const fs::path path = folder.frame(moment.step);
  bool exists = false;
  on_root(ranks, [&] { exists = fs::exists(path); });
  if (ranks.any(exists)) return;

  Hdf5Writer file(path, ranks);
  file.set("step", moment.step);
  file.set("time", moment.time);
  std::vector<std::string> lines;
  for (const Frame& frame : frames) {
    GroupWriter group(file, ranks, path.lexically_relative(folder.path()).string(), frame.series);
    lines.push_back(xdmf::frame_line(frame.series, moment.time, std::visit(group, frame.data)));
  }
  file.close();
  file.publish();
  on_root(ranks, [&] {
    for (std::size_t i = 0; i < frames.size(); ++i) {
      GrowingFile series(folder.series(frames[i].series), xdmf::head, std::string(xdmf::tail));
      series.append(lines[i]);
      series.sync();
    }
  });
}

void cut_back_frames(const ResultsFolder& folder, const Moment& moment) {
  const auto is_kept = [&](std::string_view line) { return xdmf::time_of_line(line) <= moment.time; };
  for (const std::string_view name : ResultsFolder::series_names) {
    const fs::path path = folder.series(name);
    if (fs::exists(path) && GrowingFile::cut_back(path, xdmf::head, xdmf::tail, is_kept) == 0) fs::remove(path);
  }
  folder.drop_frames_after(moment.step);
}

}  // namespace meniscus
