// A scene, a seed and a version decide every bit. So a version that is out keeps its golden hashes.
#include <gmock/gmock.h>

#include <map>

#include "engine/golden_hashes.hpp"
#include "io/text_file.hpp"
#include "volery/world.hpp"

namespace volery {
namespace {

using testing::HasSubstr;

/// A release adds a row, and no row ever changes.
const std::map<std::string, GoldenHashes> kReleased{
    {"0.1.0", {14026642232085639468U, 16963280270832984189U}},
    {"0.2.0", {2190597841775140931U, 13268765391801296475U, 14224029250611760494U}},
};

std::string project_file(const std::string& name) {
  return read_text(VOLERY_SOURCE_DIR "/" + name, 1 << 20);
}

/// Why a version can't have these hashes, or nothing.
std::string objection(const std::string& changelog, const std::string& number,
                      GoldenHashes hashes) {
  if (const auto row = kReleased.find(number); row != kReleased.end())
    return row->second == hashes ? "" : "its results have changed, so it needs a new version";
  return changelog.find("\n## " + number + " (unreleased)\n") != std::string::npos
             ? ""
             : "it needs a row in kReleased, or a heading that says (unreleased)";
}

TEST(Release, KeepsItsGoldenHashes) {
  const std::string changelog = project_file("CHANGELOG.md");
  EXPECT_EQ(objection(changelog, std::string(version()), kGoldenHashes), "");
  EXPECT_THAT(objection(changelog, "0.1.0", kGoldenHashes), HasSubstr("a new version"));
  EXPECT_THAT(objection("\n## 9.0.0\n", "9.0.0", kGoldenHashes), HasSubstr("needs a row"));
}

TEST(Release, HasOneVersionEverywhere) {
  const std::string number(version());
  EXPECT_THAT(project_file("CITATION.cff"), HasSubstr("\nversion: " + number + "\n"));
  EXPECT_THAT(project_file("bindings/web/package.json"), HasSubstr("\"version\": \"" + number));
  EXPECT_THAT(project_file("CHANGELOG.md"), HasSubstr("\n## " + number));
}

}  // namespace
}  // namespace volery
