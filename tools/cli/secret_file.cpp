#include "tickmarch/tools/cli/secret_file.h"

#include <fcntl.h>
#include <unistd.h>

#include <cerrno>
#include <string>

#include "tickmarch/maps/formats/text.h"

namespace tickmarch::tools {

Result<std::string> read_secret(const std::filesystem::path& file) {
  constexpr std::size_t kMaxSecretFileBytes = 4096;
  const Result<std::string> text = maps::read_text_file(file, kMaxSecretFileBytes);
  if (!text) return fail(text.error());
  maps::LineReader lines(*text);
  const auto secret = lines.next();
  if (!secret) return fail(file.string() + ": is empty");
  if (lines.next()) return fail(file.string() + ": has more than one line");
  return std::string(*secret);
}

Result<net::Key> read_key(const std::string& file) {
  const Result<std::string> text = read_secret(file);
  if (!text) return fail(text.error());
  return net::parse_key(*text).map_error([&](const auto& why) { return file + ": " + why; });
}

Result<void> create_secret(const std::filesystem::path& file, std::string_view line) {
  const auto refuse = [&](int error) {
    return fail("cannot write " + file.string() + ": " + std::generic_category().message(error));
  };
  const int descriptor = ::open(file.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0600);
  if (descriptor < 0) return refuse(errno);
  const std::string text = std::string(line) + '\n';
  errno = ENOSPC;  // a short write sets no errno, and means a full disk
  const bool written = ::write(descriptor, text.data(), text.size()) == std::ssize(text);
  if (::close(descriptor) == 0 && written) return {};
  const int error = errno;
  ::unlink(file.c_str());
  return refuse(error);
}

Result<void> replace_secret(const std::filesystem::path& file, std::string_view line) {
  const std::filesystem::path draft = file.string() + "." + std::to_string(::getpid());
  if (auto created = create_secret(draft, line); !created) return created;
  std::error_code error;
  std::filesystem::rename(draft, file, error);
  if (!error) return {};
  ::unlink(draft.c_str());
  return fail("cannot write " + file.string() + ": " + error.message());
}

}  // namespace tickmarch::tools
