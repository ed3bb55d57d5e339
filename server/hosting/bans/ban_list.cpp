#include "tickmarch/server/hosting/bans/ban_list.h"

#include <arpa/inet.h>
#include <fmt/core.h>

#include <algorithm>
#include <charconv>
#include <utility>

#include "tickmarch/maps/formats/text.h"

namespace tickmarch::server {
namespace {

IpBytes prefix_of(IpBytes ip, int bits) {
  for (int i = 0; i < 16; ++i) {
    ip[i] &= static_cast<std::uint8_t>(0xFF00 >> std::clamp(bits - 8 * i, 0, 8));
  }
  return ip;
}

std::optional<std::pair<int, IpBytes>> parse_network(std::string_view word) {
  const std::size_t slash = word.find('/');
  const std::string host(word.substr(0, slash));
  IpBytes ip = net::Address::v4({}, 0).ip;
  const bool is_v4 = inet_pton(AF_INET, host.c_str(), &ip[12]) == 1;
  if (!is_v4 && inet_pton(AF_INET6, host.c_str(), ip.data()) != 1) return std::nullopt;
  const int most = is_v4 ? 32 : 128;
  const int given =
      slash == word.npos ? most : maps::parse_int(word.substr(slash + 1)).value_or(-1);
  if (given < 0 || given > most) return std::nullopt;
  const int bits = 128 - most + given;
  return std::pair(bits, prefix_of(ip, bits));
}

std::optional<std::uint64_t> parse_id(std::string_view word) {
  std::uint64_t id = 0;
  const auto [end, error] = std::from_chars(word.data(), word.data() + word.size(), id);
  if (error != std::errc{} || end != word.data() + word.size()) return std::nullopt;
  return id;
}

}  // namespace

Result<BanList> BanList::parse(std::string_view text, const std::string& file_name) {
  BanList list;
  for (maps::LineReader lines(text); const auto line = lines.next();) {
    const auto words = maps::split_words(line->substr(0, line->find('#')));
    if (words.empty()) continue;
    if (const auto network = parse_network(words[0]); network && words.size() == 1) {
      list.networks_.insert(*network);
      list.prefix_lengths_.insert(network->first);
    } else if (words.size() == 2 && words[0] == "client" && parse_id(words[1])) {
      list.client_ids_.insert(*parse_id(words[1]));
    } else {
      constexpr std::size_t kMaxShown = 8;  // the file may be a secret, named by mistake
      return fail(fmt::format(
          "{}:{}: expected an IP address, ADDRESS/BITS or 'client ID'; the line begins {}",
          file_name, lines.number(), maps::quote(line->substr(0, kMaxShown))));
    }
  }
  return list;
}

bool BanList::bans(const net::Address& address, std::optional<std::uint64_t> client_id) const {
  const auto covers = [&](int bits) {
    return networks_.contains({bits, prefix_of(address.ip, bits)});
  };
  return (client_id && client_ids_.contains(*client_id)) ||
         std::ranges::any_of(prefix_lengths_, covers);
}

}  // namespace tickmarch::server
