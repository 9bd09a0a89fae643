#include "meniscus/core/decoded_text.hpp"

#include <gtest/gtest.h>

namespace meniscus {
namespace {

TEST(DecodedText, EveryMarkedEncodingAndLineEndingGivesTheSameText) {
  using namespace std::string_literals;
  for (const std::string& bytes :
       {"aä\nb\n"s, "\ufeffaä\r\nb\r"s, "\xff\xfe\x61\0\xe4\0\r\0\n\0b\0\n\0"s, "\xfe\xff\0a\0\xe4\0\r\0b\0\n"s}) {
    EXPECT_EQ(decoded_text(bytes), "aä\nb\n");
  }
  EXPECT_EQ(decoded_text(""), "");
  EXPECT_EQ(decoded_text("K\xfcgel"), "K" + std::string(unknown_letter) + "gel");
}

// Five bytes repeat, so every kind of pair falls across the end of some batch.
TEST(DecodedText, LettersAndLineEndingsMayStraddleBatches) {
  std::string bytes;
  std::string want;
  for (int line = 0; line < 50'000; ++line) {
    bytes += "€\r\n";
    want += "€\n";
  }
  EXPECT_TRUE(decoded_text(bytes) == want);
  EXPECT_EQ(decoded_text(std::string(50'000, '\xff')).size(), 50'000 * unknown_letter.size());
}

}  // namespace
}  // namespace meniscus
