#ifndef TESTS_SCRATCH_H
#define TESTS_SCRATCH_H

/* Makes a folder under $TMPDIR that is removed at exit, and moves there. */
void enter_scratch_folder(void);

#endif
