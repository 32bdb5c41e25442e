/* Closed forms cancel in the tails and as the precision vanishes; quadrature does not. */
#include "rounding/truncated.h"
#include "core/order.h"
#include <math.h>

#define DEPTH 20.0 /* The fall in the log-density past which nothing counts. */
#define NODES 12

/* Gauss-Legendre, on the unit interval. */
static const double nodes[NODES] = {0.009219682876640, 0.047941371814763, 0.115048662902848,
                                    0.206341022856691, 0.316084250500910, 0.437383295744266,
                                    0.562616704255734, 0.683915749499090, 0.793658977143309,
                                    0.884951337097152, 0.952058628185237, 0.990780317123360};
static const double weights[NODES] = {0.023587668193256, 0.053469662997659, 0.080039164271673,
                                      0.101583713361533, 0.116746268269177, 0.124573522906701,
                                      0.124573522906701, 0.116746268269177, 0.101583713361533,
                                      0.080039164271673, 0.053469662997659, 0.023587668193256};

/* Adds the moments about the mode of one side of it, on which the log-density falls at `slope`. */
static void add_side(double precision, double slope, double room, double sign, double sums[3])
{
    if (room <= 0) {
        return;
    }
    double depth_at = 2 * DEPTH / (slope + sqrt(slope * slope + 2 * DEPTH * precision));
    double width = bl_smaller(room, depth_at);
    for (size_t k = 0; k < NODES; k++) {
        double t = width * nodes[k];
        double mass = width * weights[k] * exp(-t * (0.5 * precision * t + slope));
        sums[0] += mass;
        sums[1] += mass * t * sign;
        sums[2] += mass * t * t;
    }
}

void bl_truncated_moments(double precision, double slope, double lower, double upper, double *mean,
                          double *variance)
{
    double peak = -slope / precision;
    double mode = bl_smaller(bl_larger(peak, lower), upper);
    double fall = precision * fabs(mode - peak);
    double sums[3] = {0};
    add_side(precision, fall, upper - mode, 1, sums);
    add_side(precision, fall, mode - lower, -1, sums);
    double offset = sums[1] / sums[0];
    *mean = mode + offset;
    *variance = sums[2] / sums[0] - offset * offset;
}
