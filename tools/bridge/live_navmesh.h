// Answers the page's POST to api/mesh. In a live match only the page knows the ground, so it sends
// that to be baked. tools/page/src/model/live/navmesh_requests.ts is the other end.
#pragma once

#include <optional>
#include <string>

#include "tickmarch/tools/bridge/navmesh_overlay.h"

namespace tickmarch::tools {

class LiveNavmesh {
 public:
  // Returns the latest finished mesh at once, as NavmeshOverlay does. Throws server::JsonError.
  const std::string& answer(const server::Json& request);

 private:
  maps::Terrain baked_;  // the first terrain; later ones are edits of it
  std::optional<NavmeshOverlay> overlay_;
};

}  // namespace tickmarch::tools
