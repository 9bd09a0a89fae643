// Usage: mesh_benchmark MESH_FILE
// Prints the CPU time to read a mesh, to make it a shape and to query it near its surface, and the peak memory.

#include <fmt/format.h>
#include <sys/resource.h>

#include <cstdio>
#include <ctime>
#include <fstream>
#include <iterator>
#include <string>

#include "meniscus/core/id.hpp"
#include "meniscus/geometry/shapes.hpp"
#include "meniscus/mesh_files/mesh_file.hpp"

namespace meniscus {
namespace {

template <class Work>
double cpu_seconds(const Work& work) {
  const std::clock_t start = std::clock();
  work();
  return static_cast<double>(std::clock() - start) / CLOCKS_PER_SEC;
}

/// Points within `height` of the surface, on either side, in the order of the triangles.
std::vector<Vec3> points_near(const TriangleMesh& mesh, double height, int count) {
  std::vector<Vec3> points;
  for (int i = 0; i < count; ++i) {
    const Index3& triangle = mesh.triangles[i * mesh.triangles.size() / count];
    const auto [a, b, c] = mesh.corners(triangle);
    const double side = 2.0 * unit_fraction(hashed_id(i)) - 1.0;
    points.emplace_back((a + b + c) / 3.0 + side * height * mesh.area_vector(triangle).normalized());
  }
  return points;
}

void measure(const std::string& path) {
  std::ifstream file(path, std::ios::binary);
  const std::string bytes(std::istreambuf_iterator<char>(file), {});
  std::vector<TriangleMesh> mesh;
  const double reading = cpu_seconds([&] { mesh = parse_mesh(bytes, path); });
  fmt::print("{} triangles\nread   {:.3f} s\n", mesh.front().triangles.size(), reading);
  std::shared_ptr<const Shape> shape;
  fmt::print("shape  {:.3f} s\n", cpu_seconds([&] { shape = make_mesh_shape(std::move(mesh)); }));
  rusage usage{};
  getrusage(RUSAGE_SELF, &usage);
  fmt::print("memory {} MiB\n", usage.ru_maxrss / 1024);

  constexpr int queries = 100000;
  for (const double height : {0.001, 0.1}) {
    const auto points =
        points_near(shape->triangulation(), height * shape->mass_properties().feature_radius(), queries);
    const double seconds = cpu_seconds([&] {
      for (const Vec3& point : points) shape->nearest(point);
    });
    fmt::print("nearest, within {} feature radii: {:.2f} us\n", height, 1e6 * seconds / queries);
  }
}

}  // namespace
}  // namespace meniscus

int main(int argc, char** argv) {
  if (argc != 2) {
    std::fputs("Usage: mesh_benchmark MESH_FILE\n", stderr);
    return 2;
  }
  try {
    meniscus::measure(argv[1]);
  } catch (const std::exception& error) {
    std::fprintf(stderr, "%s\n", error.what());
    return 2;
  }
}
