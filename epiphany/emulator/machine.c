/* An emulated Epiphany chip. */
#include "machine.h"

#include "../device/chip.h"
#include "../device/plan.h"

#include <setjmp.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <ucontext.h>

enum {
    FIRST_ID = 0x808,
    MESH_COLUMNS = 64,
    LOCAL_MASK = (1 << CHIP_CORE_SHIFT) - 1,
    FIRST_REGISTER = 0xf0000,
    SHARED = CHIP_CORES, /* as a receiver */
    SHARED_BYTES = 32 << 20,
    STACK_BYTES = 256 << 10,
    ROUTE_WRITES = 512,   /* on their way at once; a power of 2 */
    WRITES_PER_TURN = 16, /* stores or copies, on average, before a core loses the processor */
    MOST_ACTORS = CHIP_CORES * (2 + 2 * (CHIP_CORES + 1)),
};

/* Something that can happen next. */
typedef struct Actor {
    void (*act)(struct Actor *actor);
    uint32_t place; /* among those that are ready, from 1; or 0 */
} Actor;

typedef struct {
    uint64_t value;
    uint32_t address; /* at the receiver */
    uint32_t bytes;
} Write;

typedef struct {
    Actor actor;
    uint32_t receiver;
    uint32_t arrived;
    uint32_t sent;
    Write *writes;
} Route;

typedef enum { STOPPED, RUNNING, PAUSED, ASLEEP } State;

typedef struct Core Core;

typedef struct {
    Actor actor;
    Core *core;
    uint32_t from;
    uint32_t to;
    uint32_t left;
    Route routes[CHIP_CORES + 1];
} Engine;

struct Core {
    Actor actor;
    uint32_t number;
    State state;
    uint32_t doom;
    void (*program)(void);
    jmp_buf context;
    Engine dma;
    Route routes[CHIP_CORES + 1];
};

static Core cores[CHIP_CORES];
static uint64_t local_memory[CHIP_CORES][CORE_BYTES / 8];
static uint64_t shared_memory[SHARED_BYTES / 8];
static Write route_writes[CHIP_CORES][2][CHIP_CORES + 1][ROUTE_WRITES];
static char stacks[CHIP_CORES][STACK_BYTES];

static Actor *ready[MOST_ACTORS];
static uint32_t ready_count;
static uint64_t chance;
static jmp_buf host;
static Core *current;

/* A number below `count`, from the high bits of a linear congruential generator. */
static uint32_t draw(uint32_t count)
{
    chance = chance * 6364136223846793005U + 1442695040888963407U;
    return (uint32_t)((chance >> 32) * count >> 32);
}

__attribute__((noreturn, format(printf, 2, 3))) static void crash(const Core *core,
                                                                  const char *format, ...)
{
    va_list arguments;

    fprintf(stderr, "The emulated core in row %u, column %u ", core->number / CHIP_SIDE,
            core->number % CHIP_SIDE);
    va_start(arguments, format);
    vfprintf(stderr, format, arguments);
    va_end(arguments);
    fputs(".\n", stderr);
    _Exit(EXIT_FAILURE);
}

static void set_ready(Actor *actor, int is_ready)
{
    if (is_ready && !actor->place) {
        ready[ready_count++] = actor;
        actor->place = ready_count;
    } else if (!is_ready && actor->place) {
        ready[actor->place - 1] = ready[--ready_count];
        ready[actor->place - 1]->place = actor->place;
        actor->place = 0;
    }
}

static void set_state(Core *core, State state)
{
    core->state = state;
    set_ready(&core->actor, state == RUNNING);
}

static void unpause(Core *core)
{
    if (core->state == PAUSED)
        set_state(core, RUNNING);
}

/* Memory. */

typedef struct {
    uint32_t receiver;
    uint32_t address;
} Place;

uint32_t machine_locate(uint32_t core)
{
    return (FIRST_ID + core / CHIP_SIDE * MESH_COLUMNS + core % CHIP_SIDE) << CHIP_CORE_SHIFT;
}

static inline Place resolve(const Core *core, uint32_t address)
{
    const uint32_t id = (address >> CHIP_CORE_SHIFT) - FIRST_ID;

    if (address <= LOCAL_MASK)
        return (Place){core->number, address};
    if (id / MESH_COLUMNS < CHIP_SIDE && id % MESH_COLUMNS < CHIP_SIDE)
        return (Place){id / MESH_COLUMNS * CHIP_SIDE + id % MESH_COLUMNS, address & LOCAL_MASK};
    if (address - CHIP_SHARED_MEMORY >= SHARED_BYTES)
        crash(core, "has used the address %#x, where nothing is", address);
    return (Place){SHARED, address - CHIP_SHARED_MEMORY};
}

static inline char *get_bytes(Place place)
{
    return (char *)(place.receiver == SHARED ? shared_memory : local_memory[place.receiver]) +
           place.address;
}

/* Of a core's 32 KB, a program may touch what lies between its code and its stack. */
static inline Place check(const Core *core, uint32_t address, uint32_t bytes, uint32_t alignment)
{
    const Place place = resolve(core, address);

    if (address >= FIRST_REGISTER && address <= LOCAL_MASK)
        crash(core, "has used the local address %#x of a register, in place of movts or movfs",
              address);
    if (address % alignment != 0)
        crash(core, "has used the address %#x, which is not a multiple of %u", address, alignment);
    if (place.receiver == SHARED && (uint64_t)place.address + bytes > SHARED_BYTES)
        crash(core, "has used %u bytes at %#x, beyond the shared memory", bytes, address);
    if (place.receiver != SHARED &&
        (place.address < CORE_PLAN || (uint64_t)place.address + bytes > CORE_STACK_LIMIT))
        crash(core, "has used %u bytes at %#x, outside the room for data in a core's 32 KB", bytes,
              address);
    return place;
}

void *machine_peek(uint32_t address, uint32_t bytes)
{
    const Place place = resolve(cores, address);

    return (uint64_t)place.address + bytes <= (place.receiver == SHARED ? SHARED_BYTES : CORE_BYTES)
               ? get_bytes(place)
               : NULL;
}

void machine_stir(void)
{
    for (uint32_t i = 0; i < CHIP_CORES; i++)
        unpause(&cores[i]);
}

/* The mesh. */

void machine_interrupt(uint32_t core)
{
    if (cores[core].state != STOPPED)
        set_state(&cores[core], RUNNING);
}

static void deliver(Route *route, uint32_t count)
{
    char *memory = get_bytes((Place){route->receiver, 0});
    const Write *writes = route->writes;

    for (uint32_t i = route->arrived, end = i + count; i != end; i++) {
        const Write *write = &writes[i % ROUTE_WRITES];

        if (write->bytes == 8)
            memcpy(memory + write->address, &write->value, 8);
        else if (write->bytes == 4)
            memcpy(memory + write->address, &write->value, 4);
        else
            machine_interrupt(route->receiver);
    }
    route->arrived += count;
    set_ready(&route->actor, route->arrived != route->sent);
    if (route->receiver == SHARED)
        machine_stir();
    else
        unpause(&cores[route->receiver]);
}

/* Mostly all, for speed. */
static uint32_t draw_part(uint32_t count)
{
    return draw(4) > 0 ? count : 1 + draw(count);
}

static void deliver_some(Actor *actor)
{
    Route *route = (Route *)actor;

    deliver(route, draw_part(route->sent - route->arrived));
}

/* Puts writes of `bytes` each on their way. One of no bytes is a wake-up. */
static inline void post(Route *routes, Place place, const void *values, uint32_t bytes,
                        uint32_t count)
{
    Route *route = &routes[place.receiver];
    Write *writes = route->writes;
    const uint32_t sent = route->sent;

    if (sent - route->arrived + count > ROUTE_WRITES)
        deliver(route, sent - route->arrived + count - ROUTE_WRITES);
    for (uint32_t i = 0; i < count; i++) {
        Write write = {0, place.address + i * bytes, bytes};
        memcpy(&write.value, (const char *)values + (size_t)i * bytes, bytes);
        writes[(sent + i) % ROUTE_WRITES] = write;
    }
    route->sent += count;
    set_ready(&route->actor, 1);
}

/* The engine reads its source only now, and is idle once the writes have left. */
static void advance_dma(Actor *actor)
{
    Engine *dma = (Engine *)actor;
    const uint32_t count = draw_part(dma->left < ROUTE_WRITES ? dma->left : ROUTE_WRITES);

    post(dma->routes, check(dma->core, dma->to, 8 * count, 8),
         get_bytes(check(dma->core, dma->from, 8 * count, 8)), 8, count);
    dma->from += 8 * count;
    dma->to += 8 * count;
    dma->left -= count;
    set_ready(actor, dma->left > 0);
    unpause(dma->core);
}

uint32_t chip_get_dma_status(void)
{
    return current->dma.left > 0;
}

void chip_set_dma_config(uint32_t config)
{
    Core *core = current;
    const uint32_t *words = chip_local(config >> 16, 6 * sizeof(uint32_t));

    if (core->dma.left > 0)
        crash(core, "has started its DMA engine while that was busy");
    if ((config & 0xffff) != CHIP_DMA_START || words[0] != CHIP_DMA_PLAIN ||
        words[1] != (8 << 16 | 8) || words[2] >> 16 != 1 || (words[2] & 0xffff) == 0)
        crash(core, "has started a DMA that is not a plain copy of one or more double words");
    core->dma.left = words[2] & 0xffff;
    core->dma.from = words[4];
    core->dma.to = words[5];
    set_ready(&core->dma.actor, 1);
}

/* The cores. */

/* swapcontext() would make a system call each time, so a context only enters a new stack. */
static void yield(State state)
{
    set_state(current, state);
    if (!_setjmp(current->context))
        _longjmp(host, 1);
}

static void run_core(Actor *actor)
{
    current = (Core *)actor;
    if (current->doom > 0 && --current->doom == 0)
        set_state(current, STOPPED);
    else if (!_setjmp(host))
        _longjmp(current->context, 1);
}

static void enter_program(void)
{
    yield(STOPPED);
    current->program();
    yield(STOPPED);
}

void *chip_local(uint32_t address, uint32_t bytes)
{
    if (address > LOCAL_MASK)
        crash(current, "has taken the global address %#x for a local one", address);
    return get_bytes(check(current, address, bytes, 8));
}

/* A remote read does not wait for the core's own writes. */
uint32_t chip_load(uint32_t address)
{
    uint32_t value;

    if (address > LOCAL_MASK)
        yield(RUNNING);
    memcpy(&value, get_bytes(check(current, address, 4, 4)), 4);
    return value;
}

static inline void store(uint32_t address, const void *values, uint32_t bytes, uint32_t count)
{
    const Place place = check(current, address, bytes * count, bytes);

    if (address <= LOCAL_MASK) {
        memmove(get_bytes(place), values, (size_t)bytes * count);
        return;
    }
    post(current->routes, place, values, bytes, count);
    if (draw(WRITES_PER_TURN) == 0)
        yield(RUNNING);
}

void chip_store(uint32_t address, uint32_t value)
{
    const Place place = resolve(current, address);

    if (address > LOCAL_MASK && place.receiver != SHARED &&
        place.address == CHIP_RAISE_INTERRUPTS && value == CHIP_WAKE_UP) {
        post(current->routes, place, "", 0, 1);
        yield(RUNNING);
    } else {
        store(address, &value, 4, 1);
    }
}

void chip_copy(uint32_t to, uint32_t from, uint32_t bytes)
{
    if (bytes % 8 != 0)
        crash(current, "has copied %u bytes, which is not a multiple of 8", bytes);
    while (bytes > 0) {
        const uint32_t count = draw_part(bytes / 8 < ROUTE_WRITES ? bytes / 8 : ROUTE_WRITES);

        store(to, get_bytes(check(current, from, 8 * count, 8)), 8, count);
        to += 8 * count;
        from += 8 * count;
        bytes -= 8 * count;
    }
}

void chip_pause(void)
{
    yield(PAUSED);
}

void chip_sleep(void)
{
    yield(RUNNING); /* a wake-up that comes now is lost */
    yield(ASLEEP);
}

void machine_reset(uint64_t seed)
{
    ready_count = 0;
    chance = seed * 0x9e3779b97f4a7c15U;
    for (uint32_t i = 0; i < CHIP_CORES; i++) {
        Core *core = &cores[i];

        *core = (Core){.actor = {run_core}, .number = i, .dma = {{advance_dma}, core}};
        for (uint32_t to = 0; to <= SHARED; to++) {
            core->routes[to] = (Route){{deliver_some}, to, .writes = route_writes[i][0][to]};
            core->dma.routes[to] = (Route){{deliver_some}, to, .writes = route_writes[i][1][to]};
        }
    }
}

void machine_load(uint32_t core, void (*program)(void))
{
    ucontext_t context;

    memset(local_memory[core], 0, CORE_BYTES);
    current = &cores[core];
    current->program = program;
    getcontext(&context);
    context.uc_stack = (stack_t){.ss_sp = stacks[core], .ss_size = STACK_BYTES};
    makecontext(&context, enter_program, 0);
    if (!_setjmp(host))
        setcontext(&context);
}

void machine_start(uint32_t core)
{
    set_state(&cores[core], cores[core].program ? RUNNING : STOPPED);
}

void machine_doom(uint32_t core, uint32_t runs)
{
    cores[core].doom = runs;
}

int machine_run(size_t events)
{
    for (; events > 0 && ready_count > 0; events--) {
        Actor *actor = ready[draw(ready_count)];
        actor->act(actor);
    }
    return ready_count > 0;
}
