import sys

import pytest

import outplay
from outplay.errors import InputError
from outplay.export.targets import for_c
from tests.support.exports import program, recipe
from tests.support.shared import EXAMPLES

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="builds programs for Linux")

STRICT = "-std=c99", "-Wall", "-Wextra", "-Werror"
COUNTS = r"""
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include "connect4.h"

static volatile int32_t stop;

static connect4_game *open_in(size_t size) {
    return connect4_open(memset(malloc(size), 0xA5, size), size);
}

static void *think(void *game) {
    connect4_options endless = {.bot = "uct", .simulations = INT64_MAX, .stop = &stop};
    connect4_result result;
    return connect4_search(game, &endless, &result) ? "failed" : "stopped";
}

int main(void) {
    connect4_game *game = open_in(CONNECT4_MEMORY), *small = open_in(CONNECT4_LEAST_MEMORY);
    connect4_options options = {.bot = "alphabeta", .depth = 7};
    connect4_result result;
    int64_t count;
    pthread_t thread;
    void *outcome;
    pthread_create(&thread, NULL, think, open_in(CONNECT4_SEARCH_MEMORY));
    connect4_play(small, "3");
    connect4_copy(game, small);
    connect4_perft(game, 5, &count);
    connect4_search(game, &options, &result);
    printf("%d %s %d\n", (int)count, result.move, (int)result.nodes);
    stop = 1;
    pthread_join(thread, &outcome);
    puts(outcome);
    printf("%d\n", !open_in(100));
    if (connect4_search(small, &options, &result) == CONNECT4_LIMIT) puts(connect4_error(small));
    if (connect4_from_fields(game, "{") == CONNECT4_BAD_FIELDS) puts(connect4_error(game));
    /* Windows-1252, an overlong form, a surrogate, too high a code, two good ones, half of one. */
    const char *text = "\xe9 \xc0\xaf \xed\xa0\x80 \xf4\x90\x80\x80 é🂡\xe2\x99";
    connect4_options named = {.level = text};
    if (connect4_from_fields(game, text)) puts(connect4_error(game));
    if (connect4_play(game, text)) puts(connect4_error(game));
    if (connect4_search(game, &named, &result)) puts(connect4_error(game));
}
"""


def built_and_run(source, folder, tmp_path, compiler=("cc",), emulator=()):
    (tmp_path / "main.c").write_text(source, "utf-8")
    files = "main.c", f"-I{folder}", *folder.glob("*.o")
    program(*compiler, *STRICT, *files, "-lm", "-pthread", "-o", "main", cwd=tmp_path)
    return program(*emulator, tmp_path / "main").splitlines()


@pytest.mark.parametrize("target", [None, "aarch64-linux"])
def test_c_gives_pythons_counts_stops_and_reports_errors(exported, tmp_path, target):
    cross = ("aarch64-linux-gnu-gcc", "-static"), ["qemu-aarch64"]
    folder = exported("connect4", "c", **({"target": target} if target else {}))
    lines = built_and_run(COUNTS, folder, tmp_path, *(cross if target else ()))
    game = outplay.load_game("connect4").after(3)
    result = outplay.AlphaBeta(depth=7).search(game)
    assert ["? ?? ??? ???? é🂡??" in line for line in lines[5:]] == [True] * 3
    assert lines[:5] == [
        f"{outplay.perft(game, 5)} {result.move} {result.nodes}",
        "stopped",
        "1",
        "There is too little memory for a search.",
        "This is not JSON, or is too long or too deeply nested: {",
    ]


SLIPS = r"""
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include "connect4.h"
#define TRY(call) puts((call) ? connect4_error(game) : "ok")

int main(void) {
    connect4_game *game = connect4_open(malloc(CONNECT4_LEAST_MEMORY), CONNECT4_LEAST_MEMORY);
    connect4_options options = {.level = "", .bot = "random"};
    connect4_result result;
    const char *fields;
    char saved[1000], *huge = memset(calloc(CONNECT4_MEMORY + 1, 1), '[', CONNECT4_MEMORY);
    TRY(connect4_from_fields(game, huge));
    connect4_fields(game, &fields);
    snprintf(saved, sizeof saved, "\xef\xbb\xbf%s\r\n", fields);
    TRY(connect4_from_fields(game, saved));
    strcpy(strrchr(saved, '}'), ", \"padding\": [0, 0, 0, 0, 0, 0, 0, 0], 'a quote of Python'}");
    TRY(connect4_from_fields(game, saved));
    TRY(connect4_play(game, NULL));
    TRY(connect4_search(game, &options, &result));
    TRY(connect4_search(game, NULL, &result));
}
"""


def test_c_reads_what_editors_save_and_other_languages_pass(exported, tmp_path):
    huge, marked, slip, null, unnamed, unset = built_and_run(
        SLIPS, exported("connect4", "c"), tmp_path
    )
    assert huge.endswith("[[[...")
    assert (marked, unnamed) == ("ok", "ok")
    assert "nested: ..." in slip and slip.endswith("'a quote of Python'}")
    assert null.startswith('"" is not a legal move')
    assert unset == "There is too little memory for a search."


def test_the_manuals_program_and_the_example_run(exported, tmp_path):
    folder = exported("connect4", "c")
    expected = outplay.load_bot("hard:seed=1").search(outplay.load_game("connect4").after(3))
    assert built_and_run(recipe("c"), folder, tmp_path) == [str(expected.move)]
    lines = built_and_run((folder / "example.c").read_text(), folder, tmp_path)
    assert lines[-1].startswith("player 1 gets")


def test_it_has_no_global_state_and_needs_only_the_c_library(exported):
    symbols = [
        line.split()[-2:]
        for line in program("nm", exported("connect4", "c") / "connect4.o").splitlines()
    ]
    assert not [name for kind, name in symbols if kind in "bBdDC" and name != "functions"]
    assert all(name.startswith("connect4_") for kind, name in symbols if kind == "T")
    needed = {name for kind, name in symbols if kind == "U"}
    assert needed <= {
        "clock_gettime",
        "memcpy",
        "memmove",
        "memset",
        "log",
        "exp",
        "pow",
        "floor",
        "ceil",
        "trunc",
        "rint",
    }


def test_the_shared_library_loads(exported):
    script = """if True:
        import ctypes, sys
        library, memory = ctypes.CDLL(sys.argv[1]), ctypes.create_string_buffer(2**23)
        library.connect4_open.restype = ctypes.c_void_p
        game = ctypes.c_void_p(library.connect4_open(memory, ctypes.c_size_t(2**23)))
        library.connect4_moves(game, ctypes.byref(moves := ctypes.c_char_p()))
        print(moves.value.decode())
    """
    printed = program(sys.executable, "-c", script, exported("connect4", "c") / "libconnect4.so")
    assert printed.strip() == str(list(outplay.load_game("connect4").moves())).replace(" ", "")


@pytest.mark.timeout(600)  # the first time, Zig builds a C library for Windows
@pytest.mark.parametrize(
    ("target", "magic_of"),
    [
        ("x86_64-windows", {"kuhn_poker.obj": "6486", "kuhn_poker.dll": "4d5a"}),
        ("aarch64-macos", {"libkuhn_poker.dylib": "cffaedfe0c"}),
        ("aarch64-android", {"libkuhn_poker.so": "7f454c46"}),
        ("aarch64-ios", {"kuhn_poker.o": "cffaedfe0c"}),
    ],
)
def test_other_systems_get_their_own_format(exported, target, magic_of):
    folder = exported(str(EXAMPLES / "kuhn_poker.py"), "c", target=target)
    for file, magic in magic_of.items():
        data = (folder / file).read_bytes()
        assert data.hex().startswith(magic) and b"kuhn_poker_search\0" in data


def test_targets_are_read_as_people_write_them():
    assert for_c("arm64-apple-darwin").triple == "aarch64-apple-macosx11.0"
    assert for_c("x86_64-w64-mingw32").triple == "x86_64-pc-windows-gnu"
    assert for_c("AArch64-linux-android").triple == "aarch64-linux-android21"
    with pytest.raises(InputError, match="There is no target 'mips-linux'"):
        for_c("mips-linux")
