#include "tickmarch/net/client_record.h"

#include <bit>

#include "tickmarch/net/common/bytes.h"

namespace tickmarch::net {
namespace {

constexpr std::uint8_t kRecordBytes = 61;

}  // namespace

void OrderLedger::add(std::uint64_t number, bool accepted, Tick tick) {
  if (number < next) return;
  const std::uint64_t skipped = number - next;
  if (skipped >= kRemembered) {
    rejected = UINT64_MAX;
    accepted_from = number + 1 - kRemembered;
  } else {
    const std::uint64_t forgotten = rejected >> (kRemembered - 1 - skipped);
    if (forgotten != 0) accepted_from = number + 1 - kRemembered - std::countr_zero(forgotten);
    rejected = rejected << skipped | ((std::uint64_t{1} << skipped) - 1);
  }
  rejected = rejected << 1 | (accepted ? 0 : 1);
  next = number + 1;
  if (accepted) last_tick = tick;
}

std::optional<bool> OrderLedger::was_accepted(std::uint64_t number) const {
  if (const std::uint64_t age = next - 1 - number; age < kRemembered) {
    return (rejected >> age & 1) == 0;
  }
  return number >= accepted_from ? std::optional(true) : std::nullopt;
}

std::vector<std::uint8_t> ClientRecord::encode() const {
  std::vector<std::uint8_t> bytes(1 + kRecordBytes);
  ByteWriter(bytes)
      .number(kRecordBytes)
      .bytes(key_id)
      .bytes(ticket_mac)
      .number(program)
      .number<std::uint8_t>(client_id ? 1 : 0)
      .number(client_id.value_or(0))
      .number(orders.next)
      .number(orders.rejected)
      .number(orders.accepted_from)
      .number(orders.last_tick);
  return bytes;
}

std::optional<ClientRecord> ClientRecord::decode(Bytes& bytes) {
  ByteReader whole(bytes);
  ByteReader in(whole.bytes(whole.number<std::uint8_t>()));
  ClientRecord record{in.array<ByteArray<4>>(), in.array<ByteArray<16>>(),
                      in.number<std::uint32_t>()};
  const bool has_id = in.number<std::uint8_t>() != 0;
  if (const auto id = in.number<std::uint64_t>(); has_id) record.client_id = id;
  record.orders = {in.number<std::uint64_t>(), in.number<std::uint64_t>(),
                   in.number<std::uint64_t>(), in.number<Tick>()};
  if (!in.ok()) return {};
  bytes = whole.rest();
  return record;
}

}  // namespace tickmarch::net
