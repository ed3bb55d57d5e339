#include <gmock/gmock.h>

#include "tickmarch/maps/formats/moving_ai.h"
#include "tickmarch/maps/formats/suggest.h"
#include "tickmarch/maps/formats/text.h"
#include "tickmarch/tests/support/files.h"

namespace tickmarch::maps {
namespace {

using namespace std::string_literals;
using ::testing::HasSubstr;

constexpr std::string_view kHeader = "type octile\nheight 2\nwidth 3\nmap\n";

std::string utf16(std::u16string_view text, bool big_endian) {
  std::string bytes;
  for (const char16_t unit : text) {
    const auto high = static_cast<char>(unit >> 8), low = static_cast<char>(unit);
    bytes += big_endian ? std::string{high, low} : std::string{low, high};
  }
  return bytes;
}

template <class T>
std::string error_of(const Result<T>& result) {
  return result ? "no error" : result.error();
}

TEST(Text, ReadsTheSameHoweverItWasSaved) {
  const std::string clean = "a\n\xC3\xA9\xE2\x82\xAC\xF0\x9F\x99\x82\n";
  for (const std::string& saved :
       {clean, "\xEF\xBB\xBF" + clean, "a\r\n" + clean.substr(2), "a\r" + clean.substr(2),
        utf16(u"\uFEFFa\r\n\u00E9\u20AC\U0001F642\r\n", false),
        utf16(u"\uFEFFa\n\u00E9\u20AC\U0001F642\n", true),
        utf16(u"a\n\u00E9\u20AC\U0001F642\n", false),
        utf16(u"a\n\u00E9\u20AC\U0001F642\n", true)}) {
    EXPECT_EQ(decode_text(saved).value_or("failed"), clean) << quote(saved);
  }
}

TEST(Text, RefusesBrokenUtf16) {
  EXPECT_THAT(error_of(decode_text("\xFF\xFEx")), HasSubstr("middle of a character"));
  EXPECT_THAT(error_of(decode_text("\xFF\xFE\x3D\xD8"s)), HasSubstr("surrogate"));
}

TEST(Text, FileErrorsNameTheFileAndTheCause) {
  const testing::ScratchFolder folder;
  const auto file = folder.write("caf\xC3\xA9 one.txt", "12345");
  EXPECT_EQ(read_text_file(file, 5).value(), "12345");
  EXPECT_EQ(error_of(read_text_file(file, 4)),
            file.string() + ": larger than the limit of 4 bytes");
  EXPECT_THAT(error_of(read_text_file(folder.path())), HasSubstr("is a folder"));
  EXPECT_THAT(error_of(read_text_file(folder.path() / "no")), HasSubstr("no: cannot open"));
}

TEST(Text, AFileStartsWithAMagicOnlyIfItHasAllOfIt) {
  const testing::ScratchFolder folder;
  const auto file = folder.write("magic", "ab");
  EXPECT_TRUE(file_starts_with(file, "ab"));
  EXPECT_FALSE(file_starts_with(file, "ac"));
  EXPECT_FALSE(file_starts_with(file, "ab\0"s));
  EXPECT_FALSE(file_starts_with(folder.path(), "ab"));
}

TEST(Text, LinesAreTrimmedAndCountBlankOnes) {
  LineReader lines("\n  one \t\n \ntwo");
  EXPECT_EQ(lines.next(), "one");
  EXPECT_EQ(lines.next(), "two");
  EXPECT_EQ(lines.number(), 4);
  EXPECT_EQ(lines.next(), std::nullopt);
}

TEST(Suggestion, NamesTheNearestOrListsAll) {
  constexpr std::array<std::string_view, 3> kKnown = {"threads", "trace", "replay_dir"};
  EXPECT_EQ(suggestion("thraeds", kKnown), "; did you mean 'threads'?");
  EXPECT_EQ(suggestion("Replay-Dir", kKnown), "; did you mean 'replay_dir'?");
  EXPECT_EQ(suggestion("replay", kKnown), "; did you mean 'replay_dir'?");
  EXPECT_EQ(suggestion("zebra", kKnown), "; known are 'threads', 'trace', 'replay_dir'");
}

TEST(Terrain, ClearingRestoresOpenGroundAndLevelsTheRest) {
  Terrain terrain = parse_moving_ai_map(std::string(kHeader) + "H@W\n...\n", "a").value();
  const CellRect top{{0, 0}, {2, 0}};
  terrain.apply({EditKind::Block, top});
  EXPECT_EQ(terrain.factor(land_costs(), {0, 0}), 0);
  EXPECT_EQ(terrain.factor(water_costs(), {2, 0}), 0);
  EXPECT_EQ(terrain.factor(air_costs(), {0, 0}), 1);
  EXPECT_EQ(terrain.factor(land_costs(), {0, 1}), 1);
  terrain.apply({EditKind::Clear, top});
  EXPECT_EQ(to_moving_ai_map(terrain), std::string(kHeader) + "H..\n...\n");
  EXPECT_EQ(terrain.factor(land_costs(), {0, 0}), 2);
  EXPECT_EQ(terrain.factor(land_costs(), {-1, 0}), 0);
}

TEST(MovingAi, MapErrorsNameTheLine) {
  const std::string header(kHeader);
  for (const auto& [text, error] : std::vector<std::pair<std::string, std::string>>{
           {"", "a:1: the file ends before its 'map' line"},
           {"height 2\nmap\n", "a:2: the header has no 'width'"},
           {"width 4097\n", "a:1: width must be from 1 to 4096, not '4097'"},
           {"width 2\nwidth 3\n", "a:2: 'width' is given twice"},
           {header + "...\n", "a:5: the file ends after 1 of 2 rows"},
           {header + "...\n..\n", "a:6: the row has 2 cells"},
           {header + "\n.?.\n", "a:6: unknown terrain '?' in column 2"},
           {header + "...\n...\n...\n", "a:7: more rows than the height of 2"}}) {
    EXPECT_THAT(error_of(parse_moving_ai_map(text, "a")), HasSubstr(error));
  }
}

TEST(MovingAi, ReadsQueriesAndChecksThemAgainstTheMap) {
  const auto parse = [](const std::string& row) {
    return parse_moving_ai_queries("version 1\n" + row, "a", Terrain(3, 2));
  };
  const auto queries = parse("0\tmy map.map\t3\t2\t0\t1\t2\t0\t2.4\n").value();
  ASSERT_EQ(queries.size(), 1);
  EXPECT_EQ(queries[0].from, (Cell{0, 1}));
  EXPECT_EQ(queries[0].to, (Cell{2, 0}));
  EXPECT_THAT(error_of(parse("0 m 4 2 0 0 1 1 1")), HasSubstr("a:2: the query is for a 4x2 map"));
  EXPECT_THAT(error_of(parse("0 m 3 2 0 0 3 1 1")), HasSubstr("outside the map"));
  EXPECT_THAT(error_of(parse("0 m 3 2")), HasSubstr("expected 9 columns"));
}

TEST(MovingAi, EveryPublicFileLoads) {
  SKIP_WITHOUT_PUBLIC_DATA();
  int maps = 0;
  for (const auto& entry :
       std::filesystem::recursive_directory_iterator(testing::public_data() / "movingai")) {
    if (entry.path().extension() != ".map") continue;
    const std::string name = entry.path(), queries_name = name + ".scen";
    const auto terrain = parse_moving_ai_map(read_text_file(name).value(), name);
    ASSERT_TRUE(terrain) << terrain.error();
    const auto queries =
        parse_moving_ai_queries(read_text_file(queries_name).value(), queries_name, *terrain);
    ASSERT_TRUE(queries) << queries.error();
    EXPECT_FALSE(queries->empty()) << name;
    EXPECT_TRUE(to_moving_ai_map(*terrain).starts_with(read_text_file(name).value())) << name;
    ++maps;
  }
  EXPECT_GT(maps, 0);
}

}  // namespace
}  // namespace tickmarch::maps
