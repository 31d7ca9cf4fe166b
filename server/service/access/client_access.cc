#include "service/access/client_access.h"

#include <algorithm>
#include <utility>

#include "absl/strings/ascii.h"
#include "absl/strings/str_replace.h"
#include "base/error.h"
#include "io/text/text.h"
#include "service/call/address.h"
#include "service/call/cancellation.h"

namespace rodasolo {
namespace {

std::string AnyPortOf(const Address& address) {
  std::string text = Address{address.host, 0}.ToString();
  text.back() = '*';
  return absl::AsciiStrToLower(text);
}

absl::StatusOr<std::string> ReadSolverRule(const std::string& text) {
  const bool any_port = text.ends_with(":*");
  const absl::StatusOr<Address> address =
      ParseAddress(any_port ? text.substr(0, text.size() - 1) + "1" : text);
  if (!address.ok() || address->port == 0) {
    return Invalid("--allow-solver is \"", text, "\"; it must be HOST:PORT, HOST:* or none");
  }
  return any_port ? AnyPortOf(*address) : absl::AsciiStrToLower(address->ToString());
}

}  // namespace

absl::StatusOr<AccessRules> AccessRules::Make(const std::string& data_folder,
                                              const std::vector<std::string>& solvers, bool local) {
  AccessRules rules{.loopback_solvers = local && solvers.empty()};
  std::error_code error;
  if (!data_folder.empty()) {
    rules.data_folder = std::filesystem::canonical(data_folder, error);
    if (!std::filesystem::is_directory(rules.data_folder, error)) {
      return Invalid("--data-dir ", data_folder, " is not a folder; make it, or name another");
    }
  } else if (local) {
    rules.data_folder = std::filesystem::canonical(".", error);
    // A service manager starts programs in "/", and nobody intends to share the whole machine.
    if (rules.data_folder == "/") rules.data_folder.clear();
  }
  for (const std::string& text : solvers) {
    if (text == "none") continue;
    RODASOLO_ASSIGN_OR_RETURN(rules.solvers.emplace_back(), ReadSolverRule(text));
  }
  return rules;
}

absl::Status ClientAccess::CheckFile(const std::filesystem::path& path) const {
  if (IsInside(path, rules_.data_folder)) return absl::OkStatus();
  return absl::PermissionDeniedError(absl::StrCat(
      rules_.data_folder.empty() ? "is not uploaded, and this server has no data folder"
                                 : "is outside this server's data folder",
      "; upload it, or start the server with a --data-dir that holds it"));
}

absl::Status ClientAccess::CheckSolver(const std::string& address) const {
  RODASOLO_ASSIGN_OR_RETURN(const Address solver, ParseAddress(address));
  const auto covers_it = [&](const std::string& rule) {
    return rule == absl::AsciiStrToLower(solver.ToString()) || rule == AnyPortOf(solver);
  };
  if ((rules_.loopback_solvers && solver.IsLoopback()) ||
      std::ranges::any_of(rules_.solvers, covers_it)) {
    return absl::OkStatus();
  }
  return absl::PermissionDeniedError(absl::StrCat(
      "is ", address, ", which this server may not dial; have the solver dial in, or start the ",
      "server with --allow-solver ", address));
}

absl::Status ClientAccess::WithLimits(
    const Call& call, const std::string& upload,
    const std::function<absl::Status(const ResourceLimits&)>& work) {
  std::shared_ptr<const Upload> files;
  if (!upload.empty()) {
    RODASOLO_ASSIGN_OR_RETURN(files, uploads_.kept().Use(upload));
  }
  const CancellationWatcher watch(call);
  const std::stop_callback at_shut_down(stopping_.get_token(),
                                        [&] { watch.source().request_stop(); });
  MemoryClaim claim(limits_);
  std::vector<std::filesystem::path> bases;
  if (files) bases.push_back(files->folder.path());
  if (!rules_.data_folder.empty()) bases.push_back(rules_.data_folder);
  ResourceLimits limits(
      {.search_folders = std::move(bases),
       .file_policy = std::bind_front(&ClientAccess::CheckFile, this),
       .solver_policy = std::bind_front(&ClientAccess::CheckSolver, this),
       .wheel_policy = std::bind_front(&Limits::CheckWheels, &limits_),
       .terrain_node_policy = std::bind_front(&Limits::CheckTerrainNodes, &limits_),
       .memory_policy = std::bind_front(&MemoryClaim::RaiseTo, &claim),
       .stop = watch.source().get_token(),
       .token_recipients = call.token_recipients});
  if (files) limits.AllowFolder(files->folder.path());

  absl::Status status = work(limits);
  if (!status.ok() && stopping_.stop_requested()) return ShuttingDown();
  if (status.ok() || !files) return status;
  // The client knows its files by their relative names, so hide the upload's folder.
  FieldError error = FieldError::From(status);
  absl::StrReplaceAll({{(files->folder.path() / "").string(), ""}}, &error.detail);
  return error.ToStatus();
}

absl::Status ClientAccess::WithScenario(
    const Call& call, const v1::ScenarioSource& source,
    const std::function<absl::Status(const v1::ScenarioSource&, const ResourceLimits&)>& work) {
  return WithLimits(call, source.upload(), [&](const ResourceLimits& limits) -> absl::Status {
    if (source.upload().empty()) return work(source, limits);
    v1::ScenarioSource uploaded = source;
    if (const std::filesystem::path label = source.path(); label.is_absolute()) {
      uploaded.set_path(label.filename().string());
    }
    if (source.source_case() == v1::ScenarioSource::SOURCE_NOT_SET) {
      if (source.path().empty())
        return InvalidField("path", " is missing; name the upload's scenario file");
      absl::StatusOr<std::string> text = ReadFileBytes(limits.Locate(uploaded.path()), limits);
      RODASOLO_RETURN_IF_ERROR(Prefixed(text.status(), uploaded.path(), ": "));
      uploaded.set_text(*std::move(text));
    }
    return work(uploaded, limits);
  });
}

}  // namespace rodasolo
