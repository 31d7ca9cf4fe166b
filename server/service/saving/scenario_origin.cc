#include "service/saving/scenario_origin.h"

#include <openssl/evp.h>

#include <algorithm>
#include <filesystem>
#include <iterator>
#include <memory>
#include <utility>
#include <vector>

#include "absl/strings/escaping.h"
#include "base/disk.h"
#include "base/error.h"
#include "base/resource_limits.h"
#include "io/text/text.h"

namespace rodasolo {
namespace {

absl::StatusOr<std::string> Sha256Of(const ByteSource& source) {
  const std::unique_ptr<EVP_MD_CTX, void (*)(EVP_MD_CTX*)> hash(EVP_MD_CTX_new(), EVP_MD_CTX_free);
  EVP_DigestInit(hash.get(), EVP_sha256());
  while (true) {
    RODASOLO_ASSIGN_OR_RETURN(const std::string bytes, source());
    if (bytes.empty()) break;
    EVP_DigestUpdate(hash.get(), bytes.data(), bytes.size());
  }
  std::string digest(EVP_MD_CTX_size(hash.get()), '\0');
  EVP_DigestFinal(hash.get(), reinterpret_cast<unsigned char*>(digest.data()), nullptr);
  return absl::BytesToHexString(digest);
}

}  // namespace

absl::StatusOr<ScenarioFiles> TraceScenario(
    const std::string& file, const std::stop_token& stop,
    const std::function<absl::Status(LoadedScenario, const ResourceLimits&)>& build) {
  ResourceLimits limits = ResourceLimits::Unlimited(stop);
  // It is read only once, since it may be a pipe.
  absl::StatusOr<std::string> text = ReadFileBytes(file, limits);
  RODASOLO_RETURN_IF_ERROR(Prefixed(text.status(), file, ": "));
  v1::ScenarioSource source;
  source.set_path(file);
  source.set_text(*text);
  RODASOLO_ASSIGN_OR_RETURN(std::string own, Sha256Of([&] { return std::exchange(*text, {}); }));
  ScenarioFiles files = {{std::filesystem::path(file).filename(), std::move(own)}};

  std::set<std::filesystem::path> paths;
  const auto trace = [&](const std::filesystem::path& path) {
    paths.insert(path);
    return absl::OkStatus();
  };
  limits.file_policy = trace;
  limits.allows_pipes = false;
  RODASOLO_ASSIGN_OR_RETURN(LoadedScenario scenario, LoadScenario(source, limits));
  RODASOLO_RETURN_IF_ERROR(build(std::move(scenario), limits));
  for (const std::filesystem::path& path : paths) {
    // Readers also check files that turn out not to exist.
    if (std::error_code error; !std::filesystem::is_regular_file(path, error)) continue;
    RODASOLO_ASSIGN_OR_RETURN(const ByteSource bytes, ReadFromFile(path));
    absl::StatusOr<std::string> digest = Sha256Of(bytes);
    RODASOLO_RETURN_IF_ERROR(Prefixed(digest.status(), path.string(), " "));
    files.insert({path.filename(), *std::move(digest)});
  }
  return files;
}

std::set<std::string> ChangedFiles(const ScenarioFiles& before, const ScenarioFiles& now) {
  std::vector<ScenarioOrigin::File> different;
  std::ranges::set_symmetric_difference(before, now, std::back_inserter(different));
  std::set<std::string> names;
  for (const ScenarioOrigin::File& file : different) names.insert(file.name);
  return names;
}

}  // namespace rodasolo
