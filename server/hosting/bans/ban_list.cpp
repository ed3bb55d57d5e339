#include "tickmarch/server/hosting/bans/ban_list.h"

#include <arpa/inet.h>
#include <fmt/core.h>

#include <algorithm>
#include <charconv>
#include <utility>

#include "tickmarch/maps/formats/text.h"
#include "tickmarch/server/hosting/log/log.h"

namespace tickmarch::server {
namespace {

using Ip = std::array<std::uint8_t, 16>;

Ip prefix_of(Ip ip, int bits) {
  for (int i = 0; i < 16; ++i) {
    ip[i] &= static_cast<std::uint8_t>(0xFF00 >> std::clamp(bits - 8 * i, 0, 8));
  }
  return ip;
}

std::optional<std::pair<int, Ip>> parse_network(std::string_view word) {
  const std::size_t slash = word.find('/');
  const std::string host(word.substr(0, slash));
  Ip ip = net::Address::v4({}, 0).ip;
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

Result<std::unique_ptr<BanFile>> BanFile::watch(std::filesystem::path file) {
  auto watcher = std::make_unique<BanFile>();
  watcher->file_ = std::move(file);
  if (auto loaded = watcher->reload(); !loaded) return fail(loaded.error());
  watcher->thread_ = std::thread([self = watcher.get()] {
    for (Result<void> last;;) {
      std::unique_lock lock(self->mutex_);
      if (self->ended_.wait_for(lock, std::chrono::seconds(1), [&] { return self->ending_; }))
        return;
      lock.unlock();
      const Result<void> loaded = self->reload();
      if (!loaded && (last || last.error() != loaded.error())) {
        log(LogLevel::Error, loaded.error() + "; the bans stay as they were");
      }
      last = loaded;
    }
  });
  return watcher;
}

BanFile::~BanFile() {
  {
    const std::lock_guard lock(mutex_);
    ending_ = true;
  }
  ended_.notify_all();
  if (thread_.joinable()) thread_.join();
}

Result<void> BanFile::reload() {
  if (std::error_code error; !text_ && !std::filesystem::exists(file_, error)) return {};
  Result<std::string> text = maps::read_text_file(file_, kMaxBanFileBytes);
  if (!text) return fail(text.error());
  if (text_ == *text) return {};
  Result<BanList> list = BanList::parse(*text, file_.string());
  if (!list) return fail(list.error());
  text_ = std::move(*text);
  log(LogLevel::Info, "read the bans in " + file_.string());
  const std::lock_guard lock(mutex_);
  change_ = std::move(*list);
  return {};
}

std::optional<BanList> BanFile::take_change() {
  const std::lock_guard lock(mutex_);
  return std::exchange(change_, std::nullopt);
}

}  // namespace tickmarch::server
