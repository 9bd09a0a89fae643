#include "meniscus/io/frame_series.hpp"

#include <gtest/gtest.h>
#include <hdf5.h>

#include <numeric>

#include "support/scratch.hpp"

namespace meniscus {
namespace {

namespace fs = std::filesystem;

/// A whole dataset, as any other program would read it.
std::vector<double> dataset(const fs::path& path, const char* name) {
  const hid_t file = H5Fopen(path.c_str(), H5F_ACC_RDONLY, H5P_DEFAULT);
  const hid_t data = H5Dopen2(file, name, H5P_DEFAULT);
  std::vector<double> values(H5Dget_storage_size(data) / 8);
  EXPECT_GE(H5Dread(data, H5T_NATIVE_DOUBLE, H5S_ALL, H5S_ALL, H5P_DEFAULT, values.data()), 0) << name;
  H5Dclose(data);
  H5Fclose(file);
  return values;
}

class FrameSeries : public ScratchTest {
 protected:
  /// One triangle, on the last rank.
  Frame surface() const {
    MeshFrame mesh{{}, {}, {{"a<b", 3, {}}}, {{"area", 1, {}}}};
    if (ranks.rank() == ranks.size() - 1) {
      mesh = {{{1, 2, 3}, {4, 5, 6}, {7, 8, 9}}, {{0, 2, 1}}, {{"a<b", 3, std::vector(9, 0.5)}}, {{"area", 1, {2.5}}}};
    }
    return {"surface", mesh};
  }

  void write(std::int64_t step, const Frame& frame) const {
    write_frames(folder, ranks, {step, 0.5 * static_cast<double>(step), 0.5}, {frame});
  }

  const ResultsFolder folder{scratch};
};

TEST_F(FrameSeries, AMeshIsJoinedOverRanksAndNamedByARelativePath) {
  write(3, surface());
  EXPECT_EQ(dataset(folder.frame(3), "/surface/points"), (std::vector<double>{1, 2, 3, 4, 5, 6, 7, 8, 9}));
  EXPECT_EQ(dataset(folder.frame(3), "/surface/triangles"), (std::vector<double>{0, 2, 1}));
  EXPECT_EQ(dataset(folder.frame(3), "/surface/cell_data/area"), std::vector{2.5});
  const std::string xml = text_of(folder.series("surface"));
  EXPECT_PRED2(contains, xml, "<Time Value=\"1.5\"/>");
  EXPECT_PRED2(contains, xml, ">frames/step_000000000003.h5:/surface/points<");
  EXPECT_PRED2(contains, xml, R"(Name="a&#60;b" AttributeType="Vector" Center="Node")");
}

TEST_F(FrameSeries, ParticlesAreNumberedOverRanks) {
  const double rank = ranks.rank();
  write(0, {"particles", ParticleFrame{{{rank, 0.0, 0.0}}, {{"pressure", 1, {rank}}}}});
  std::vector<double> in_order(ranks.size());
  std::iota(in_order.begin(), in_order.end(), 0.0);
  EXPECT_EQ(dataset(folder.frame(0), "/particles/numbers"), in_order);
  EXPECT_EQ(dataset(folder.frame(0), "/particles/point_data/pressure"), in_order);
  EXPECT_PRED2(contains, text_of(folder.series("particles")), "TopologyType=\"Polyvertex\"");
}

TEST_F(FrameSeries, AGridIsStoredAndDescribedInZyxOrder) {
  const int width = ranks.size();
  const double x = ranks.rank();
  const GridBlock column{{width, 1, 2}, {ranks.rank(), 0, 0}, {ranks.rank() + 1, 1, 2}};
  write(0, {"grid", GridFrame{{1.0, 2.0, 3.0}, 0.25, column, {{"pressure", 1, {x, x + width}}}}});
  std::vector<double> in_order(2 * static_cast<std::size_t>(width));
  std::iota(in_order.begin(), in_order.end(), 0.0);
  EXPECT_EQ(dataset(folder.frame(0), "/grid/cell_data/pressure"), in_order);
  const std::string xml = text_of(folder.series("grid"));
  EXPECT_PRED2(contains, xml, "Dimensions=\"3 2 " + std::to_string(width + 1) + "\"");
  EXPECT_PRED2(contains, xml, ">3 2 1<");
}

TEST_F(FrameSeries, AnEmptyMeshRefersToNoDataset) {
  write(0, {"surface", MeshFrame{{}, {}, {{"velocity", 3, {}}}, {}}});
  const std::string xml = text_of(folder.series("surface"));
  EXPECT_PRED2(contains, xml, R"(TopologyType="Polyvertex" NumberOfElements="0")");
  EXPECT_EQ(occurrences(xml, ".h5"), 0);
}

TEST_F(FrameSeries, WhatIsFixedIsStoredOnceAndReadThroughEveryFrame) {
  const int count = ranks.is_root() ? 20000 : 0;
  const Frame terrain{"terrain", MeshFrame{std::vector(count, Vec3(1, 2, 3)), {{0, 1, 2}}, {}, {}}, true};
  const Frame cloud{"particles", ParticleFrame{{Vec3::Zero()}, {{"bed", 1, {7.0}, true}}}};
  for (const int step : {0, 1}) write_frames(folder, ranks, {step, 0.5 * step, 0.5}, {terrain, cloud});
  EXPECT_LT(fs::file_size(folder.frame(0)) + fs::file_size(folder.frame(1)), 20000 * sizeof(Vec3) / 4);
  EXPECT_EQ(dataset(folder.frame(1), "/terrain/points").size(), 3 * 20000);
  EXPECT_EQ(dataset(folder.frame(1), "/particles/point_data/bed"), std::vector(ranks.size(), 7.0));
  EXPECT_EQ(occurrences(text_of(folder.series("terrain")), ">frames/fixed.h5:/terrain/points<"), 2);
  change_files([&] { folder.clear(); });
  EXPECT_FALSE(fs::exists(folder.fixed_arrays()));
}

TEST_F(FrameSeries, AStepIsWrittenOnce) {
  for (const int step : {0, 1, 1}) write(step, surface());
  const std::string xml = text_of(folder.series("surface"));
  EXPECT_EQ(occurrences(xml, "<Time "), 2);
  EXPECT_EQ(occurrences(xml, "</Xdmf>"), 1);
  EXPECT_TRUE(xml.ends_with("</Xdmf>\n"));
}

TEST_F(FrameSeries, CuttingBackDropsLaterFramesAndMendsATornIndex) {
  for (const int step : {0, 1}) write(step, surface());
  const std::string early = text_of(folder.series("surface"));
  for (const int step : {2, 3}) write(step, surface());
  const std::string late = text_of(folder.series("surface"));
  for (const std::size_t length : {late.size(), early.size() + 100}) {
    write_text(folder.series("surface"), late.substr(0, length));
    change_files([&] { cut_back_frames(folder, {1, 0.5, 0.5}); });
    EXPECT_EQ(text_of(folder.series("surface")), early);
  }
  EXPECT_TRUE(fs::exists(folder.frame(1)));
  EXPECT_FALSE(fs::exists(folder.frame(2)));
}

}  // namespace
}  // namespace meniscus
