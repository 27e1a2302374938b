#include "cli/options.h"

#include "cli/argfile.h"
#include "cli/c_names.h"

#include <string.h>
#include <unistd.h>

const char pj_usage[] =
    "Usage: prejni check --class-path CP [--library FILE] [OPTION...] [MANIFEST...]\n"
    "       prejni generate --class-path CP [--format FORMAT] [OPTION...] [INPUT...] [-o FILE]\n"
    "       prejni merge MANIFEST... [-o FILE]\n"
    "\n"
    "  check     Finds every listed class and member, without running the classes' code.\n"
    "            With no MANIFEST, it checks those under META-INF/native-image in CP.\n"
    "  generate  Writes a binding's C header, a shrinker's keep rules, or a manifest.\n"
    "            An INPUT is a MANIFEST or a CLASS. With none, it takes what @UsedByNative marks.\n"
    "  merge     Writes the JNI entries of all as one sorted reachability-metadata.json.\n"
    "\n"
    "A MANIFEST is a jni-config.json, a reachability-metadata.json, or a folder of them.\n"
    "A CLASS is p.C, with all its members; p.C:field,method,method(int),new; or p.C: alone.\n"
    "\n"
    "  -cp, --class-path CP  jars, fat jars, folders and DIR/*, separated by ':'; repeatable\n"
    "  --java-home DIR       the JDK to use; else JAVA_HOME, else the java on the PATH\n"
    "  --library FILE        also check that it has each native method of CP; repeatable\n"
    "  --table LIBRARY       also load it, and check its tables of members; repeatable\n"
    "  --relocate FROM=TO    CP is shaded: it has the package FROM as TO; repeatable\n"
    "  --strict              every warning is an error\n"
    "  --json                print the result as JSON\n"
    "  --format FORMAT       c (the default), proguard or manifest\n"
    "  --name NAME           the C table's name (the default is ids)\n"
    "  --package PACKAGE     take the native methods and marked members in and under it; "
    "repeatable\n"
    "  --annotation NAME     an annotation that marks members too; repeatable\n"
    "  --class CLASS         an INPUT that is a class, even if a file has its name; repeatable\n"
    "  --optional CLASS      it may be absent at run time; p.* is a whole package; repeatable\n"
    "  --peer p.C:FIELD[=EXCEPTION]  the field holds a C pointer; repeatable\n"
    "  --exclude CLASS       leave it out; for check, it may lack its natives; repeatable\n"
    "  --java-names          native methods keep their Java_ functions\n"
    "  -o, --output FILE     write there, not to standard output\n"
    "  @FILE                 read more arguments from a file, as java does\n"
    "  -h, --help            print this\n"
    "  --version             print the version\n"
    "\n"
    "Exit status: 0 fine, 1 something is missing, 2 bad usage or unreadable input.\n";

#define SEE_HELP "; see prejni --help"

typedef enum {
    CLASS_PATH,
    JAVA_HOME,
    LIBRARY,
    TABLE,
    RELOCATE,
    STRICT,
    JSON,
    FORMAT,
    NAME,
    CLASS,
    PACKAGE,
    ANNOTATION,
    OPTIONAL,
    PEER,
    EXCLUDE,
    JAVA_NAMES,
    OUTPUT,
    OPTION_COUNT
} option;

static const struct {
    const char *name;
    const char *alias;
    bool has_value;
    unsigned commands;
} OPTIONS[] = {
    [CLASS_PATH] = {"--class-path", "-cp", true, PJ_CHECK | PJ_GENERATE},
    [JAVA_HOME] = {"--java-home", "", true, PJ_CHECK | PJ_GENERATE},
    [LIBRARY] = {"--library", "", true, PJ_CHECK},
    [TABLE] = {"--table", "", true, PJ_CHECK},
    [RELOCATE] = {"--relocate", "", true, PJ_CHECK},
    [STRICT] = {"--strict", "", false, PJ_CHECK},
    [JSON] = {"--json", "", false, PJ_CHECK},
    [FORMAT] = {"--format", "", true, PJ_GENERATE},
    [NAME] = {"--name", "", true, PJ_GENERATE},
    [CLASS] = {"--class", "", true, PJ_GENERATE},
    [PACKAGE] = {"--package", "", true, PJ_GENERATE},
    [ANNOTATION] = {"--annotation", "", true, PJ_GENERATE},
    [OPTIONAL] = {"--optional", "", true, PJ_GENERATE},
    [PEER] = {"--peer", "", true, PJ_GENERATE},
    [EXCLUDE] = {"--exclude", "", true, PJ_CHECK | PJ_GENERATE},
    [JAVA_NAMES] = {"--java-names", "", false, PJ_GENERATE},
    [OUTPUT] = {"--output", "-o", true, PJ_GENERATE | PJ_MERGE},
};

static const struct {
    const char *name;
    pj_command command;
} COMMANDS[] = {{"check", PJ_CHECK}, {"generate", PJ_GENERATE}, {"merge", PJ_MERGE},
                {"--help", PJ_HELP}, {"-h", PJ_HELP},           {"--version", PJ_VERSION}};

static pj_command command_named(const char *name) {
    for (size_t i = 0; i < sizeof COMMANDS / sizeof *COMMANDS; i++) {
        if (strcmp(name, COMMANDS[i].name) == 0) {
            return COMMANDS[i].command;
        }
    }
    return 0;
}

static bool starts_with_word(const char *argument, size_t length, const char *word) {
    return strlen(word) == length && strncmp(argument, word, length) == 0;
}

static option option_named(const char *argument, size_t length) {
    for (option i = 0; i < OPTION_COUNT; i++) {
        if (starts_with_word(argument, length, OPTIONS[i].name) ||
            starts_with_word(argument, length, OPTIONS[i].alias)) {
            return i;
        }
    }
    pj_fail("there is no option %s" SEE_HELP, argument);
}

/* Reads the option at `index`, and returns the index of the last argument that it took. */
static size_t read_option(pj_strings *values, const pj_strings *words, size_t index) {
    const char *argument = words->items[index];
    size_t length = strcspn(argument, "=");
    option which = option_named(argument, length);
    const char *name = OPTIONS[which].name;
    if ((OPTIONS[which].commands & command_named(words->items[0])) == 0) {
        pj_fail("%s does not take %s" SEE_HELP, words->items[0], name);
    }
    const char *value = argument[length] == '=' ? argument + length + 1 : NULL;
    if (!OPTIONS[which].has_value && value != NULL) {
        pj_fail("%s takes no value", name);
    }
    if (OPTIONS[which].has_value) {
        if (value == NULL && index + 1 < words->count) {
            value = words->items[++index];
        }
        if (value == NULL || *value == '\0') {
            pj_fail("%s needs a value" SEE_HELP, name);
        }
    }
    pj_strings_add(&values[which], value);
    return index;
}

static const char *only(const pj_strings *values, option which) {
    if (values[which].count > 1) {
        pj_fail("%s is given more than once", OPTIONS[which].name);
    }
    return values[which].count == 0 ? NULL : values[which].items[0];
}

static pj_format format_named(const char *name) {
    static const char *const names[] = {
        [PJ_FORMAT_C] = "c", [PJ_FORMAT_PROGUARD] = "proguard", [PJ_FORMAT_MANIFEST] = "manifest"};
    for (pj_format i = 0; i < sizeof names / sizeof *names; i++) {
        if (name == NULL || strcmp(name, names[i]) == 0) {
            return i;
        }
    }
    pj_fail("there is no format \"%s\"; choose c, proguard or manifest", name);
}

/* A mistyped path should be reported as a file, not as a class. */
static bool is_manifest(const char *input) {
    const char *suffix = strrchr(input, '.');
    return access(input, F_OK) == 0 || strchr(input, '/') != NULL ||
           (suffix != NULL && strcmp(suffix, ".json") == 0);
}

static void interpret_generate(pj_command_line *line, const pj_strings *values) {
    line->format = format_named(only(values, FORMAT));
    line->java_names = values[JAVA_NAMES].count > 0;
    line->classes = values[CLASS];
    line->packages = values[PACKAGE];
    line->annotations = values[ANNOTATION];
    line->optional = values[OPTIONAL];
    line->peers = values[PEER];
    pj_strings inputs = line->manifests;
    line->manifests = (pj_strings){0};
    for (size_t i = 0; i < inputs.count; i++) {
        pj_strings_add(is_manifest(inputs.items[i]) ? &line->manifests : &line->classes,
                       inputs.items[i]);
    }
}

static void interpret(pj_command_line *line, const char *command, const pj_strings *values) {
    pj_text joined = {0};
    for (size_t i = 0; i < values[CLASS_PATH].count; i++) {
        pj_text_format(&joined, "%s%s", i == 0 ? "" : ":", values[CLASS_PATH].items[i]);
    }
    line->class_path = pj_string(&joined);
    line->libraries = values[LIBRARY];
    line->tables = values[TABLE];
    line->relocations = values[RELOCATE];
    line->excluded = values[EXCLUDE];
    line->java_home = only(values, JAVA_HOME);
    line->output = only(values, OUTPUT);
    line->name = only(values, NAME);
    line->strict = values[STRICT].count > 0;
    line->json = values[JSON].count > 0;
    if (line->command == PJ_GENERATE) {
        interpret_generate(line, values);
    }

    if (line->name != NULL && !pj_is_c_identifier(line->name)) {
        pj_fail("--name takes a C identifier, not \"%s\"", line->name);
    }
    if (line->command != PJ_MERGE && joined.length == 0) {
        pj_fail("%s needs --class-path" SEE_HELP, command);
    }
    if (line->command == PJ_MERGE && line->manifests.count == 0) {
        pj_fail("%s needs at least one manifest" SEE_HELP, command);
    }
}

void pj_parse_command_line(pj_command_line *line, int count, char **arguments) {
    static pj_strings words;
    static pj_strings values[OPTION_COUNT];
    for (int i = 1; i < count; i++) {
        pj_add_argument(&words, arguments[i]);
    }
    if (words.count == 0) {
        pj_fail("give a command: check, generate or merge" SEE_HELP);
    }
    *line = (pj_command_line){.command = command_named(words.items[0])};
    if (line->command == 0) {
        pj_fail("\"%s\" is not a command; start with check, generate or merge" SEE_HELP,
                words.items[0]);
    }
    bool takes_options = true;
    for (size_t i = 1; i < words.count && line->command < PJ_HELP; i++) {
        const char *word = words.items[i];
        if (!takes_options || word[0] != '-') {
            pj_strings_add(&line->manifests, word);
        } else if (strcmp(word, "--") == 0) {
            takes_options = false;
        } else if (command_named(word) != 0) {
            line->command = command_named(word);
        } else {
            i = read_option(values, &words, i);
        }
    }
    if (line->command < PJ_HELP) {
        interpret(line, words.items[0], values);
    }
}
