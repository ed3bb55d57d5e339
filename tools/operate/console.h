#pragma once

#include <array>
#include <string>
#include <thread>

#include "tickmarch/server/hosting/admin/admin.h"

namespace tickmarch::tools {

// A server's stdin and stdout, on a thread of their own, since a server needs no reader. It prints
// the greeting. Given an `admin`, it then answers commands for as long as this object lives. The
// end of stdin ends only the console. A job in the background leaves the terminal alone.
class AdminConsole {
 public:
  AdminConsole(std::string greeting, server::Admin* admin);
  ~AdminConsole();

 private:
  void serve(server::Admin& admin) const;
  void print(std::string_view text) const;
  // False once the console is closing. With no descriptor, it waits for a moment.
  bool wait_for(int descriptor, short event) const;

  std::array<int, 2> closing_{-1, -1};  // a pipe
  std::thread thread_;
};

}  // namespace tickmarch::tools
