#include <fmt/core.h>

#include "tickmarch/net/keys.h"
#include "tickmarch/tools/cli/secret_file.h"
#include "tickmarch/tools/cli/shared_settings.h"

namespace tickmarch::tools {
namespace {

ExitStatus run_keygen(const Arguments& arguments) {
  const std::string file = arguments.text("file");
  if (!arguments.on("show")) {
    if (auto made = create_secret(file, net::to_base64(net::random_key())); !made) return made;
  }
  const Result<net::Key> key = read_key(file);
  if (!key) return fail(key.error());
  fmt::print("{}\n", net::to_base64(net::public_key_of(*key)));
  return {};
}

}  // namespace

Command keygen_command() {
  return {.name = "keygen",
          .summary = "Make a server's private key",
          .details =
              "Writes the private key to a new file, and prints the public key that clients can\n"
              "pin. Only servers and the token service should see the file.\n\n"
              "Example:\n  tickmarch keygen server.key\n  tickmarch serve --key-file server.key",
          .settings = {file_argument("file", "The key file; never overwritten"),
                       {"show", "Only print the public key of an existing file", Kind::Switch}},
          .run = run_keygen};
}

}  // namespace tickmarch::tools
