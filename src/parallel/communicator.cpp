#include "meniscus/parallel/communicator.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cstdlib>
#include <limits>
#include <numeric>

namespace meniscus {
namespace {

int message_size(std::size_t count) {
  if (count > static_cast<std::size_t>(std::numeric_limits<int>::max())) {
    abort_job("a message is larger than MPI can count; use more ranks");
  }
  return static_cast<int>(count);
}

void reduce(std::span<double> values, MPI_Op operation, MPI_Comm handle) {
  if (values.empty()) return;
  check(MPI_Allreduce(MPI_IN_PLACE, values.data(), message_size(values.size()), MPI_DOUBLE, operation, handle));
}

struct SumAndMax {
  double sum = 0.0;
  double max = 0.0;
};

void reduce(std::vector<SumAndMax>& values, MPI_Comm handle) {
  const auto combine = [](void* more, void* totals, int* count, MPI_Datatype*) {
    const auto* from = static_cast<const SumAndMax*>(more);
    auto* to = static_cast<SumAndMax*>(totals);
    for (int i = 0; i < *count; ++i) to[i] = {to[i].sum + from[i].sum, std::max(to[i].max, from[i].max)};
  };
  MPI_Datatype pair = MPI_DATATYPE_NULL;
  MPI_Op operation = MPI_OP_NULL;
  check(MPI_Type_contiguous(2, MPI_DOUBLE, &pair));
  check(MPI_Type_commit(&pair));
  check(MPI_Op_create(combine, 1, &operation));
  check(MPI_Allreduce(MPI_IN_PLACE, values.data(), message_size(values.size()), pair, operation, handle));
  check(MPI_Op_free(&operation));
  check(MPI_Type_free(&pair));
}

constexpr int trade_tag = 100;

/// Two tags in turn for each communicator, so that a quick rank's next parcel cannot land in a slow rank's last inbox.
int next_exchange_tag(MPI_Comm handle) {
  static std::array<int, 2> tags = {101, 102};
  static const int key = [] {
    int made = MPI_KEYVAL_INVALID;
    check(MPI_Comm_create_keyval(MPI_COMM_NULL_COPY_FN, MPI_COMM_NULL_DELETE_FN, &made, nullptr));
    return made;
  }();
  int* last = nullptr;
  int found = 0;
  check(MPI_Comm_get_attr(handle, key, &last, &found));
  int* next = &tags[found != 0 && last == tags.data() ? 1 : 0];
  check(MPI_Comm_set_attr(handle, key, next));
  return *next;
}

}  // namespace

void abort_job(const std::string& what, const char* file, int line) {
  int started = 0;
  int rank = 0;
  MPI_Initialized(&started);
  if (started != 0) MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  const std::string path = file;
  fmt::print(stderr, "meniscus: rank {}, {}:{}: {}\n", rank, path.substr(path.rfind('/') + 1), line, what);
  if (started != 0) MPI_Abort(MPI_COMM_WORLD, 1);
  std::_Exit(1);
}

Communicator::Communicator(MPI_Comm handle) : handle_(handle) {
  check(MPI_Comm_rank(handle_, &rank_));
  check(MPI_Comm_size(handle_, &size_));
}

void Communicator::barrier() const { check(MPI_Barrier(handle_)); }

bool Communicator::any(bool value) const { return max(value ? 1.0 : 0.0) > 0.0; }

double Communicator::sum(double value) const {
  sum_each({&value, 1});
  return value;
}

double Communicator::min(double value) const {
  min_each({&value, 1});
  return value;
}

double Communicator::max(double value) const {
  max_each({&value, 1});
  return value;
}

std::int64_t Communicator::sum(std::int64_t value) const {
  check(MPI_Allreduce(MPI_IN_PLACE, &value, 1, MPI_INT64_T, MPI_SUM, handle_));
  return value;
}

void Communicator::sum_each(std::span<double> values) const { reduce(values, MPI_SUM, handle_); }
void Communicator::min_each(std::span<double> values) const { reduce(values, MPI_MIN, handle_); }
void Communicator::max_each(std::span<double> values) const { reduce(values, MPI_MAX, handle_); }

void Communicator::sum_and_max_each(std::span<double> sums, std::span<double> maxima) const {
  std::vector<SumAndMax> values(std::max(sums.size(), maxima.size()));
  for (std::size_t i = 0; i < sums.size(); ++i) values[i].sum = sums[i];
  for (std::size_t i = 0; i < maxima.size(); ++i) values[i].max = maxima[i];
  reduce(values, handle_);
  for (std::size_t i = 0; i < sums.size(); ++i) sums[i] = values[i].sum;
  for (std::size_t i = 0; i < maxima.size(); ++i) maxima[i] = values[i].max;
}

std::int64_t Communicator::offset(std::int64_t count) const {
  std::int64_t through_mine = 0;
  check(MPI_Scan(&count, &through_mine, 1, MPI_INT64_T, MPI_SUM, handle_));
  return through_mine - count;
}

std::string Communicator::broadcast(std::string text, int root) const {
  std::uint64_t length = text.size();
  check(MPI_Bcast(&length, 1, MPI_UINT64_T, root, handle_));
  text.resize(length);
  check(MPI_Bcast(text.data(), message_size(length), MPI_CHAR, root, handle_));
  return text;
}

std::optional<std::string> Communicator::first_finding(const std::optional<std::string>& finding) const {
  const int finder = static_cast<int>(min(finding ? rank_ : size_));
  if (finder == size_) return std::nullopt;
  return broadcast(finding.value_or(""), finder);
}

std::vector<int> Communicator::gather_counts(std::span<const int> mine) const {
  const int count = message_size(mine.size());
  std::vector<int> all(mine.size() * size_);
  check(MPI_Allgather(mine.data(), count, MPI_INT, all.data(), count, MPI_INT, handle_));
  return all;
}

Communicator::Bytes Communicator::gather_bytes(std::span<const std::byte> mine) const {
  const int count = message_size(mine.size());
  const std::vector<int> counts = gather_counts({&count, 1});
  Bytes all(message_size(std::accumulate(counts.begin(), counts.end(), std::size_t{0})));
  std::vector<int> starts(size_);
  std::exclusive_scan(counts.begin(), counts.end(), starts.begin(), 0);
  check(MPI_Allgatherv(mine.data(), count, MPI_BYTE, all.data(), counts.data(), starts.data(), MPI_BYTE, handle_));
  return all;
}

// The non-blocking consensus of Hoefler, Siebert and Lumsdaine (2010): a rank joins a barrier once its synchronous
// sends have been received, and goes on receiving until the barrier completes.
std::map<int, Communicator::Bytes> Communicator::exchange_bytes(const Parcels& parcels) const {
  std::map<int, Bytes> inbox;
  if (size_ == 1) return inbox;
  const int tag = next_exchange_tag(handle_);
  std::vector<MPI_Request> sends;
  for (const auto& [rank, bytes] : parcels) {
    check(MPI_Issend(bytes.data(), message_size(bytes.size()), MPI_BYTE, rank, tag, handle_, &sends.emplace_back()));
  }
  MPI_Request consensus = MPI_REQUEST_NULL;
  for (int sent = 0, done = 0; done == 0;) {
    int waiting = 0;
    MPI_Status status;
    check(MPI_Iprobe(MPI_ANY_SOURCE, tag, handle_, &waiting, &status));
    if (waiting != 0) inbox[status.MPI_SOURCE] = receive(status);
    if (sent != 0) {
      check(MPI_Test(&consensus, &done, MPI_STATUS_IGNORE));
    } else {
      check(MPI_Testall(static_cast<int>(sends.size()), sends.data(), &sent, MPI_STATUSES_IGNORE));
      if (sent != 0) check(MPI_Ibarrier(handle_, &consensus));
    }
  }
  return inbox;
}

std::map<int, Communicator::Bytes> Communicator::exchange_bytes(const Parcels& parcels,
                                                                std::span<const int> senders) const {
  std::vector<MPI_Request> sends;
  for (const auto& [rank, bytes] : parcels) start_sending(rank, bytes, sends);
  std::map<int, Bytes> inbox;
  for (const int sender : senders) {
    if (sender == rank_) continue;
    MPI_Status status;
    check(MPI_Probe(sender, trade_tag, handle_, &status));
    inbox[sender] = receive(status);
  }
  wait_for(sends);
  return inbox;
}

Communicator::Bytes Communicator::receive(const MPI_Status& waiting) const {
  int count = 0;
  check(MPI_Get_count(&waiting, MPI_BYTE, &count));
  Bytes bytes(count);
  check(MPI_Recv(bytes.data(), count, MPI_BYTE, waiting.MPI_SOURCE, waiting.MPI_TAG, handle_, MPI_STATUS_IGNORE));
  return bytes;
}

void Communicator::start_receiving(int rank, std::span<std::byte> bytes, std::vector<MPI_Request>& requests) const {
  if (bytes.empty()) return;
  check(MPI_Irecv(bytes.data(), message_size(bytes.size()), MPI_BYTE, rank, trade_tag, handle_,
                  &requests.emplace_back()));
}

void Communicator::start_sending(int rank, std::span<const std::byte> bytes, std::vector<MPI_Request>& requests) const {
  if (bytes.empty()) return;
  check(MPI_Isend(bytes.data(), message_size(bytes.size()), MPI_BYTE, rank, trade_tag, handle_,
                  &requests.emplace_back()));
}

void Communicator::wait_for(std::vector<MPI_Request>& requests) {
  if (!requests.empty()) check(MPI_Waitall(static_cast<int>(requests.size()), requests.data(), MPI_STATUSES_IGNORE));
}

}  // namespace meniscus
