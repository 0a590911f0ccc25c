#include <gmock/gmock.h>
#include <sys/resource.h>
#include <csignal>
#include <filesystem>
#include <iterator>

#include "refusal.hpp"
#include "support/files.hpp"

namespace gpugate::support {
namespace {

namespace fs = std::filesystem;
using testing::AllOf;
using testing::ElementsAre;
using testing::HasSubstr;

class Files : public testing::Test {
 protected:
  std::vector<std::string> listed(const std::vector<std::string>& names) const {
    for (const std::string& name : names) {
      write_file(folder.path() / name, "");
    }
    std::vector<std::string> found;
    for (const fs::path& path : list_folder(folder.path())) {
      found.push_back(path.filename());
    }
    return found;
  }

  TemporaryFolder folder;
  fs::path file = folder.path() / "file.json";
};

TEST_F(Files, WritingMakesTheFoldersAbove) {
  write_file(folder.path() / "a/b/c", "text");
  EXPECT_EQ(read_file(folder.path() / "a/b/c"), "text");
}

TEST_F(Files, AFailedWriteKeepsTheOldFileAndLeavesNoDraft) {
  write_file(file, "old");
  rlimit before{};
  getrlimit(RLIMIT_FSIZE, &before);
  const rlimit tight{.rlim_cur = 10, .rlim_max = before.rlim_max};
  const auto handler = std::signal(SIGXFSZ, SIG_IGN);
  setrlimit(RLIMIT_FSIZE, &tight);
  const std::string message = refusal_of([&] { write_file(file, std::string(100, 'x')); });
  setrlimit(RLIMIT_FSIZE, &before);
  std::signal(SIGXFSZ, handler);

  EXPECT_THAT(message, HasSubstr("file.json: cannot write it"));
  EXPECT_EQ(read_file(file), "old");
  EXPECT_EQ(std::distance(fs::directory_iterator{folder.path()}, {}), 1);
}

TEST_F(Files, WritingKeepsALinkAndThePermissions) {
  write_file(file, "old");
  fs::permissions(file, fs::perms::owner_all);
  fs::create_symlink(file, folder.path() / "link");
  write_file(folder.path() / "link", "new");
  EXPECT_EQ(read_file(file), "new");
  EXPECT_EQ(fs::status(file).permissions(), fs::perms::owner_all);
}

TEST_F(Files, AFilePastTheLimitIsRefused) {
  write_file(file, "12345");
  EXPECT_EQ(read_file(file, 5), "12345");
  EXPECT_THAT(refusal_of([&] { read_file(file, 4); }), HasSubstr("size limit is 4 B"));
}

TEST_F(Files, AMissingFileIsNamedWithTheCause) {
  EXPECT_THAT(refusal_of([&] { read_file(file); }),
              AllOf(HasSubstr("file.json"), HasSubstr("No such file")));
}

TEST_F(Files, NumbersInNamesAreOrderedByValue) {
  EXPECT_THAT(listed({"v1.10", "v1.9", ".hidden", "v1.2"}), ElementsAre("v1.2", "v1.9", "v1.10"));
}

TEST_F(Files, NamesOfOneLengthAreOrderedByCharacter) {
  EXPECT_THAT(listed({"1293", "13ab"}), ElementsAre("1293", "13ab"));
}

}  // namespace
}  // namespace gpugate::support
