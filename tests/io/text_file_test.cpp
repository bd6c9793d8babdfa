#include "io/text_file.hpp"

#include <gmock/gmock.h>

#include "support/errors.hpp"
#include "support/temp_folder.hpp"

namespace volery {
namespace {

using namespace std::string_literals;
using testing::HasSubstr;

std::string text_of(std::string_view bytes) {
  const TempFolder folder;
  return read_text(folder.write("f.txt", bytes), 1 << 20);
}

std::string utf16(std::u16string_view text, bool big_endian) {
  std::string bytes;
  for (const char16_t unit : text) {
    bytes += static_cast<char>(big_endian ? unit >> 8 : unit);
    bytes += static_cast<char>(big_endian ? unit : unit >> 8);
  }
  return bytes;
}

TEST(TextFile, EveryKindOfLineEndEndsOneLine) {
  EXPECT_EQ(text_of("a\nb\r\nc\rd\r\n\r\n\ne"), "a\nb\nc\nd\n\n\ne\n");
  EXPECT_EQ(text_of("a\r\n"), "a\n");
  EXPECT_EQ(text_of("a\r\n\x1a"), "a\n");
  EXPECT_EQ(text_of(""), "");
}

TEST(TextFile, EveryEncodingReadsAsUtf8) {
  const std::string expected = "a\xc3\xa9\xe2\x82\xac\n";
  EXPECT_EQ(text_of("\xef\xbb\xbf" + expected), expected);
  EXPECT_EQ(text_of("a\xe9\x80"), expected);
  for (const bool big_endian : {false, true}) {
    EXPECT_EQ(text_of(utf16(u"\ufeffa\u00e9\u20ac\r\n", big_endian)), expected);
    EXPECT_EQ(text_of(utf16(u"a\u00e9\u20ac", big_endian)), expected);
  }
}

TEST(TextFile, LineEndsAndCharactersSurviveTheSeamsOfALongFile) {
  for (std::size_t length = 65'530; length < 65'540; ++length) {
    const std::string line(length, 'a');
    EXPECT_EQ(text_of(line + "\r\nb\r\n"), line + "\nb\n");
    EXPECT_EQ(text_of(line + "\r\n"), line + "\n");
    EXPECT_EQ(text_of(utf16(std::u16string(length, 'a') + u"\U0001f426", false)),
              line + "\xf0\x9f\x90\xa6\n");
  }
}

TEST(TextFile, WhatCannotBeReadIsAnErrorThatSaysWhy) {
  const TempFolder folder;
  const auto error_for = [](const std::filesystem::path& file) {
    return error_of([&] { read_text(file, 10); });
  };
  EXPECT_THAT(error_for(folder / "none.txt"), HasSubstr("none.txt: No such file"));
  EXPECT_THAT(error_for(folder.path()), HasSubstr("it is a folder"));
  EXPECT_THAT(error_for(folder.write("b.bin", "ab\nc\0d"s)), HasSubstr("b.bin:2: this is not a"));
  EXPECT_THAT(error_for(folder.write("l.txt", "12345\n67890\n")), HasSubstr("limit of 10 bytes"));
}

}  // namespace
}  // namespace volery
