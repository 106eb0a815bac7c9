// Calls threads.mg. It prints nothing unless a test fails.
#include <assert.h>
#include <pthread.h>
#include <sys/wait.h>
#include <unistd.h>

#include "k.h"

enum { CALLERS = 8, SIDE = 300, DEADLINE = 120 };

static double matrices[CALLERS][SIDE * SIDE];

static void *call(void *matrix) {
  double element = *(double *)matrix, total = 0;
  mg_f64_2d x = mg_f64_2d_of(matrix, SIDE, SIDE), result = mg_f64_2d_of(&total, 1, 1);
  for (int round = 0; round < 5; round++) {
    total = 0;
    assert(total_checked(&x, &result, NULL) == MG_OK && total == element * element * SIDE * SIDE * SIDE);
  }
  return NULL;
}

int main(void) {
  alarm(DEADLINE);
  pthread_t callers[CALLERS];
  pthread_attr_t small;
  assert(!pthread_attr_init(&small) && !pthread_attr_setstacksize(&small, 128 << 10));
  for (int k = 0; k < CALLERS; k++) {
    for (int i = 0; i < SIDE * SIDE; i++) matrices[k][i] = k + 1;
    assert(!pthread_create(&callers[k], &small, call, matrices[k]));
  }
  for (int k = 0; k < CALLERS; k++) assert(!pthread_join(callers[k], NULL));

  pid_t child = fork();
  if (child == 0) {
    alarm(DEADLINE);
    call(matrices[1]);
    _exit(0);
  }
  int status = -1;
  assert(waitpid(child, &status, 0) == child && status == 0);
  return 0;
}
