#include "io/snapshot/build.h"

#include <link.h>
#include <sys/utsname.h>

#include <cstring>

#include "absl/strings/escaping.h"
#include "absl/strings/str_cat.h"

#ifdef __GLIBC__
#include <gnu/libc-version.h>
#endif

namespace rodasolo {
namespace {

// The linker's build id tells two commits of one version apart. The first object is the program.
int ReadBuildId(dl_phdr_info* program, size_t /*size*/, void* out) {
  for (int i = 0; i < program->dlpi_phnum; ++i) {
    const auto& segment = program->dlpi_phdr[i];
    if (segment.p_type != PT_NOTE) continue;
    const auto padded = [align = segment.p_align == 8 ? size_t{8} : size_t{4}](size_t size) {
      return (size + align - 1) / align * align;
    };
    // NOLINTNEXTLINE(performance-no-int-to-ptr): the loader gives addresses as numbers.
    const auto* notes = reinterpret_cast<const uint8_t*>(program->dlpi_addr + segment.p_vaddr);
    ElfW(Nhdr) note;
    for (size_t at = 0; at + sizeof note <= segment.p_memsz; at = padded(at + note.n_descsz)) {
      std::memcpy(&note, notes + at, sizeof note);
      at = padded(at + sizeof note + note.n_namesz);
      if (note.n_type != NT_GNU_BUILD_ID) continue;
      for (size_t k = 0; k < note.n_descsz; ++k) {
        absl::StrAppend(static_cast<std::string*>(out), absl::Hex(notes[at + k], absl::kZeroPad2));
      }
      return 1;
    }
  }
  return 1;
}

// What else may change a result's bits. The hybrid soil's SIMD target does not.
std::string Platform() {
  utsname system{};
  uname(&system);
  std::string target = system.machine;
#ifdef __GLIBC__
  absl::StrAppend(&target, ", glibc ", gnu_get_libc_version());
#endif
#ifdef __x86_64__
  // The maths library picks its sines and exponentials by the processor.
  if (__builtin_cpu_supports("fma") && __builtin_cpu_supports("avx2")) target += " with FMA";
#endif
  return target;
}

}  // namespace

std::string DescribeBuild(const v1::ProgramBuild& build) {
  // A damaged file's id may be any text, so escape it: the cut may split a character.
  return absl::StrCat(build.version(), ", build ", absl::CHexEscape(build.id().substr(0, 8)),
                      ", on ", build.target());
}

const v1::ProgramBuild& ThisBuild() {
  static const auto* const kBuild = [] {
    auto* build = new v1::ProgramBuild;
    build->set_version(RODASOLO_VERSION);
    dl_iterate_phdr(ReadBuildId, build->mutable_id());
    build->set_target(Platform());
    return build;
  }();
  return *kBuild;
}

bool IsThisBuild(const v1::ProgramBuild& build) {
  return build.SerializeAsString() == ThisBuild().SerializeAsString();
}

}  // namespace rodasolo
