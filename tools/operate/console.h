#pragma once

#include <array>
#include <string>
#include <thread>

#include "tickmarch/server/hosting/admin/admin.h"

namespace tickmarch::tools {

// Serves stdin and stdout on a thread of its own, so that a blocked pipe cannot stall the server.
// It prints the greeting, and then, given an `admin`, answers commands until it is destroyed. The
// end of stdin ends only the console. A background job does not read the terminal.
class AdminConsole {
 public:
  AdminConsole(std::string greeting, server::Admin* admin);
  ~AdminConsole();

 private:
  void serve(server::Admin& admin) const;
  void print(std::string_view text) const;
  // False once the console is closing. With a descriptor of -1, it only sleeps briefly.
  bool wait_for(int descriptor, short event) const;

  std::array<int, 2> closing_{-1, -1};  // a pipe; closing its write end wakes the thread
  std::thread thread_;
};

}  // namespace tickmarch::tools
