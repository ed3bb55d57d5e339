#include "tickmarch/server/hosting/bans/ban_list.h"

#include <fmt/core.h>

#include <charconv>

#include "tickmarch/maps/formats/text.h"

namespace tickmarch::server {
namespace {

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
    if (words.size() == 1 && list.networks_.add(words[0])) continue;
    if (words.size() == 2 && words[0] == "client" && parse_id(words[1])) {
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
  return (client_id && client_ids_.contains(*client_id)) || networks_.contains(address);
}

}  // namespace tickmarch::server
