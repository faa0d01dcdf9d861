# Variants over a baseline. $rows and $columns: labels. $cells: column, row, ratio, whether its
# interval leaves out 1, and what to write if there is no ratio.
cell_width = |$columns| > 8 ? 46 : 84
width = label_width + cell_width * |$columns| + 110
width = width < 620 ? 620 : width
top = top - 20
height = top + 130 + row_height * (|$rows| < 6 ? 6 : |$rows|)
@OPEN
@ROWS
set bmargin at screen py(128)
set rmargin at screen 1 - px(110)
set xrange [-0.5:|$columns| - 0.5]
set yrange [|$rows| - 0.5:-0.5]
set xtics rotate by 40 right scale 0
set border 15 ls 5
unset key

set palette defined (-3 ours, -1 '#A6CEE8', 0 'white', 1 '#F9D9A0', 2 stock, 3 alarm)
set cbrange [-3:3]
set cbtics ('⅛×' -3, '¼×' -2, '½×' -1, '1×' 0, '2×' 1, '4×' 2, '8×' 3) scale 0
set colorbox user origin screen 1 - px(100), py(128) size screen px(12), py(height - top - 128)
set label 1 sprintf("%s, variant over %s; blank: no change", measure, baseline) \
  at screen 0.5, screen py(12) center
set arrow from graph 0, first |$rows| - 1.5 to graph 1, first |$rows| - 1.5 nohead ls 4 front

plot @ROW_LABELS, $columns using 0:(NaN):xtic(1), \
  $cells using 1:2:(0.5):(0.5):(log($3) / log(2)) with boxxyerror \
    fill solid border lc rgb '#EEEEEE' fillcolor palette, \
  $cells using 1:($4 > 0 && abs($3 - 1) >= 0.005 ? $2 : NaN):(shown($3)) with labels, \
  $cells using 1:(valid(3) ? NaN : $2):5 with labels textcolor rgb ink
