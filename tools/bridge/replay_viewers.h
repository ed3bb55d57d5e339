#pragma once

#include <memory>

#include "tickmarch/server/game/replay/task_queue.h"
#include "tickmarch/server/hosting/room/finished_replays.h"
#include "tickmarch/server/hosting/web/web_request.h"
#include "tickmarch/tools/bridge/page_source.h"

namespace tickmarch::tools {

// Answers the page's SyncRequest. Unless `debugs`, it re-simulates nothing and bakes no navmesh.
Result<std::string> answer_sync(PageSource& source, std::string_view json, bool debugs);
// The bytes, or the error as text with status 400.
server::WebResponse binary_response(Result<std::string> answer);

// Plays finished matches to the browsers that ask. Each viewer has a source of its own, since a
// source has one playhead. One thread of low priority serves a fixed number of them, so watching
// takes at most a core that the matches leave idle.
class ReplayViewers {
 public:
  ReplayViewers(std::shared_ptr<const server::FinishedReplays> replays, bool debugs);

  // For one thread. `viewer` is a replay's id, a slash, and a name that the page has made up.
  void sync(std::string viewer, std::string json, server::WebReply reply);

 private:
  class Sources;

  std::shared_ptr<const server::FinishedReplays> replays_;
  std::shared_ptr<Sources> sources_;  // shared with the thread, which may outlive this
  net::Time next_sweep_;
  server::TaskQueue thread_{1};
};

}  // namespace tickmarch::tools
