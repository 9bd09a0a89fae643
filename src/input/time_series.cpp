#include "time_series.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <bit>
#include <cmath>
#include <numeric>
#include <regex>

#include "meniscus/core/decoded_text.hpp"
#include "meniscus/core/id.hpp"
#include "meniscus/core/table_text.hpp"
#include "timestamp.hpp"

namespace meniscus::input {
namespace {

constexpr std::size_t max_table_bytes = 64 << 20;

/// An East Asian keyboard types wide brackets, and a unit in them must not be overlooked.
std::string with_plain_brackets(std::string text) {
  constexpr std::pair<std::string_view, std::string_view> brackets[] = {
      {"\uff08", "  ("}, {"\uff09", ")  "}, {"\uff3b", "  ["}, {"\uff3d", "]  "}};  // each as long as what it replaces
  for (const auto& [wide, plain] : brackets) {
    for (std::size_t at = text.find(wide); at != std::string::npos; at = text.find(wide, at)) {
      text.replace(at, wide.size(), plain);
    }
  }
  return text;
}

/// The rows of a file from the first that starts with a time, and the titles above them.
class Table {
 public:
  Table(std::string path, std::string_view bytes)
      : path_(std::move(path)), text_(with_plain_brackets(decoded_text(bytes))) {
    if (text_.find('\0') != std::string::npos) fail(1, "this is not text; save the table as CSV");
    int number = 0;
    for (const std::string_view line : split(text_, '\n')) {
      ++number;
      if (rows_.empty()) find_separator(number, line);
      if (separator_ == 0) {
        if (!trimmed(line).empty() && line.size() < max_title_letters) titles_.push_back(line);
      } else if (!is_blank_row(line)) {
        rows_.push_back({number, line});
      }
    }
    if (rows_.empty()) fail(number, "found no row of a time and a value, such as 0,1.5, with no units in its cells");
    columns_ = cells(0).size();
    require_no_lost_row();
  }
  Table(const Table&) = delete;
  Table& operator=(const Table&) = delete;

  std::size_t rows() const { return rows_.size(); }
  std::size_t columns() const { return columns_; }
  /// Whether the date and the time of day have a column each.
  bool splits_dates() const {
    return locate(0, [&] { return columns_ > 2 && !table_number(cells(0)[1]) && parse_timestamp(cells(0)[1]); });
  }

  Words cells(std::size_t row) const {
    Cells found(rows_[row].text, separator_);
    if (found.margin != margin_) fail(rows_[row].number, "this row has no time; give one, or remove the row");
    return std::move(found.words);
  }

  double number(std::string_view word) { return numbers_.read(word, separator_); }

  /// What stands above a column, from the nearest row up.
  Words titles_of(std::size_t column) const {
    // Where blanks part the columns, they may part the words of a title too. Then brackets tell where it ends.
    static const std::regex bracketed(R"([^(\[]*[(\[][^)\]]*[)\]])");
    Words found;
    for (auto line = titles_.rbegin(); line != titles_.rend(); ++line) {
      const std::string_view text = line->substr(line->starts_with('#') ? 1 : 0);
      Cells titles(text, separator_);
      if (separator_ == ' ' || (separator_ == '\t' && text.find('\t') == std::string_view::npos)) {
        Words named;
        for (std::cregex_iterator title(text.begin(), text.end(), bracketed), end; title != end; ++title) {
          named.push_back(trimmed(text.substr(title->position(), title->length())));
        }
        titles = Cells(text, ' ');
        if (named.size() == columns_) titles.words = named;
      }
      const std::size_t place = margin_ + column - titles.margin;
      const bool fits = titles.margin >= margin_ && titles.margin + titles.words.size() >= margin_ + columns_;
      if (fits && place < titles.words.size()) found.push_back(titles.words[place]);
    }
    return found;
  }

  /// Calls `read`, and adds the row's place to an InputError from it.
  template <class Read>
  std::invoke_result_t<Read> locate(std::size_t row, Read read) const {
    try {
      return read();
    } catch (const InputError& error) {
      fail(rows_[row].number, error.what());
    }
  }

 private:
  static constexpr std::size_t max_title_letters = 2000;

  struct Row {
    int number;
    std::string_view text;
  };

  [[noreturn]] void fail(int line, std::string_view cause) const {
    throw InputError(fmt::format("{}:{}: {}", path_, line, cause));
  }

  void find_separator(int number, std::string_view line) {
    for (const char separator : cell_separators) {
      const Cells cells(line, separator);
      const auto is_number = [](std::string_view word) { return table_number(word).has_value(); };
      if (cells.words.size() < 2 || std::none_of(cells.words.begin() + 1, cells.words.end(), is_number)) continue;
      try {
        if (!is_number(cells.words.front()) && !parse_timestamp(cells.words.front())) continue;
      } catch (const InputError& error) {
        fail(number, error.what());
      }
      separator_ = separator;
      margin_ = cells.margin;
      return;
    }
  }

  /// A first row with a fault must not pass for a title.
  void require_no_lost_row() const {
    if (titles_.empty() || is_blank_row(titles_.back())) return;
    const Cells last(titles_.back(), separator_);
    if (!table_number(last.words.front()) && (last.words.size() != columns_ || last.numbers() == 0)) return;
    fail(rows_.front().number, fmt::format("the row above this one, {}, is neither all titles nor a time with its "
                                           "value; mend it, or start it with \"# \"",
                                           quoted_word(titles_.back())));
  }

  std::string path_;
  std::string text_;
  char separator_ = 0;
  std::size_t margin_ = 0;
  std::size_t columns_ = 0;
  Words titles_;
  std::vector<Row> rows_;
  TableNumbers numbers_;
};

/// The unit in such as "Level (cm)", "Level [m AOD]", "level_cm", "t / min" or "min". It is empty if the title has
/// brackets that hold no unit of this kind.
std::optional<std::string> unit_in_title(std::string_view title, const Quantity& kind) {
  if (const std::size_t open = title.find_last_of("(["); open != std::string_view::npos) {
    const std::string_view inside = trimmed(title.substr(open + 1, title.find_first_of(")]", open) - open - 1));
    for (const std::string_view unit : {inside, inside.substr(0, inside.find_first_of(" ,"))}) {
      if (is_unit_of(unit, kind)) return std::string(unit);
    }
    return "";
  }
  constexpr std::string_view breaks = " _/,";
  for (std::size_t start = 0; start < title.size(); ++start) {
    if (start > 0 && breaks.find(title[start - 1]) == std::string_view::npos) continue;
    std::string unit(trimmed(title.substr(start)));
    std::ranges::replace(unit, '_', '/');
    if (lower_case(unit) != "in" && is_unit_of(unit, kind)) return unit;  // "in" is a word more often than an inch
  }
  return std::nullopt;
}

/// The size in SI of a column's unit, which the case or the column's title names. It is written into the case.
double read_unit(const Entry& entry, const Words& titles, const Quantity& kind) {
  for (const std::string_view title : titles) {
    const std::optional<std::string> named = unit_in_title(title, kind);
    if (!named || (named->empty() && (entry.is_given() || kind.dimension == Dimension{}))) continue;
    if (named->empty()) {
      entry.fail(fmt::format("missing; the title {} names no unit of {}, so give the column's", quoted_word(title),
                             kind.name));
    }
    const std::string given = entry.or_text(*named).text();
    const double size = entry.locate_errors([&] { return parse_unit(given, kind); });
    if (size == parse_unit(*named, kind)) return size;
    entry.fail(fmt::format("is {}, but the column's title is {}; mend one of them", given, quoted_word(title)));
  }
  if (!entry.is_given()) return parse_quantity("1", kind);
  const std::string given = entry.text();
  return entry.locate_errors([&] { return parse_unit(given, kind); });
}

/// A column from `first` to `last`, by its title or its number.
std::size_t read_column(const Entry& entry, const Table& table, std::size_t first, std::size_t last) {
  const std::string name = entry.name();
  for (std::size_t column = first; column <= last; ++column) {
    const auto is_named = [&](std::string_view title) {
      return equal_ignoring_case(title, name) ||
             equal_ignoring_case(trimmed(title.substr(0, title.find_first_of("(["))), name);
    };
    if (name == std::to_string(column + 1) || std::ranges::any_of(table.titles_of(column), is_named)) return column;
  }
  entry.fail(fmt::format("no column has the title {}; give one, or a number from {} to {}", quoted_word(name),
                         first + 1, last + 1));
}

/// The columns that hold the values.
std::vector<std::size_t> read_columns(const Entry& entry, const Table& table, std::optional<std::size_t> wanted) {
  const std::size_t first = table.splits_dates() ? 2 : 1;
  const std::size_t values = table.columns() - first;
  const std::size_t components = wanted.value_or(entry.is_list() || (!entry.is_given() && values == 3) ? 3 : 1);
  std::vector<std::size_t> columns;
  if (entry.is_list() && components > 1) {
    for (const Entry& item : entry.items(components)) {
      columns.push_back(read_column(item, table, first, table.columns() - 1));
    }
    return columns;
  }
  if (values < components) {
    table.locate(0, [&] {
      throw InputError(fmt::format("beside its time this row has {} of the {} values of a vector", values, components));
    });
  }
  if (!entry.is_given() && values > components) {
    entry.fail(fmt::format("missing; the file has {} columns beside the time, so give the title or the number of one",
                           values));
  }
  columns.resize(components);
  std::iota(columns.begin(), columns.end(),
            entry.is_given() ? read_column(entry, table, first, table.columns() - components) : first);
  return columns;
}

/// Dates and times of day count from the first row.
std::vector<double> read_stamps(const Entry& unit, const Table& table) {
  const bool splits_dates = table.splits_dates();
  std::vector<double> times;
  Timestamp first;
  for (std::size_t row = 0; row < table.rows(); ++row) {
    const Words cells = table.cells(row);
    const std::string text =
        splits_dates && cells.size() > 1 ? fmt::format("{} {}", cells[0], cells[1]) : std::string(cells[0]);
    const Timestamp stamp = table.locate(row, [&] {
      if (const std::optional<Timestamp> found = parse_timestamp(text)) return *found;
      throw InputError(
          fmt::format("expected a date or a time of day, as in the first row, but found {}", quoted_word(text)));
    });
    if (row == 0) first = stamp;
    times.push_back(static_cast<double>(stamp.seconds - first.seconds));
  }
  if (!first.is_ambiguous) {
    unit.refuse("the file's times are dates or times of day, which count from its first row; remove this");
    return times;
  }
  if (!unit.is_given()) unit.fail("missing; a time such as 12:30 may count hours or minutes, so give h or min");
  const double leading_unit = unit.keyword({"h", "min"}) == 0 ? 1.0 : 60.0;
  for (double& time : times) time /= leading_unit;
  return times;
}

std::vector<double> read_numbers(Table& table, std::size_t column, double unit, Range range) {
  std::vector<double> values;
  for (std::size_t row = 0; row < table.rows(); ++row) {
    const Words cells = table.cells(row);
    values.push_back(table.locate(row, [&] {
      const double value = column < cells.size() && !cells[column].empty() ? table.number(cells[column]) : std::nan("");
      if (!(std::abs(value) < 1e30) || (column > 0 && (value == -9999.0 || value == -999.0))) {
        throw InputError("a value is missing in this row; give one, or remove the row");
      }
      if (cells.size() > table.columns() && table_number(cells[table.columns()])) {
        throw InputError("this row has more numbers than the first; use a decimal point, and do not group thousands");
      }
      if (const std::string_view rule = broken_rule(value * unit, range); !rule.empty()) {
        throw InputError(fmt::format("the value {}, but is {}", rule, cells[column]));
      }
      return value * unit;
    }));
  }
  return values;
}

/// It depends on the numbers alone, and not on how they were saved.
std::string contents_text(const TimeSeries& series) {
  Id checksum = 0;
  for (std::size_t row = 0; row < series.times.size(); ++row) {
    checksum = hashed_id(checksum, std::bit_cast<Id>(series.times[row]));
    for (const std::vector<double>& values : series.components) {
      checksum = hashed_id(checksum, std::bit_cast<Id>(values[row]));
    }
  }
  return fmt::format("{} rows with checksum {:08x}", series.times.size(), static_cast<std::uint32_t>(checksum));
}

}  // namespace

TimeSeries read_time_series(const Entry& entry, const Quantity& kind, Range range,
                            std::optional<std::size_t> components) {
  const Entry file = entry["file"];
  const std::filesystem::path path = entry.folder().path / file.name();
  std::optional<Table> table;
  file.locate_errors(
      [&] { table.emplace(path.string(), read_input_file(path, max_table_bytes, entry.folder().ranks)); });
  file.rewrite(path_from_anywhere(path).string());

  TimeSeries series;
  if (table_number(table->cells(0).front())) {
    series.times =
        read_numbers(*table, 0, read_unit(entry["time_unit"], table->titles_of(0), quantity::time), Range::any);
  } else {
    series.times = read_stamps(entry["time_unit"], *table);
  }
  for (std::size_t row = 1; row < table->rows(); ++row) {
    if (series.times[row] > series.times[row - 1]) continue;
    table->locate(
        row, [] { throw InputError("each time must be later than the one before it; sort the rows, oldest first"); });
  }
  for (const std::size_t column : read_columns(entry["column"], *table, components)) {
    series.components.push_back(
        read_numbers(*table, column, read_unit(entry["unit"], table->titles_of(column), kind), range));
  }
  entry["contents"].rewrite(contents_text(series));
  return series;
}

}  // namespace meniscus::input
