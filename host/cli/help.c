/* The text of --help. */
#include "cli.h"

#include <string.h>

static const char overview[] =
    "cltensor runs tensor ops on an OpenCL device or on the host, and compares the two.\n"
    "\n"
    "  cltensor devices\n"
    "  cltensor run OP ARG... [NAME=VALUE...] -o OUT.npy [-o OUT2.npy ...] [--device D]\n"
    "  cltensor compare OP ARG... [NAME=VALUE...] [--device D]\n"
    "  cltensor diff A B [--rtol R] [--atol A] [--ulp N] [--html FILE]\n"
    "  cltensor selftest [WORD...] [--full] [--junit FILE] [--device D]\n"
    "  cltensor replay DIR [--device D]\n"
    "  cltensor bench [WORD...] [--device D]\n"
    "\n"
    "Examples\n"
    "  cltensor run sub image.npy 127.5 -o centred.npy\n"
    "  cltensor compare max_pool2d random:float32:8x64x112x112 kernel_size=3 stride=2\n"
    "  cltensor bench --device opencl\n"
    "\n"
    "`cltensor COMMAND --help` tells more, and `cltensor run OP --help` describes an op.\n";

static const char devices_help[] = "Usage: cltensor devices [--json]\n"
                                   "\n"
                                   "Lists the host and each OpenCL device, and what each lacks.\n"
                                   "\n"
                                   "Example\n"
                                   "  cltensor devices --json\n";

static const char run_help[] =
    "Usage: cltensor run OP ARG... [NAME=VALUE...] -o OUT.npy [-o OUT2.npy ...] [--device D]\n"
    "\n"
    "Runs one op and saves its results. Give one -o per result, or one with {} in it, which\n"
    "numbers them from 0. One .safetensors file takes them all, and bfloat16 too. No file is\n"
    "replaced until all are written.\n"
    "\n"
    "Examples\n"
    "  cltensor run sub a.npy b.npy alpha=2 -o difference.npy\n"
    "  cltensor run floor_divide a.npy -3 -o quotient.npy --device opencl\n"
    "  cltensor run max_pool2d a.npy kernel_size=3,3 return_indices=true -o max.npy -o at.npy\n"
    "  cltensor run split a.npy 1 dim=1 -o 'channel{}.npy'\n"
    "  cltensor run cat a.npy b.npy dim=1 -o joined.npy\n"
    "  cltensor run fused 'a, b: relu(a - b * 0.5)' a.npy b.npy -o result.npy\n";

static const char compare_help[] =
    "Usage: cltensor compare OP ARG... [NAME=VALUE...] [--device D]\n"
    "\n"
    "Runs one op on an OpenCL device (by default the best one) and on the host, and reports where\n"
    "the results differ. Elements agree when their bits do, or when both are NaN.\n"
    "\n"
    "Examples\n"
    "  cltensor compare floor_divide random:float32:1000x1000 random:float32:1000\n"
    "  cltensor compare max_pool2d image.npy kernel_size=3 stride=2 --device gpu --json\n";

static const char diff_help[] =
    "Usage: cltensor diff A B [--rtol R] [--atol A] [--ulp N] [--html FILE]\n"
    "\n"
    "Compares two .npy, .npz or .safetensors files, or two folders of them, matching tensors by\n"
    "name. It is exact by default. Elements also agree if |A - B| <= atol + rtol * |B|, or if "
    "they\n"
    "are at most N ULP apart. Other files in a folder are compared byte for byte. --html writes a\n"
    "page with a table, histograms and heat maps.\n"
    "\n"
    "Examples\n"
    "  cltensor diff gpu.safetensors cpu.npz --rtol 1e-5 --atol 1e-8\n"
    "  cltensor diff dumps/gpu dumps/cpu --ulp 2 --html report.html\n";

static const char selftest_help[] =
    "Usage: cltensor selftest [WORD...] [--full] [--junit FILE] [--seed N] [--device D]\n"
    "\n"
    "Runs every op on an OpenCL device over dtypes, layouts and special values, and checks it\n"
    "against the host. With words, it runs the ops whose names hold any of them, on more tuned\n"
    "kernels. --full runs many more trials. A failure is shrunk, and saved under $CLT_CASE_DIR or\n"
    "cltensor-cases.\n"
    "\n"
    "Examples\n"
    "  cltensor selftest\n"
    "  cltensor selftest pool floor_divide --full --junit selftest.xml\n";

static const char replay_help[] =
    "Usage: cltensor replay DIR [--device D]\n"
    "\n"
    "Runs a case that selftest or CLT_CHECK=1 saved, and checks it against the host. It uses the\n"
    "case's profile unless CLT_PROFILE is set.\n"
    "\n"
    "Example\n"
    "  cltensor replay cltensor-cases/sub-Xa81kQ --device opencl:1\n";

static const char bench_help[] =
    "Usage: cltensor bench [WORD...] [--device D]\n"
    "       cltensor bench OP [ARG...] [NAME=VALUE...] [--device D]\n"
    "\n"
    "Times the core ops, and shows each one's share of the device's measured copy rate. With\n"
    "words, it runs the rows whose names hold all of them. If no row's does and the first word is\n"
    "an op, it times that op: on arguments as cltensor run takes them, or else on typical ones.\n"
    "\n"
    "Examples\n"
    "  cltensor bench --device host\n"
    "  cltensor bench floor_divide 2^24 --device opencl --json\n"
    "  cltensor bench softmax random:float16:512x4096 dim=1\n";

static const char arguments_help[] =
    "\n"
    "Arguments\n"
    "  a tensor   FILE.npy, FILE.npz:NAME, FILE.safetensors:NAME, a number (a 0-dim tensor), or\n"
    "             random:float32:8x64x112x112. Random integers are never 0. A list is an int64 "
    "tensor.\n"
    "  a number   2 is an integer and 2.0 a float; -3, 1e-3, inf, nan, true and false work too\n"
    "  a list     3,3; a list of one is 3, or [3], and an empty one is []\n"
    "  tensors    one word each; name any argument that follows them\n";

static const char options_help[] =
    "\n"
    "Options\n"
    "  -d, --device D   host (or cpu), opencl (the best one), opencl:N, gpu, or auto (a GPU, else\n"
    "                   the host)\n"
    "      --seed N     for random tensors; 0 by default\n"
    "      --json       print the report as JSON\n"
    "  -h, --help, --version\n"
    "\n"
    "Environment: CLT_DEVICE, CLT_THREADS, CLT_CACHE_DIR, CLT_PROFILE, CLT_CHECK, CLT_STRICT,\n"
    "CLT_SKIP_PROBES, CLT_CASE_DIR, CLT_LOG.\n"
    "Exit status: 0 for success or agreement, 1 for a difference, 2 for an error.\n";

static void print_signature(const clt_op *op) {
    printf("%s", op->name);
    for (int i = 0; i < op->param_count; i++) {
        const clt_param *param = &op->params[i];
        if (!is_required(param))
            printf(" [%s=%s]", param->name, param->default_text);
        else
            printf(" %s", param->name);
    }
    putchar('\n');
}

static void print_ops(void) {
    printf("%s\nOps\n", arguments_help);
    for (size_t i = 0; i < clt_op_count(); i++) {
        printf("  ");
        print_signature(clt_op_at(i));
    }
}

void print_help(const char *command) {
    static const struct {
        const char *name;
        const char *text;
        bool takes_op;
    } pages[] = {{"", overview, false},          {"devices", devices_help, false},
                 {"run", run_help, true},        {"compare", compare_help, true},
                 {"diff", diff_help, false},     {"selftest", selftest_help, false},
                 {"replay", replay_help, false}, {"bench", bench_help, false}};
    int page = 0;
    for (int i = 1; command && i < LENGTH_OF(pages); i++) {
        if (strcmp(command, pages[i].name) == 0)
            page = i;
    }
    fputs(pages[page].text, stdout);
    if (pages[page].takes_op)
        print_ops();
    fputs(options_help, stdout);
}

void print_op_help(const clt_op *op) {
    print_signature(op);
    printf("\n%s.\n\n", op->summary);
    for (const clt_param *param = op->params; param < op->params + op->param_count; param++) {
        printf("  %-24s %s", param->name, clt_arg_kinds_text(param->accepts));
        for (int i = 0; param->choices && param->choices[i]; i++)
            printf(i ? " or %s" : ": %s", param->choices[i]);
        putchar('\n');
    }
    const char *like = op->family == CLT_FAMILY_RANDOM ? strstr(op->name, "_like") : NULL;
    if (like)
        printf("\n%.*s is the same op, with a shape such as 8x64 in place of the input.\n",
               (int)(like - op->name), op->name);
    fputs(arguments_help, stdout);
}
