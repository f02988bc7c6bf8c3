/* The arguments of a kernel that runs the form FORM (form.h). EACH_OPERAND(X) is X(0) X(1) and so
 * on. */
typedef struct {
    LAUNCH_FIELDS
    CLT_PARAMETERS_OF(FORM) parameters;
} NAMED(launch);

#define FORM_BUFFER(k) global uchar *buffer##k,
#define FORM_ARGUMENTS \
    EACH_OPERAND(FORM_BUFFER) global uint *fault_flag, global uchar *scratch, NAMED(launch) launch

/* An operand that the launch lacks stays null. */
#define FORM_OPERAND(k) (global void *)(buffer##k ? buffer##k + launch.offsets[k] : 0),
