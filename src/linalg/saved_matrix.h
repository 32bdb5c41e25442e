/* A matrix in saved data: whether it is diagonal, and then its diagonal or its rows. */
#ifndef BL_LINALG_SAVED_MATRIX_H
#define BL_LINALG_SAVED_MATRIX_H

#include "core/archive.h"
#include "kernel/matrix.h"

void bl_put_matrix(bl_writer *writer, const bl_matrix *matrix);
bl_matrix bl_get_matrix(bl_reader *reader, bl_pool *pool, size_t rows, size_t columns);

#endif
