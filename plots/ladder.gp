# The pipeline cut after each transform. $rows: variant, the mean of baseline/variant, its
# interval's two ends. $points: row, one kernel's ratio. twin: the twins' mean.
width = (bare ? 270 : 470) + label_width
height = top + 56 + row_height * |$rows|
@OPEN
@ROWS
highest = twin > highest ? twin : highest
lowest = twin < lowest ? twin : lowest
@RATIO_AXIS
set bmargin at screen py(52)
set rmargin at screen 1 - px(62)
set label 1 sprintf(ratio_label, measure, baseline) at screen 0.5, screen py(14) center
set errorbars 0.6
plot @ROW_LABELS, \
  $points using 2:1 with points pt 7 ps 0.45 * dot lc rgb '#80888888' title 'a kernel', \
  $rows using (twin):($0 > 0 ? |$rows| - 0.4 : -0.6) with lines ls 3 dt 2 \
    title twin > 0 ? 'CUDA twins' : '', \
  $rows using 2:0 with linespoints ls 2 title 'mean', \
  $rows using 2:0:3:4 with xerrorbars ls 4 pt -1 notitle, \
  $rows using (axis_high):($2 > 0 ? $0 : NaN):(shown($2).'×') with labels \
    left offset 0.5, 0 notitle
