#include <fmt/core.h>
#include <gmock/gmock.h>
#include <gtest/gtest.h>
#include <unistd.h>

#include <array>
#include <cstring>

#include "tickmarch/server/game/text/json.h"
#include "tickmarch/tests/support/process.h"
#include "tickmarch/tools/bridge/page_source.h"

namespace tickmarch::testing {
namespace {

using ::testing::HasSubstr;
using ::testing::MatchesRegex;

const std::string kReplay = fixture("server/replays/bygone-3-simulation-1.tmr");

TEST(Play, PrintsItsUrlAndOpensTheBrowserUnlessToldNotTo) {
  const ScratchFolder folder;
  const std::filesystem::path opened = folder.path() / "opened";
  const auto browser = folder.write("browser", "#!/bin/sh\necho \"$1\" >>" + opened.string());
  permissions(browser, std::filesystem::perms::owner_all);
  ServerProcess server({"--units", "1", "--map-size", "48"});

  Process quiet({"replay", "view", kReplay, "--no-browser"}, {"BROWSER=" + browser.string()});
  quiet.line_with("http");
  Process play({"play", server.udp}, {"BROWSER=" + browser.string()});
  const std::string url = play.line_with("http");
  EXPECT_THAT(url, MatchesRegex(R"(http://127\.0\.0\.1:[0-9]+/)"));
  for (int tries = 0; tries < 6000 && !(exists(opened) && file_size(opened) > 0); ++tries) {
    usleep(10'000);
  }
  for (Process* process : {&quiet, &play}) {
    process->send_signal(SIGTERM);
    EXPECT_EQ(process->finish().exit_code, 0);
  }
  EXPECT_EQ(read_bytes(opened), url + "\n");
}

TEST(Play, ServesNoPageIfItCannotJoin) {
  const ScratchFolder folder;
  ServerProcess server({"--map-size", "48", "--units", "1", "--password-file",
                        folder.write("password", "open sesame")});
  const Finished play = run_tickmarch({"play", server.udp, "--no-browser"});
  EXPECT_EQ(play.exit_code, 1);
  EXPECT_THAT(play.err, HasSubstr("cannot join: "));
  EXPECT_EQ(play.out, "");
}

TEST(SyncRequest, WhatIsOutOfRangeIsRefusedByName) {
  for (const std::string key : {"team", "tick", "unit", "meshType", "newsFrom"}) {
    for (const std::string value : {"-1", "4294967296", "\"1\""}) {
      const server::JsonDocument document(fmt::format(R"({{"{}": {}}})", key, value));
      EXPECT_THAT([&] { tools::read_sync_request(server::Json(document)); },
                  ::testing::ThrowsMessage<server::JsonError>(HasSubstr(key)));
    }
  }
}

TEST(ReplaySource, ShowsAnUnknownModeAtAnyTickAndSendsNothingTwice) {
  const auto source = tools::replay_source(kReplay);
  ASSERT_TRUE(source) << source.error();
  const auto write = [&](const tools::SyncRequest& sync) {
    tools::SyncResponse response(sync);
    (*source)->write(response, sync);
    return response.take();
  };
  tools::SyncRequest sync{
      .tick = UINT32_MAX, .team = 16, .debug = true, .unit = 0xfffff, .mesh_type = 255};
  EXPECT_THAT(write(sync), HasSubstr(R"("mode":"bygone")"));

  sync.debug = false;
  const std::string response = write(sync);
  for (std::size_t at = 0; at < response.size();) {
    std::array<std::uint32_t, 2> hash_and_size{};
    std::memcpy(hash_and_size.data(), &response[at + 8], 8);
    const std::string name = response.substr(at, 8);
    sync.have[name.substr(0, name.find(' '))] = hash_and_size[0];
    at += 16 + (hash_and_size[1] + 3) / 4 * 4;
  }
  EXPECT_EQ(write(sync), "");
  sync.tick = 1;
  EXPECT_THAT(write(sync), HasSubstr(R"({"tick":1,)"));
}

}  // namespace
}  // namespace tickmarch::testing
