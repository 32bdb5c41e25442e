#include "linalg/saved_matrix.h"

void bl_put_matrix(bl_writer *writer, const bl_matrix *matrix)
{
    bl_put_word(writer, matrix->diagonal);
    for (size_t i = 0; i < (matrix->diagonal ? 1 : matrix->rows); i++) {
        bl_put_numbers(writer, bl_row(matrix, i), matrix->columns);
    }
}

bl_matrix bl_get_matrix(bl_reader *reader, bl_pool *pool, size_t rows, size_t columns)
{
    bool diagonal = bl_get_flag(reader);
    size_t stored_rows = diagonal ? 1 : rows;
    bl_reader_require(reader, !diagonal || rows == columns);
    if (!bl_reader_has(reader, stored_rows, columns)) {
        return (bl_matrix){0};
    }
    bl_matrix matrix =
        diagonal ? bl_matrix_scalar(pool, rows, 0) : bl_matrix_zeros(pool, rows, columns);
    for (size_t i = 0; i < stored_rows && bl_reader_check_pool(reader, pool); i++) {
        bl_get_numbers(reader, bl_row(&matrix, i), columns);
    }
    return matrix;
}
