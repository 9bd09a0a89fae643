#include "meniscus/input/units.hpp"

#include <gtest/gtest.h>

#include <numbers>

#include "meniscus/core/error.hpp"
#include "support/scratch.hpp"

namespace meniscus {
namespace {

void expect_all(double want, const Quantity& kind, std::initializer_list<const char*> spellings) {
  for (const char* text : spellings) EXPECT_EQ(parse_quantity(text, kind), want) << text;
}

TEST(Units, EverySpellingGivesTheSameBits) {
  expect_all(0.0005, quantity::length,
             {"0.0005", "5e-4", "5E-04", "+.0005", "0.5mm", " 0.5  mm ", "0.5 MM", "500 \u00b5m", "500 \u03bcm",
              "500 um", "500 microns", "0.05 cm", "0.5\u00a0mm", "0.5\u202fmm", "0.5 millimetres"});
  expect_all(
      0.0728, quantity::tension,
      {"72.8 dyn/cm", "72.8 dynes / cm", "72.8 mN/m", "72.8 mN m-1", "72.8 mN·m⁻¹", "72.8 mJ/m²", "0.0728 kg/s^2"});
  expect_all(
      7900.0, quantity::density,
      {"7.9 g/cm3", "7.9 g/cm^3", "7.9 g/cm³", "7.9 g/cm**3", "7.9 g cm^-3", "7.9 g/cc", "7.9 g/mL", "7900 Kg/m3"});
  expect_all(0.001, quantity::viscosity,
             {"1 cP", "1 mPa s", "1 mPa.s", "1 mPa*s", "0.001 Pa-s", "0.01 P", "1 g/(m s)"});
  expect_all(std::numbers::pi / 2, quantity::angle, {"90", "90°", "90 deg", "90 Degrees", "0.25 turn"});
  expect_all(-0.02, quantity::velocity, {"-2 cm/s", "\u22122 cm/s"});
  expect_all(2 * std::numbers::pi, quantity::angular_velocity, {"60 rpm", "360 deg/s", "6.283185307179586"});
  expect_all(10.0, quantity::time, {"010", "10.", "1e4 ms"});
  expect_all(0.0, quantity::length, {"0 mm"});
}

TEST(Units, DoubtfulTextIsRefused) {
  for (const char* text : {"", "mm", ".nan", "nan", ".inf", "inf", "1e999", "1e308 km", "1.2.3 mm", "1 000", "1_000",
                           "0x10", "1/3", "1 Mm", "1 m^", "1 m^12", "+-1", "1 mm 2", "1 /"}) {
    EXPECT_THROW(parse_quantity(text, quantity::length), InputError) << text;
  }
  EXPECT_THROW(parse_quantity("1 MPa s", quantity::viscosity), InputError);
  EXPECT_THROW(parse_quantity("25 degC", quantity::angle), InputError);
  EXPECT_THROW(parse_quantity("1 deg", quantity::number), InputError);
  EXPECT_THROW(parse_quantity("1.5.", quantity::number), InputError);
}

TEST(Units, MessagesGiveTheCause) {
  const auto message = [](const char* text) {
    return message_of<InputError>([&] { parse_quantity(text, quantity::tension); });
  };
  EXPECT_PRED2(contains, message("72.8 kg"), "wrong dimension; expected a surface tension, such as 72.8 mN/m");
  EXPECT_PRED2(contains, message("72.8 dine/cm"), "unknown unit");
  EXPECT_PRED2(contains, message("0,0728"), "decimal point");
}

TEST(Units, AUnitAloneHasASize) {
  EXPECT_EQ(parse_unit("mm", quantity::length), 1e-3);
  EXPECT_EQ(parse_unit("Inch", quantity::length), 0.0254);
  EXPECT_THROW(parse_unit("kg", quantity::length), InputError);
  EXPECT_THROW(parse_unit("", quantity::length), InputError);
}

TEST(Durations, ReadSlurmsFormsAndWords) {
  const std::pair<const char*, double> durations[] = {
      {"90s", 90},     {"90", 90},         {"1.5 h", 5400},  {"1h30m", 5400},     {"1h 30 min", 5400},   {"2d", 172800},
      {"50:00", 3000}, {"3:50:00", 13800}, {"1-12", 129600}, {"1-12:30", 131400}, {"1-12:00:00", 129600}};
  for (const auto& [text, seconds] : durations) EXPECT_EQ(parse_duration(text), seconds) << text;
  for (const char* text : {"", "0", "-5s", "soon", "1:2:3:4", "1-2-3", "1:", "5 kg", "1h30", "inf", "nan"}) {
    EXPECT_THROW(parse_duration(text), InputError) << text;
  }
}

}  // namespace
}  // namespace meniscus
