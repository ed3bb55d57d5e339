#pragma once

#include <filesystem>
#include <string>
#include <string_view>

namespace tickmarch::testing {

// The folder of public maps. It is not part of the project and may be missing.
std::filesystem::path public_data();

// A file kept under tests/.
std::filesystem::path fixture(std::string_view relative_path);

// A new temporary folder, which the destructor removes.
class ScratchFolder {
 public:
  ScratchFolder();
  ScratchFolder(const ScratchFolder&) = delete;
  ScratchFolder& operator=(const ScratchFolder&) = delete;
  ~ScratchFolder();

  const std::filesystem::path& path() const { return path_; }
  std::filesystem::path write(std::string_view name, std::string_view bytes) const;

 private:
  std::filesystem::path path_;
};

std::string read_bytes(const std::filesystem::path& file);

}  // namespace tickmarch::testing

#define SKIP_WITHOUT_PUBLIC_DATA()                                   \
  if (!std::filesystem::exists(::tickmarch::testing::public_data())) \
  GTEST_SKIP() << "no public maps at " << ::tickmarch::testing::public_data()
