// Saving, loading and hashing of state. All three use one list of each class's fields:
//
//   static void fields(auto& self, auto& archive) { archive(self.first_, self.second_); }
//
// A field is a value with no padding, a vector of fields, or a class with such a list. What is
// derived from other fields is left out of the list, and rebuilt after loading.
#pragma once

#include <array>
#include <bit>
#include <cstdint>
#include <cstring>
#include <span>
#include <type_traits>
#include <utility>
#include <vector>

namespace tickmarch::sim {

static_assert(std::endian::native == std::endian::little);

std::uint64_t hash_bytes(const void* data, std::size_t size, std::uint64_t seed);

// Every byte of it is value, with no padding to differ between compilers.
template <class T>
concept PlainBytes = std::has_unique_object_representations_v<T>;

template <class Derived>
class Archive {
 public:
  template <class... Fields>
  void operator()(Fields&... fields) {
    (visit(fields), ...);
  }

 private:
  friend Derived;
  Archive() = default;

  Derived& derived() { return static_cast<Derived&>(*this); }

  template <class T>
  void visit(T& value) {
    if constexpr (PlainBytes<std::remove_const_t<T>>) {
      derived().bytes(&value, sizeof value);
    } else if constexpr (requires { value.capacity(); }) {
      derived().length(value);
      derived().elements(std::span(value));
    } else {
      T::fields(value, derived());
    }
  }

  template <class T>
  void elements(std::span<T> list) {
    if constexpr (PlainBytes<std::remove_const_t<T>>) {
      if (!list.empty()) derived().bytes(list.data(), list.size_bytes());
    } else {
      for (T& element : list) visit(element);
    }
  }
};

class Writer : public Archive<Writer> {
 public:
  Writer() = default;

  static constexpr bool kWholeState = true;

  void bytes(const void* data, std::size_t size) {
    written_.resize(written_.size() + size);
    std::memcpy(written_.data() + written_.size() - size, data, size);
  }
  void length(const auto& list) {
    const std::uint64_t size = list.size();
    bytes(&size, sizeof size);
  }
  // All that was written, and then a checksum that starts from `seed`.
  std::vector<std::uint8_t> sealed(std::uint64_t seed) && {
    const std::uint64_t sum = hash_bytes(written_.data(), written_.size(), seed);
    bytes(&sum, sizeof sum);
    return std::move(written_);
  }

 private:
  std::vector<std::uint8_t> written_;
};

class Reader : public Archive<Reader> {
 public:
  static constexpr bool kWholeState = true;

  explicit Reader(std::span<const std::uint8_t> input) : rest_(input) {}

  void bytes(void* data, std::size_t size) {
    overran_ = overran_ || size > rest_.size();
    if (overran_) return;
    std::memcpy(data, rest_.data(), size);
    rest_ = rest_.subspan(size);
  }
  void length(auto& list) {
    std::uint64_t size = 0;
    bytes(&size, sizeof size);
    overran_ = overran_ || size > rest_.size();
    list.resize(overran_ ? 0 : size);
  }
  // Before reading: takes off the checksum of Writer::sealed(), and returns whether it is right.
  bool unseal(std::uint64_t seed) {
    std::uint64_t sum = 0;
    if (rest_.size() < sizeof sum) return false;
    std::memcpy(&sum, rest_.last(sizeof sum).data(), sizeof sum);
    rest_ = rest_.first(rest_.size() - sizeof sum);
    return sum == hash_bytes(rest_.data(), rest_.size(), seed);
  }
  bool read_exactly() const { return !overran_ && rest_.empty(); }

 private:
  std::span<const std::uint8_t> rest_;
  bool overran_ = false;
};

// Hashes all that it is given, or one of several slices of that, so that threads can share the
// work. A slice has its share of each long list, and the first also has all the rest.
class Hasher : public Archive<Hasher> {
 public:
  Hasher() = default;
  Hasher(std::uint32_t slice, std::uint32_t slice_count)
      : slice_(slice), slice_count_(slice_count) {}

  // A hash is taken on every tick. So a class may leave bulky fields out of it, if any difference
  // in them would soon show in the others.
  static constexpr bool kWholeState = false;

  // Most fields are a few bytes, and are far cheaper to hash in bulk. Inlined, each is a store.
  [[gnu::always_inline]] void bytes(const void* data, std::size_t size) {
    if (slice_ != 0) return;
    if (size > pending_.size() - pending_size_) return hash_now(data, size);
    if (size > 0) std::memcpy(pending_.data() + pending_size_, data, size);
    pending_size_ += size;
  }
  void length(const auto& list) {
    const auto size = static_cast<std::uint32_t>(list.size());
    bytes(&size, sizeof size);
  }
  template <class T>
  void elements(std::span<T> list) {
    if (slice_count_ == 1 || list.size() < kLongList) return Archive::elements(list);
    const std::uint32_t slice = std::exchange(slice_, 0), count = std::exchange(slice_count_, 1);
    const std::size_t begin = list.size() * slice / count, end = list.size() * (slice + 1) / count;
    Archive::elements(list.subspan(begin, end - begin));
    slice_ = slice;
    slice_count_ = count;
  }
  std::uint64_t hash() const { return hash_bytes(pending_.data(), pending_size_, hash_); }

 private:
  static constexpr std::size_t kLongList = 64;

  void hash_now(const void* data, std::size_t size);

  std::uint32_t slice_ = 0, slice_count_ = 1;  // 0 and 1 while inside its share of a list
  std::uint64_t hash_ = 0;
  std::size_t pending_size_ = 0;
  std::array<std::uint8_t, 4096> pending_{};
};

}  // namespace tickmarch::sim
