#include "io/scenario/urdf/parse.h"

#include <console_bridge/console.h>
#include <urdf_parser/urdf_parser.h>

#include <algorithm>
#include <mutex>
#include <utility>
#include <vector>

#include "absl/strings/match.h"
#include "absl/strings/str_join.h"
#include "base/error.h"
#include "io/scenario/text.h"

namespace rodasolo {
namespace {

// The XML parser recurses on nesting, and a model's destructor on a chain of links.
constexpr int kDeepestXml = 100;
constexpr int kMaxUrdfLinks = 2000;

// urdfdom reports through one handler for the whole process.
class UrdfErrorLog : public console_bridge::OutputHandler {
 public:
  // The model, which may be null, and what was logged while it was read.
  static urdf::ModelInterfaceSharedPtr Parse(const std::string& xml,
                                             std::vector<std::string>& errors) {
    static std::mutex mutex;
    static UrdfErrorLog handler;
    const std::scoped_lock lock(mutex);
    console_bridge::useOutputHandler(&handler);
    urdf::ModelInterfaceSharedPtr model;
    try {
      model = urdf::parseURDF(xml);
    } catch (const std::exception& fault) {
      handler.errors_.emplace_back(fault.what());
    }
    console_bridge::restorePreviousOutputHandler();
    errors = std::exchange(handler.errors_, {});
    return model;
  }

  void log(const std::string& text, console_bridge::LogLevel level, const char* /*file*/,
           int /*line*/) override {
    if (level < console_bridge::CONSOLE_BRIDGE_LOG_ERROR || errors_.size() > 100) return;
    errors_.push_back(DecodeText(text).value_or("an unreadable name"));
  }

 private:
  std::vector<std::string> errors_;
};

std::string WithoutXmlComments(const std::string& xml) {
  std::string rest;
  for (size_t at = 0; at < xml.size();) {
    const size_t open = std::min(xml.find("<!--", at), xml.size());
    rest.append(xml, at, open - at);
    at = std::min(xml.find("-->", open), xml.size()) + 3;
  }
  return rest;
}

absl::Status CheckXmlSize(const std::string& xml) {
  int depth = 0;
  int links = 0;
  for (size_t i = 0; i + 1 < xml.size(); ++i) {
    if (xml[i] == '<' && xml[i + 1] != '?' && xml[i + 1] != '!')
      depth += xml[i + 1] == '/' ? -1 : 1;
    if (xml[i] == '/' && xml[i + 1] == '>') depth = std::max(depth - 1, 0);
    if (depth > kDeepestXml) return Invalid("its elements are nested over ", kDeepestXml, " deep");
    if (xml[i] == '<' && xml.compare(i, 5, "<link") == 0 && ++links > kMaxUrdfLinks) {
      return Invalid("it has over ", kMaxUrdfLinks, " links");
    }
  }
  return absl::OkStatus();
}

absl::Status XacroError() {
  return Invalid("it is a xacro template; expand it first, as in xacro rover.xacro > rover.urdf");
}

}  // namespace

absl::StatusOr<std::shared_ptr<urdf::ModelInterface>> ParseUrdf(const std::string& bytes,
                                                                ImportNotes& notes) {
  RODASOLO_ASSIGN_OR_RETURN(const std::string text, DecodeText(bytes));
  const std::string xml = WithoutXmlComments(text);
  if (absl::StrContains(xml, "<xacro:")) return XacroError();
  if (!absl::StrContains(xml, "<robot")) {
    if (absl::StrContains(xml, "<sdf")) return Invalid("it is SDF; convert it to URDF");
    return Invalid("it has no <robot> element, so it is not URDF");
  }
  RODASOLO_RETURN_IF_ERROR(CheckXmlSize(xml));

  std::vector<std::string> errors;
  urdf::ModelInterfaceSharedPtr model = UrdfErrorLog::Parse(xml, errors);
  if (!errors.empty() && absl::StrContains(xml, "${")) return XacroError();
  // urdfdom carries on past a bad link. A lost shape can be made up for, but not a lost mass.
  const bool lost_mass = absl::StrContains(absl::StrJoin(errors, ""), "parse inertial");
  errors.resize(std::min<size_t>(errors.size(), 4));
  if (model == nullptr || lost_mass) {
    return Invalid("it is not valid URDF: ", absl::StrJoin(errors, "; "));
  }
  if (!errors.empty()) notes.Add("skipped what could not be read", absl::StrJoin(errors, "; "));
  for (const char* tag : {"<gazebo", "<transmission", "<ros2_control"}) {
    if (absl::StrContains(xml, tag)) notes.Add("ignored the elements", absl::StrCat(tag, ">"));
  }
  return model;
}

}  // namespace rodasolo
