#include "meniscus/mesh_files/mesh_file.hpp"

#include <fmt/format.h>
#include <gtest/gtest.h>

#include <algorithm>
#include <bit>
#include <cctype>
#include <limits>

#include "geometry/meshes.hpp"
#include "meniscus/core/error.hpp"
#include "meniscus/core/id.hpp"

namespace meniscus {
namespace {

/// Of volume 6, far from the origin as a CAD export often is.
TriangleMesh brick() { return box_mesh({1.0, 2.0, 3.0}, {120.0, -35.0, 8.0}); }

template <class Number>
std::string bytes_of(Number value, std::endian order = std::endian::little) {
  auto raw = std::bit_cast<std::array<char, sizeof(Number)>>(value);
  if (order != std::endian::native) std::ranges::reverse(raw);
  return {raw.begin(), raw.end()};
}

std::string binary_stl(const TriangleMesh& mesh, std::string title = "part") {
  title.resize(80, ' ');
  std::string bytes = title + bytes_of(static_cast<std::uint32_t>(mesh.triangles.size()));
  for (const Index3& triangle : mesh.triangles) {
    bytes += std::string(12, '\0');
    for (const Vec3& corner : mesh.corners(triangle)) {
      for (const double x : corner) bytes += bytes_of(static_cast<float>(x));
    }
    bytes += std::string(2, '\0');
  }
  return bytes;
}

std::string ascii_stl(const TriangleMesh& mesh) {
  std::string text = "solid my part\n";
  for (const Index3& triangle : mesh.triangles) {
    text += "facet normal nan nan nan\n outer loop\n";
    for (const Vec3& p : mesh.corners(triangle)) text += fmt::format("  vertex {:+.9e} {} {}\n", p.x(), p.y(), p.z());
    text += " endloop\nendfacet\n";
  }
  return text + "endsolid my part\n";
}

std::string ply(const TriangleMesh& mesh, const std::string& format) {
  const std::endian order = format == "binary_big_endian" ? std::endian::big : std::endian::little;
  std::string bytes = fmt::format(
      "ply\nformat {} 1.0\ncomment a brick\nelement vertex {}\nproperty uchar red\nproperty double x\n"
      "property float y\nproperty float32 z\nelement edge 1\nproperty short a\n"
      "element face {}\nproperty list uchar int vertex_indices\nend_header\n",
      format, mesh.points.size(), mesh.triangles.size());
  const auto put = [&](auto... values) {
    ((bytes += format == "ascii" ? fmt::format("{} ", +values) : bytes_of(values, order)), ...);
    if (format == "ascii") bytes += '\n';
  };
  for (const Vec3& p : mesh.points) put(std::uint8_t{10}, p.x(), static_cast<float>(p.y()), static_cast<float>(p.z()));
  put(std::int16_t{-1});
  for (const Index3& t : mesh.triangles) put(std::uint8_t{3}, t[0], t[1], t[2]);
  return bytes;
}

std::string replaced(std::string text, const std::string& old, const std::string& replacement) {
  for (auto at = text.find(old); at != std::string::npos; at = text.find(old, at + replacement.size())) {
    text.replace(at, old.size(), replacement);
  }
  return text;
}

double parsed_volume(const std::string& bytes, const std::string& name) {
  return signed_volume(parse_mesh(bytes, name).front());
}
double mended_volume(const TriangleMesh& mesh) { return parsed_volume(ascii_stl(mesh), "a.stl"); }

testing::AssertionResult is_refused(const std::string& bytes, const std::string& name, const std::string& words) {
  try {
    parse_mesh(bytes, name);
    return testing::AssertionFailure() << "it was read";
  } catch (const InputError& error) {
    const std::string message = error.what();
    return testing::AssertionResult(message.starts_with(name) && message.find(words) != std::string::npos) << message;
  }
}

struct SampleFile {
  std::string name;
  std::string bytes;
};

std::vector<SampleFile> brick_files() {
  return {{"binary.stl", binary_stl(brick())},
          {"solid.STL", binary_stl(brick(), "solid part")},
          {"ascii.stl", ascii_stl(brick())},
          {"ascii.ply", ply(brick(), "ascii")},
          {"little.Ply", ply(brick(), "binary_little_endian")},
          {"big.ply", ply(brick(), "binary_big_endian")}};
}

TEST(MeshFile, EveryFormatGivesTheSameWeldedMesh) {
  const TriangleMesh reference = parse_mesh(binary_stl(brick()), "a.stl").front();
  EXPECT_EQ(reference.points.size(), 8U);
  EXPECT_DOUBLE_EQ(signed_volume(reference), 6.0);
  for (const auto& [name, bytes] : brick_files()) {
    const TriangleMesh mesh = parse_mesh(bytes, name).front();
    EXPECT_EQ(mesh.points, reference.points) << name;
    EXPECT_EQ(mesh.triangles, reference.triangles) << name;
  }
}

TEST(MeshFile, TextIsReadAsEditorsSaveIt) {
  const std::vector<SampleFile> files = {
      {"a.stl", ascii_stl(brick())}, {"a.ply", ply(brick(), "ascii")}, {"a.obj", grooved_block_obj}};
  for (const auto& [name, text] : files) {
    std::string capitals = text;
    for (char& c : capitals) c = static_cast<char>(std::toupper(c));
    std::string utf16 = "\xff\xfe";
    for (const char letter : text) utf16 += {letter, '\0'};
    for (const std::string& form :
         {utf16, "\xef\xbb\xbf" + text, replaced(text, "\n", "\r\n"), replaced(text, "\n", "\r"),
          replaced(text, " ", " \t"), replaced(text, "\n", " \n\n"), text + "\x1a", capitals,
          text.substr(0, text.size() - 1)}) {
      EXPECT_EQ(parsed_volume(form, name), parsed_volume(text, name)) << form;
    }
  }
}

TEST(MeshFile, ObjTakesEveryFormOfCorner) {
  const std::string obj =
      "mtllib a.mtl\no tetrahedron\nf 1 3 2\nv 0 0 0 1 0 0\nv 6 0 0 # a comment\nv 0 1 0 1\nv 0 0 \\\n 1\nvt 0 0\n"
      "vn 0 0 1\ns off\nf 1/1 2/1 4/1\nf 1//1 4//1 3//1\nf -3/1/1 -2/1/1 -1/1/1\nl 1 2\n";
  EXPECT_DOUBLE_EQ(parsed_volume(obj, "a.obj"), 1.0);
}

// A fan from the first corner would cover the groove twice, and so add to the area.
TEST(MeshFile, ConcavePolygonsKeepTheirShape) {
  const MassProperties mass = make_mesh_shape(parse_mesh(grooved_block_obj, "a.obj"))->mass_properties();
  EXPECT_NEAR(mass.volume, 3.5, 1e-12);
  EXPECT_NEAR(mass.area, 7.0 + 7.0 + std::sqrt(5.0), 1e-12);
}

TEST(MeshFile, FlippedFacetsAreMended) {
  TriangleMesh mesh = brick();
  for (Index3& triangle : mesh.triangles) {
    std::swap(triangle[0], triangle[1]);
    EXPECT_DOUBLE_EQ(mended_volume(mesh), 6.0);
  }
}

TEST(MeshFile, EmptyAndRepeatedFacetsAreDropped) {
  TriangleMesh mesh = brick();
  mesh.points.emplace_back(0.5 * (mesh.points[0] + mesh.points[1]));
  mesh.triangles.insert(mesh.triangles.end(), {{0, 0, 1}, {2, 2, 2}, {0, 8, 1}, mesh.triangles[3]});
  const TriangleMesh mended = parse_mesh(binary_stl(mesh), "a.stl").front();
  EXPECT_EQ(mended.triangles.size(), 12U);
  EXPECT_EQ(mended.points.size(), 8U);
}

TEST(MeshFile, EmptyFacetThatSealsATJunctionLeavesNoHole) {
  TriangleMesh mesh = brick();
  const auto [a, b, c] = Index3(mesh.triangles[0]);
  mesh.points.emplace_back(0.5 * (mesh.points[a] + mesh.points[b]));
  mesh.triangles[0] = {a, 8, c};
  mesh.triangles.insert(mesh.triangles.end(), {{8, b, c}, {a, b, 8}});
  const TriangleMesh mended = parse_mesh(binary_stl(mesh), "a.stl").front();
  EXPECT_DOUBLE_EQ(signed_volume(mended), 6.0);
  for (const Index3& triangle : mended.triangles) EXPECT_GT(mended.area_vector(triangle).norm(), 0.1);
}

TEST(MeshFile, CornersThatDifferByRoundOffAreWelded) {
  TriangleMesh mesh = brick();
  mesh.points.emplace_back(mesh.points[0] + Vec3(1e-6, 0.0, 0.0));
  mesh.triangles[0][0] = 8;
  EXPECT_NEAR(mended_volume(mesh), 6.0, 1e-5);
}

TEST(MeshFile, NestedShellsAlternateBetweenSolidAndCavity) {
  const auto cube_mesh = [](double side, double x) { return box_mesh(Vec3::Constant(side), {x, 0.0, 0.0}); };
  const TriangleMesh mesh = joined(joined(cube_mesh(2, 0), cube_mesh(1, 0)), joined(cube_mesh(3, 0), cube_mesh(1, -4)));
  EXPECT_NEAR(mended_volume(mesh), 27.0 - 8.0 + 1.0 + 1.0, 1e-12);
  const auto hollow = make_mesh_shape(parse_mesh(binary_stl(joined(cube_mesh(2, 0), cube_mesh(3, 0))), "a.stl"));
  EXPECT_GT(hollow->nearest({0.1, 0.0, 0.0}).distance, 0.8);
  EXPECT_LT(hollow->nearest({1.2, 0.0, 0.0}).distance, -0.1);
}

TEST(MeshFile, FreeTextAndSpacedKeywordsArePassedOver) {
  const std::string stl = replaced(replaced(ascii_stl(brick()), "end", "end "), "outer loop", "outerloop");
  EXPECT_DOUBLE_EQ(
      parsed_volume("Exported by\na CAD program\n" + replaced(stl, "part\n", "part\ncolor 1 0 0\n"), "a.stl"), 6.0);
  EXPECT_DOUBLE_EQ(parsed_volume(binary_stl(brick(), "\xff\xfe Gr\xfc\xdf"), "a.stl"), 6.0);
  for (const char* format : {"ascii", "binary_little_endian"}) {
    const std::string noted =
        replaced(ply(brick(), format), "comment a brick", "Made in K\xf6ln\ncomment no end_header yet");
    EXPECT_DOUBLE_EQ(parsed_volume(noted, "a.ply"), 6.0);
  }
}

TEST(MeshFile, PlyTakesStrips) {
  const std::string start =
      "ply\nformat ascii 1.0\nelement vertex 4\nproperty float x\nproperty float y\nproperty float z\n"
      "element tristrips 1\nproperty list int int vertex_indices\nend_header\n0 0 0\n6 0 0\n0 1 0\n0 0 1\n";
  EXPECT_DOUBLE_EQ(parsed_volume(start + "6 0 1 2 3 0 1\n", "a.ply"), 1.0);
  EXPECT_DOUBLE_EQ(parsed_volume(start + "10 0 1 2 3 -1 2 3 0 1 -1\n", "a.ply"), 1.0);
}

// Each side of one edge is split at its own place, with or without the empty facets that would seal it.
TEST(MeshFile, TJunctionsAreMended) {
  const std::string split =
      "v 0 0 0\nv 6 0 0\nv 0 1 0\nv 0 0 1\nv 1 0 0\nv 4 0 0\nf 1 4 3\nf 2 3 4\n"
      "f 1 5 4\nf 5 2 4\nf 1 3 6\nf 6 3 2\n";
  EXPECT_DOUBLE_EQ(parsed_volume(split, "a.obj"), 1.0);
  EXPECT_DOUBLE_EQ(parsed_volume(split + "f 1 2 5\nf 2 1 6\n", "a.obj"), 1.0);
}

TEST(MeshFile, FacetsBackToBackCancelUnlessTheyAreTheSurface) {
  TriangleMesh flapped = brick();
  const auto [a, b, c] = Index3(flapped.triangles[0]);
  flapped.points.emplace_back(flapped.points[a] + Vec3(-0.1, -0.2, -0.3));
  flapped.triangles.insert(flapped.triangles.end(), {{a, b, 8}, {b, a, 8}, {b, a, c}});
  EXPECT_EQ(parse_mesh(binary_stl(flapped), "a.stl").front().triangles.size(), 12U);
  TriangleMesh two_sided = brick();
  for (const Index3& t : brick().triangles) two_sided.triangles.push_back({t[1], t[0], t[2]});
  EXPECT_DOUBLE_EQ(mended_volume(two_sided), 6.0);
}

double assembled_volume(const TriangleMesh& mesh) {
  return make_mesh_shape(parse_mesh(ascii_stl(mesh), "a.stl"))->mass_properties().volume;
}

TEST(MeshFile, PartsThatTouchOrOverlapCountOnce) {
  const TriangleMesh cube = box_mesh(Vec3::Ones());
  for (const Vec3& centre :
       {Vec3(1, 0, 0), Vec3(1, 1, 0), Vec3(1, 1, 1), Vec3(1, 0.5, 0), Vec3(0.5, 0, 0), Vec3(0.5, 0.3, 0.2)}) {
    const double shared = (Vec3::Ones() - centre).prod();
    TriangleMesh other = box_mesh(Vec3::Ones(), centre);
    EXPECT_NEAR(assembled_volume(joined(cube, other)), 2.0 - shared, 2e-3) << centre.transpose();
    for (Vec3& point : other.points)
      point = centre + Vec3(point.x() - centre.x(), point.z() - centre.z(), centre.y() - point.y());
    EXPECT_NEAR(assembled_volume(joined(cube, other)), 2.0 - shared, 2e-3) << "turned, at " << centre.transpose();
  }
}

TEST(MeshFile, APartMayRestInACavityOrPierceItsWall) {
  TriangleMesh cavity = box_mesh(Vec3::Constant(2.0));
  for (Index3& triangle : cavity.triangles) std::swap(triangle[0], triangle[1]);
  const TriangleMesh hollow = joined(box_mesh(Vec3::Constant(3.0)), cavity);
  EXPECT_NEAR(assembled_volume(joined(hollow, box_mesh(Vec3::Ones(), {0.1, 0.2, -0.5}))), 20.0, 0.02);
  EXPECT_NEAR(assembled_volume(joined(hollow, box_mesh({1.0, 1.0, 2.0}, {0.1, 0.2, 1.0}))), 20.5, 0.02);
}

// Two posts meet along an edge, and stand on a plate or between two.
TEST(MeshFile, ASolidMayTouchItselfAlongAnEdge) {
  for (const int layers : {2, 3}) {
    TriangleMesh cubes;
    for (int k = 0; k < 4 * layers; ++k) {
      const Vec3 centre(k % 2, k / 2 % 2, static_cast<int>(k / 4));
      if (centre.z() == 1.0 && centre.x() != centre.y()) continue;
      cubes = joined(cubes, box_mesh(Vec3::Ones(), centre));
    }
    EXPECT_NEAR(assembled_volume(cubes), 4.0 * layers - 2.0, 2e-3 * layers);
    for (const TriangleMesh& solid : parse_mesh(ascii_stl(cubes), "a.stl")) {
      EXPECT_GE(std::ranges::min(twin_half_edges(solid)), 0);
    }
  }
}

TEST(MeshFile, MeshesThatBoundNoSolidAreRefused) {
  TriangleMesh open = brick();
  open.triangles.pop_back();
  EXPECT_TRUE(is_refused(binary_stl(open), "a.stl", "open: 3 edges lie on a hole"));
  TriangleMesh pit = box_mesh({0.5, 0.5, 0.5}, {0.1, 0.0, 0.25});
  for (Index3& triangle : pit.triangles) std::swap(triangle[0], triangle[1]);
  EXPECT_TRUE(is_refused(binary_stl(joined(box_mesh(Vec3::Ones()), pit)), "a.stl", "touches the outer surface"));
  EXPECT_TRUE(
      is_refused("v 0 0 0\nv 1 0 0\nv 1 1 0\nv 0 1 0\nf 1 2 3\nf 1 3 4\nf 2 1 4\nf 2 4 3", "a.obj", "no volume"));
}

TEST(MeshFile, EveryTruncationIsRefused) {
  for (const auto& [name, bytes] : brick_files()) {
    const std::size_t needed = name == "ascii.stl" ? bytes.rfind(" my part") : bytes.size() - 2;
    for (std::size_t size = 0; size < needed; ++size) {
      ASSERT_TRUE(is_refused(bytes.substr(0, size), name, "")) << name << " cut to " << size;
    }
    EXPECT_TRUE(is_refused(bytes.substr(0, bytes.size() - 20), name, "cut short"));
  }
}

TEST(MeshFile, FaultsAreNamedWithTheirLine) {
  EXPECT_TRUE(is_refused("v 0 0 0\r\nv 1,5 0 0\r\n", "a.obj", ":2: expected a number with a decimal point"));
  EXPECT_TRUE(is_refused("v 0 0\nv 0 0 0\n", "a.obj", ":1: expected a number, but found the end of the line"));
  EXPECT_TRUE(is_refused("v 0 0 nan\n", "a.obj", ":1: expected a finite coordinate"));
  EXPECT_TRUE(is_refused("v 0 0 0\nf 1 1 4294967297\n", "a.obj", ":2: a face uses vertex 4294967297"));
  EXPECT_TRUE(is_refused("v 0 0 0\nf 0 1 1\n", "a.obj", ":2: a face uses vertex 0"));
  EXPECT_TRUE(is_refused("v 0 0 0\nf -2 1 1\n", "a.obj", ":2: a face uses vertex -2"));
  EXPECT_TRUE(is_refused("surf 0 1 0 1 1 2 3 4\n", "a.obj", ":1: free-form"));
  EXPECT_TRUE(
      is_refused(replaced(ascii_stl(brick()), "outer loop", "outer lop"), "a.stl", ":3: expected \"outer loop\""));
  EXPECT_TRUE(is_refused(replaced(ply(brick(), "ascii"), "3 1 7 5", "3 1 7 8"), "a.ply", "uses vertex 8"));
  EXPECT_TRUE(is_refused(replaced(ply(brick(), "ascii"), "face 12", "face 11"), "a.ply", "more than its header"));
  EXPECT_TRUE(is_refused(replaced(ply(brick(), "ascii"), "float y", "float v"), "a.ply", "no property y"));
}

TEST(MeshFile, FaultsOfTheWholeFileAreNamed) {
  TriangleMesh infinite = brick();
  infinite.points[2].y() = std::numeric_limits<double>::infinity();
  EXPECT_TRUE(is_refused(binary_stl(infinite), "a.stl", "not finite"));
  EXPECT_TRUE(is_refused("", "a.stl", "empty"));
  EXPECT_TRUE(is_refused("solid\nendsolid\n", "a.stl", "no facet"));
  EXPECT_TRUE(is_refused(binary_stl(brick()), "a.step", ".stl, .obj or .ply"));
  EXPECT_TRUE(is_refused(std::string(80, ' ') + bytes_of(0xffffffffU), "a.stl", "holds 0 of 4294967295 facets"));
  EXPECT_TRUE(is_refused(binary_stl(brick()).replace(80, 1, "\x08"), "a.stl", "counts 8 facets"));
}

TEST(MeshFile, DamagedFilesAreRefusedOrGiveASolid) {
  std::vector<SampleFile> files = brick_files();
  files.push_back({"a.obj", grooved_block_obj});
  for (const auto& [name, sound] : files) {
    for (int trial = 0; trial < 1000; ++trial) {
      std::string bytes = sound;
      bytes[hashed_id(trial, 0) % bytes.size()] = sound[hashed_id(trial, 1) % sound.size()];
      if (is_refused(bytes, name, "")) continue;
      EXPECT_GT(make_mesh_shape(parse_mesh(bytes, name))->mass_properties().volume, 0.0) << name << " " << trial;
    }
  }
}

}  // namespace
}  // namespace meniscus
