#include "tickmarch/tools/export/output_file.h"

#include <algorithm>
#include <array>
#include <cerrno>
#include <charconv>
#include <cstring>
#include <fstream>

#include "tickmarch/server/game/replay/chunks.h"

namespace tickmarch::tools {
namespace {

// The decimals of every fraction of a cell, so that a trace needs no floating-point formatting.
constexpr auto kFractions = [] {
  std::array<std::array<char, 5>, kCell> fractions{};
  for (int i = 0; i < kCell; ++i) {
    fractions[i][0] = '.';
    for (int digit = 4, rest = (i * 10000 + kCell / 2) / kCell; digit > 0; --digit, rest /= 10) {
      fractions[i][digit] = static_cast<char>('0' + rest % 10);
    }
  }
  return fractions;
}();

// Also recognises a replay of a later format, or one whose start is damaged.
bool holds_replay(const std::filesystem::path& file) {
  if (std::error_code error; !std::filesystem::is_regular_file(file, error)) return false;
  std::array<char, 8> magic{};
  std::ifstream(file, std::ios::binary).read(magic.data(), magic.size());
  if (std::memcmp(magic.data(), server::file_signature().data(), magic.size()) == 0) return true;
  const Result<server::ChunkFile> damaged = server::ChunkFile::open(file);
  return damaged && damaged->size() > 0;
}

}  // namespace

RowFormat format_of(const std::filesystem::path& file) {
  const std::filesystem::path ending = file.extension();
  const bool json = ending == ".jsonl" || ending == ".ndjson" || ending == ".json";
  return json ? RowFormat::JsonLines : RowFormat::Csv;
}

char* put_cells(char* at, Coord length) {
  if (length < 0) *at++ = '-';
  const std::int64_t size = std::abs(std::int64_t{length});
  at = std::to_chars(at, at + 7, static_cast<std::uint32_t>(size >> kCellShift)).ptr;
  return std::ranges::copy(kFractions[size & (kCell - 1)], at).out;
}

std::string cells_text(Coord length) {
  std::array<char, kMaxCellsChars> text{};
  return {text.data(), put_cells(text.data(), length)};
}

Result<OutputFile> OutputFile::create(const std::filesystem::path& file, RowFormat format,
                                      const std::filesystem::path& input) {
  OutputFile output;
  output.file_ = file;
  output.format_ = format;
  if (file == "-") {
    output.stream_ = {stdout, [](std::FILE* stream) { return std::fflush(stream); }};
    return output;
  }
  if (std::error_code error; std::filesystem::equivalent(file, input, error)) {
    return fail(file.string() + ": is the input, and would be lost");
  }
  if (holds_replay(file)) {
    return fail(file.string() + ": is a replay, and a replay is never overwritten");
  }
  output.stream_ = {std::fopen(file.c_str(), "wbe"),
                    [](std::FILE* stream) { return std::fclose(stream); }};
  if (output.stream_) return output;
  return fail(file.string() + ": cannot create: " + std::generic_category().message(errno));
}

void OutputFile::write(std::string_view text) {
  if (error_ == 0 && std::fwrite(text.data(), 1, text.size(), stream_.get()) != text.size()) {
    error_ = errno;
  }
}

Result<void> OutputFile::close() {
  if (stream_.get_deleter()(stream_.release()) != 0 && error_ == 0) error_ = errno;
  if (error_ == 0) return {};
  return fail(file_.string() + ": cannot write: " + std::generic_category().message(error_));
}

Result<void> save_svg(const std::string& file, const std::string& svg) {
  if (file.empty()) return {};
  std::ofstream out(file, std::ios::binary);
  out << svg;
  out.close();
  if (!out) return fail(file + ": cannot write: " + std::generic_category().message(errno));
  return {};
}

}  // namespace tickmarch::tools
