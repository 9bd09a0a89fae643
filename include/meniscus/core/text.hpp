#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace meniscus {

using Words = std::vector<std::string_view>;

std::string lower_case(std::string_view text);
bool equal_ignoring_case(std::string_view a, std::string_view b);
std::string_view trimmed(std::string_view text);
Words split(std::string_view text, char separator);

inline bool is_control(unsigned char letter) { return letter < ' ' || letter == 0x7f; }

/// A user's text made fit for a message: on one line, and cut short if it is long.
std::string excerpt(std::string_view text);
/// A word from a file, in quotes, made short and printable for a message.
std::string quoted_word(std::string_view word);

/// The value of a text that is all digits and fits an int.
std::optional<int> parse_digits(std::string_view text);

/// The end of a message about an unknown word: the choice that it most likely stands for, or else all of them.
std::string suggestion(std::string_view word, const Words& choices);

}  // namespace meniscus
