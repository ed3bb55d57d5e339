#include "tickmarch/server/game/replay/sink.h"

#include <fcntl.h>
#include <fmt/core.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <random>
#include <utility>

namespace tickmarch::server {
namespace {

class FileSink : public Sink {
 public:
  explicit FileSink(std::filesystem::path file) : file_(std::move(file)) {}
  FileSink(const FileSink&) = delete;
  FileSink& operator=(const FileSink&) = delete;
  ~FileSink() override { close(); }

  Result<void> create() {
    descriptor_ = ::open(file_.c_str(), O_RDWR | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
    if (descriptor_ >= 0) {
      flock(descriptor_, LOCK_EX);  // tells prune_replays() that it is being written
      return {};
    }
    if (errno == EEXIST)
      return fail(file_.string() + ": exists, and a replay is never overwritten");
    return failure("cannot create");
  }

  Result<std::size_t> write(Bytes bytes) override {
    if (auto there = ensure_file(); !there) return fail(there.error());
    Result<std::size_t> written = append(bytes);
    // The program may exit before the next try, which creates the file again.
    if (!written && size_ == 0) close();
    return written;
  }

  Result<void> sync() override {
    if (descriptor_ < 0) return {};
    if (auto there = ensure_file(); !there) return there;
    if (fdatasync(descriptor_) != 0) return failure("cannot write");
    return {};
  }

 private:
  // A file of which the disk took nothing is not left behind.
  void close() {
    if (descriptor_ < 0) return;
    if (size_ == 0 && !is_deleted()) ::unlink(file_.c_str());
    ::close(std::exchange(descriptor_, -1));
  }

  bool is_deleted() const {
    struct stat status{};
    return fstat(descriptor_, &status) == 0 && status.st_nlink == 0;
  }

  Result<std::size_t> append(Bytes bytes) {
    const ssize_t written = ::write(descriptor_, bytes.data(), bytes.size());
    if (written < 0 && errno != EINTR) return failure("cannot write");
    const auto count = static_cast<std::size_t>(std::max<ssize_t>(written, 0));
    size_ += count;
    return count;
  }

  // A deleted file can still be read through its descriptor, so it is put back whole.
  Result<void> ensure_file() {
    if (descriptor_ >= 0 && !is_deleted()) return {};
    std::error_code reported_by_create;
    std::filesystem::create_directories(file_.parent_path(), reported_by_create);
    FileSink fresh(file_);
    if (auto created = fresh.create(); !created) return created;
    if (auto copied = copy_to(fresh); !copied) {
      fresh.size_ = 0;  // so that it removes itself
      return copied;
    }
    std::swap(descriptor_, fresh.descriptor_);
    return {};
  }

  Result<void> copy_to(FileSink& copy) const {
    for (Buffer block(std::min<std::size_t>(size_, 1 << 20)); copy.size_ < size_;) {
      const ssize_t count =
          pread(descriptor_, block.data(), block.size(), static_cast<off_t>(copy.size_));
      if (count == 0) errno = ENODATA;  // it was emptied first
      if (count <= 0) return failure("was deleted, and cannot be read back");
      if (auto written = copy.append(Bytes(block).first(count)); !written) {
        return fail(written.error());
      }
    }
    return {};
  }

  tl::unexpected<std::string> failure(const char* what) const {
    const std::string cause = std::generic_category().message(errno);
    return fail(file_.string() + ": " + what + ": " + cause);
  }

  std::filesystem::path file_;
  int descriptor_ = -1;
  std::size_t size_ = 0;
};

class CopyingSink : public Sink {
 public:
  CopyingSink(ChunkFile earlier, std::uint64_t size, std::unique_ptr<Sink> sink)
      : earlier_(std::move(earlier)), size_(size), sink_(std::move(sink)) {}

  Result<std::size_t> write(Bytes bytes) override {
    constexpr std::uint64_t kBlockBytes = 1 << 20;
    if (copied_ == size_) return sink_->write(bytes);
    const Buffer block = earlier_.read(copied_, std::min(kBlockBytes, size_ - copied_));
    if (block.empty()) return fail("the replay that it goes on from cannot be read");
    return sink_->write(block).map([&](std::size_t count) {
      copied_ += count;
      return std::size_t{0};
    });
  }
  Result<void> sync() override { return sink_->sync(); }

 private:
  ChunkFile earlier_;
  std::uint64_t size_, copied_ = 0;
  std::unique_ptr<Sink> sink_;
};

Result<void> write_new_file(const std::filesystem::path& file, Bytes bytes) {
  FileSink sink(file);
  if (Result<void> created = sink.create(); !created) return created;
  while (!bytes.empty()) {
    const Result<std::size_t> written = sink.write(bytes);
    if (!written) return fail(written.error());
    bytes = bytes.subspan(*written);
  }
  return sink.sync();
}

}  // namespace

Result<std::unique_ptr<Sink>> create_file(const std::filesystem::path& file) {
  auto sink = std::make_unique<FileSink>(file);
  if (auto created = sink->create(); !created) return fail(created.error());
  return std::unique_ptr<Sink>(std::move(sink));
}

std::unique_ptr<Sink> create_file_later(std::filesystem::path file) {
  return std::make_unique<FileSink>(std::move(file));
}

std::unique_ptr<Sink> after_copy_of(ChunkFile earlier, std::uint64_t size,
                                    std::unique_ptr<Sink> sink) {
  return std::make_unique<CopyingSink>(std::move(earlier), size, std::move(sink));
}

Result<void> replace_file(const std::filesystem::path& file, Bytes bytes) {
  std::filesystem::path part = file;
  part += fmt::format(".{:08x}.part", std::random_device()());
  Result<void> written = write_new_file(part, bytes);
  std::error_code error;
  if (written) std::filesystem::rename(part, file, error);
  if (error) written = fail(file.string() + ": cannot write: " + error.message());
  if (!written) std::filesystem::remove(part, error);
  return written;
}

}  // namespace tickmarch::server
