#include "tickmarch/tools/cli/command.h"

#include <stdexcept>

namespace tickmarch::tools {

const Arguments::Value& Arguments::find(std::string_view name) const {
  const auto found = values_.find(name);
  if (found == values_.end()) throw std::logic_error("undeclared setting " + std::string(name));
  return found->second;
}

std::string Arguments::text(std::string_view name) const {
  return all(name).empty() ? "" : all(name).back();
}

double Arguments::number(std::string_view name) const {
  return all(name).empty() ? 0 : std::stod(text(name));
}

ExitStatus usage_error(std::string why) {
  ExitStatus status = fail(std::move(why));
  status.exit_code = 2;
  return status;
}

}  // namespace tickmarch::tools
