// Lines from a file descriptor without ever waiting, in any encoding that decode_text() takes.
#pragma once

#include <optional>
#include <string>

#include "tickmarch/maps/result.h"

namespace tickmarch::tools {

class LineInput {
 public:
  static constexpr std::size_t kMaxLineBytes = 8 << 20;

  explicit LineInput(int descriptor) : descriptor_(descriptor) {}

  // The next whole line, if it is there yet. One that cannot be read is an error, and is skipped.
  std::optional<Result<std::string>> next();
  bool ended() const { return ended_ && buffer_.size() == start_; }

 private:
  bool read_more();
  void detect_encoding();
  char16_t character_at(std::size_t offset) const;
  Result<std::string> take_line(std::size_t end);

  int descriptor_;
  std::string buffer_;
  std::size_t start_ = 0, scanned_ = 0;
  bool ended_ = false;
  std::size_t width_ = 0;  // of a code unit; 0 until known
  bool big_endian_ = false;
  bool after_return_ = false;
  bool skipping_ = false;  // the rest of a line that was too long
};

}  // namespace tickmarch::tools
