// The functions of the runtime that <profile/instr_prof_interface.h> does not declare.
#include <profile/instr_prof_interface.h>
#include <stdint.h>
#include <stdio.h>

const char *__llvm_profile_get_filename(void);
const char *__llvm_profile_get_path_prefix(void);
int __llvm_profile_is_continuous_mode_enabled(void);
int __llvm_profile_set_file_object(FILE *Stream, int EnableMerge);
void __llvm_profile_initialize_file(void);
void __llvm_profile_initialize(void);
int __llvm_profile_register_write_file_atexit(void);
void __llvm_profile_set_dumped(void);
uint64_t __llvm_profile_get_magic(void);
uint64_t __llvm_profile_get_version(void);
int __llvm_profile_write_file(void);
uint64_t __llvm_profile_get_size_for_buffer(void);
int __llvm_profile_write_buffer(char *Buffer);
int __llvm_profile_check_compatibility(const char *Buffer, uint64_t Size);
int __llvm_profile_merge_from_buffer(const char *Buffer, uint64_t Size);
