#include "meniscus/map_files/map_file.hpp"

#include <gtest/gtest.h>
#include <png.h>

#include <cmath>

#include "meniscus/core/error.hpp"
#include "support/scratch.hpp"

namespace meniscus {
namespace {

using Values = std::vector<double>;

class MapFiles : public ScratchTest {
 protected:
  /// With -1 for no data.
  Values values() const {
    Values all;
    const std::unique_ptr<MapReader> reader = open_map(path);
    for (Values row; reader->read_row(row);) {
      for (const double value : row) all.push_back(std::isnan(value) ? -1.0 : value);
    }
    return all;
  }

  Values values_of(const std::string& text) const {
    write_text(path, text);
    return values();
  }

  /// An image of 2 x 2 pixels with a gamma of 1 / 2.2, and a palette of black, grey and white if it needs one.
  void write_png(int depth, int colour, int interlace, std::vector<png_byte> bytes) const {
    FILE* file = std::fopen(path.c_str(), "wb");
    png_structp png = png_create_write_struct(PNG_LIBPNG_VER_STRING, nullptr, nullptr, nullptr);
    png_infop info = png_create_info_struct(png);
    png_init_io(png, file);
    png_set_IHDR(png, info, 2, 2, depth, colour, interlace, PNG_COMPRESSION_TYPE_DEFAULT, PNG_FILTER_TYPE_DEFAULT);
    png_set_gAMA(png, info, 1.0 / 2.2);
    const png_color palette[] = {{0, 0, 0}, {51, 51, 51}, {255, 255, 255}};
    if (colour == PNG_COLOR_TYPE_PALETTE) png_set_PLTE(png, info, palette, 3);
    png_bytep rows[] = {bytes.data(), bytes.data() + bytes.size() / 2};
    png_set_rows(png, info, rows);
    png_write_png(png, info, PNG_TRANSFORM_IDENTITY, nullptr);
    png_destroy_write_struct(&png, &info);
    std::fclose(file);
  }

  const std::filesystem::path path = scratch / "map";
  const std::string header = "ncols 3\nnrows 2\nxllcorner 500000\nyllcorner 5000000\ncellsize 2\n";
};

TEST_F(MapFiles, ATableReadsAlikeHoweverItWasSaved) {
  for (const char* text :
       {"1.5,2,3\n4,-9999,6.25\n", "\ufeff1.5, 2, 3\r\n4, nan, 6.25", "1,5;2;3\r4;-9999;6,25\r",
        "1.5\t2\t3\n4\t-3.4e38\t6.25\n", "  1,5  2  3\n 4 -9999,0 6,25\n",
        "Survey 2024,,,\n,,,\nwest,middle,east,\n1.5,2,3,\n\n4,-9999,6.25,\n,,,\n",
        "sep=;\n;\"1,5\";\"2\";\"3\"\n;4;-9999;6,25\n", "1.5,2,3\n4,-32768,6.25\n", ",0,1,2\n0,1.5,2,3\n1,4,nan,6.25\n",
        "\"\",\"V1\",\"V2\",\"V3\"\n\"1\",1.5,2,3\n\"2\",4,NA,6.25\n",
        "\"a\" \"b\" \"c\"\n\"1\" 1.5 2 3\n\"2\" 4 NA 6.25\n", "# heights\n+1.5e0,2,3\n4,NaN,625E-2\n"}) {
    EXPECT_EQ(values_of(text), (Values{1.5, 2.0, 3.0, 4.0, -1.0, 6.25})) << text;
  }
}

TEST_F(MapFiles, AnEsriGridReadsAlikeHoweverItWasSaved) {
  for (const std::string& text :
       {header + "1.5 2 3\n4 -9999 6.25\n", header + "NODATA_value -32768\n1.5 2\n3 4\n-32768 6.25",
        header + "NODATA_value null\n1.5 2 3\n4 null 6.25",
        header + "nodata_value -3.4028234663852886e+38\n1.5 2 3 4 -3.402823e+38 6.25\n",
        std::string("A valley\r\nNROWS\t2\r\nNCOLS\t3\r\nXLLCENTER 500001,0\r\nYLLCENTER 5000001\r\nDX 2\r\nDY 2\r\n"
                    "NODATA_VALUE 0\r\n1,5;2;3\r\n4;0;6,25\r\n")}) {
    EXPECT_EQ(values_of(text), (Values{1.5, 2.0, 3.0, 4.0, -1.0, 6.25})) << text;
    const MapSurvey survey = survey_map(path);
    EXPECT_EQ(open_map(path)->place().value_or(MapPlace()).corner, (std::array{5e5, 5e6}));
    EXPECT_EQ(survey.gaps, 1);
    EXPECT_EQ(survey.highest, 6.25);
  }
}

TEST_F(MapFiles, HeightsThatOnlyLookLikeLabelsOrPointsAreRead) {
  EXPECT_EQ(values_of("0,1,2\n1,2,3\n2,3,4\n3,4,5\n").size(), 12U);
  EXPECT_EQ(values_of("5.1,0.1,5.1\n5.2,0.2,5.2\n5.4,0.3,5.3\n5.5,0.4,5.4\n").size(), 12U);
  write_text(path, "-999,-990\n-1000,-970\n");
  EXPECT_EQ(survey_map(path).gaps, 0);
}

TEST_F(MapFiles, AWindowHoldsItsOwnPixelsOnly) {
  std::string utf16 = "\xff\xfe";
  for (const char letter : header + "1 2 3\n4 5 6\n") utf16 += {letter, '\0'};
  write_text(path, utf16);
  const MapSurvey survey = survey_map(path, MapWindow{{1, 0}, {3, 1}});
  EXPECT_EQ(survey.pixels(), 2.0);
  EXPECT_EQ(survey.lowest, 5.0);
}

TEST_F(MapFiles, AnImageGivesItsStoredShades) {
  const Values shades = {0.0, 0.2, 1.0, 0.2};
  write_png(8, PNG_COLOR_TYPE_GRAY, PNG_INTERLACE_ADAM7, {0, 51, 255, 51});
  EXPECT_EQ(values(), shades);
  write_png(8, PNG_COLOR_TYPE_RGB, PNG_INTERLACE_NONE, {0, 0, 0, 51, 51, 51, 255, 255, 255, 51, 51, 51});
  EXPECT_EQ(values(), shades);
  write_png(4, PNG_COLOR_TYPE_PALETTE, PNG_INTERLACE_NONE, {0x01, 0x21});
  EXPECT_EQ(values(), shades);
  write_png(8, PNG_COLOR_TYPE_GRAY_ALPHA, PNG_INTERLACE_NONE, {0, 255, 51, 128, 255, 255, 51, 0});
  EXPECT_EQ(values(), (Values{0.0, 0.2, 1.0, -1.0}));
  write_png(16, PNG_COLOR_TYPE_GRAY, PNG_INTERLACE_NONE, {0, 1, 0x9c, 0x40, 255, 255, 0, 0});
  EXPECT_EQ(values(), (Values{1.0 / 65535, 40000.0 / 65535, 1.0, 0.0}));
  write_text(path, text_of(path).substr(0, 70));
  EXPECT_PRED2(contains, message_of<InputError>([&] { values(); }), "cut short");
}

TEST_F(MapFiles, WhatCouldBeMisreadIsRefused) {
  const std::pair<std::string, const char*> faults[] = {
      {"", "holds no heights"},
      {"1,2,x\n4,5,6\n", "map:1: this row mixes numbers with \"x\""},
      {"#N/A,2,3\n4,5,6\n", "map:1: this row mixes numbers with \"#N/A\""},
      {"1,2,3\n4,,6\n", "map:2: this row has an empty cell"},
      {"1,2,3\n4,5\n", "map:2: this row fills columns 1 to 2"},
      {",10,20\n5,1.5,2.5\n", "with no labels"},
      {"0,1,2,3\n12,10,8,7\n", "map:1: this row seems to number the columns"},
      {"1,5,6,7\n2,8,6,7\n3,5,6,7\n", "map:1: the first column seems to number the rows"},
      {"5 15 1.5\n15 15 2\n5 5 3\n15 5 1\n", "map:1: this seems to be a list of points"},
      {"id;Easting (m);Northing (m);z\n7;0;0;1\n", "map:1: this is a list of points"},
      {"1,2\n-999,3\n", "-999 lies far below the other values"},
      {"0,1,2\n0.5,1.5,2.5\n", "map:1: this row seems to number the columns"},
      {"x,y,z\n0,0,1\n", "a list of points"},
      {"1.234;2\n987,5;3\n", "map:2: \"987,5\" has another decimal mark"},
      {"\"1,234\",2\n", "may group thousands"},
      {"1 m,2 m\n", "expected a row of plain numbers"},
      {"1,2\n3,inf\n", "map:2: expected a number"},
      {"-9999,-9999\n", "every value within the domain is marked as missing"},
      {std::string("PK\3\4\0", 5), "is not a GeoTIFF, a PNG"},
      {header + "1 2 3\n4 5\n", "map:7: the file ends in row 2 of 2"},
      {header + "1 2 3\n4 5 6\n7\n", "map:8: there are more values"},
      {"ncols 3\nnrows 1\ncellsize 1\n1 2 3\n", "the header lacks xllcorner"},
      {"ncols 3e9\nnrows 1\n1 2 3\n", "ncols must be a whole number"},
  };
  for (const auto& [text, message] : faults) {
    write_text(path, text);
    EXPECT_PRED2(contains, message_of<InputError>([&] { survey_map(path); }), message);
  }
}

}  // namespace
}  // namespace meniscus
