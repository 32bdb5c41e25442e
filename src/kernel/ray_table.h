/* This instruction set's kernels for rays. */
#ifndef BL_KERNEL_RAY_TABLE_H
#define BL_KERNEL_RAY_TABLE_H

#include "kernel/entry_lanes.h"
#include "kernel/packet_copies.h"
#include "kernel/row_lanes.h"

static const bl_ray_kernels ray_kernels = {
    .reaches = any_entry_reaches,
    .leave = leave_once,
    .bounce = bounce_once,
    .normal = analytic_normal,
    .direction = one_direction,
    .leave_packet = leave_packet,
    .enter_packet = enter_packet,
    .contains_packet = contains_packet,
    .gather = gather_triples,
    .gather_words = gather_words,
    .spread = spread_triples,
    .screen = screen_packet,
    .undecided = undecided_rays,
    .normalise = normalise_packet,
    .settle = settle_packet,
    .to_body = packet_to_body,
    .to_world = packet_to_world,
    .scatter = scatter_packet,
    .keyed_pair = keyed_pair,
    .search_rows = search_rows,
    .search_columns = search_columns,
    .end_search = end_row_search,
};

#endif
