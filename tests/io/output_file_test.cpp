#include "io/output_file.hpp"

#include <gmock/gmock.h>

#include "support/errors.hpp"
#include "support/temp_folder.hpp"

namespace volery {
namespace {

namespace fs = std::filesystem;
using testing::HasSubstr;

void write_whole(const fs::path& path, std::string_view bytes) {
  OutputFile file(path);
  file.write(bytes);
  file.commit();
}

TEST(OutputFile, AnExistingFileChangesOnlyAtTheCommit) {
  const TempFolder folder;
  OutputFile file(folder.write("f.csv", "the old text"));
  file.write("new");
  EXPECT_EQ(folder.read("f.csv"), "the old text");
  file.commit();
  EXPECT_EQ(folder.read("f.csv"), "new");
  EXPECT_EQ(std::distance(fs::directory_iterator(folder.path()), {}), 1);
}

TEST(OutputFile, WithoutACommitNothingIsLeft) {
  const TempFolder folder;
  OutputFile(folder / "f.csv").write("new");
  EXPECT_TRUE(fs::is_empty(folder.path()));
}

TEST(OutputFile, TwoFilesInOneFolderStayApart) {
  const TempFolder folder;
  OutputFile first(folder / "a.csv");
  first.write("a");
  write_whole(folder / "b.csv", "b");
  first.commit();
  EXPECT_EQ(folder.read("a.csv") + folder.read("b.csv"), "ab");
}

TEST(OutputFile, ALinkStaysAndItsTargetIsWritten) {
  const TempFolder folder;
  fs::create_directory(folder / "data");
  fs::create_symlink("data/real.csv", folder / "link.csv");
  for (const char* text : {"creates the target", "replaces it"}) {
    write_whole(folder / "link.csv", text);
    EXPECT_TRUE(fs::is_symlink(folder / "link.csv"));
    EXPECT_EQ(folder.read("data/real.csv"), text);
  }
}

TEST(OutputFile, AReplacedFileKeepsItsPermissions) {
  const TempFolder folder;
  const fs::path path = folder.write("f.csv", "old");
  const fs::perms only_mine = fs::perms::owner_read | fs::perms::owner_write;
  fs::permissions(path, only_mine);
  write_whole(path, "new");
  EXPECT_EQ(fs::status(path).permissions(), only_mine);
}

TEST(OutputFile, ANameThatCannotBeAFileIsAnErrorThatSaysWhy) {
  const TempFolder folder;
  EXPECT_THAT(error_of([&] { write_whole(folder / "none/f.csv", ""); }), HasSubstr("no folder"));
  EXPECT_THAT(error_of([&] { write_whole(folder.path(), ""); }), HasSubstr("it is a folder"));
  EXPECT_THAT(error_of([&] { write_whole("", ""); }), HasSubstr("is empty"));
}

}  // namespace
}  // namespace volery
