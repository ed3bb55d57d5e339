// The helpers that read numbers, secrets and lines for the commands.
#include <gmock/gmock.h>
#include <unistd.h>

#include <array>

#include "tickmarch/tests/support/files.h"
#include "tickmarch/tools/cli/secret_file.h"
#include "tickmarch/tools/cli/shared_settings.h"
#include "tickmarch/tools/cli/text.h"
#include "tickmarch/tools/client/line_input.h"

namespace tickmarch::tools {
namespace {

TEST(ParseNumber, TakesOnlyAWholeTextThatFits) {
  EXPECT_EQ(parse_number<int>("-12"), -12);
  EXPECT_EQ(parse_number<double>("0.25"), 0.25);
  for (const char* text : {"", " 1", "1 ", "1x", "1.5", "-1", "256"}) {
    EXPECT_EQ(parse_number<std::uint8_t>(text), std::nullopt) << text;
  }
  EXPECT_EQ(parse_id("0xFFFFFFFFFFFFFFFF"), UINT64_MAX);
  EXPECT_EQ(parse_id("010"), 10U);
  for (const char* text : {"0x", "ff", "18446744073709551616"}) {
    EXPECT_EQ(parse_id(text), std::nullopt) << text;
  }
}

TEST(SecretFile, IsPrivateAndIsOverwrittenOnlyOnRequest) {
  using std::filesystem::perms;
  const testing::ScratchFolder folder;
  const std::filesystem::path file = folder.path() / "secret";
  ASSERT_TRUE(create_secret(file, "first"));
  EXPECT_FALSE(create_secret(file, "second"));
  EXPECT_EQ(read_secret(file).value(), "first");
  ASSERT_TRUE(replace_secret(file, "third"));
  EXPECT_EQ(read_secret(file).value(), "third");
  EXPECT_EQ(status(file).permissions(), perms::owner_read | perms::owner_write);
}

TEST(SecretFile, ErrorsDoNotQuoteTheSecret) {
  const testing::ScratchFolder folder;
  const std::string file = folder.write("secret", "open\nsesame\n");
  EXPECT_EQ(read_secret(file).error(), file + ": has more than one line");
  EXPECT_THAT(read_key(folder.write("key", "sesame")).error(),
              ::testing::Not(::testing::HasSubstr("sesame")));
}

// Feeds a LineInput through a pipe a byte at a time, so that every line end and code unit is split.
std::vector<std::string> lines_bytewise(std::string_view bytes) {
  std::array<int, 2> ends{};
  EXPECT_EQ(pipe(ends.data()), 0);
  LineInput input(ends[0]);
  std::vector<std::string> lines;
  const auto drain = [&] {
    while (const auto line = input.next()) lines.push_back(line->value());
  };
  for (const char byte : bytes) {
    EXPECT_EQ(write(ends[1], &byte, 1), 1);
    drain();
    EXPECT_FALSE(input.ended());
  }
  close(ends[1]);
  drain();
  EXPECT_TRUE(input.ended());
  close(ends[0]);
  return lines;
}

TEST(LineInput, JoinsLinesThatArriveInPiecesWithoutBlocking) {
  using namespace std::string_view_literals;
  using ::testing::ElementsAre;
  EXPECT_THAT(lines_bytewise("one\r\ntwo\r\rlast"), ElementsAre("one", "two", "", "last"));
  EXPECT_THAT(lines_bytewise("\xFF\xFEx\0\r\0\n\0y\0\n\0"sv), ElementsAre("x", "y"));
  EXPECT_THAT(lines_bytewise("\0x\0\n\0y"sv), ElementsAre("x", "y"));
}

}  // namespace
}  // namespace tickmarch::tools
