// Keeps the calls that control the profile out of a test's own file.
#include <profile/instr_prof_interface.h>

void resetProfile() { __llvm_profile_reset_counters(); }
void renameProfile(const char *Name) { __llvm_profile_set_filename(Name); }
