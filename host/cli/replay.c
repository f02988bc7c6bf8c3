/* cltensor replay: runs a saved call again, and checks it against the host. */
#include "cli.h"

int replay_command(const command_line *line) {
    if (line->word_count != 1) {
        print_error("replay takes the folder of one case; see cltensor replay --help");
        return EXIT_ERROR;
    }
    clt_device_info device;
    const clt_status status =
        clt_replay(line->words[0], &(clt_context_options){.device = line->device}, &device);
    const bool agree = status == CLT_OK;
    if (status != CLT_MISMATCH && !succeeded(status))
        return EXIT_ERROR;
    if (line->json) {
        if (!print_json(json_pack("{s:b, s:o, s:o?}", "agree", agree, "device",
                                  device_json(&device), "report",
                                  agree ? NULL : text_json(clt_last_error()))))
            return EXIT_ERROR;
    } else if (agree) {
        printf("%s and the host's reference loops agree on this case.\n",
               device_text(&device).text);
    } else {
        write_escaped_lines(stdout, clt_last_error());
        putchar('\n');
    }
    return agree ? EXIT_AGREED : EXIT_DIFFERED;
}
