// As with stock Clang, the caller frees the profile's name and does not free its folder.
// AddressSanitizer reports a wrong free, and a use of what was freed.

// RUN: %{scratch}
// RUN: export LLVM_PROFILE_FILE=%t/folder/name.profraw ASAN_OPTIONS=detect_leaks=0
// RUN: for compiler in clang xpgo-clang; do \
// RUN:   $compiler -fprofile-generate -fsanitize=address %s && ./a.out %t/folder/ || exit; done

#include <assert.h>
#include <stdlib.h>
#include <string.h>

const char *__llvm_profile_get_filename(void);
const char *__llvm_profile_get_path_prefix(void);
void __llvm_profile_set_filename(const char *Name);

int main(int Argc, char **Argv) {
  const char *Folder = __llvm_profile_get_path_prefix();
  assert(Folder == __llvm_profile_get_path_prefix());
  const char *First = __llvm_profile_get_filename(), *Second = __llvm_profile_get_filename();
  assert(First != Second);
  free((void *)First);
  assert(!strcmp(Folder, Argv[1]));

  // A new name is copied, and leaves an earlier result as it was.
  char *Given = strdup("other.profraw");
  __llvm_profile_set_filename(Given);
  free(Given);
  const char *Third = __llvm_profile_get_filename();
  assert(!strcmp(Second, getenv("LLVM_PROFILE_FILE")) && !strcmp(Third, "other.profraw"));
  free((void *)Second);
  free((void *)Third);
}
