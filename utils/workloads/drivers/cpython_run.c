//===- cpython_run.c - Run a Python script, the same way every time -------===//
//
// usage: cpython LIBRARY SCRIPT [ARGUMENT...]
//
// Hashes have a fixed seed, and no run leaves bytecode for the next.
//
//===----------------------------------------------------------------------===//

#include "Python.h"

static void check(PyStatus Status) {
  if (PyStatus_Exception(Status))
    Py_ExitStatusException(Status);
}

int main(int NumArguments, char **Arguments) {
  if (NumArguments < 3)
    return 2;
  PyConfig Config;
  PyConfig_InitIsolatedConfig(&Config);
  Config.parse_argv = Config.use_hash_seed = 1;
  Config.hash_seed = Config.site_import = Config.write_bytecode = 0;
  check(PyConfig_SetBytesArgv(&Config, NumArguments - 1, Arguments + 1));
  check(PyConfig_SetBytesString(&Config, &Config.home, Arguments[1]));
  check(PyWideStringList_Append(&Config.module_search_paths, Config.home));
  Config.module_search_paths_set = 1;
  check(Py_InitializeFromConfig(&Config));
  return Py_RunMain();
}
