#include "tickmarch/server/hosting/bans/ban_file.h"

#include <fmt/core.h>
#include <unistd.h>

#include <cstdio>
#include <utility>

#include "tickmarch/maps/formats/text.h"
#include "tickmarch/server/game/text/escape.h"
#include "tickmarch/server/hosting/log/log.h"

namespace tickmarch::server {
namespace {

namespace fs = std::filesystem;

// The text without the lines that hold `entry`. Each line that is kept ends with a newline.
std::string without(std::string_view text, std::string_view entry) {
  std::string kept;
  while (!text.empty()) {
    const std::string_view line = text.substr(0, text.find('\n'));
    text.remove_prefix(std::min(text.size(), line.size() + 1));
    if (maps::split_words(line.substr(0, line.find('#'))) != maps::split_words(entry)) {
      kept.append(line).push_back('\n');
    }
  }
  return kept;
}

std::error_code write_and_sync(const fs::path& file, std::string_view text) {
  std::FILE* stream = std::fopen(file.c_str(), "we");
  if (stream == nullptr) return {errno, std::generic_category()};
  const bool written = std::fwrite(text.data(), 1, text.size(), stream) == text.size() &&
                       std::fflush(stream) == 0 && fsync(fileno(stream)) == 0;
  const int error = written ? 0 : errno;
  std::fclose(stream);
  return {error, std::generic_category()};
}

Result<BanList> save(const fs::path& file, const std::string& text) {
  if (text.size() > kMaxBanFileBytes) {
    return fail(fmt::format("{} is at its limit of {} bytes", file.string(), kMaxBanFileBytes));
  }
  Result<BanList> list = BanList::parse(text, file.string());
  if (!list) return list;
  std::error_code error, ignored;
  const fs::path real = fs::weakly_canonical(file, error);
  const fs::path temporary = fmt::format("{}.{}", real.string(), getpid());
  if (!error) error = write_and_sync(temporary, text);
  if (!error && fs::exists(real, ignored)) {
    fs::permissions(temporary, fs::status(real, ignored).permissions(), ignored);
  }
  if (!error) fs::rename(temporary, real, error);
  if (!error) return list;
  fs::remove(temporary, ignored);
  return fail("cannot write " + file.string() + ": " + error.message());
}

}  // namespace

Result<std::string> read_bans(const fs::path& file) {
  if (std::error_code error; !fs::exists(file, error)) return "";
  return maps::read_text_file(file, kMaxBanFileBytes);
}

Result<BanList> add_ban(const fs::path& file, std::string_view entry, std::string_view comment) {
  const Result<std::string> text = read_bans(file);
  if (!text) return fail(text.error());
  return save(file, fmt::format("{}{}{}{}\n", without(*text, entry), entry,
                                comment.empty() ? "" : "  # ", printable(comment)));
}

Result<BanList> remove_ban(const fs::path& file, std::string_view entry) {
  const Result<std::string> text = read_bans(file);
  if (!text) return fail(text.error());
  const std::string kept = without(*text, entry);
  if (kept.size() >= text->size()) {
    return fail(fmt::format("{} has no line {}", file.string(), maps::quote(entry)));
  }
  return save(file, kept);
}

Result<std::unique_ptr<BanWatcher>> BanWatcher::open(fs::path file) {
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
  if (std::error_code error; !text_ && !fs::exists(file_, error)) return {};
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
