#include <stddef.h>
#include <ucontext.h>

void makeFibre(ucontext_t *Fibre, void *Stack, size_t Size, void *Function, void *Argument) {
  getcontext(Fibre);
  Fibre->uc_stack = (stack_t){.ss_sp = Stack, .ss_size = Size};
#ifdef UNSEEN // As by a library that is not instrumented.
  __typeof__(makecontext) *volatile Make = makecontext;
  Make(Fibre, Function, 1, Argument);
#else
  makecontext(Fibre, Function, 1, Argument);
#endif
}
