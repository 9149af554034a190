/* The emulator's stand-in for those calls of the SDK's host library that Adit makes. */
#pragma once

#include <sys/types.h>

#define ADIT_EMULATED
#define ADIT_SDK ""

enum { E_OK = 0, E_ERR = -1 };

typedef enum { E_FALSE, E_TRUE } e_bool_t;

typedef struct {
    unsigned rows;
    unsigned cols;
    char version[32];
} e_platform_t;

/* e_read() and e_write() take either of these two. */
typedef struct {
    int is_window;
    unsigned base_coreid;
} e_epiphany_t;

typedef struct {
    int is_window;
    off_t offset;
    size_t size;
} e_mem_t;

int e_init(char *description);
int e_finalize(void);
int e_reset_system(void);
int e_get_platform_info(e_platform_t *platform);

/* Opens only the whole chip. */
int e_open(e_epiphany_t *group, unsigned row, unsigned col, unsigned rows, unsigned cols);
int e_close(e_epiphany_t *group);
int e_reset_group(e_epiphany_t *group);
int e_start(e_epiphany_t *group, unsigned row, unsigned col);
int e_signal(e_epiphany_t *group, unsigned row, unsigned col);

int e_alloc(e_mem_t *window, off_t offset, size_t size);
int e_free(e_mem_t *window);

/* The cores run while the host reads. */
ssize_t e_read(void *handle, unsigned row, unsigned col, off_t from, void *buffer, size_t size);
ssize_t e_write(void *handle, unsigned row, unsigned col, off_t to, const void *buffer,
                size_t size);
