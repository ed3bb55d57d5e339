#include "tickmarch/server/hosting/bans/ban_watcher.h"

#include <utility>

#include "tickmarch/maps/formats/text.h"
#include "tickmarch/server/hosting/bans/ban_file.h"
#include "tickmarch/server/hosting/log/log.h"

namespace tickmarch::server {

Result<std::unique_ptr<BanWatcher>> BanWatcher::open(std::filesystem::path file) {
  auto watcher = std::make_unique<BanWatcher>();
  watcher->file_ = std::move(file);
  if (auto loaded = watcher->reload(); !loaded) return fail(loaded.error());
  const auto check = [self = watcher.get(), last = Result<void>()]() mutable {
    const Result<void> loaded = self->reload();
    if (!loaded && (last || last.error() != loaded.error())) {
      log(LogLevel::Error, loaded.error() + "; the bans stay as they were");
    }
    last = loaded;
  };
  watcher->repeater_.emplace(std::chrono::seconds(1), check);
  return watcher;
}

Result<void> BanWatcher::reload() {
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

std::optional<BanList> BanWatcher::take_change() {
  const std::lock_guard lock(mutex_);
  return std::exchange(change_, std::nullopt);
}

}  // namespace tickmarch::server
