/* Shields the library's arithmetic from the host's floating-point settings, and the reverse. */
#ifndef BL_CORE_GUARD_H
#define BL_CORE_GUARD_H

#include <fenv.h>

static inline fenv_t bl_guard_enter(void)
{
    fenv_t host;
    (void)feholdexcept(&host);
    (void)fesetround(FE_TONEAREST);
    return host;
}

static inline void bl_guard_leave(const fenv_t *host) { (void)fesetenv(host); }

/* From this statement to the end of its block, nothing traps and results round to nearest. However
 * the block is left, the host gets back its own traps, rounding mode and exception flags. */
#define BL_GUARD_FLOATING_POINT                                                                    \
    __attribute__((cleanup(bl_guard_leave), unused)) const fenv_t bl_host_settings =               \
        bl_guard_enter()

#endif
