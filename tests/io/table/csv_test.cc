#include <fstream>
#include <sstream>

#include "io/table/cell.h"
#include "io/table/csv_reader.h"
#include "io/table/csv_writer.h"
#include "support/status.h"

namespace rodasolo::test {
namespace {

using ::testing::ElementsAre;

auto Record(int line, const std::vector<std::string>& cells) {
  return testing::FieldsAre(line, cells);
}

std::string ContentsOf(const std::string& path) {
  std::ostringstream text;
  text << std::ifstream(path).rdbuf();
  return text.str();
}

TEST(ParseCsv, QuotesProtectSeparatorsQuotesAndLineEnds) {
  EXPECT_THAT(
      ParseCsv("a; \"b;c\" ;\"d\"\"e\"\n\"f\ng\";;\n\n;;\n h", ';'),
      ElementsAre(Record(1, {"a", "b;c", "d\"e"}), Record(2, {"f\ng", "", ""}), Record(6, {"h"})));
}

TEST(ParseCsv, AStrayQuoteIsTextAndSwallowsNoRow) {
  EXPECT_THAT(ParseCsv("\"Dry\" sand,1\n12\" wheel,\"2,5\"\n\"open,3\nlast,4\n", ','),
              ElementsAre(Record(1, {"\"Dry\" sand", "1"}), Record(2, {"12\" wheel", "2,5"}),
                          Record(3, {"\"open", "3"}), Record(4, {"last", "4"})));
}

TEST(ParseCsv, BlanksCollapseButTabsDoNot) {
  EXPECT_THAT(ParseCsv("# a \t \"b c\"\n  1\t2 \n", ' '),
              ElementsAre(Record(1, {"a", "b c"}), Record(2, {"1", "2"})));
  EXPECT_THAT(ParseCsv("\ta\t\tb", '\t'), ElementsAre(Record(1, {"", "a", "", "b"})));
}

TEST(Cell, NumbersAreReadInAnyLocale) {
  for (const char* cell :
       {"-1234.5", "-1,234.5", "−1.234,5", "-1 234,5", "1'234.5-", "-1,2345e3"}) {
    EXPECT_EQ(ParseQuantity(cell, DecimalMarkOf(cell).value()).value().value, -1234.5) << cell;
  }
  EXPECT_EQ(DecimalMarkOf("1,234"), std::nullopt);
  EXPECT_EQ(ParseQuantity("12 mm", '.').value().unit, "mm");
  EXPECT_FALSE(ParseQuantity("1,23", '.'));
  EXPECT_TRUE(IsMissing("#N/A"));
}

TEST(CsvWriter, NumbersKeepTheirBitsAndTextStaysText) {
  const TemporaryFolder folder = Must(TemporaryFolder::Create());
  const std::string path = folder.path() / "out.csv";
  CsvWriter csv = Must(CsvWriter::Create(path));
  csv.Number(0.1 + 0.2);
  csv.Integer(UINT64_MAX);
  for (const char* text : {"left", "a,\"b\"", "=1+1", "MAR1", "True", ""}) csv.Text(text);
  Must(csv.EndRow());
  Must(csv.Close());
  EXPECT_EQ(ContentsOf(path),
            "0.30000000000000004,18446744073709551615,left,\"a,\"\"b\"\"\",'=1+1,'MAR1,'True,\n");
}

TEST(CsvWriter, ItAppendsAfterTheKeptBytesAndSyncWritesEveryFinishedRow) {
  const TemporaryFolder folder = Must(TemporaryFolder::Create());
  const std::string path = folder.path() / "out.csv";
  std::ofstream(path) << "1\n2\n3\n";
  CsvWriter csv = Must(CsvWriter::Create(path, 2));
  csv.Integer(7);
  Must(csv.EndRow());
  csv.Integer(8);
  Must(csv.Sync());
  EXPECT_EQ(ContentsOf(path), "1\n7\n");
}

TEST(CsvWriter, AFullDiskIsAnErrorThatNamesTheFile) {
  CsvWriter csv = Must(CsvWriter::Create("/dev/full"));
  Must(csv.EndRow());
  EXPECT_THAT(csv.Close(), FailsWith("/dev/full"));
}

}  // namespace
}  // namespace rodasolo::test
