#include "io/urdf/ros/xacro.h"

#include <fcntl.h>
#include <poll.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <chrono>
#include <csignal>
#include <string_view>
#include <system_error>

#include "absl/cleanup/cleanup.h"
#include "absl/strings/match.h"
#include "absl/strings/str_split.h"
#include "base/disk.h"
#include "base/error.h"
#include "io/text/text.h"
#include "io/urdf/ros/xml_text.h"

namespace rodasolo {
namespace {

constexpr const char* kExpanderScript =
#include "xacro_expander.inc"
    ;

constexpr std::chrono::seconds kMaxXacroTime{60};
constexpr size_t kMaxXacroReplyBytes = size_t{64} << 20;  // The script allows 32 MiB of URDF.
constexpr int kXacroPollMilliseconds = 20;

bool HasSubstitutionInTag(std::string_view xml) {
  bool is_in_tag = false;
  for (size_t i = 0; i < xml.size(); ++i) {
    if (xml[i] == '<' || xml[i] == '>') is_in_tag = xml[i] == '<';
    if (!is_in_tag || xml[i] != '$') continue;
    const std::string_view rest = xml.substr(i);
    if (rest.starts_with("${") || (rest.starts_with("$(") && !rest.starts_with("$(find "))) {
      return true;
    }
  }
  return false;
}

// The flags keep Python from importing from the working folder or from PYTHONPATH, and from writing
// bytecode. The script's `main` describes the other arguments.
std::vector<std::string> ExpanderArguments(const v1::Rover& rover) {
  std::error_code error;
  const std::filesystem::path prefix =
      std::filesystem::read_symlink("/proc/self/exe", error).parent_path().parent_path();
  std::vector<std::string> arguments = {"python3", "-IB", "-Xutf8", "-c", kExpanderScript};
  arguments.push_back("file=" + rover.urdf());
  arguments.push_back("bundled=" + (prefix / "share/rodasolo/python").string());
  for (const auto& [name, value] : rover.xacro_args()) {
    arguments.insert(arguments.end(), {"name=" + name, "value=" + value});
  }
  for (const std::string& folder : rover.package_paths()) arguments.push_back("path=" + folder);
  for (const std::string& package : rover.skip_packages()) arguments.push_back("skip=" + package);
  return arguments;
}

// Returns 0 or an errno. The child inherits no open files, and no token.
int SpawnPython(std::vector<std::string> arguments, int output, pid_t& pid) {
  std::vector<char*> pointers;
  pointers.reserve(arguments.size() + 1);
  for (std::string& argument : arguments) pointers.push_back(argument.data());
  pointers.push_back(nullptr);
  std::vector<char*> variables;
  for (char** variable = environ; *variable != nullptr; ++variable) {
    if (!absl::StartsWith(*variable, "RODASOLO_TOKEN")) variables.push_back(*variable);
  }
  variables.push_back(nullptr);

  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  posix_spawn_file_actions_adddup2(&actions, output, STDOUT_FILENO);
  posix_spawn_file_actions_addopen(&actions, STDIN_FILENO, "/dev/null", O_RDWR, 0);
  posix_spawn_file_actions_adddup2(&actions, STDIN_FILENO, STDERR_FILENO);
  posix_spawn_file_actions_addclosefrom_np(&actions, STDERR_FILENO + 1);
  const int error =
      posix_spawnp(&pid, pointers[0], &actions, nullptr, pointers.data(), variables.data());
  posix_spawn_file_actions_destroy(&actions);
  return error;
}

absl::Status NoPython(int error) {
  return absl::FailedPreconditionError(absl::StrCat(
      "it is xacro, which needs Python, and python3 could not be started (",
      std::generic_category().message(error), "); install it, as with: apt-get install python3"));
}

absl::StatusOr<std::string> RunExpander(const v1::Rover& rover, const ResourceLimits& limits) {
  std::array<int, 2> ends{};
  if (pipe2(ends.data(), O_CLOEXEC) != 0) return NoPython(errno);
  pid_t pid = 0;
  const int error = SpawnPython(ExpanderArguments(rover), ends[1], pid);
  close(ends[1]);
  const absl::Cleanup end_child = [&] {
    close(ends[0]);
    if (error != 0) return;
    kill(pid, SIGKILL);
    while (waitpid(pid, nullptr, 0) < 0 && errno == EINTR) continue;
  };
  if (error != 0) return NoPython(error);

  const auto deadline = std::chrono::steady_clock::now() + kMaxXacroTime;
  std::string reply;
  std::vector<char> buffer(1 << 16);
  while (std::chrono::steady_clock::now() < deadline && reply.size() <= kMaxXacroReplyBytes) {
    RODASOLO_RETURN_IF_ERROR(Prefixed(limits.CheckCancelled(), "it "));
    pollfd ready{.fd = ends[0], .events = POLLIN};
    if (poll(&ready, 1, kXacroPollMilliseconds) <= 0) continue;
    const ssize_t count = read(ends[0], buffer.data(), buffer.size());
    if (count <= 0) return reply;
    reply.append(buffer.data(), count);
  }
  return Invalid("xacro was stopped, since it ran for over ", kMaxXacroTime.count(),
                 " s or wrote too much; look for a loop that does not end");
}

}  // namespace

bool IsXacro(const std::filesystem::path& file, const std::string& bytes) {
  // Only UTF-16 and UTF-32, which have zero bytes, need decoding for this.
  const bool is_wide = bytes.find('\0') != std::string::npos;
  const std::string xml = StripXmlComments(is_wide ? DecodeText(bytes).value_or("") : bytes);
  if (absl::StrContains(xml, "<xacro:")) return true;
  return (absl::StrContains(xml, "xmlns:xacro") ||
          absl::EqualsIgnoreCase(file.extension().string(), ".xacro")) &&
         HasSubstitutionInTag(xml);
}

absl::StatusOr<XacroExpansion> ExpandXacro(const v1::Rover& rover, const ResourceLimits& limits) {
  if (!limits.allows_code) {
    return Invalid(
        "it is xacro, which can run code, so a server never expands it. Load it from your own "
        "machine with the Python client, or write plain URDF there with: python -m rodasolo xacro "
        "FILE --out FOLDER");
  }
  RODASOLO_ASSIGN_OR_RETURN(const std::string reply, RunExpander(rover, limits));
  XacroExpansion expansion;
  for (const absl::string_view record : absl::StrSplit(reply, '\0')) {
    const std::pair<std::string, std::string> parts =
        absl::StrSplit(record, absl::MaxSplits('=', 1));
    const auto& [kind, text] = parts;
    if (kind == "error") return Invalid(text);
    if (kind == "missing") return absl::NotFoundError(text);
    if (kind == "file") NoteFileRead(text);
    if (kind == "warning") expansion.warnings.push_back(text);
    if (kind == "urdf") expansion.urdf = text;
    if (kind == "end") return expansion;
  }
  return absl::FailedPreconditionError(
      "it is xacro, and python3 ended without expanding it; check that the python3 on PATH runs, "
      "and is 3.9 or later");
}

}  // namespace rodasolo
