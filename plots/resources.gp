# What the back end reports. $rows: label, then registers and shared bytes for llvm, all and cuda.
half = bare ? 165 : 300
width = 2 * half + label_width
height = top + 56 + row_height * |$rows|
@OPEN
@ROWS
set bmargin at screen py(52)
set grid xtics ytics ls 5
set multiplot

set rmargin at screen px(label_width + half - 30)
set logscale x 2
set xrange [lowest / 1.15:highest * 1.15]
set key width -4
set xtics (1, 2, 4, 8, 16, 32, 64, 128, 256, 512)
set xlabel 'registers a thread'
plot @ROW_LABELS, $rows using 2:0 ls 1 title 'llvm', $rows using 4:0 ls 2 title 'Lockstep (all)', \
  $rows using 6:0 ls 3 title 'CUDA twin'

unset key
unset label
set lmargin at screen px(label_width + half)
set rmargin at screen 1 - px(20)
set ytics 1 format ''
unset logscale
set xrange [-0.6:17]
set xtics ('0' 0, '32' 5, '1 Ki' 10, '32 Ki' 15)
set xlabel 'shared bytes a block'
place(bytes) = log(bytes + (bytes == 0)) / log(2)
plot for [i = 1:3] $rows using (place(column(2 * i + 1))):0 ls i
unset multiplot
