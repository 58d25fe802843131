#include <unistd.h>

namespace os {
int forkOrDie() { return fork(); }
} // namespace os
