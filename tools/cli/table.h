#pragma once

#include <string>
#include <vector>

namespace tickmarch::tools {

// A Markdown table with aligned columns. The first is left-aligned, and the others right-aligned.
class Table {
 public:
  Table(std::string title, std::vector<std::string> header);

  void add(std::vector<std::string> row);
  std::string text() const;
  void print() const;  // to stdout

 private:
  std::string title_;
  std::vector<std::vector<std::string>> rows_;  // the header first
};

// Formats a number to at least three significant digits, with no exponent: "0.0412", "3.50",
// "12346".
std::string figure(double value);

}  // namespace tickmarch::tools
