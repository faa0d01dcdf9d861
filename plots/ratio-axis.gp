# The x axis for ratios. A narrow range gets more ticks than the powers of two.
axis_low = (lowest < 1 ? lowest : 1) / 1.08
axis_high = (highest > 1.2 ? highest : 1.2) * 1.12
set logscale x 2
set xrange [axis_low:axis_high]
set format x '%g×'
set xtics (1)
stride = 1 + floor(log(axis_high / axis_low) / log(2) * 44 / (width - label_width - 62))
set for [i = -16 * stride:16 * stride:stride] xtics add (2.0**i)
if (axis_high / axis_low < 12) { set for [i = -3:3] xtics add (1.5 * 2.0**i) }
if (axis_high / axis_low < 2.5) { set xtics add (0.6, 0.9, 1.1, 1.25) }
set grid xtics ls 5
set arrow 1 from first 1, graph 0 to first 1, graph 1 nohead ls 4 front
