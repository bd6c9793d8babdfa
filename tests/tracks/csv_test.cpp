#include "tracks/csv.hpp"

#include <gmock/gmock.h>

#include <cmath>

#include "io/table_numbers.hpp"

namespace volery {
namespace {

using testing::ElementsAre;

std::vector<std::string> fields_of(std::string_view record, char separator) {
  std::vector<std::string> fields;
  EXPECT_TRUE(split_record(record, separator, fields));
  return fields;
}

std::optional<double> number(std::string_view text) { return TableNumbers().read<double>(text, 1); }

TEST(Csv, QuotesHoldSeparatorsAndQuotes) {
  EXPECT_THAT(fields_of(R"(a, "b,c" ,"d""e",,5" nail,)", ','),
              ElementsAre("a", "b,c", "d\"e", "", "5\" nail", ""));
  EXPECT_THAT(fields_of("  a \t \"b c\"   d ", ' '), ElementsAre("a", "b c", "d"));
  EXPECT_THAT(fields_of("\ta\t\tb", '\t'), ElementsAre("", "a", "", "b"));
}

TEST(Csv, TextThatLooksLikeAFormulaIsGuarded) {
  EXPECT_EQ(text_field("bird"), "bird");
  for (const std::string name : {"=1+1", "+a", "-a", "@a"}) EXPECT_EQ(text_field(name), "'" + name);
  EXPECT_EQ(text_field("=A(\"b\",c)"), R"x("'=A(""b"",c)")x");
}

TEST(Csv, EveryNameReadsBack) {
  for (const char* name : {"bird", "-a", "'-a", "'apapane", "'", "a,b;c", "\"", "=\"a\"", "a\nb"})
    EXPECT_EQ(unguarded(fields_of(text_field(name), ',').at(0)), name);
}

TEST(TableNumbers, EverySpellingOfANumberReadsTheSame) {
  for (const char* text : {"-1234.5", "-1234,5", "-1.2345E+03", "-1,2345e3", "-1,234.5", "-1.234,5",
                           "-1'234.5", "-1 234,5", "-1\302\240234,5", "\342\210\2221234.5"})
    EXPECT_EQ(number(text), -1234.5) << text;
  EXPECT_EQ(number("+.5"), 0.5);
  EXPECT_EQ(number("1,234,567"), 1234567);
  EXPECT_TRUE(std::signbit(number("-0").value()));
}

TEST(TableNumbers, MissingValuesAreNan) {
  for (const char* text : {"", "NaN", "-nan", "NA", "#N/A", "null"})
    EXPECT_TRUE(std::isnan(number(text).value_or(0))) << text;
}

TEST(TableNumbers, OtherTextIsNoNumber) {
  for (const char* text : {"1.2.3", "1,23.4", "12 34", "5px", "--1", "--", "0x10", "1e", "#DIV/0!"})
    EXPECT_EQ(number(text), std::nullopt) << text;
}

// Rounding this number to a double first, and then to a float, gives the float next door.
TEST(TableNumbers, AFloatIsRoundedOnce) {
  EXPECT_EQ(TableNumbers().read<float>("7.038531e-26", 1), 7.038531e-26F);
}

}  // namespace
}  // namespace volery
