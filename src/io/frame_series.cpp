#include "meniscus/io/frame_series.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <numeric>
#include <optional>
#include <string>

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

bool exists_on_root(const fs::path& path, const Communicator& ranks) {
  bool exists = false;
  on_root(ranks, [&] { exists = fs::exists(path); });
  return ranks.any(exists);
}

/// The HDF5 file of one frame. What never changes is in a file of its own, which the first frame writes.
class FrameFiles {
 public:
  FrameFiles(const ResultsFolder& folder, const Communicator& ranks, const Moment& moment)
      : folder_(folder),
        ranks_(ranks),
        path_(folder.frame(moment.step)),
        file_(path_, ranks),
        has_fixed_arrays_(exists_on_root(folder.fixed_arrays(), ranks)) {
    file_.set("step", moment.step);
    file_.set("time", moment.time);
  }

  template <class Value>
  xdmf::Array write(const std::string& dataset, const Slab& slab, std::span<const Value> values, bool is_fixed) {
    if (is_fixed) {
      if (!has_fixed_arrays_ && !fixed_) fixed_.emplace(folder_.fixed_arrays(), ranks_);
      if (fixed_) fixed_->write(dataset, slab, values);
      file_.link(dataset, folder_.fixed_arrays());
    } else {
      file_.write(dataset, slab, values);
    }
    const fs::path holder = (is_fixed ? folder_.fixed_arrays() : path_).lexically_relative(folder_.path());
    return {holder.string() + ":" + dataset, {slab.whole.begin(), slab.whole.end()}};
  }

  void publish() {
    if (fixed_) {
      fixed_->close();
      fixed_->publish();
    }
    file_.close();
    file_.publish();
  }

 private:
  const ResultsFolder& folder_;
  Communicator ranks_;
  fs::path path_;
  Hdf5Writer file_;
  bool has_fixed_arrays_;
  std::optional<Hdf5Writer> fixed_;
};

/// Writes one series' arrays to its group of a frame's file, and returns the XDMF that describes them.
class GroupWriter {
 public:
  GroupWriter(FrameFiles& files, const Communicator& ranks, const Frame& frame)
      : files_(files), ranks_(ranks), frame_(frame) {}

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
    std::string text =
        grid.faces[0].empty() ? xdmf::grid(grid.origin, grid.spacing, grid.block.cells) : xdmf::graded_grid(grid.faces);
    for (const Attribute& data : grid.cell_data) {
      text += write_attribute(data, xdmf::Center::cell, Slab::grid(grid.block, data.components));
    }
    return text;
  }

 private:
  Slab rows(std::size_t count, int width) const { return Slab::stacked_rows(ranks_, count, width); }

  template <class Value>
  xdmf::Array write(const std::string& name, const Slab& slab, std::span<const Value> values, bool is_fixed = false) {
    return files_.write(fmt::format("/{}/{}", frame_.series, name), slab, values, is_fixed || frame_.is_fixed);
  }

  std::string write_attribute(const Attribute& data, xdmf::Center center, const Slab& slab) {
    const std::string name = (center == xdmf::Center::node ? "point_data/" : "cell_data/") + data.name;
    return xdmf::attribute(data.name, data.components, center, write<double>(name, slab, data.values, data.is_fixed));
  }

  FrameFiles& files_;
  Communicator ranks_;
  const Frame& frame_;
};

}  // namespace

void write_frames(const ResultsFolder& folder, const Communicator& ranks, const Moment& moment,
                  const std::vector<Frame>& frames) {
  if (exists_on_root(folder.frame(moment.step), ranks)) return;
  FrameFiles files(folder, ranks, moment);
  std::vector<std::string> lines;
  for (const Frame& frame : frames) {
    GroupWriter group(files, ranks, frame);
    lines.push_back(xdmf::frame_line(frame.series, moment.time, std::visit(group, frame.data)));
  }
  files.publish();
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
    if (file_starts_with(path, xdmf::head)) {
      if (GrowingFile::cut_back(path, xdmf::head, xdmf::tail, is_kept) == 0) fs::remove(path);
    } else if (fs::exists(path)) {
      ResultsFolder::set_aside(path, std::max<std::int64_t>(moment.step, 0));  // another program wrote it
    }
  }
  folder.drop_frames_after(moment.step);
}

}  // namespace meniscus
