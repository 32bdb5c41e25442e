/* A density in saved data. Its callback cannot be saved, and the user gives that again. */
#ifndef BL_DENSITY_SAVED_H
#define BL_DENSITY_SAVED_H

#include "core/archive.h"
#include "density/density.h"

/* Both take the built-in factors alone, of a density that is not NULL. */
void bl_put_density(bl_writer *writer, const bl_density *density);

/* Fills a density whose `variables` is set. */
void bl_get_density(bl_reader *reader, bl_pool *pool, bl_density *density);

/* Copies a density, which may be NULL, through its saved form. */
billiard_status bl_copy_density(bl_pool *pool, const bl_density *density, const bl_density **copy,
                                billiard_error *error);

void bl_put_rows(bl_writer *writer, const bl_rows *rows);
bl_rows bl_get_rows(bl_reader *reader, bl_pool *pool, size_t variables);

#endif
