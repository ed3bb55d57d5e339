// The files that commands write.
#pragma once

#include <cstdio>
#include <filesystem>
#include <memory>
#include <string>
#include <string_view>

#include "tickmarch/maps/geometry.h"
#include "tickmarch/maps/result.h"
#include "tickmarch/server/game/text/escape.h"

namespace tickmarch::tools {

enum class RowFormat { Csv, JsonLines };

// JSON Lines for the endings .jsonl, .ndjson and .json.
RowFormat format_of(const std::filesystem::path& file);

using server::csv_text;
using server::json_text;

// These format a length in cells with four decimals, enough to tell any two Coords apart.
// put_cells() writes at most kMaxCellsChars, and returns the end.
inline constexpr std::size_t kMaxCellsChars = 13;
char* put_cells(char* at, Coord length);
std::string cells_text(Coord length);

// A file or stdout. The first write error is kept, and close() reports it.
class OutputFile {
 public:
  // "-" is stdout. Refuses to replace `input`, or any replay.
  static Result<OutputFile> create(const std::filesystem::path& file, RowFormat format,
                                   const std::filesystem::path& input);

  RowFormat format() const { return format_; }
  void write(std::string_view text);
  bool failed() const { return error_ != 0; }
  Result<void> close();

 private:
  std::filesystem::path file_;
  RowFormat format_ = RowFormat::Csv;
  std::unique_ptr<std::FILE, int (*)(std::FILE*)> stream_{nullptr, nullptr};
  int error_ = 0;
};

// Writes a drawing, or does nothing if `file` is empty.
Result<void> save_svg(const std::string& file, const std::string& svg);

}  // namespace tickmarch::tools
