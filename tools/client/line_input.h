// A non-blocking line reader for a file descriptor. It takes UTF-8 or UTF-16, with any line ends.
#pragma once

#include <optional>
#include <string>

#include "tickmarch/maps/result.h"

namespace tickmarch::tools {

class LineInput {
 public:
  static constexpr std::size_t kMaxLineBytes = 8 << 20;

  explicit LineInput(int descriptor) : descriptor_(descriptor) {}

  // Returns the next line, or nothing if no whole line has arrived. A line that is too long or
  // badly encoded gives an error, and reading goes on after it.
  std::optional<Result<std::string>> next();
  bool ended() const { return ended_ && buffer_.size() == start_; }

 private:
  bool read_more();
  void detect_encoding();
  char16_t character_at(std::size_t offset) const;
  Result<std::string> take_line(std::size_t end);

  int descriptor_;
  std::string buffer_;
  std::size_t start_ = 0;    // of the current line, in buffer_
  std::size_t scanned_ = 0;  // the first byte that has not been checked for a line end
  bool ended_ = false;
  std::size_t width_ = 0;  // bytes per code unit; 0 until the encoding is known
  bool big_endian_ = false;
  bool after_return_ = false;  // the last character was a CR, so an LF ends no new line
  bool skipping_ = false;      // discarding the rest of a line that was too long
};

}  // namespace tickmarch::tools
