#pragma once

#include <string>
#include <vector>

namespace tickmarch::tools {

// Results in aligned columns, as Markdown: the first column to the left, the others to the right.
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

// Three significant digits, and never an exponent: "0.0412", "3.50", "12400".
std::string figure(double value);

}  // namespace tickmarch::tools
