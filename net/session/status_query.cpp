#include "tickmarch/net/session/status_query.h"

#include "tickmarch/net/session/serialize.h"
#include "tickmarch/net/transport/handshake.h"

namespace tickmarch::net {
namespace {

constexpr std::uint8_t kQueryStep = 6, kPageStep = 7;  // after those of the handshake
constexpr std::size_t kQueryBytes = 1200;
constexpr std::size_t kHeadBytes = 12;
// Upper bounds on the FlatBuffer's size, for the page and for each match without its names.
constexpr std::size_t kFixedBytes = 200, kBytesForMatch = 88;

std::vector<std::uint8_t> head_of(std::uint8_t step, const StatusQuery& query) {
  std::vector<std::uint8_t> head(kHeadBytes);
  ByteWriter(head)
      .number(kHandshakePrefix)
      .number(step)
      .number(query.nonce)
      .number(query.first_match);
  return head;
}

std::optional<StatusQuery> read_head(std::uint8_t step, Bytes datagram) {
  ByteReader in(datagram);
  if (in.number<std::uint8_t>() != kHandshakePrefix || in.number<std::uint8_t>() != step) return {};
  const StatusQuery query{in.number<std::uint64_t>(), in.number<std::uint16_t>()};
  return in.ok() ? std::optional(query) : std::nullopt;
}

}  // namespace

std::vector<std::uint8_t> write_query(const StatusQuery& query) {
  std::vector<std::uint8_t> datagram = head_of(kQueryStep, query);
  datagram.resize(kQueryBytes);
  return datagram;
}

std::optional<StatusQuery> read_query(Bytes datagram) {
  return datagram.size() < kQueryBytes ? std::nullopt : read_head(kQueryStep, datagram);
}

std::vector<std::uint8_t> write_page(const StatusQuery& query, const ServerSummary& summary) {
  const std::size_t count = std::min(summary.matches.size(), kMaxSummarisedMatches);
  FlatBufferBuilder out(kQueryBytes);
  std::vector<Offset<wire::MatchSummary>> matches;
  std::size_t used = kFixedBytes;
  for (std::size_t index = query.first_match; index < count; ++index) {
    const MatchSummary& match = summary.matches[index];
    used += kBytesForMatch;
    for (const std::string* name : {&match.name, &match.mode, &match.map_name}) {
      used += std::min(name->size(), kMaxNameBytes);
    }
    if (used > kQueryBytes) break;
    matches.push_back(wire::CreateMatchSummary(
        out, put(out, match.name, kMaxNameBytes), put(out, match.mode, kMaxNameBytes),
        put(out, match.map_name, kMaxNameBytes), static_cast<std::uint8_t>(match.phase),
        match.seats, match.players, match.bots, match.spectators, match.tick));
  }
  out.Finish(wire::CreateSummary(out, put(out, summary.version, kMaxNameBytes),
                                 summary.needs_password, summary.needs_token, summary.draining,
                                 summary.max_matches, static_cast<std::uint16_t>(count),
                                 out.CreateVector(matches)));
  std::vector<std::uint8_t> datagram = head_of(kPageStep, query);
  datagram.insert(datagram.end(), out.GetBufferPointer(), out.GetBufferPointer() + out.GetSize());
  return datagram;
}

std::optional<SummaryPage> read_page(Bytes datagram) {
  const std::optional<StatusQuery> query = read_head(kPageStep, datagram);
  if (!query || datagram.size() == kHeadBytes) return {};
  const std::vector<std::uint8_t> aligned(datagram.begin() + kHeadBytes, datagram.end());
  flatbuffers::Verifier verifier(aligned.data(), aligned.size());
  if (!verifier.VerifyBuffer<wire::Summary>(nullptr)) return {};
  const auto& in = *flatbuffers::GetRoot<wire::Summary>(aligned.data());
  SummaryPage page{*query,
                   in.match_count(),
                   {get(in.version(), kMaxNameBytes), in.needs_password(), in.needs_token(),
                    in.draining(), in.max_matches()}};
  const auto get_match = [](const wire::MatchSummary& match) {
    return MatchSummary{get(match.name(), kMaxNameBytes),
                        get(match.mode(), kMaxNameBytes),
                        get(match.map_name(), kMaxNameBytes),
                        static_cast<Phase>(match.phase()),
                        match.seats(),
                        match.players(),
                        match.bots(),
                        match.spectators(),
                        match.tick()};
  };
  if (page.match_count > kMaxSummarisedMatches ||
      !get_each(in.matches(), page.match_count, page.summary.matches, get_match)) {
    return {};
  }
  return page;
}

}  // namespace tickmarch::net
