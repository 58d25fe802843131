// Runs the cases that the file "plan" lists, and prints how each ended and the files that it left.
// It is a guest's init, and on the host an ordinary program that is given a folder to work in.
//
// A line of the plan is PROGRAM CASE [NAME=VALUE]... The output is these lines:
//   @machine FACT...   what the kernel and the file system are like
//   @case PROGRAM.CASE STATUS
//   @file SIZE PATH    belongs to the last case
//   @row SLOT HEX      remembers some bytes, since shards repeat much and a console is slow
//   @at OFFSET SLOT    puts those in the last file, in which all else is zero
//   @end LINES         how many lines came before, since a console can drop some
#define _GNU_SOURCE
#include <assert.h>
#include <errno.h>
#include <fcntl.h>
#include <ftw.h>
#include <limits.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/klog.h>
#include <sys/mman.h>
#include <sys/mount.h>
#include <sys/prctl.h>
#include <sys/reboot.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/statfs.h>
#include <sys/utsname.h>
#include <sys/wait.h>
#include <termios.h>
#include <unistd.h>

enum { TimeoutSeconds = 60, RowBytes = 64, NumSlots = 65521, MaxWords = 8, ConsoleOff = 6 };

static int NumLines;
#define SAY(...) (++NumLines, printf(__VA_ARGS__))

/// With aliases in the data cache, a file's page cannot be shared at two neighbouring addresses.
static int hasCacheAliases(void) {
  long Page = getpagesize();
  int File = open("probe", O_RDWR | O_CREAT, 0600);
  char *Room = mmap(0, 2 * Page, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  assert(File >= 0 && Room != MAP_FAILED);
  int Refused = 0;
  for (char *Address = Room; Address < Room + 2 * Page; Address += Page)
    if (mmap(Address, Page, PROT_READ, MAP_SHARED | MAP_FIXED, File, 0) == MAP_FAILED)
      Refused |= errno == EINVAL;
  munmap(Room, 2 * Page);
  close(File);
  return Refused;
}

static void describeMachine(void) {
  struct utsname Kernel;
  struct statfs Disk;
  assert(uname(&Kernel) == 0 && statfs(".", &Disk) == 0);
  const char *FileSystem = Disk.f_type == 0x01021994   ? "tmpfs"
                           : Disk.f_type == 0x794c7630 ? "overlayfs"
                                                       : "other";
  SAY("\n@machine processor=%s page=%d cache-aliases=%s file-system=%s\n", Kernel.machine,
      getpagesize(), hasCacheAliases() ? "yes" : "no", FileSystem);
}

/// Returns the row's slot, and prints the row unless the slot holds it already.
static unsigned remember(const unsigned char *Row) {
  static unsigned char Slots[NumSlots][RowBytes];
  unsigned Slot = 0;
  for (int Index = 0; Index < RowBytes; ++Index)
    Slot = Slot * 257 + Row[Index];
  Slot %= NumSlots;
  if (memcmp(Slots[Slot], Row, RowBytes) != 0) {
    memcpy(Slots[Slot], Row, RowBytes);
    SAY("@row %u ", Slot);
    for (int Index = 0; Index < RowBytes; ++Index)
      printf("%02x", Row[Index]);
    putchar('\n');
  }
  return Slot;
}

static int printFile(const char *Path, const struct stat *Status, int Kind, struct FTW *Walk) {
  if (Kind != FTW_F)
    return 0;
  FILE *File = fopen(Path, "r");
  assert(File);
  SAY("@file %lld %s\n", (long long)Status->st_size, Path);
  static const unsigned char Zeros[RowBytes];
  unsigned char Row[RowBytes];
  for (size_t Offset = 0, Size; (Size = fread(Row, 1, RowBytes, File)); Offset += RowBytes) {
    memset(Row + Size, 0, RowBytes - Size);
    if (memcmp(Row, Zeros, RowBytes) != 0)
      SAY("@at %zu %u\n", Offset, remember(Row));
  }
  return fclose(File);
}

static volatile sig_atomic_t Group, TimedOut;

static void giveUp(int Signal) {
  TimedOut = 1;
  kill(-Group, SIGKILL);
}

/// Waits for orphans too, and returns the first process's status, negative for a signal.
static int execute(char *Program, char *Case, char **Environment) {
  fflush(stdout);
  pid_t First = fork();
  assert(First >= 0);
  if (First == 0) {
    setpgid(0, 0);
    dup2(open("stdout", O_WRONLY | O_CREAT | O_APPEND | O_CLOEXEC, 0600), STDOUT_FILENO);
    dup2(open("stderr", O_WRONLY | O_CREAT | O_APPEND | O_CLOEXEC, 0600), STDERR_FILENO);
    execle(Program, Program, Case, (char *)0, Environment);
    perror(Program);
    _exit(127);
  }
  Group = First;
  TimedOut = 0;
  alarm(TimeoutSeconds);
  int Result = 0, Status;
  for (pid_t Ended; (Ended = wait(&Status)) > 0 || errno == EINTR;)
    if (Ended == First)
      Result = WIFSIGNALED(Status) ? -WTERMSIG(Status) : WEXITSTATUS(Status);
  alarm(0);
  return TimedOut ? -SIGALRM : Result;
}

static void play(const char *Programs, char *Line) {
  char *Words[MaxWords + 1] = {strtok(Line, " \n")};
  for (int Index = 1; Index < MaxWords && (Words[Index] = strtok(0, " \n")); ++Index) {
  }
  char *Name, *Program;
  assert(asprintf(&Name, "%s.%s", Words[0], Words[1]) > 0);
  assert(asprintf(&Program, "%s/%s", Programs, Words[0]) > 0);
  assert(mkdir(Name, 0700) == 0 && chdir(Name) == 0);
  SAY("@case %s %d\n", Name, execute(Program, Words[1], Words + 2));
  assert(nftw(".", printFile, 8, FTW_PHYS) == 0 && chdir("..") == 0);
  free(Name);
  free(Program);
}

int main(int Argc, char **Argv) {
  int IsInit = getpid() == 1;
  if (IsInit) {
    assert(mount("proc", "/proc", "proc", 0, 0) == 0);
    // The disk budget follows the free space, so claim plenty.
    assert(mount("tmpfs", "/tmp", "tmpfs", 0, "size=4g") == 0);
    klogctl(ConsoleOff, 0, 0);
  }
  setvbuf(stdout, 0, _IOFBF, BUFSIZ);
  prctl(PR_SET_CHILD_SUBREAPER, 1);
  setrlimit(RLIMIT_CORE, &(struct rlimit){0, 0});
  signal(SIGALRM, giveUp);

  char Programs[PATH_MAX], Line[512];
  FILE *Plan = fopen("plan", "re");
  assert(Plan && getcwd(Programs, sizeof(Programs)) && chdir(IsInit ? "/tmp" : Argv[1]) == 0);
  describeMachine();
  while (fgets(Line, sizeof(Line), Plan))
    play(Programs, Line);
  printf("@end %d\n", NumLines);
  fflush(stdout);
  if (IsInit) {
    tcdrain(STDOUT_FILENO);
    reboot(RB_AUTOBOOT);
  }
}
