#include <gtest/gtest.h>

#include <cmath>

#include "meniscus/core/error.hpp"
#include "meniscus/input/case_file.hpp"
#include "support/scratch.hpp"

namespace meniscus {
namespace {

class QuantityInTime : public ScratchTest {
 protected:
  CaseFile parse(const std::string& depth) const {
    return parse_case(
        "model: cellular\ndomain: {size: [2, 2], spacing: 1}\ntime: {end: 1}\n"
        "sources: [{min: [0, 0], max: [1, 1], depth: " +
            depth + "}]\n",
        scratch / "case.yaml", ranks);
  }

  /// Of the case as it is saved, so that this is checked too.
  TimeTable table_of(const std::string& depth) const {
    const std::string saved = parse(depth).text;
    const CaseFile again = parse_case(saved, "/elsewhere/case.yaml", ranks);
    EXPECT_EQ(again.text, saved);
    return again.setup.cellular.sources.at(0).value;
  }
};

TEST_F(QuantityInTime, ASineHasItsMeanPhaseAndRamp) {
  const TimeTable sine = table_of("{mean: 2, amplitude: 50 cm, frequency: 0.002 kHz, phase: 90, ramp: 2 s}");
  EXPECT_EQ(sine(0.0), 2.0);
  EXPECT_NEAR(sine(1.0), 2.25, 1e-14);
  EXPECT_NEAR(sine(2.25), 1.5, 1e-14);
  EXPECT_PRED2(contains, message_of<InputError>([&] { parse("{amplitude: 1, frequency: 1}"); }),
               "amplitude: the value must not be negative");
}

TEST_F(QuantityInTime, ATableReadsAlikeHoweverItWasSaved) {
  std::string utf16 = "\xff\xfe";
  for (const char letter : std::string("t\th\r\n0\t1\r\n1800\t1.5\r\n7200\t0.25\r\n")) utf16 += {letter, '\0'};
  const std::pair<std::string, const char*> files[] = {
      {"0,1\n1800,1.5\n7200,0.25", ""},
      {utf16, ""},
      {"\ufeffGauge 7;;\r\n;;\r\nZeit;Pegel;\r\n0;100;\r\n0,5;150;\r\n\r\n2;25;\r\n", ", time_unit: h, unit: cm"},
      {"Time (min),Level [cm AOD]\n0,100\n30,150\n120,25\n", ""},
      {"t\uff08min\uff09,h\uff3bcm\uff3d\n0,100\n30,150\n120,25\n", ""},
      {"time_h,level_mm,status\n0,1000,ok\n0.5,1500,ok\n2,250,ok\n", ", column: level_mm"},
      {"time(min)     water surface(m)\n0.0E+00\t1.0\n3.0E+01\t1.5\n1.2E+02\t0.25\n", ", time_unit: min"},
      {"# a note\nt a b\nh m cm\n0 9 100\n0.5 9 150\n2 9 25\n", ", column: 3"},
      {"\"Date\",\"Level\"\n\"2024-02-28 23:30\",1\n\"2024-02-29 00:00\",1.5\n\"2024-02-29 01:30\",0.25\n", ""},
      {"2024-03-31T01:30:00+01:00,1\n2024-03-31T03:00:00+02:00,1.5\n2024-03-31T02:30:00Z,0.25\n", ""},
      {"Datum;Zeit;Pegel\n31.12.2023;23:30;1\n1.1.2024;0:00;1,5\n1.1.2024;1:30;0,25\n", ""},
      {"11:30:00 AM,1\n12:00:00 PM,1.5\n1:30:00 PM,0.25\n", ""},
      {"0:00,1\n30:00,1.5\n120:00,0.25\n", ", time_unit: min"},
  };
  for (const auto& [text, keys] : files) {
    write_text(scratch / "tide.csv", text);
    const TimeTable tide = table_of(std::string("{file: tide.csv") + keys + "}");
    EXPECT_EQ(tide.next_corner(0.0), 1800.0) << text;
    EXPECT_DOUBLE_EQ(tide.integral(0.0, 7200.0), 1800.0 * 1.25 + 5400.0 * 0.875) << text;
  }
}

TEST_F(QuantityInTime, ATableThatCouldBeMisreadIsRefused) {
  const std::array<const char*, 3> faults[] = {
      {"", "", "found no row of a time and a value"},
      {"0,1\n1,x\n", "", "tide.csv:2: expected a number"},
      {"0,x\n1,1\n", "", "tide.csv:2: the row above this one"},
      {"0,1\n1,\n", "", "tide.csv:2: a value is missing"},
      {"0,1\n1,-9999\n", "", "tide.csv:2: a value is missing"},
      {"0,1\n1,-1\n", "", "tide.csv:2: the value must not be negative"},
      {"0,1\n1,2,5\n", "", "tide.csv:2: this row has more numbers"},
      {"1,1\n0,2\n", "", "tide.csv:2: each time must be later"},
      {"0,1,2\n", "", "column: missing; the file has 2 columns"},
      {"t,a,b\n0,1,2\n", ", column: c", "no column has the title \"c\""},
      {"01/02/2024 12:00,1\n", "", "tide.csv:1: the order of day, month and year"},
      {"12:00,1\n", "", "time_unit: missing"},
      {"t (min),h\n0,1\n", ", time_unit: h", "time_unit: is h, but the column's title is"},
      {"t,h (fathoms)\n0,1\n", "", "unit: missing; the title"},
  };
  for (const auto& fault : faults) {
    write_text(scratch / "tide.csv", fault[0]);
    const std::string depth = std::string("{file: tide.csv") + fault[1] + "}";
    EXPECT_PRED2(contains, message_of<InputError>([&] { parse(depth); }), fault[2]);
  }
}

TEST_F(QuantityInTime, AVectorMayBeASineOrAFileAndAViscosityKinematic) {
  write_text(scratch / "push.csv", "t,x (nN),y (nN),z (nN)\n0,1,2,3\n1,3,2,1\n");
  const std::string text = R"(liquid: {density: 900, viscosity: 50 cSt}
domain: {size: [4, 4, 4], spacing: 1}
bodies: [{name: b, shape: {sphere: {radius: 1}}, density: 1, position: [2, 2, 2], force: {file: push.csv}}]
time: {end: 1})";
  const Case pushed = parse_case(text, scratch / "case.yaml", ranks).setup;
  EXPECT_DOUBLE_EQ(pushed.liquid.viscosity, 0.045);
  EXPECT_DOUBLE_EQ(pushed.bodies.at(0).force[2](0.25), 2.5e-9);
  const Case shaken =
      parse_case(text, scratch / "case.yaml", ranks, {"bodies.0.force={amplitude: [0, 3 pN, 0], frequency: 1}"}).setup;
  EXPECT_DOUBLE_EQ(shaken.bodies.at(0).force[1](0.25), 3e-12);
  EXPECT_TRUE(shaken.bodies.at(0).force[0].is_constant());
}

}  // namespace
}  // namespace meniscus
