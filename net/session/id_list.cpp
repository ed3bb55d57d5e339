#include "tickmarch/net/session/id_list.h"

#include "tickmarch/net/common/bytes.h"

namespace tickmarch::net {
namespace {

void put_varint(std::vector<std::uint8_t>& out, std::uint64_t value) {
  for (; value >= 0x80; value >>= 7) out.push_back(static_cast<std::uint8_t>(value | 0x80));
  out.push_back(static_cast<std::uint8_t>(value));
}

std::optional<std::uint64_t> take_varint(Bytes& in) {
  std::uint64_t value = 0;
  for (int shift = 0; shift < 35 && !in.empty(); shift += 7) {
    const std::uint8_t byte = in.front();
    in = in.subspan(1);
    value |= std::uint64_t{byte & 0x7FU} << shift;
    if (byte < 0x80) return value;
  }
  return {};
}

template <class Visit>
std::optional<std::uint32_t> for_each_run(Bytes packed, Visit visit) {
  std::uint64_t total = 0;
  UnitId next = 0;
  while (!packed.empty()) {
    const auto head = take_varint(packed);
    if (!head) return {};
    const auto extra = (*head & 1) != 0 ? take_varint(packed) : 0;
    if (!extra) return {};
    total += *extra + 1;
    if (total > kMaxUnits) return {};
    next += unzigzag(static_cast<std::uint32_t>(*head >> 1));
    const auto length = static_cast<std::uint32_t>(*extra + 1);
    visit(next, length);
    next += length;
  }
  return static_cast<std::uint32_t>(total);
}

}  // namespace

std::vector<std::uint8_t> pack_ids(std::span<const UnitId> ids) {
  std::vector<std::uint8_t> packed;
  UnitId next = 0;
  while (!ids.empty()) {
    std::uint32_t length = 1;
    while (length < ids.size() && ids[length] == ids[0] + length) ++length;
    put_varint(packed, std::uint64_t{zigzag(ids[0] - next)} << 1 | (length > 1 ? 1 : 0));
    if (length > 1) put_varint(packed, length - 1);
    next = ids[0] + length;
    ids = ids.subspan(length);
  }
  return packed;
}

std::optional<std::uint32_t> count_ids(Bytes packed) {
  return for_each_run(packed, [](UnitId, std::uint32_t) {});
}

std::vector<UnitId> unpack_ids(Bytes packed) {
  std::vector<UnitId> ids;
  for_each_run(packed, [&](UnitId first, std::uint32_t length) {
    for (std::uint32_t i = 0; i < length; ++i) ids.push_back(first + i);
  });
  return ids;
}

}  // namespace tickmarch::net
