# Each kernel against llvm. $rows: label, llvm/all, its interval's two ends, llvm/cuda, a note.
width = (bare ? 330 : 560) + label_width
height = top + 56 + row_height * |$rows|
@OPEN
@ROWS
@RATIO_AXIS
set bmargin at screen py(52)
set rmargin at screen 1 - px(62)
set label 1 sprintf(ratio_label, measure, "llvm") at screen 0.5, screen py(14) center
set arrow 2 from graph 0, first |$rows| - 1.5 to graph 1, first |$rows| - 1.5 nohead ls 5
set errorbars 0.6
plot @ROW_LABELS, \
  $rows using 2:0:(1):2:($0 - 0.32):($0 + 0.32) with boxxyerror \
    fill solid 0.75 noborder lc rgb ours title 'Lockstep (all)', \
  $rows using 2:0:3:4 with xerrorbars ls 4 pt -1 title counted ? '' : '95% interval', \
  $rows using 5:0 with points ls 3 lc rgb ink title twins ? 'CUDA twin' : '', \
  $rows using (axis_high):($2 > 0 ? $0 : NaN):(shown($2).'×') with labels \
    left offset 0.5, 0 notitle, \
  $rows using (1):0:6 with labels left offset 0.5, 0 textcolor rgb alarm notitle
