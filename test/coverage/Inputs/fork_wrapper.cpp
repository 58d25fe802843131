#include <unistd.h>

namespace os {
int forkOrDie() { return fork(); }
pid_t spawn() { return fork(); }
int launch() { return fork(); }
} // namespace os
