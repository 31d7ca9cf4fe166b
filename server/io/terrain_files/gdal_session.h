// Prepares GDAL, and keeps its messages off the terminal.
#pragma once

#include <cpl_conv.h>
#include <cpl_error.h>
#include <cpl_string.h>
#include <cpl_vsi_virtual.h>
#include <gdal.h>
#include <gdal_frmts.h>

#include <memory>
#include <mutex>
#include <string>
#include <vector>

namespace rodasolo {

struct DatasetCloser {
  void operator()(GDALDatasetH dataset) const { GDALClose(dataset); }
};
using GdalDataset = std::unique_ptr<void, DatasetCloser>;

// A sidecar file can name another by a path such as /vsicurl/..., which GDAL would fetch. Each such
// file system is replaced by one that has no files.
inline void DisableVirtualFileSystems() {
  // GDAL keeps the prefixes, and forgets the handlers without freeing them.
  static auto& prefixes = *new CPLStringList(VSIGetFileSystemsPrefixes());
  static auto& replaced = *new std::vector<VSIFilesystemHandler*>;
  prefixes.AddString("/vsicurl?");
  for (int i = 0; i < prefixes.size(); ++i) {
    const std::string prefix = prefixes[i];
    if (prefix == "/vsimem/" || prefix == "/vsizip/" || prefix == "/vsigzip/" ||
        prefix == "/vsisubfile/") {
      continue;
    }
    replaced.push_back(VSIFileManager::GetHandler(prefixes[i]));
    VSIFilesystemPluginCallbacksStruct* none = VSIAllocFilesystemPluginCallbacksStruct();
    VSIInstallPluginHandler(prefixes[i], none);
    VSIFreeFilesystemPluginCallbacksStruct(none);
  }
}

// Hold one for as long as this thread calls GDAL.
class GdalSession {
 public:
  GdalSession() {
    // None of these can open a connection. The other drivers are registered only in the sandbox.
    static std::once_flag registered;
    std::call_once(registered, [] {
      GDALRegister_GTiff();
      GDALRegister_AAIGrid();
      GDALRegister_ISIS3();
      GDALRegister_PDS();
      GDALRegister_PDS4();
      GDALRegister_PNG();
      GDALRegister_MEM();
      DisableVirtualFileSystems();
    });
    CPLPushErrorHandler(CPLQuietErrorHandler);
    CPLErrorReset();
  }
  ~GdalSession() { CPLPopErrorHandler(); }
  GdalSession(const GdalSession&) = delete;
  GdalSession& operator=(const GdalSession&) = delete;

  // " (GDAL's last error)", or "" if there is none.
  static std::string LastError() {
    const std::string message = CPLGetLastErrorMsg();
    return message.empty() ? "" : " (" + message + ")";
  }
};

}  // namespace rodasolo
