#include "meniscus/core/decoded_text.hpp"

#include <unicode/ucnv.h>

#include <stdexcept>

namespace meniscus {
namespace {

UConverter* open_converter(const char* encoding) {
  UErrorCode status = U_ZERO_ERROR;
  UConverter* converter = ucnv_open(encoding, &status);
  if (U_FAILURE(status)) throw std::runtime_error(std::string("ICU cannot convert text: ") + u_errorName(status));
  return converter;
}

/// Bytes that are read where they lie.
struct BorrowedBytes final : std::streambuf {
  explicit BorrowedBytes(std::string_view bytes) {
    char* first = const_cast<char*>(bytes.data());
    setg(first, first, first + bytes.size());
  }
};

}  // namespace

DecodedText::DecodedText(std::streambuf& bytes)
    : source_(bytes), from_(nullptr, ucnv_close), to_(open_converter("UTF-8"), ucnv_close) {
  read_bytes();
  UErrorCode status = U_ZERO_ERROR;
  int mark_bytes = 0;
  const char* marked =
      ucnv_detectUnicodeSignature(bytes_.data(), static_cast<int>(unread_.size()), &mark_bytes, &status);
  from_.reset(open_converter(marked != nullptr ? marked : "UTF-8"));
  unread_.remove_prefix(mark_bytes);
}

void DecodedText::read_bytes() {
  unread_ = {bytes_.data(), static_cast<std::size_t>(source_.sgetn(bytes_.data(), batch))};
  is_at_end_ = unread_.size() < batch;
}

char* DecodedText::with_line_feeds(char* first, const char* last) {
  char* kept = first;
  for (const char letter : std::string_view(first, last - first)) {
    if (letter != '\n' || !follows_return_) *kept++ = letter == '\r' ? '\n' : letter;
    follows_return_ = letter == '\r';
  }
  return kept;
}

DecodedText::int_type DecodedText::underflow() {
  while (true) {
    if (unread_.empty() && !is_at_end_) read_bytes();
    const char* next = unread_.data();
    char* end = text_.data();
    UErrorCode status = U_ZERO_ERROR;  // a full buffer is the only one that can come, and the next call goes on
    ucnv_convertEx(to_.get(), from_.get(), &end, end + batch, &next, next + unread_.size(), pivot_.data(),
                   &pivot_source_, &pivot_target_, pivot_.data() + pivot_.size(), 0, is_at_end_, &status);
    unread_.remove_prefix(next - unread_.data());
    if (end == text_.data() && is_at_end_) return traits_type::eof();
    setg(text_.data(), text_.data(), with_line_feeds(text_.data(), end));
    if (gptr() < egptr()) return traits_type::to_int_type(*gptr());
  }
}

std::string decoded_text(std::string_view bytes) {
  BorrowedBytes source(bytes);
  DecodedText text(source);
  std::string whole;
  whole.reserve(bytes.size());
  std::array<char, 4096> part;
  while (const std::streamsize count = text.sgetn(part.data(), part.size())) whole.append(part.data(), count);
  return whole;
}

}  // namespace meniscus
