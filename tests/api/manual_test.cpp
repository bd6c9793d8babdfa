// The manual's code is cut from examples/, whose programs are tests themselves.
#include <gtest/gtest.h>

#include <filesystem>

#include "base/text.hpp"
#include "io/text_file.hpp"

namespace volery {
namespace {

std::string unindented(const std::filesystem::path& file) {
  const std::string text = read_text(VOLERY_SOURCE_DIR / file, 1 << 20);
  std::string result;
  for (const std::string_view line : split(text, '\n')) result.append(trim(line)).push_back('\n');
  return result;
}

TEST(Manual, ItsCodeIsThatOfTheExamples) {
  int blocks = 0;
  for (const std::string language : {"c", "cpp", "csharp"}) {
    std::string examples = "\n";
    for (const auto& entry :
         std::filesystem::directory_iterator(VOLERY_SOURCE_DIR "/examples/" + language))
      examples += unindented(entry.path());
    for (const char* page : {"docs/how-to/embed.md", "docs/how-to/save.md"}) {
      const std::string text = unindented(page);
      const std::string fence = "```" + language + "\n";
      for (auto at = text.find(fence); at != std::string::npos;
           at = text.find(fence, at), ++blocks) {
        at += fence.size();
        const std::string code = text.substr(at, text.find("```", at) - at);
        EXPECT_NE(examples.find("\n" + code), std::string::npos) << page << " has:\n" << code;
      }
    }
  }
  EXPECT_GT(blocks, 5);
}

}  // namespace
}  // namespace volery
