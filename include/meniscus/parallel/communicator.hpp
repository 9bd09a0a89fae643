#pragma once

#include <mpi.h>

#include <cstddef>
#include <cstdint>
#include <cstring>
#include <map>
#include <optional>
#include <span>
#include <string>
#include <vector>

namespace meniscus {

/// For a failure that the other ranks cannot know of: prints the rank and the place, and ends the job with exit 1.
[[noreturn]] void abort_job(const std::string& what, const char* file = __builtin_FILE(), int line = __builtin_LINE());

/// Checks the return code of an MPI or PETSc call.
inline void check(int code, const char* file = __builtin_FILE(), int line = __builtin_LINE()) {
  if (code != 0) abort_job("a library call returned " + std::to_string(code), file, line);
}

/// Lists of plain records, keyed by the rank that they go to or came from.
template <class Record>
using Mail = std::map<int, std::vector<Record>>;

/// A borrowed MPI communicator. Everything but the accessors is collective, unless it says who takes part.
class Communicator {
 public:
  explicit Communicator(MPI_Comm handle);
  static Communicator world() { return Communicator(MPI_COMM_WORLD); }
  static Communicator self() { return Communicator(MPI_COMM_SELF); }

  MPI_Comm handle() const { return handle_; }
  int rank() const { return rank_; }
  int size() const { return size_; }
  bool is_root() const { return rank_ == 0; }

  void barrier() const;
  bool any(bool value) const;
  double sum(double value) const;
  double min(double value) const;
  double max(double value) const;
  std::int64_t sum(std::int64_t value) const;
  void sum_each(std::span<double> values) const;
  void min_each(std::span<double> values) const;
  void max_each(std::span<double> values) const;
  /// Both in one reduction.
  void sum_and_max_each(std::span<double> sums, std::span<double> maxima) const;
  /// The sum over the ranks before this one.
  std::int64_t offset(std::int64_t count) const;

  /// The text that `root` holds.
  std::string broadcast(std::string text, int root = 0) const;
  /// The finding of the lowest rank that has one, so that all can throw together.
  std::optional<std::string> first_finding(const std::optional<std::string>& finding) const;

  /// Every rank's records, in rank order. For short lists only.
  template <class Record>
  std::vector<Record> gather_all(const std::vector<Record>& mine) const {
    return from_bytes<Record>(gather_bytes(std::as_bytes(std::span(mine))));
  }

  /// The same in half the messages, where every rank gives as many.
  std::vector<int> gather_counts(std::span<const int> mine) const;

  /// Delivers each list to its rank. Only ranks that have mail for each other exchange messages.
  template <class Record>
  Mail<Record> exchange(Mail<Record> outbox) const {
    return unpack(exchange_bytes(pack(outbox)), outbox);
  }

  /// The same where each rank knows the `senders` whose lists for it are not empty. Only those ranks take part.
  template <class Record>
  Mail<Record> exchange(Mail<Record> outbox, std::span<const int> senders) const {
    return unpack(exchange_bytes(pack(outbox), senders), outbox);
  }

  /// The same where each list of `inbox` already has the length of the one that its rank sends.
  template <class Record>
  void trade(const Mail<Record>& outbox, Mail<Record>& inbox) const {
    std::vector<MPI_Request> requests;
    for (auto& [rank, records] : inbox) start_receiving(rank, std::as_writable_bytes(std::span(records)), requests);
    for (const auto& [rank, records] : outbox) start_sending(rank, std::as_bytes(std::span(records)), requests);
    wait_for(requests);
  }

 private:
  using Bytes = std::vector<std::byte>;
  using Parcels = std::map<int, std::span<const std::byte>>;

  template <class Record>
  static std::vector<Record> from_bytes(const Bytes& bytes) {
    std::vector<Record> records(bytes.size() / sizeof(Record));
    if (!bytes.empty()) std::memcpy(static_cast<void*>(records.data()), bytes.data(), bytes.size());
    return records;
  }

  /// The lists for other ranks.
  template <class Record>
  Parcels pack(const Mail<Record>& outbox) const {
    Parcels parcels;
    for (const auto& [rank, records] : outbox) {
      if (rank != rank_ && !records.empty()) parcels[rank] = std::as_bytes(std::span(records));
    }
    return parcels;
  }

  /// What has arrived, and this rank's list for itself.
  template <class Record>
  Mail<Record> unpack(const std::map<int, Bytes>& arrived, Mail<Record>& outbox) const {
    Mail<Record> inbox;
    for (const auto& [rank, bytes] : arrived) inbox[rank] = from_bytes<Record>(bytes);
    if (outbox.contains(rank_)) inbox[rank_] = std::move(outbox[rank_]);
    return inbox;
  }

  Bytes gather_bytes(std::span<const std::byte> mine) const;
  std::map<int, Bytes> exchange_bytes(const Parcels& parcels) const;
  std::map<int, Bytes> exchange_bytes(const Parcels& parcels, std::span<const int> senders) const;
  Bytes receive(const MPI_Status& waiting) const;
  void start_receiving(int rank, std::span<std::byte> bytes, std::vector<MPI_Request>& requests) const;
  void start_sending(int rank, std::span<const std::byte> bytes, std::vector<MPI_Request>& requests) const;
  static void wait_for(std::vector<MPI_Request>& requests);

  MPI_Comm handle_;
  int rank_ = 0;
  int size_ = 1;
};

}  // namespace meniscus
